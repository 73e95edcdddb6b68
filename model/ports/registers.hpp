// The seeds, digests and other short strings of one operation. Each is written once.
#pragma once

#include <array>
#include <string>
#include <utility>

#include "frodo/parameter_set.hpp"
#include "sim/fault.hpp"

namespace frodosim {

enum class Reg { Z, S, SeedSE, SeedA, Pkh, Rehash, Message, Salt, K, ChosenKey, SharedSecret };
inline constexpr std::array kRegisterNames = {
    "z", "s", "seed_se", "seed_a", "pkh", "rehashed_pkh", "u", "salt", "k", "chosen_key", "ss"};

class Registers {
 public:
  void clear() { *this = {}; }

  void write(Reg reg, Bytes bytes, Cycle usable_from) {
    entries_[static_cast<std::size_t>(reg)] = {std::move(bytes), usable_from};
  }

  bool holds(Reg reg, Cycle now) const {
    return entries_[static_cast<std::size_t>(reg)].usable_from <= now;
  }

  const Bytes& read(Reg reg, Cycle now) const {
    const auto index = static_cast<std::size_t>(reg);
    if (!holds(reg, now)) {
      throw SimulationError(std::string("register ") + kRegisterNames[index], now,
                            "a read of something never written");
    }
    return entries_[index].bytes;
  }

 private:
  struct Entry {
    Bytes bytes;
    Cycle usable_from = kNever;
  };
  std::array<Entry, kRegisterNames.size()> entries_;
};

}  // namespace frodosim
