// The devices that are frodosim's own: the accelerator, and a few of the plainest kind.
#pragma once

#include <algorithm>

#include "platform/bus.hpp"
#include "platform/counter.hpp"
#include "platform/host.hpp"
#include "platform/subsystem.hpp"

namespace frodosim::vp {

// What a device may be wired to.
struct Surroundings {
  Host& host;
  Subsystem& subsystem;
  Cycles timer_cycles;  // in a tick of the board's timer
};

// The kernel is moved only when something is due, or a register is accessed.
class AcceleratorPort : public Device {
 public:
  explicit AcceleratorPort(const Surroundings& around) : subsystem_(around.subsystem) {}

  std::optional<Word> read(const Access& access) override {
    Word value = 0;
    if (!access.debug) return pass_on(access, false, value) ? std::optional(value) : std::nullopt;
    subsystem_.advance_to(access.now);
    auto* bytes = reinterpret_cast<std::uint8_t*>(&value);
    const bool whole = subsystem_.debug_read(access.address, bytes, access.bytes) == access.bytes;
    return whole ? std::optional(value) : std::nullopt;
  }
  bool write(const Access& access, Word value) override { return pass_on(access, true, value); }
  const char* refusal() const override { return refusal_; }

  void update(Cycle now, Wires& wires) override {
    if (now >= subsystem_.next_event()) subsystem_.advance_to(now);
    drive(wires, subsystem_.irq());
    wires.next_event = std::min(wires.next_event, subsystem_.next_event() + subsystem_.slack());
  }

 private:
  bool pass_on(const Access& access, bool write, Word& value) {
    RegisterAccess done{access.now, 0, 1, access.pc, write, access.address, value};
    subsystem_.access(done, access.bytes);
    value = done.value;
    refusal_ = vp::refusal(done);
    return *refusal_ == '\0';
  }

  Subsystem& subsystem_;
  const char* refusal_ = nullptr;
};

// Stands for a device that is not modelled: it reads as zero, and ignores writes.
class Stub : public Device {
 public:
  std::optional<Word> read(const Access& /*access*/) override { return 0; }
  bool write(const Access& /*access*/, Word /*value*/) override { return true; }
};

class Console : public Device {
 public:
  enum Offset : Word { kTx = 0 };

  explicit Console(const Surroundings& around) : host_(around.host) {}

  bool write(const Access& access, Word value) override {
    if (access.address == kTx) host_.print(value);
    return access.address == kTx;
  }

 private:
  Host& host_;
};

class EntropySource : public Device {
 public:
  enum Offset : Word { kByte = 0 };

  explicit EntropySource(const Surroundings& around) : host_(around.host) {}

  std::optional<Word> read(const Access& access) override {
    if (access.address != kByte) return std::nullopt;
    return access.debug ? 0 : host_.random_byte();
  }

 private:
  Host& host_;
};

class Control : public Device {
 public:
  enum Offset : Word { kExit = 0, kParameterSet = 4, kReset = 8 };

  explicit Control(const Surroundings& around) : around_(around) {}

  std::optional<Word> read(const Access& access) override {
    if (access.address != kParameterSet) return std::nullopt;
    return around_.host.parameter_set;
  }

  bool write(const Access& access, Word value) override {
    if (access.address == kExit) around_.host.exit(value);
    if (access.address == kReset) {
      around_.subsystem.advance_to(access.now);
      around_.subsystem.drive_reset((value & 1) != 0);
    }
    return access.address == kExit || access.address == kReset;
  }

 private:
  Surroundings around_;
};

// RISC-V's machine timer, with mtime and mtimecmp wherever a board has them.
class MachineTimer : public Device {
 public:
  MachineTimer(const Surroundings& around, Word time_offset, Word alarm_offset,
               std::uint64_t first_alarm)
      : tick_(around.timer_cycles),
        time_offset_(time_offset),
        alarm_offset_(alarm_offset),
        alarm_(first_alarm) {}

  std::optional<Word> read(const Access& access) override {
    const Word offset = access.address & ~4U;
    if (offset != time_offset_ && offset != alarm_offset_) return std::nullopt;
    return half(offset == time_offset_ ? time(access.now) : alarm_, is_upper(access));
  }

  bool write(const Access& access, Word value) override {
    if ((access.address & ~4U) != alarm_offset_) return false;
    alarm_ = with_half(alarm_, is_upper(access), value);
    return true;
  }

  void update(Cycle now, Wires& wires) override {
    wires.time = time(now);
    if (wires.time >= alarm_) {
      wires.local |= 1U << 7;
    } else if (alarm_ - wires.time < static_cast<std::uint64_t>(kLastCycle / tick_)) {
      wires.alarm = (now / tick_ + static_cast<Cycles>(alarm_ - wires.time)) * tick_;
    }
  }

 protected:
  void set_time(const Access& access, Word value) {
    ticks_.write(access.now / tick_, with_half(time(access.now), is_upper(access), value));
  }

 private:
  static bool is_upper(const Access& access) { return (access.address & 4) != 0; }
  std::uint64_t time(Cycle now) const { return ticks_.read(now / tick_); }

  Cycles tick_;
  Word time_offset_, alarm_offset_;
  Counter ticks_;
  std::uint64_t alarm_;
};

class Timer : public MachineTimer {
 public:
  enum Offset : Word { kTime = 0, kAlarm = 8 };

  explicit Timer(const Surroundings& around) : MachineTimer(around, kTime, kAlarm, UINT64_MAX) {}
};

}  // namespace frodosim::vp
