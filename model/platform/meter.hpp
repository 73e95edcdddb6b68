// Measures the stack and the instructions of a run, and of each crypto_kem_* call in it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "platform/instruction.hpp"
#include "platform/ram.hpp"
#include "platform/unicorn.hpp"

namespace frodosim::vp {

struct Call {
  int operation = 0;
  std::array<std::uint32_t, 3> arguments{};
  std::int64_t instructions = 0;
  std::uint32_t stack_bytes = 0;
};

class Meter {
 public:
  // The program and its static data end at `image_end`.
  explicit Meter(std::uint32_t image_end) : image_end_(image_end) {}

  // The stack pointer has been set outright. The highest such value is the stack's top.
  void place(std::uint32_t sp) {
    if (sp <= top_ || !Ram::holds(sp, 0)) return;
    top_ = lowest_ = sp;
  }

  void reach(std::uint32_t sp) {
    if (sp < BOARD_RAM) return;
    call_lowest_ = std::min(call_lowest_, sp);
    if (sp >= lowest_) return;
    // A longer step is a switch to a stack among the static data, as an RTOS makes.
    constexpr std::uint32_t kLargestFrame = 1 << 20;
    overflowed_ = top_ > image_end_ + 16 && lowest_ >= image_end_ && sp < image_end_ &&
                  lowest_ - sp < kLargestFrame;
    lowest_ = sp;
    peak_ = std::max(peak_, top_ - lowest_);
  }

  // A call within a call, as when decapsulation encapsulates, belongs to the outer one.
  void enter(int operation, const Unicorn& cpu, std::int64_t instructions) {
    if (call_) return;
    call_ = Call{operation, {cpu.get(kA0), cpu.get(kA0 + 1), cpu.get(kA0 + 2)}, instructions};
    return_address_ = cpu.get(kRa);
    call_top_ = call_lowest_ = cpu.get(kSp);
    operation_bit_ = static_cast<std::uint8_t>(1 << operation);
  }

  void leave(std::uint32_t pc, const Unicorn& cpu, std::int64_t instructions) {
    if (!call_ || pc != return_address_ || cpu.get(kSp) < call_top_) return;
    call_->instructions = instructions - call_->instructions;
    call_->stack_bytes = call_top_ - call_lowest_;
    finished_.push_back(*std::exchange(call_, std::nullopt));
    operation_bit_ = 0;
  }

  std::uint8_t operation_bit() const { return operation_bit_; }  // 0 outside a call
  std::uint32_t stack_bytes() const { return peak_; }
  bool overflowed() const { return overflowed_; }
  std::vector<Call> take_calls() { return std::exchange(finished_, {}); }

 private:
  std::uint32_t image_end_;
  std::uint32_t top_ = 0, lowest_ = 0, peak_ = 0;
  bool overflowed_ = false;
  std::optional<Call> call_;
  std::uint32_t return_address_ = 0, call_top_ = 0, call_lowest_ = 0;
  std::uint8_t operation_bit_ = 0;
  std::vector<Call> finished_;
};

}  // namespace frodosim::vp
