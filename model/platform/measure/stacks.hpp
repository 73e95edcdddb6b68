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
  Word floor = 0;   // below this lies something else; 0 outside memory
  Word recent = 0;  // the last fall ended here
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

  // The stack pointer has been loaded. Beyond what any stack has used, it is a new one's top.
  void switch_to(Word sp) {
    const auto holds = [sp](const Stack& stack) { return stack.lowest <= sp && sp <= stack.top; };
    if (!holds(*current_)) {
      const auto known = std::find_if(used_.begin(), used_.end(), holds);
      if (known == used_.end()) unused_ = {0, sp, sp, floor_under(sp)};
      current_ = known == used_.end() ? &unused_ : &*known;
    }
    current_->recent = sp;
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

  // A task may start with a saved context on its stack, and start-up code may add a stack's size
  // to its bottom. Either way, the first value was not the top.
  void rise_to(Word sp) {
    constexpr Word kLargestContext = 4096;
    if (current_ == &unused_ || sp - current_->top > kLargestContext) return switch_to(sp);
    current_->top = sp;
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
  bool overflowed_ = false;
};

}  // namespace frodosim::vp
