// What the DMA moves for a command, cut into the bursts that cross the bus.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "control/outcome.hpp"
#include "design/design.hpp"
#include "design/hardware.hpp"
#include "frodo/parameter_set.hpp"
#include "sim/cycle.hpp"

namespace frodosim {

// In the order of their address registers, and of HostItem.
enum class Buffer { Random, Pk, Sk, Ct, Ss };
constexpr int kBuffers = 5;
using Addresses = std::array<std::uint32_t, kBuffers>;

// AXI4 allows no longer burst, and none that crosses from one such page into the next.
constexpr int kBurstBeats = 256;
constexpr int kPageBytes = 4096;

// A streamed engine's DMA has bursts of its own, in which a beat is one of the engine's words.
inline bool is_streamed(const Design& design) { return design.dataflow == Dataflow::Array; }
inline int stream_word_bits(const Design& design) { return 2 * design.lanes / design.shake_cores; }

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

// Bursts that cross the bus while the datapath works, and the cycles in which it needs them to.
struct Crossing {
  Cycle begin, end;
  bool write;
  std::vector<Burst> bursts;
};

// In order of time. Only memory.io = external has any.
std::vector<Crossing> crossings(const Design& design, const Command& command,
                                const Addresses& addresses, const Outcome& timing);

// What the bus adds to the datapath's cycles, with a memory that has no delay of its own: the input
// and output bursts, and the part of each crossing or stream that is late.
Cycles transfer_cycles(const Design& design, const Command& command, const Outcome& timing = {},
                       const Addresses& addresses = {});

}  // namespace frodosim
