// The board's small devices: UART, entropy source, timer, exit and reset registers.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <utility>

#include "board/memory_map.h"
#include "frodo/parameter_set.hpp"
#include "platform/subsystem.hpp"

namespace frodosim::vp {

class Devices {
 public:
  // Without `entropy`, the system's is used.
  Devices(Subsystem& subsystem, std::optional<Bytes> entropy, std::uint32_t parameter_set)
      : subsystem_(subsystem), entropy_(std::move(entropy)), parameter_set_(parameter_set) {}

  // Empty where there is no register to read.
  std::optional<std::uint32_t> read(std::uint32_t address, Cycle now) {
    // clang-format off
    switch (address) {
      case BOARD_ENTROPY: return next_random_byte();
      case BOARD_TIME_LO: return static_cast<std::uint32_t>(now);
      case BOARD_TIME_HI: return static_cast<std::uint32_t>(now >> 32);
      case BOARD_ALARM_LO: return alarm_low_;
      case BOARD_ALARM_HI: return alarm_high_;
      case BOARD_PARAMETER_SET: return parameter_set_;
      default: return std::nullopt;
    }
    // clang-format on
  }

  // False where there is no register to write.
  bool write(std::uint32_t address, std::uint32_t value) {
    // clang-format off
    switch (address) {
      case BOARD_UART_TX: output_ += static_cast<char>(value); break;
      case BOARD_ALARM_LO: alarm_low_ = value; break;
      case BOARD_ALARM_HI: alarm_high_ = value; break;
      case BOARD_EXIT: exit_code_ = static_cast<std::int32_t>(value); break;
      case BOARD_RESET: subsystem_.drive_reset((value & 1) != 0); break;
      default: return false;
    }
    // clang-format on
    return true;
  }

  Cycle alarm() const {
    const std::uint64_t alarm = std::uint64_t{alarm_high_} << 32 | alarm_low_;
    return alarm < kLastCycle ? static_cast<Cycle>(alarm) : kNever;
  }

  std::optional<std::int32_t> exit_code() const { return exit_code_; }
  bool out_of_entropy() const { return entropy_ && entropy_used_ > entropy_->size(); }
  std::string take_output() { return std::exchange(output_, {}); }

 private:
  std::uint8_t next_random_byte() {
    if (!entropy_) return static_cast<std::uint8_t>(system_entropy_());
    return entropy_used_++ < entropy_->size() ? (*entropy_)[entropy_used_ - 1] : 0;
  }

  Subsystem& subsystem_;
  std::optional<Bytes> entropy_;
  std::size_t entropy_used_ = 0;
  std::random_device system_entropy_;
  std::uint32_t parameter_set_;
  std::uint32_t alarm_low_ = UINT32_MAX, alarm_high_ = UINT32_MAX;
  std::optional<std::int32_t> exit_code_;
  std::string output_;
};

}  // namespace frodosim::vp
