// What a streaming array builds.
#include <algorithm>

#include "design/hardware.hpp"
#include "frodo/parameter_set.hpp"

namespace frodosim {
namespace {

constexpr int kStoredSampleBits = 6;  // two digits of three bits

Memory array_memory(Mem id, const char* name, const char* role, int width, int elements,
                    int strobes, int bits = kElementBits) {
  const int depth = ceil_div(elements, width);
  return {id, name, role, width, width, depth, kReadAndWritePorts, bits, {1, depth, strobes}};
}

}  // namespace

void build_array(const Design& design, Hardware& hardware) {
  const int m = hardware.stages = design.shake_cores;
  const int k = hardware.word = hardware.sampler_lanes = design.lanes / (kNbar * m);
  bool aes = false;
  int most_output_bytes = 0;
  for (const std::string& name : design.parameter_sets) {
    const ParameterSet& set = find_parameter_set(name);
    (set.uses_aes ? aes : hardware.shake_rows) = true;
    hardware.largest_n = std::max(hardware.largest_n, set.n);
    most_output_bytes = std::max(most_output_bytes, set.pk_bytes() + set.sk_bytes());
  }
  hardware.block_cycles = hardware.hash_block_cycles = kKeccakRounds * design.shake_fold;
  hardware.shake_cores = hardware.shake_rows ? m : 1;
  hardware.aes_cores = aes ? ceil_div(m, ceil_div(m, design.aes_cores)) : 0;
  hardware.units = {"mover"};

  const int tile = kNbar * k;
  const int matrix = kNbar * hardware.largest_n;
  hardware.memories = {
      array_memory(Mem::Sums, "sums", "result", tile, matrix + kNbar * kNbar, tile),
      array_memory(Mem::S0, "s", "secret", tile, matrix, kNbar, kStoredSampleBits),
      array_memory(Mem::Strings, "strings", "working", k, kStringElements, 1)};
  hardware.host_memories = {array_memory(Mem::Output, "output", "io", k, most_output_bytes / 2, 1)};
}

}  // namespace frodosim
