// All that a program gets of the world outside its board: a console, entropy and an exit.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>

#include "frodo/parameter_set.hpp"
#include "platform/events.hpp"

namespace frodosim::vp {

struct Host {
  std::optional<Bytes> entropy;  // without it, the system's is used
  Word parameter_set = 0;

  std::size_t entropy_used = 0;
  std::string output;
  std::optional<std::int32_t> exit_code;

  void print(Word character) { output += static_cast<char>(character); }
  void exit(Word code) { exit_code = static_cast<std::int32_t>(code); }

  // Throws a Stop when there is no more.
  std::uint8_t random_byte() {
    if (!entropy) return static_cast<std::uint8_t>(system_entropy());
    if (entropy_used == entropy->size()) throw Stop{"entropy", "the entropy is exhausted"};
    return (*entropy)[entropy_used++];
  }

  std::random_device system_entropy;
};

}  // namespace frodosim::vp
