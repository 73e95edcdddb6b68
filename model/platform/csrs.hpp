// The machine-mode control registers, and what a trap and its return do to them.
#pragma once

#include <cstdint>
#include <optional>

namespace frodosim::vp {

constexpr std::uint32_t kTimerInterrupt = 7, kExternalInterrupt = 11;

// What the rest of the platform feeds to the registers that only report.
struct CsrInputs {
  std::uint64_t cycles;
  std::uint64_t instructions;
  std::uint32_t pending;  // mip
};

class Csrs {
 public:
  static constexpr std::uint32_t kInterruptCause = 1U << 31;

  std::optional<std::uint32_t> read(int number, const CsrInputs& inputs) const {
    const auto half = [number](std::uint64_t count) {
      return static_cast<std::uint32_t>((number & kUpperHalf) != 0 ? count >> 32 : count);
    };
    // clang-format off
    switch (number) {
      case kMstatus: return status_ | kPreviousModeMachine;
      case kMisa: return kRv32im;
      case kMie: return enabled_;
      case kMtvec: return vector_;
      case kMscratch: return scratch_;
      case kMepc: return epc_;
      case kMcause: return cause_;
      case kMtval: return value_;
      case kMip: return inputs.pending;
      default: break;
    }
    switch (number & ~kUpperHalf) {
      case kMcycle: case kCycle: case kTime: return half(inputs.cycles);
      case kMinstret: case kInstret: return half(inputs.instructions);
      default: break;
    }
    // clang-format on
    if ((number >= kMvendorid && number <= kMhartid) || number == kMcountinhibit) return 0;
    return std::nullopt;
  }

  // False for a read-only register. misa, mip and the counters ignore what is written.
  bool write(int number, std::uint32_t value) {
    if (number == kMstatus) status_ = value & (kEnable | kPreviousEnable);
    if (number == kMie) enabled_ = value & (1U << kTimerInterrupt | 1U << kExternalInterrupt);
    if (number == kMtvec) vector_ = value & ~2U;
    if (number == kMscratch) scratch_ = value;
    if (number == kMepc) epc_ = value & ~3U;
    if (number == kMcause) cause_ = value;
    if (number == kMtval) value_ = value;
    return number < kCycle;
  }

  std::uint32_t enabled() const { return enabled_; }
  bool takes_interrupts() const { return (status_ & kEnable) != 0; }
  bool has_handler() const { return vector_ > 1; }

  // Each returns the next program counter.
  std::uint32_t trap(std::uint32_t cause, std::uint32_t pc, std::uint32_t value) {
    status_ = takes_interrupts() ? kPreviousEnable : 0;
    epc_ = pc;
    cause_ = cause;
    value_ = value;
    const bool vectored = (vector_ & 1) != 0 && (cause & kInterruptCause) != 0;
    return (vector_ & ~3U) + (vectored ? 4 * (cause & ~kInterruptCause) : 0);
  }
  std::uint32_t leave_trap() {
    status_ = kPreviousEnable | ((status_ & kPreviousEnable) != 0 ? kEnable : 0);
    return epc_;
  }

 private:
  static constexpr int kMstatus = 0x300, kMisa = 0x301, kMie = 0x304, kMtvec = 0x305,
                       kMcountinhibit = 0x320, kMscratch = 0x340, kMepc = 0x341, kMcause = 0x342,
                       kMtval = 0x343, kMip = 0x344, kMcycle = 0xb00, kMinstret = 0xb02,
                       kCycle = 0xc00, kTime = 0xc01, kInstret = 0xc02, kMvendorid = 0xf11,
                       kMhartid = 0xf14, kUpperHalf = 0x80;
  static constexpr std::uint32_t kEnable = 1U << 3, kPreviousEnable = 1U << 7,
                                 kPreviousModeMachine = 3U << 11, kRv32im = 0x40001100;

  std::uint32_t status_ = 0, enabled_ = 0, vector_ = 0, scratch_ = 0, epc_ = 0, cause_ = 0,
                value_ = 0;
};

}  // namespace frodosim::vp
