// The devices that RISC-V firmware expects: SiFive's CLINT and test finisher, the PLIC, and tohost.
#pragma once

#include <array>

#include "platform/devices/own.hpp"

namespace frodosim::vp {

class Clint : public MachineTimer {
 public:
  enum Offset : Word { kMsip = 0, kMtimecmp = 0x4000, kMtime = 0xbff8 };

  // mtimecmp starts at 0, as on QEMU, so a program that sets only its low word works.
  explicit Clint(const Surroundings& around) : MachineTimer(around, kMtime, kMtimecmp, 0) {}

  std::optional<Word> read(const Access& access) override {
    return access.address == kMsip ? software_ : MachineTimer::read(access);
  }

  bool write(const Access& access, Word value) override {
    if (access.address == kMsip) return software_ = value & 1, true;
    if ((access.address & ~4U) == kMtime) return set_time(access, value), true;
    return MachineTimer::write(access, value);
  }

  void update(Cycle now, Wires& wires) override {
    MachineTimer::update(now, wires);
    wires.local |= software_ << 3;
  }

 private:
  Word software_ = 0;
};

// Sources 1 to 63, and the context of the one hart's machine mode. Others read as zero.
class Plic : public Device {
 public:
  enum Offset : Word {
    kPriority = 0,
    kPending = 0x1000,
    kEnable = 0x2000,
    kThreshold = 0x200000,
    kClaim = 0x200004
  };
  static constexpr int kSources = 64;

  explicit Plic(const Surroundings& /*around*/) {}

  std::optional<Word> read(const Access& access) override {
    const Word offset = access.address;
    if (access.bytes != 4 || offset % 4 != 0) return std::nullopt;
    if (offset / 4 < kSources) return priorities_[offset / 4];
    if ((offset & ~4U) == kPending) return half(pending_, offset != kPending);
    if ((offset & ~4U) == kEnable) return half(enabled_, offset != kEnable);
    if (offset != kClaim) return offset == kThreshold ? threshold_ : 0;
    const int source = most_urgent();
    if (!access.debug) {
      pending_ &= ~(std::uint64_t{1} << source);
      claimed_ |= std::uint64_t{1} << source;
    }
    return source;
  }

  bool write(const Access& access, Word value) override {
    const Word offset = access.address;
    if (access.bytes != 4 || offset % 4 != 0) return false;
    if (offset != 0 && offset / 4 < kSources) priorities_[offset / 4] = value & kHighestPriority;
    if ((offset & ~4U) == kEnable)
      enabled_ = with_half(enabled_, offset != kEnable, value) & ~kNoSource;
    if (offset == kThreshold) threshold_ = value & kHighestPriority;
    // A completion is ignored unless its source is enabled.
    if (offset == kClaim && value < kSources) claimed_ &= ~(enabled_ & std::uint64_t{1} << value);
    return true;
  }

  // It takes the devices' lines, so it is updated after them.
  void update(Cycle /*now*/, Wires& wires) override {
    pending_ |= std::exchange(wires.external, 0) & ~claimed_;
    if (priorities_[most_urgent()] > threshold_) wires.local |= 1U << 11;
  }

 private:
  static constexpr Word kHighestPriority = 7;
  static constexpr std::uint64_t kNoSource = 1;  // the bit of number 0

  // 0 if there is none.
  int most_urgent() const {
    int best = 0;
    for (std::uint64_t left = pending_ & enabled_; left != 0; left &= left - 1) {
      const int source = __builtin_ctzll(left);
      if (priorities_[source] > priorities_[best]) best = source;
    }
    return best;
  }

  std::array<Word, kSources> priorities_{};
  std::uint64_t pending_ = 0, enabled_ = 0, claimed_ = 0;
  Word threshold_ = 0;
};

class Finisher : public Device {
 public:
  enum Offset : Word { kStatus = 0 };

  explicit Finisher(const Surroundings& around) : host_(around.host) {}

  std::optional<Word> read(const Access& /*access*/) override { return 0; }

  bool write(const Access& access, Word value) override {
    constexpr Word kFail = 0x3333, kPass = 0x5555, kReset = 0x7777;
    const Word status = access.address == kStatus ? value & 0xffff : 0;
    if (status == kPass || status == kFail) host_.exit(status == kPass ? 0 : value >> 16);
    if (status == kReset) throw Stop{"reset", "the program asked for a system reset"};
    return true;
  }

 private:
  Host& host_;
};

// The 64-bit variable through which a program written for Spike prints and exits. It is stored a
// word at a time, in either order, and some programs store only the low word. So it is looked at
// when both have been stored, or else a little after the first.
class ToHost : public Device {
 public:
  ToHost(const Memory& memory, Host& host, std::optional<Word> fromhost)
      : memory_(memory), host_(host), fromhost_(fromhost) {}

  bool write(const Access& access, Word /*value*/) override {
    constexpr Cycles kPatience = 16;
    stored_ |= access.address < 4 ? 1 : 2;
    due_ = stored_ == 3 ? access.now : std::min(due_, access.now + kPatience);
    return true;
  }

  void update(Cycle now, Wires& wires) override {
    if (now >= due_) serve(memory_.read(span.address + 4), memory_.read(span.address));
    wires.next_event = std::min(wires.next_event, due_);
  }

 private:
  void serve(Word command, Word payload) {
    constexpr Word kPutCharacter = 0x01010000;
    if (command == kPutCharacter) host_.print(payload);
    if (command == 0 && payload % 2 != 0) host_.exit(payload >> 1);
    if (command == 0 && payload % 2 == 0 && payload != 0) call_system(payload);
    memory_.write(span.address, 0);
    memory_.write(span.address + 4, 0);
    stored_ = 0;
    due_ = kNever;
  }

  // The block has the call's number and its arguments, in 64 bits each. Only two are served.
  void call_system(Word block) {
    constexpr Word kWrite = 64, kExit = 93, kNoSuchCall = -38;
    const auto argument = [&](int index) { return memory_.read(block + 8 * index); };
    const auto* text = reinterpret_cast<const char*>(memory_.at(argument(2), argument(3)));
    const bool prints = argument(0) == kWrite && text != nullptr;
    if (prints) host_.output.append(text, argument(3));
    if (argument(0) == kExit) host_.exit(argument(1));
    memory_.write(block, prints ? argument(3) : kNoSuchCall);
    if (fromhost_) memory_.write(*fromhost_, 1);
  }

  const Memory& memory_;
  Host& host_;
  std::optional<Word> fromhost_;
  int stored_ = 0;  // a bit for each word
  Cycle due_ = kNever;
};

}  // namespace frodosim::vp
