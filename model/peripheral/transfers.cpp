#include "peripheral/transfers.hpp"

#include <algorithm>

#include "peripheral/register_map.hpp"

namespace frodosim {
namespace {

using Sizes = std::vector<std::pair<Buffer, int>>;

// The bytes of a bus word that lie before an address. Only a power of two has fixed byte lanes.
int skew(int width_bits, std::uint64_t address) {
  const bool has_lanes = (width_bits & (width_bits - 1)) == 0;
  return has_lanes ? static_cast<int>(address % (width_bits / 8)) : 0;
}

std::vector<Burst> cut(const Design& design, const Addresses& addresses, const Sizes& sizes) {
  const int width = design.bus_width_bits;
  std::vector<Burst> bursts;
  for (const auto& [buffer, size] : sizes) {
    const std::uint64_t base = addresses.at(static_cast<std::size_t>(buffer));
    for (int offset = 0; offset < size; offset += bursts.back().bytes) {
      const std::uint64_t address = base + offset;
      const int bytes = std::min({size - offset, kBurstBeats * width / 8 - skew(width, address),
                                  kPageBytes - static_cast<int>(address % kPageBytes)});
      const Cycles cycles = design.bus_latency_cycles + beats(width, address, bytes);
      bursts.push_back({buffer, offset, bytes, cycles, address});
    }
  }
  return bursts;
}

int key_bytes_on_bus(const Command& command) {
  return command.held_key ? 0 : command.set->sk_bytes();
}

Sizes inputs(const Command& command) {
  const ParameterSet& set = *command.set;
  switch (command.operation) {
    case reg::kConfigOperationKeygen:
      return {{Buffer::Random, set.keygen_random_bytes()}};
    case reg::kConfigOperationEncaps:
      return {{Buffer::Random, set.encaps_random_bytes()},
              {Buffer::Pk, command.held_pk ? 0 : set.pk_bytes()}};
    case reg::kConfigOperationDecaps:
      return {{Buffer::Sk, key_bytes_on_bus(command)}, {Buffer::Ct, set.ct_bytes()}};
    default:
      return {{Buffer::Sk, set.sk_bytes()}};
  }
}

Sizes outputs(const Command& command) {
  const ParameterSet& set = *command.set;
  switch (command.operation) {
    case reg::kConfigOperationKeygen:
      return {{Buffer::Pk, set.pk_bytes()}, {Buffer::Sk, key_bytes_on_bus(command)}};
    case reg::kConfigOperationEncaps:
      return {{Buffer::Ct, set.ct_bytes()}, {Buffer::Ss, set.secret_bytes}};
    case reg::kConfigOperationDecaps:
      return {{Buffer::Ss, set.secret_bytes}};
    default:
      return {};
  }
}

}  // namespace

std::vector<Loan> loans_for(const Command& command, const Addresses& addresses) {
  std::vector<Loan> loans;
  for (const bool written : {false, true}) {
    for (const auto& [buffer, size] : written ? outputs(command) : inputs(command)) {
      const std::uint32_t address = addresses.at(static_cast<std::size_t>(buffer));
      if (size > 0) loans.push_back({buffer, address, size, written});
    }
  }
  return loans;
}

int beats(int width_bits, std::uint64_t address, int bytes) {
  return ceil_div(8 * (skew(width_bits, address) + bytes), width_bits);
}

std::vector<Burst> input_bursts(const Design& design, const Command& command,
                                const Addresses& addresses) {
  return cut(design, addresses, inputs(command));
}

std::vector<Burst> output_bursts(const Design& design, const Command& command,
                                 const Addresses& addresses) {
  return cut(design, addresses, outputs(command));
}

Cycles transfer_cycles(const Design& design, const Command& command) {
  Cycles total = 0;
  for (const Burst& burst : input_bursts(design, command)) total += burst.cycles;
  for (const Burst& burst : output_bursts(design, command)) total += burst.cycles;
  return total;
}

}  // namespace frodosim
