// Two standard UARTs. Each sends at once, at any baud rate, and receives nothing from outside.
#pragma once

#include <array>
#include <deque>

#include "platform/devices/own.hpp"

namespace frodosim::vp {

class Ns16550 : public Device {
 public:
  enum Offset : Word { kThr, kIer, kIir, kLcr, kMcr, kLsr, kMsr, kScr, kRegisters };

  explicit Ns16550(const Surroundings& around) : host_(around.host) {}

  std::optional<Word> read(const Access& access) override {
    const Word offset = access.address;
    if (offset >= kRegisters) return std::nullopt;
    if (is_divisor(offset)) return divisor_[offset];
    const Word value = shown(offset);
    if (access.debug) return value;
    if (offset == kThr && !received_.empty()) received_.pop_front();
    if (offset == kIir && cause() == kThrEmpty) emptied_ = false;
    if (offset == kLsr) overrun_ = false;
    return value;
  }

  bool write(const Access& access, Word value) override {
    constexpr Word kClearReceived = 2;  // of FCR, which is written at IIR's offset
    const Word offset = access.address;
    if (offset >= kRegisters) return false;
    if (is_divisor(offset)) {
      divisor_[offset] = value;
    } else if (offset == kThr) {
      loops_back() ? receive(value) : host_.print(value);
      emptied_ = true;
    } else {
      if (offset == kIer && (value & ~stored_[kIer] & kWhenEmpty) != 0) emptied_ = true;
      if (offset == kIir && (value & kClearReceived) != 0) received_.clear();
      stored_[offset] = value & (offset == kIer ? 0xf : offset == kMcr ? 0x1f : 0xff);
    }
    return true;
  }

  void update(Cycle /*now*/, Wires& wires) override { drive(wires, cause() != kNone); }

 private:
  static constexpr Word kWhenReceived = 1, kWhenEmpty = 2, kWhenOverrun = 4;       // of IER
  enum Cause : Word { kNone = 1, kThrEmpty = 2, kReceived = 4, kLineStatus = 6 };  // in IIR

  bool is_divisor(Word offset) const { return offset <= kIer && (stored_[kLcr] & 0x80) != 0; }
  bool has_fifos() const { return (stored_[kIir] & 1) != 0; }
  bool loops_back() const { return (stored_[kMcr] & 0x10) != 0; }

  Cause cause() const {
    if (overrun_ && (stored_[kIer] & kWhenOverrun) != 0) return kLineStatus;
    if (!received_.empty() && (stored_[kIer] & kWhenReceived) != 0) return kReceived;
    return emptied_ && (stored_[kIer] & kWhenEmpty) != 0 ? kThrEmpty : kNone;
  }

  Word shown(Word offset) const {
    constexpr Word kSent = 0x60, kModemReady = 0xb0;
    if (offset == kThr) return received_.empty() ? 0 : received_.front();
    if (offset == kIir) return cause() | (has_fifos() ? 0xc0U : 0U);
    if (offset == kLsr) return kSent | (overrun_ ? 2 : 0) | (received_.empty() ? 0 : 1);
    if (offset != kMsr) return stored_[offset];
    const Word out = stored_[kMcr];  // DTR, RTS, OUT1 and OUT2 come back as DSR, CTS, RI and DCD
    return loops_back() ? (out & 1) << 5 | (out & 2) << 3 | (out & 0xc) << 4 : kModemReady;
  }

  // An overrun loses the new byte if there is a FIFO, and otherwise the old one.
  void receive(Word byte) {
    const bool full = received_.size() >= (has_fifos() ? 16U : 1U);
    overrun_ |= full;
    if (!has_fifos()) received_.clear();
    if (!full || !has_fifos()) received_.push_back(byte);
  }

  Host& host_;
  std::array<std::uint8_t, kRegisters> stored_{};
  std::array<std::uint8_t, 2> divisor_{};
  std::deque<std::uint8_t> received_;
  bool emptied_ = false, overrun_ = false;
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
