// Two standard UARTs. Each sends at once, at any baud rate, and never receives.
#pragma once

#include <array>

#include "platform/devices/own.hpp"

namespace frodosim::vp {

class Ns16550 : public Device {
 public:
  enum Offset : Word { kThr, kIer, kIir, kLcr, kMcr, kLsr, kMsr, kScr, kRegisters };

  explicit Ns16550(const Surroundings& around) : host_(around.host) {}

  std::optional<Word> read(const Access& access) override {
    constexpr Word kEmpty = 0x60, kModemReady = 0xb0, kNoInterrupt = 1, kThrInterrupt = 2;
    const Word offset = access.address;
    if (offset >= kRegisters) return std::nullopt;
    if (is_divisor(offset)) return divisor_[offset];
    if (offset == kLsr || offset == kMsr) return offset == kLsr ? kEmpty : kModemReady;
    if (offset != kIir) return stored_[offset];
    const Word cause = interrupts() ? kThrInterrupt : kNoInterrupt;
    emptied_ = emptied_ && access.debug;
    return cause | ((stored_[kIir] & 1) != 0 ? 0xc0 : 0);  // a write there is FCR: FIFOs on
  }

  bool write(const Access& access, Word value) override {
    const Word offset = access.address;
    if (offset >= kRegisters) return false;
    if (is_divisor(offset)) {
      divisor_[offset] = value;
    } else if (offset == kThr) {
      host_.print(value);
      emptied_ = true;
    } else {
      if (offset == kIer && (value & ~stored_[kIer] & kWhenEmpty) != 0) emptied_ = true;
      stored_[offset] = offset == kIer ? value & 0xf : value;
    }
    return true;
  }

  void update(Cycle /*now*/, Wires& wires) override { drive(wires, interrupts()); }

 private:
  static constexpr Word kWhenEmpty = 2;  // of IER

  bool is_divisor(Word offset) const { return offset <= kIer && (stored_[kLcr] & 0x80) != 0; }
  bool interrupts() const { return emptied_ && (stored_[kIer] & kWhenEmpty) != 0; }

  Host& host_;
  std::array<std::uint8_t, kRegisters> stored_{};
  std::array<std::uint8_t, 2> divisor_{};
  bool emptied_ = false;
};

// The APB UART of Arm's Cortex-M System Design Kit. Its interrupt is the transmitter's.
class CmsdkUart : public Device {
 public:
  enum Offset : Word { kData = 0, kState = 4, kCtrl = 8, kIntStatus = 0xc, kBaudDiv = 0x10 };

  explicit CmsdkUart(const Surroundings& around) : host_(around.host) {}

  std::optional<Word> read(const Access& access) override {
    if (access.address == kIntStatus) return sent_ ? 1 : 0;
    return access.address == kCtrl ? control_ : access.address == kBaudDiv ? divisor_ : 0;
  }

  bool write(const Access& access, Word value) override {
    constexpr Word kTxEnable = 1, kTxInterrupt = 4;
    if (access.address == kData && (control_ & kTxEnable) != 0) {
      host_.print(value);
      sent_ |= (control_ & kTxInterrupt) != 0;
    }
    if (access.address == kCtrl) control_ = value & 0x7f;
    if (access.address == kIntStatus && (value & 1) != 0) sent_ = false;
    if (access.address == kBaudDiv) divisor_ = value & 0xfffff;
    return true;
  }

  void update(Cycle /*now*/, Wires& wires) override { drive(wires, sent_); }

 private:
  Host& host_;
  Word control_ = 0, divisor_ = 0;
  bool sent_ = false;
};

}  // namespace frodosim::vp
