// Bring-up faults, and the starts that they are to strike.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <map>

namespace frodosim {

enum class InjectedFault {
  DmaError,           // the first burst fails
  LostInterrupt,      // the line stays low until the next start
  Hang,               // it fetches its inputs, and goes no further
  DmaWriteError,      // the last burst of the outputs fails
  SpuriousInterrupt,  // the line is high from the start, until firmware looks at IRQ_STATUS
  IgnoredAbort,       // only ZEROIZE and reset end it early
};

// Those that strike one operation.
class Faults {
 public:
  void add(InjectedFault fault) { bits_.set(static_cast<std::size_t>(fault)); }
  bool has(InjectedFault fault) const { return bits_.test(static_cast<std::size_t>(fault)); }

 private:
  std::bitset<32> bits_;
};

// Starts are numbered from 1. One that is refused has no number.
class FaultPlan {
 public:
  // With no `start`, each fault takes the next start that no other such fault has.
  void add(InjectedFault fault, std::int64_t start) {
    if (start == 0) start = in_turn_ = std::max(in_turn_, starts_) + 1;
    planned_[start].add(fault);
  }

  Faults next_start() {
    const auto found = planned_.extract(++starts_);
    return found ? found.mapped() : Faults{};
  }

  std::int64_t starts() const { return starts_; }

 private:
  std::map<std::int64_t, Faults> planned_;
  std::int64_t starts_ = 0, in_turn_ = 0;
};

}  // namespace frodosim
