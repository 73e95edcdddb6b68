// The Trivium stream cipher (De Cannière and Preneel), in eSTREAM's bit order.
#pragma once

#include <array>
#include <cstdint>

namespace frodosim {

class Trivium {
 public:
  using Seed = std::array<std::uint8_t, 10>;
  static constexpr int kWarmUpSteps = 1152;

  Trivium(const Seed& key, const Seed& iv);

  // The next eight bytes of keystream, as a little-endian integer.
  std::uint64_t next();

 private:
  // The last 128 bits shifted into one of the three registers, the latest at the top.
  struct Register {
    std::uint64_t older = 0;
    std::uint64_t newer = 0;

    void load(const Seed& seed);
    void shift_in(std::uint64_t bits);

    // What the register's cell, counted from 1, holds in each of the next 64 steps.
    std::uint64_t tap(int cell) const { return older >> (128 - cell) | newer << (cell - 64); }
  };

  Register a_;
  Register b_;
  Register c_;
};

}  // namespace frodosim
