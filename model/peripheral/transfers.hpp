// What the DMA moves for a command, cut into the bursts that cross the bus.
#pragma once

#include <cstdint>
#include <vector>

#include "design/design.hpp"
#include "frodo/parameter_set.hpp"
#include "sim/cycle.hpp"

namespace frodosim {

// In the order of their address registers.
enum class Buffer { Random, Pk, Sk, Ct, Ss };
constexpr int kBuffers = 5;

constexpr int kBurstBeats = 256;  // the longest that AXI4 allows

struct Command {
  const ParameterSet* set;
  std::uint32_t operation;  // a value of CONFIG.OPERATION
  bool held_key;
};

struct Burst {
  Buffer buffer;
  int offset;
  int bytes;
  Cycles cycles;  // the bus's latency, then a beat a cycle
};

std::vector<Burst> input_bursts(const Design& design, const Command& command);
std::vector<Burst> output_bursts(const Design& design, const Command& command);

// Of all the bursts, one after another, to a memory that adds no delay of its own.
Cycles transfer_cycles(const Design& design, const Command& command);

}  // namespace frodosim
