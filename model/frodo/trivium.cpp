#include "frodo/trivium.hpp"

#include <cstring>

namespace frodosim {

void Trivium::Register::load(const Seed& seed) {
  older = std::uint64_t{seed[0]} << 48 | std::uint64_t{seed[1]} << 56;
  std::memcpy(&newer, &seed[2], sizeof newer);
}

void Trivium::Register::shift_in(std::uint64_t bits) {
  older = newer;
  newer = bits;
}

Trivium::Trivium(const Seed& key, const Seed& iv) {
  a_.load(key);
  b_.load(iv);
  c_.older = std::uint64_t{7} << (128 - 111);  // ones in cells 109 to 111
  for (int step = 0; step < kWarmUpSteps; step += 64) next();
}

// No tap is among a register's first 64 cells, so 64 steps can be taken at once.
std::uint64_t Trivium::next() {
  const std::uint64_t from_a = a_.tap(66) ^ a_.tap(93);
  const std::uint64_t from_b = b_.tap(69) ^ b_.tap(84);
  const std::uint64_t from_c = c_.tap(66) ^ c_.tap(111);
  const std::uint64_t into_a = from_c ^ (c_.tap(109) & c_.tap(110)) ^ a_.tap(69);
  const std::uint64_t into_b = from_a ^ (a_.tap(91) & a_.tap(92)) ^ b_.tap(78);
  const std::uint64_t into_c = from_b ^ (b_.tap(82) & b_.tap(83)) ^ c_.tap(87);
  a_.shift_in(into_a);
  b_.shift_in(into_b);
  c_.shift_in(into_c);
  return from_a ^ from_b ^ from_c;
}

}  // namespace frodosim
