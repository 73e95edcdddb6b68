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
  std::array<std::uint64_t, 6> state_{};
};

}  // namespace frodosim
