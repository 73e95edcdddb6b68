// The Cortex-M4's two counters: SysTick, and the cycle counter of its DWT.
#pragma once

#include <optional>
#include <utility>

#include "platform/bus.hpp"
#include "platform/counter.hpp"
#include "platform/engine/instruction.hpp"

namespace frodosim::vp::cortex_m {

// Counts down to zero, raises its exception, and reloads on the next tick.
class SysTick {
 public:
  enum Offset : Word { kControl = 0x10, kReload = 0x14, kValue = 0x18, kCalibration = 0x1c };

  // The cycles in a tick of the board's reference clock.
  explicit SysTick(int reference_cycles) : reference_cycles_(reference_cycles) {}

  // Returns whether the exception has been raised since the last call.
  bool advance_to(Cycle now) {
    const Cycles ticks = (control_ & kEnable) != 0 ? now / period() - since_ / period() : 0;
    since_ = now;
    const bool reached = to_zero() != 0 && ticks >= to_zero();
    const Cycles turn = Cycles{reload_} + 1;
    value_ = static_cast<Word>(ticks <= value_ ? value_ - ticks
                                               : turn - 1 - (ticks - value_ - 1) % turn);
    counted_ |= reached;
    return reached && (control_ & kInterrupt) != 0;
  }

  Cycle next_exception() const {
    const bool raises = (control_ & kEnable) != 0 && (control_ & kInterrupt) != 0 && to_zero() != 0;
    return raises ? (since_ / period() + to_zero()) * period() : kNever;
  }

  Word read(Word offset, bool debug) {
    constexpr Word kTenMilliseconds = 10000 - 1;  // of the reference clock, at 1 MHz
    if (offset != kControl) {
      return offset == kReload ? reload_ : offset == kValue ? value_ : kTenMilliseconds;
    }
    return control_ | (std::exchange(counted_, debug && counted_) ? kCountFlag : 0);
  }

  void write(Word offset, Word value) {
    if (offset == kControl) control_ = value & (kEnable | kInterrupt | kCpuClock);
    if (offset == kReload) reload_ = value & 0xffffff;
    if (offset == kValue) value_ = 0, counted_ = false;
  }

 private:
  static constexpr Word kEnable = 1, kInterrupt = 2, kCpuClock = 4, kCountFlag = bit(16);

  Cycles period() const { return (control_ & kCpuClock) != 0 ? 1 : reference_cycles_; }
  // In ticks; 0 if it stays at zero.
  Cycles to_zero() const { return value_ != 0 ? value_ : reload_ != 0 ? reload_ + 1 : 0; }

  int reference_cycles_;
  Word control_ = 0, reload_ = 0, value_ = 0;
  bool counted_ = false;
  Cycle since_ = 0;
};

// It counts while both DWT_CTRL.CYCCNTENA and DEMCR.TRCENA are set. Its other registers, and those
// of the ITM and the FPB on either side of it, read as zero.
class Dwt : public Device {
 public:
  static constexpr Span kSpan{0xe0000000, 0x3000};

  Dwt() { cycles_.run(0, false); }

  void enable_trace(Cycle now, bool on) {
    traces_ = on;
    cycles_.run(now, traces_ && counts_);
  }

  std::optional<Word> read(const Access& access) override {
    constexpr Word kNoOtherCounters = 0x0d000000;
    if (access.address == kControl) return kNoOtherCounters | (counts_ ? 1 : 0);
    return access.address == kCycleCount ? half(cycles_.read(access.now), false) : 0;
  }

  bool write(const Access& access, Word value) override {
    if (access.address == kControl) counts_ = (value & 1) != 0;
    if (access.address == kCycleCount) cycles_.write(access.now, value);
    enable_trace(access.now, traces_);
    return true;
  }

 private:
  static constexpr Word kControl = 0x1000, kCycleCount = 0x1004;

  Counter cycles_;
  bool counts_ = false, traces_ = false;
};

}  // namespace frodosim::vp::cortex_m
