#include "peripheral/transfers.hpp"

#include <algorithm>

#include "peripheral/register_map.hpp"
#include "peripheral/stream_dma.hpp"

namespace frodosim {
namespace {

// Consecutive bytes of a buffer.
struct Part {
  Buffer buffer;
  int bytes;
  int offset = 0;
};
using Parts = std::vector<Part>;

// The bytes of a bus word that lie before an address. Only a power of two has fixed byte lanes.
int skew(int width_bits, std::uint64_t address) {
  const bool has_lanes = (width_bits & (width_bits - 1)) == 0;
  return has_lanes ? static_cast<int>(address % (width_bits / 8)) : 0;
}

std::vector<Burst> cut(const Design& design, const Addresses& addresses, const Parts& parts) {
  const int width = design.bus_width_bits;
  std::vector<Burst> bursts;
  for (const auto& [buffer, size, first] : parts) {
    const std::uint64_t base = addresses.at(static_cast<std::size_t>(buffer));
    for (int offset = first; offset < first + size; offset += bursts.back().bytes) {
      const std::uint64_t address = base + offset;
      const int bytes =
          std::min({first + size - offset, kBurstBeats * width / 8 - skew(width, address),
                    kPageBytes - static_cast<int>(address % kPageBytes)});
      const Cycles cycles = design.bus_latency_cycles + beats(width, address, bytes);
      bursts.push_back({buffer, offset, bytes, cycles, address});
    }
  }
  return bursts;
}

Cycles cycles_of(const std::vector<Burst>& bursts) {
  Cycles total = 0;
  for (const Burst& burst : bursts) total += burst.cycles;
  return total;
}

int key_bytes_on_bus(const Command& command) {
  return command.held_key ? 0 : command.set->sk_bytes();
}

Parts inputs(const Command& command) {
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

Parts outputs(const Command& command) {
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

// With memory.io = external the datapath moves the matrices itself, which leaves the seeds, the
// salt and the hash. Key generation stores B once, so its copy in the secret key is left too.
Parts beside_matrices(const Design& design, const Command& command, bool written) {
  const ParameterSet& set = *command.set;
  Parts whole = written ? outputs(command) : inputs(command);
  if (is_streamed(design)) return {};
  if (design.io != Io::External) return whole;
  Parts parts;
  for (const Part& part : whole) {
    if (part.buffer == Buffer::Pk) {
      parts.push_back({Buffer::Pk, kSeedABytes});
    } else if (part.buffer == Buffer::Ct) {
      parts.push_back({Buffer::Ct, set.salt_bytes(), set.ct_bytes() - set.salt_bytes()});
    } else if (part.buffer == Buffer::Sk) {
      parts.push_back({Buffer::Sk, set.secret_bytes + (written ? set.pk_bytes() : kSeedABytes)});
      parts.push_back({Buffer::Sk, set.secret_bytes, set.sk_bytes() - set.secret_bytes});
    } else {
      parts.push_back(part);
    }
  }
  return parts;
}

// The bytes that hold an access's elements. A secret key is s, the public key, S and the hash.
Part part_for(const Command& command, const HostAccess& access) {
  const ParameterSet& set = *command.set;
  const auto within = [&](Buffer buffer, int matrix_offset, int bits) {
    const int first = access.first * bits / 8;
    const int end = ceil_div((access.first + access.count) * bits, 8);
    return Part{buffer, end - first, matrix_offset + first};
  };
  if (access.memory == Mem::Ciphertext) return within(Buffer::Ct, 0, set.log_q);
  if (access.memory == Mem::SecretKey) {
    return within(Buffer::Sk, set.secret_bytes + set.pk_bytes(), kElementBits);
  }
  if (command.operation == reg::kConfigOperationDecaps) {
    return within(Buffer::Sk, set.secret_bytes + kSeedABytes, set.log_q);
  }
  return within(Buffer::Pk, kSeedABytes, set.log_q);
}

}  // namespace

std::vector<Loan> loans_for(const Command& command, const Addresses& addresses) {
  std::vector<Loan> loans;
  for (const bool written : {false, true}) {
    for (const Part& part : written ? outputs(command) : inputs(command)) {
      const std::uint32_t address = addresses.at(static_cast<std::size_t>(part.buffer));
      if (part.bytes > 0) loans.push_back({part.buffer, address, part.bytes, written});
    }
  }
  return loans;
}

int beats(int width_bits, std::uint64_t address, int bytes) {
  return ceil_div(8 * (skew(width_bits, address) + bytes), width_bits);
}

std::vector<Burst> input_bursts(const Design& design, const Command& command,
                                const Addresses& addresses) {
  return cut(design, addresses, beside_matrices(design, command, false));
}

std::vector<Burst> output_bursts(const Design& design, const Command& command,
                                 const Addresses& addresses) {
  return cut(design, addresses, beside_matrices(design, command, true));
}

std::vector<Crossing> crossings(const Design& design, const Command& command,
                                const Addresses& addresses, const Outcome& timing) {
  std::vector<Crossing> all;
  for (const HostAccess& access : timing.traffic) {
    all.push_back({access.begin, access.end, access.write,
                   cut(design, addresses, {part_for(command, access)})});
  }
  return all;
}

Cycles transfer_cycles(const Design& design, const Command& command, const Outcome& timing,
                       const Addresses& addresses) {
  if (is_streamed(design)) {
    StreamDma dma(design, addresses, timing, 0);
    while (const std::optional<StreamBurst> burst = dma.next()) dma.crossed(*burst, 0);
    return dma.quiet() + 1 - timing.cycles;
  }
  Cycles total = cycles_of(input_bursts(design, command, addresses)) +
                 cycles_of(output_bursts(design, command, addresses));
  for (const Crossing& crossing : crossings(design, command, addresses, timing)) {
    total += std::max<Cycles>(0, cycles_of(crossing.bursts) - (crossing.end - crossing.begin));
  }
  return total;
}

}  // namespace frodosim
