// The System Control Space: which exceptions are enabled, pending and active, their priorities, and
// the registers through which a program sees them (ARMv7-M Architecture Reference Manual, B3).
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "platform/bus.hpp"
#include "platform/cortex_m/counters.hpp"

namespace frodosim::vp::cortex_m {

// clang-format off
enum Exception : int {
  kNmi = 2, kHardFault = 3, kMemManage = 4, kBusFault = 5, kUsageFault = 6, kSvCall = 11,
  kPendSv = 14, kSysTick = 15, kFirstIrq = 16, kExceptions = kFirstIrq + 32,
};
// clang-format on

constexpr std::uint64_t only(int exception) { return std::uint64_t{1} << exception; }

class Nvic : public Device {
 public:
  static constexpr Span kSpan{0xe000e000, 0x1000};
  static constexpr int kThreadPriority = 256;  // a lower number is more urgent

  // The registers that only hold a value, which the CPU looks at or sets.
  enum Plain : Word {
    kActlr = 0x008,
    kVtor = 0xd08,
    kScr = 0xd10,
    kCcr = 0xd14,
    kCfsr = 0xd28,
    kHfsr = 0xd2c,
    kMmfar = 0xd34,
    kBfar = 0xd38,
    kCpacr = 0xd88,
    kDemcr = 0xdfc,
    kFpccr = 0xf34,
    kFpcar = 0xf38,
    kFpdscr = 0xf3c,
  };

  // The bits of SCR, and those of CCR.
  static constexpr Word kSleepOnExit = 2, kEventOnPending = 16;
  static constexpr Word kUserSetsPending = 2, kTrapUnaligned = 8, kTrapDivision = 16;

  std::uint64_t pending = 0, active = 0;  // a bit for each exception
  int current = 0;                        // IPSR: the exception being handled, or 0 in a thread
  bool privileged = true;
  bool event = false;  // the event register, which WFE waits for

  Nvic(Dwt& dwt, int reference_cycles);

  Word& operator[](Plain offset) { return words_[offset / 4]; }

  bool is_enabled(int exception) const { return (enabled_ & only(exception)) != 0; }
  int most_urgent_pending() const { return most_urgent(pending & enabled_); }  // 0 if none is
  // Priorities without their subpriority bits, as they count for preemption.
  int group_priority(int exception) const { return grouped(priority(exception)); }
  int active_priority() const { return group_priority(most_urgent(active)); }
  int grouped(int priority) const { return priority < 0 ? priority : priority & ~subpriority_; }

  std::optional<Word> read(const Access& access) override;
  bool write(const Access& access, Word value) override;
  const char* refusal() const override { return "only privileged code may touch it"; }
  void update(Cycle now, Wires& wires) override;

 private:
  int priority(int exception) const;
  int most_urgent(std::uint64_t exceptions) const;
  std::uint8_t* priority_at(Word offset);
  Word read_word(Word offset, bool debug);
  void write_word(Word offset, Word value, Cycle now);
  void advance_to(Cycle now);
  void pend(std::uint64_t exceptions);

  Dwt& dwt_;
  SysTick systick_;
  std::uint64_t enabled_;
  std::array<std::uint8_t, kExceptions> priorities_{};
  int prigroup_ = 0, subpriority_ = 1;
  std::array<Word, kSpan.bytes / 4> words_{};
};

}  // namespace frodosim::vp::cortex_m
