// Follows the stack pointer from stack to stack, and notices when one overflows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "platform/memory.hpp"

namespace frodosim::vp {

struct Stack {
  int id = 0;  // 0 until it is first used
  Word top = 0;
  Word lowest = 0;
  Word floor = 0;             // below this lies something else, perhaps a stack; 0 outside memory
  Word base = 0;              // the floor that the program's symbols give
  Word recent = 0;            // the last fall ended here
  Word peak = 0;              // the highest sp that was seen since take_peaks()
  Word left_at = 0;           // sp, when the CPU last left it
  std::int64_t ran = 0;       // and the number of that switch
  bool mixed = false;         // it was entered elsewhere, so may be several stacks, or a reused one
  Word ceiling = UINT32_MAX;  // the left_at of the stack in whose free part it began
  // Within the crypto_kem_* call that is under way on it:
  Word call_lowest = 0;
  std::uint8_t operation_bit = 0;
};

class Stacks {
 public:
  // `boundaries` are the addresses at which a variable, a section or a memory begins or ends.
  // With `marking`, each new frame's bytes are marked as unwritten.
  Stacks(const Memory& memory, std::vector<Word> boundaries, bool marking)
      : memory_(memory), boundaries_(std::move(boundaries)), marking_(marking) {
    std::sort(boundaries_.begin(), boundaries_.end());
  }
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;

  // The stack pointer has this value, and may be about to be loaded.
  void leave_at(Word sp) { current_->left_at = sp; }

  // It has been loaded. Beyond what any stack has used, it is a new one's top.
  void switch_to(Word sp) {
    current_->ran = ++switches_;
    Stack* left =
        latest([sp](const Stack& stack) { return stack.left_at == sp && holds(stack, sp); });
    if (left != nullptr) {
      resume(*left);
    } else if (!holds(*current_, sp)) {
      enter(latest([sp](const Stack& stack) { return holds(stack, sp); }), sp);
    }
    current_->recent = sp;
  }

  // Nothing below this is in use now.
  void see(Word sp) {
    if (holds(*current_, sp)) current_->peak = std::max(current_->peak, sp);
  }
  // The part of each stack that was free at some time since the last call.
  std::vector<std::pair<Word, Word>> take_peaks() {
    std::vector<std::pair<Word, Word>> freed;
    for (Stack& stack : used_) {
      const Word peak = std::exchange(stack.peak, 0);
      if (peak > stack.lowest && !stack.mixed) freed.emplace_back(stack.lowest, peak);
    }
    return freed;
  }

  // It has been computed from its last value.
  void move_to(Word sp) { use(std::max(sp, current_->recent), sp); }

  // It falls from `sp` to `low`.
  void use(Word sp, Word low) {
    if (sp > current_->top) rise_to(sp);
    if (marking_) memory_.mark_unwritten(low, sp - low);
    current_->recent = low;
    current_->call_lowest = std::min(current_->call_lowest, low);
    if (low >= current_->lowest) return;
    keep().lowest = low;
    overflowed_ |= low < current_->floor;
  }

  // The current stack, which from now on counts as used.
  Stack& keep() {
    if (current_ == &unused_ && unused_.floor != 0 && used_.size() < kMostStacks) {
      current_ = &used_.emplace_back(unused_);
      current_->id = static_cast<int>(used_.size());
    }
    return *current_;
  }

  Stack& current() { return *current_; }
  const std::deque<Stack>& used() const { return used_; }
  bool overflowed() const { return overflowed_; }

 private:
  static constexpr std::size_t kMostStacks = 1024;

  static bool holds(const Stack& stack, Word sp) { return stack.lowest <= sp && sp <= stack.top; }

  // Of the stacks that fit, the one that ran last.
  template <typename Fits>
  Stack* latest(Fits fits) {
    Stack* found = nullptr;
    for (Stack& stack : used_) {
      if (fits(stack) && (found == nullptr || stack.ran > found->ran)) found = &stack;
    }
    return found;
  }

  // A stack goes on exactly where it was left, so it was alive beside each one that ran meanwhile.
  // Of two such, the upper must end above the lower. Mere overlap proves nothing: memory is reused.
  void resume(Stack& stack) {
    current_ = &stack;
    for (Stack& other : used_) {
      if (other.ran <= stack.ran || other.mixed || stack.mixed || other.top == stack.top) continue;
      Stack& upper = other.top > stack.top ? other : stack;
      upper.floor = std::max(upper.floor, std::min(other.top, stack.top));
      overflowed_ |= upper.lowest < upper.floor;
    }
  }

  // What lies below the place where a stack was left is no longer that stack's.
  void enter(Stack* holder, Word sp) {
    if (holder != nullptr && (holder->mixed || sp >= holder->left_at)) {
      current_ = holder;
      holder->mixed = true;
      holder->floor = holder->base;
    } else {
      const Word base = floor_under(sp);
      unused_ = {0, sp, sp, base, base};
      if (holder != nullptr) unused_.ceiling = holder->left_at;
      current_ = &unused_;
    }
  }

  // A task may start with a saved context on its stack, and start-up code may add a stack's size
  // to its bottom. Either way, the first value was not the top.
  void rise_to(Word sp) {
    constexpr Word kLargestContext = 4096;
    if (current_ == &unused_ || sp - current_->top > kLargestContext) return switch_to(sp);
    current_->top = sp;
    current_->mixed |= sp >= current_->ceiling;
  }

  Word floor_under(Word sp) const {
    const Memory::Region* region = memory_.region(Word{sp - 1}, 1);
    if (region == nullptr) return 0;
    const auto above = std::lower_bound(boundaries_.begin(), boundaries_.end(), sp);
    const Word boundary = above == boundaries_.begin() ? 0 : above[-1];
    return std::max({boundary, region->span.address, Word{1}});
  }

  const Memory& memory_;
  std::vector<Word> boundaries_;
  bool marking_;
  std::deque<Stack> used_;
  Stack unused_;
  Stack* current_ = &unused_;
  std::int64_t switches_ = 0;
  bool overflowed_ = false;
};

}  // namespace frodosim::vp
