// The control registers of a hart that has machine mode only, and what a trap and its return do to
// them (The RISC-V Instruction Set Manual, volume II, version 1.12).
#pragma once

#include <cstdint>
#include <optional>

#include "platform/counter.hpp"
#include "platform/engine/instruction.hpp"

namespace frodosim::vp::riscv {

constexpr int kSoftwareInterrupt = 3, kTimerInterrupt = 7, kExternalInterrupt = 11;

// What the rest of the platform feeds to the registers that count or report.
struct CsrInputs {
  std::uint64_t cycles;
  std::uint64_t instructions;
  std::uint64_t time;
  Word pending;  // mip
};

class Csrs {
 public:
  static constexpr Word kInterruptCause = bit(31);

  explicit Csrs(bool compressed) : compressed_(compressed) {}

  std::optional<Word> read(int number, const CsrInputs& inputs) const {
    const bool upper = (number & kUpperHalf) != 0;
    // clang-format off
    switch (number) {
      case kMstatus: return status_ | kPreviousModeMachine;
      case kMisa: return kRv32ima | (compressed_ ? bit('C' - 'A') : 0);
      case kMie: return enabled_;
      case kMtvec: return vector_;
      case kMcountinhibit: return (cycles_.running() ? 0 : 1) | (retired_.running() ? 0 : 4);
      case kMscratch: return scratch_;
      case kMepc: return epc_;
      case kMcause: return cause_;
      case kMtval: return value_;
      case kMip: return inputs.pending;
      default: break;
    }
    switch (number & ~kUpperHalf) {
      case kMcycle: case kCycle: return half(cycles_.read(inputs.cycles), upper);
      case kMinstret: case kInstret: return half(retired_.read(inputs.instructions), upper);
      case kTime: return half(inputs.time, upper);
      default: return reads_as_zero(number) ? std::optional<Word>(0) : std::nullopt;
    }
    // clang-format on
  }

  // False for a read-only register. `own` is 1 for an instruction, and 0 for a debugger. A write to
  // either half of a counter takes the place of that instruction's own count.
  bool write(int number, Word value, const CsrInputs& counts, unsigned own) {
    const auto set = [&](Counter& counter, std::uint64_t count) {
      counter.write(count + own, with_half(counter.read(count), (number & kUpperHalf) != 0, value));
    };
    if (number == kMstatus) status_ = value & (kEnable | kPreviousEnable);
    if (number == kMie) enabled_ = value & kInterrupts;
    if (number == kMtvec) vector_ = value & ~2U;
    if (number == kMscratch) scratch_ = value;
    if (number == kMepc) epc_ = value & (compressed_ ? ~1U : ~3U);
    if (number == kMcause) cause_ = value;
    if (number == kMtval) value_ = value;
    if ((number & ~kUpperHalf) == kMcycle) set(cycles_, counts.cycles);
    if ((number & ~kUpperHalf) == kMinstret) set(retired_, counts.instructions);
    if (number == kMcountinhibit) {
      cycles_.run(counts.cycles + own, (value & 1) == 0);
      retired_.run(counts.instructions + own, (value & 4) == 0);
    }
    return number < kCycle;
  }

  Word enabled() const { return enabled_; }
  bool takes_interrupts() const { return (status_ & kEnable) != 0; }
  Word handler() const { return vector_ & ~3U; }  // 0 if the program has set none

  // Each returns the next program counter.
  Word trap(Word cause, Word pc, Word value) {
    status_ = takes_interrupts() ? kPreviousEnable : 0;
    epc_ = pc;
    cause_ = cause;
    value_ = value;
    const bool vectored = (vector_ & 1) != 0 && (cause & kInterruptCause) != 0;
    return handler() + (vectored ? 4 * (cause & ~kInterruptCause) : 0);
  }
  Word leave_trap() {
    status_ = kPreviousEnable | ((status_ & kPreviousEnable) != 0 ? kEnable : 0);
    return epc_;
  }

 private:
  static constexpr int kMstatus = 0x300, kMisa = 0x301, kMie = 0x304, kMtvec = 0x305,
                       kMcountinhibit = 0x320, kMscratch = 0x340, kMepc = 0x341, kMcause = 0x342,
                       kMtval = 0x343, kMip = 0x344, kMcycle = 0xb00, kMinstret = 0xb02,
                       kCycle = 0xc00, kTime = 0xc01, kInstret = 0xc02, kUpperHalf = 0x80;
  static constexpr Word kEnable = bit(3), kPreviousEnable = bit(7), kPreviousModeMachine = 3U << 11,
                        kRv32ima = 0x40001101;
  static constexpr Word kInterrupts =
      bit(kSoftwareInterrupt) | bit(kTimerInterrupt) | bit(kExternalInterrupt);

  // Registers that must exist, for features that need not.
  static bool reads_as_zero(int number) {
    const auto within = [](int value, int first, int last) {
      return first <= value && value <= last;
    };
    return number == 0x310                                // mstatush
           || within(number, 0x323, 0x33f)                // mhpmevent
           || within(number, 0x3a0, 0x3ef)                // pmpcfg and pmpaddr
           || within(number & ~kUpperHalf, 0xb03, 0xb1f)  // mhpmcounter
           || within(number, 0xf11, 0xf15);               // mvendorid to mconfigptr
  }

  bool compressed_;
  Word status_ = 0, enabled_ = 0, vector_ = 0, scratch_ = 0, epc_ = 0, cause_ = 0, value_ = 0;
  Counter cycles_, retired_;
};

}  // namespace frodosim::vp::riscv
