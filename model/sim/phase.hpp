// The headings under which cycles are accounted.
#pragma once

#include <array>

namespace frodosim {

enum class Phase { Decrypt, HashPk, Seeds, Sample, MultiplyA, MultiplyB, Compare, HashSs };
inline constexpr std::array kPhaseNames = {"decrypt",    "hash_pk",    "seeds",   "sample",
                                           "multiply_a", "multiply_b", "compare", "hash_ss"};

// Why the multiplier does no work in a cycle.
enum class Stall {
  RowWait,
  RowGap,
  ResultPort,
  Pipeline,
  Sampling,
  Hashing,
  Copying,
  Coding,
  Comparing,
  Control
};

struct StallName {
  const char* name;
  const char* meaning;
};
inline constexpr std::array<StallName, 10> kStallNames = {{
    {"row_wait", "waiting for a row of A"},
    {"row_gap", "pausing between rows of A"},
    {"result_port", "writing a sum back through the result RAM's one port"},
    {"pipeline", "draining the multiplier's pipeline"},
    {"sampling", "waiting for S and the errors to be sampled"},
    {"hashing", "waiting for a hash"},
    {"copying", "waiting for a memory to be copied or cleared"},
    {"coding", "waiting for the message to be encoded or decoded"},
    {"comparing", "waiting for the ciphertexts to be compared"},
    {"control", "starting, or raising the done signal"},
}};

}  // namespace frodosim
