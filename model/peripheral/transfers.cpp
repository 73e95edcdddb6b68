#include "peripheral/transfers.hpp"

#include <algorithm>

#include "peripheral/register_map.hpp"

namespace frodosim {
namespace {

using Sizes = std::vector<std::pair<Buffer, int>>;

std::vector<Burst> cut(const Design& design, const Sizes& sizes) {
  const int longest = kBurstBeats * design.bus_width_bits / 8;
  std::vector<Burst> bursts;
  for (const auto& [buffer, size] : sizes) {
    for (int offset = 0; offset < size; offset += longest) {
      const int bytes = std::min(longest, size - offset);
      const int beats = ceil_div(8 * bytes, design.bus_width_bits);
      bursts.push_back({buffer, offset, bytes, design.bus_latency_cycles + beats});
    }
  }
  return bursts;
}

int key_bytes_on_bus(const Command& command) {
  return command.held_key ? 0 : command.set->sk_bytes();
}

}  // namespace

std::vector<Burst> input_bursts(const Design& design, const Command& command) {
  const ParameterSet& set = *command.set;
  switch (command.operation) {
    case reg::kConfigOperationKeygen:
      return cut(design, {{Buffer::Random, set.keygen_random_bytes()}});
    case reg::kConfigOperationEncaps:
      return cut(design,
                 {{Buffer::Random, set.encaps_random_bytes()}, {Buffer::Pk, set.pk_bytes()}});
    case reg::kConfigOperationDecaps:
      return cut(design, {{Buffer::Sk, key_bytes_on_bus(command)}, {Buffer::Ct, set.ct_bytes()}});
    default:
      return cut(design, {{Buffer::Sk, set.sk_bytes()}});
  }
}

std::vector<Burst> output_bursts(const Design& design, const Command& command) {
  const ParameterSet& set = *command.set;
  switch (command.operation) {
    case reg::kConfigOperationKeygen:
      return cut(design, {{Buffer::Pk, set.pk_bytes()}, {Buffer::Sk, key_bytes_on_bus(command)}});
    case reg::kConfigOperationEncaps:
      return cut(design, {{Buffer::Ct, set.ct_bytes()}, {Buffer::Ss, set.secret_bytes}});
    case reg::kConfigOperationDecaps:
      return cut(design, {{Buffer::Ss, set.secret_bytes}});
    default:
      return {};
  }
}

Cycles transfer_cycles(const Design& design, const Command& command) {
  Cycles total = 0;
  for (const Burst& burst : input_bursts(design, command)) total += burst.cycles;
  for (const Burst& burst : output_bursts(design, command)) total += burst.cycles;
  return total;
}

}  // namespace frodosim
