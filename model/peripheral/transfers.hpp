// What the DMA moves for a command, cut into the bursts that cross the bus.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "design/design.hpp"
#include "design/hardware.hpp"
#include "frodo/parameter_set.hpp"
#include "sim/cycle.hpp"

namespace frodosim {

// In the order of their address registers.
enum class Buffer { Random, Pk, Sk, Ct, Ss };
constexpr int kBuffers = 5;
using Addresses = std::array<std::uint32_t, kBuffers>;

// AXI4 allows no longer burst, and none that crosses from one such page into the next.
constexpr int kBurstBeats = 256;
constexpr int kPageBytes = 4096;

struct Command {
  const ParameterSet* set;
  std::uint32_t operation;  // a value of CONFIG.OPERATION
  bool held_key;
  bool keep_pk = false;  // these two only with ENCAPS
  bool held_pk = false;
};

// A buffer in the host's memory that an operation has the use of.
struct Loan {
  Buffer buffer;
  std::uint32_t address;
  int bytes;
  bool written;  // or else read
};

struct Burst {
  Buffer buffer;
  int offset;
  int bytes;
  Cycles cycles;  // the bus's latency, then a beat a cycle
  std::uint64_t address = 0;
};

std::vector<Loan> loans_for(const Command& command, const Addresses& addresses);

// The beats of a burst: one for each word of the bus that its bytes touch.
int beats(int width_bits, std::uint64_t address, int bytes);

// Before and after the datapath works. By default, each buffer starts a page.
std::vector<Burst> input_bursts(const Design& design, const Command& command,
                                const Addresses& addresses = {});
std::vector<Burst> output_bursts(const Design& design, const Command& command,
                                 const Addresses& addresses = {});

// While the datapath works, with memory.io = external.
std::vector<Burst> bursts_for(const Design& design, const Command& command,
                              const Addresses& addresses, const HostAccess& access);

// Of the input and output bursts, one after another, to a memory that adds no delay of its own.
Cycles transfer_cycles(const Design& design, const Command& command);

}  // namespace frodosim
