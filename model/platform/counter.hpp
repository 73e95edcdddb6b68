// A counter that software can set and stop, kept as a distance from a count that only goes up.
#pragma once

#include <cstdint>

namespace frodosim::vp {

class Counter {
 public:
  std::uint64_t read(std::uint64_t count) const { return running_ ? count + offset_ : offset_; }
  void write(std::uint64_t count, std::uint64_t value) {
    offset_ = running_ ? value - count : value;
  }

  bool running() const { return running_; }
  void run(std::uint64_t count, bool on) {
    const std::uint64_t value = read(count);
    running_ = on;
    write(count, value);
  }

 private:
  std::uint64_t offset_ = 0;
  bool running_ = true;
};

// A 64-bit register, as two words.
constexpr std::uint32_t half(std::uint64_t value, bool upper) { return value >> (upper ? 32 : 0); }
constexpr std::uint64_t with_half(std::uint64_t value, bool upper, std::uint32_t word) {
  return upper ? std::uint64_t{word} << 32 | half(value, false) : value >> 32 << 32 | word;
}

}  // namespace frodosim::vp
