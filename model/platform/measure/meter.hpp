// All that is measured of a run: its stacks, its profile, and each crypto_kem_* call in it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "platform/measure/profile.hpp"
#include "platform/measure/stacks.hpp"

namespace frodosim::vp {

struct Call {
  int operation = 0;
  std::array<Word, 3> arguments{};
  std::int64_t instructions = 0;
  Cycles cycles = 0;
  Word stack_bytes = 0;
};

struct Moment {
  std::int64_t instructions;
  Cycle cycle;
  Word sp;
};

// What to measure, from the program's symbols.
struct Layout {
  std::map<Word, int> operations;  // by the address of their crypto_kem_* functions
  std::vector<Word> boundaries;    // see Stacks
  std::vector<Word> functions;     // see Profile; the first is 0
  bool marks_frames = false;       // as unwritten
};

class Meter {
 public:
  // The marks on an address. An entry holds its operation, plus one.
  static constexpr std::uint8_t kEntry = 3, kReturn = 4;

  Stacks stacks;
  Profile profile;

  Meter(const Memory& memory, const Layout& layout)
      : stacks(memory, layout.boundaries, layout.marks_frames), profile(layout.functions) {
    for (const auto& [address, operation] : layout.operations) marks_[address] = operation + 1;
  }

  std::uint8_t marks(Word address) const {
    const auto found = marks_.find(address);
    return found == marks_.end() ? 0 : found->second;
  }

  // Each stack has one call at a time. One within it, as when decapsulation encapsulates, belongs
  // to the outer one.
  void enter(std::uint8_t marks, const std::array<Word, 3>& arguments, Word back, Moment now) {
    stacks.use(now.sp, now.sp);
    Stack& stack = stacks.keep();
    if (stack.operation_bit != 0) return;
    const int operation = (marks & kEntry) - 1;
    open_[stack.id] = {{operation, arguments}, back, now};
    marks_[back] |= kReturn;
    stack.call_lowest = now.sp;
    stack.operation_bit = static_cast<std::uint8_t>(1 << operation);
  }

  void leave(Word pc, Moment now) {
    Stack& stack = stacks.current();
    if (stack.operation_bit == 0) return;
    auto& [call, back, begin] = open_[stack.id];
    if (pc != back || now.sp < begin.sp) return;
    call.instructions = now.instructions - begin.instructions;
    call.cycles = now.cycle - begin.cycle;
    call.stack_bytes = begin.sp - stack.call_lowest;
    finished_.push_back(call);
    stack.operation_bit = 0;
  }

  std::vector<Call> take_calls() { return std::exchange(finished_, {}); }

 private:
  struct OpenCall {
    Call call;
    Word back;
    Moment begin;
  };

  std::map<Word, std::uint8_t> marks_;
  std::map<int, OpenCall> open_;  // by stack
  std::vector<Call> finished_;
};

}  // namespace frodosim::vp
