#include "design/hardware.hpp"

#include <algorithm>
#include <numeric>

#include "design/shape.hpp"
#include "sim/cycle.hpp"

namespace frodosim {
namespace {

constexpr int kShakeBlockElements = kShake128RateBytes / 2;

// The most that any supported operation asks for.
struct Demand {
  int shake_makers = 0;
  bool aes = false, trivium = false, overlap_sampling = false, hash_b_by_rows = false;
  bool keygen = false, encrypts = false, decaps = false;
  bool late_errors = false;
  bool b_prime = false, result = false;  // whether those memories are used
  int sampler_lanes = 0, small_lanes = 0;
  int row_words = 0, held_words = 0, matrix_words = 0, n = 0;
};

Demand demand_of(const Design& design) {
  Demand most;
  const auto raise = [](int& value, int to) { value = std::max(value, to); };
  for (const std::string& name : design.parameter_sets) {
    const ParameterSet& set = find_parameter_set(name);
    for (const Operation operation : {Operation::Keygen, Operation::Encaps, Operation::Decaps}) {
      if (!supports(design, operation)) continue;
      const Shape shape(design, set, operation);
      const bool keygen = operation == Operation::Keygen;
      (keygen ? most.keygen : most.encrypts) = true;
      most.decaps |= operation == Operation::Decaps;
      most.b_prime |= !keygen || shape.b_in_b_prime;
      most.result |= !shape.b_in_b_prime;
      if (shape.maker == Maker::Shake) raise(most.shake_makers, shape.row_makers);
      most.aes |= shape.maker == Maker::Aes;
      most.trivium |= shape.maker == Maker::Trivium;
      most.overlap_sampling |= shape.overlap_sampling;
      most.late_errors |= shape.late_errors;
      most.hash_b_by_rows |= keygen && shape.hash_b_by_rows;
      raise(most.sampler_lanes, shape.sampler_lanes);
      raise(most.small_lanes, shape.small_lanes);
      raise(most.row_words, ceil_div(shape.stride, shape.lanes));
      raise(most.held_words, ceil_div(shape.held_rows * shape.stride, shape.lanes));
      raise(most.matrix_words, ceil_div(kNbar * shape.stride, shape.lanes));
      raise(most.n, shape.n);
    }
  }
  return most;
}

std::vector<Memory> working_memories(const Design& design, const Demand& most) {
  std::vector<Memory> list;
  const auto add = [&](Mem id, const std::string& name, const char* role, int words, Ports ports,
                       int bits = kElementBits) {
    list.push_back({id, name, role, 1, design.lanes, words, ports, bits});
  };

  if (design.row_buffers == 0)
    add(Mem::RowBuffer, "row_fifo", "rows", kFifoWords, kReadAndWritePorts);
  for (int i = 0; i < design.row_buffers; ++i) {
    add(Mem::RowBuffer + i, "row_buffer" + std::to_string(i), "rows", most.row_words, kOnePort);
  }
  add(Mem::S0, "s", "secret", most.held_words, kOnePort, design.sample_bits);
  if (most.overlap_sampling && design.s_rows_per_pass < kNbar) {
    add(Mem::S1, "s_next", "secret", most.held_words, kOnePort, design.sample_bits);
  }
  if (most.result) {
    add(Mem::Result0, "result0", "result", most.held_words,
        design.result_ram == ResultRam::DualPort ? kReadAndWritePorts : kOnePort);
  }
  if (most.encrypts && design.result_ram == ResultRam::TwoSinglePort) {
    add(Mem::Result1, "result1", "result", most.held_words, kOnePort);
  }
  add(Mem::E, "e", "working", most.matrix_words, kOnePort, design.sample_bits);
  if (most.b_prime) {
    add(Mem::BPrime, "b_prime", "working", most.matrix_words,
        most.hash_b_by_rows ? kExtraReadPort : kOnePort);
  }
  if (most.encrypts) {
    list.push_back({Mem::EDouble, "e_double_prime", "working", kNbar, kNbar, kNbar, kOnePort});
  }
  return list;
}

// The small products read down columns, which takes banks, and the sampler writes part of a word.
Banking banking_of(const Design& design, const Demand& most, const Memory& memory) {
  const int column = std::clamp(most.encrypts ? most.small_lanes / kNbar : 0, 1, kNbar);
  const int sampled = std::gcd(most.sampler_lanes, kNbar);
  const int row_words = ceil_div(most.n, memory.width);
  const auto built = [&](int banks, int written_together, int depth, int read_bits = kElementBits) {
    return Banking{banks, depth, ceil_div(memory.width, std::max(written_together, banks)),
                   read_bits};
  };
  switch (memory.id) {
    case Mem::S0:
    case Mem::S1:
      return built(column, sampled, memory.depth, design.multiplier_bits);
    case Mem::E: {
      // As published it is written and never read. It holds S where that is fetched from the host.
      const bool is_read = most.late_errors || (design.io == Io::External && most.decaps);
      return built(1, sampled, memory.depth, is_read ? kElementBits : 0);
    }
    case Mem::Result0:
    case Mem::EDouble:
      return built(1, sampled, memory.depth);
    case Mem::BPrime:
      return built(1, most.hash_b_by_rows ? sampled : memory.width, memory.depth);
    case Mem::SecretKey:
      return built(kNbar, sampled, kNbar * row_words);
    case Mem::Ciphertext:  // each row of B' is followed by a word for its row of C
      return built(column, kNbar, kNbar * (row_words + 1));
    default:
      return built(1, memory.id >= Mem::RowBuffer ? memory.width : kNbar, memory.depth);
  }
}

// All operations share these, so their layout does not follow the lanes in use.
Memory io_memory(const Design& design, Mem id, const char* name, int elements,
                 int bits = kElementBits) {
  const int width = std::max(kNbar, design.lanes);
  return {id, name, "io", width, width, ceil_div(elements, width), kOnePort, bits};
}

std::vector<Memory> keys_and_ciphertext(const Design& design, const Demand& most) {
  const int matrix = kNbar * most.n;
  std::vector<Memory> list{io_memory(design, Mem::PublicKey, "public_key", matrix)};
  if (most.keygen || most.decaps) {
    list.push_back(io_memory(design, Mem::SecretKey, "secret_key", matrix, design.sample_bits));
  }
  if (most.encrypts) {
    list.push_back(io_memory(design, Mem::Ciphertext, "ciphertext", matrix + kNbar * kNbar));
  }
  return list;
}

void add_memories(const Design& design, const Demand& most, Hardware& hardware) {
  std::vector<Memory>& list = hardware.memories = working_memories(design, most);
  const auto working = static_cast<std::ptrdiff_t>(list.size());
  if (design.io == Io::External) {
    hardware.host_memories = keys_and_ciphertext(design, most);
    if (most.encrypts) list.push_back(io_memory(design, Mem::Window, "io_window", kWindowElements));
  } else {
    for (const Memory& buffer : keys_and_ciphertext(design, most)) list.push_back(buffer);
  }
  for (Memory& memory : list) memory.built = banking_of(design, most, memory);
  if (design.io != Io::Double) return;
  for (Memory second : std::vector(list.begin() + working, list.end())) {
    second.id =
        Mem::PublicKeyNext + (static_cast<int>(second.id) - static_cast<int>(Mem::PublicKey));
    second.name += "_next";
    list.push_back(second);
  }
}

std::vector<std::string> units_of(const Design& design, const Demand& most) {
  std::vector<std::string> units;
  if (most.encrypts) units = {"mover", "codec"};
  if (most.decaps) units.emplace_back("comparator");
  if (most.keygen) units.emplace_back("adder");
  if (most.decaps && design.masked_decrypt) units.emplace_back("masking");
  if (design.io == Io::External) units.emplace_back("dma");
  return units;
}

// One Keccak permutation, plus a cycle for the output register (DLS26, equation 3).
int block_period(int unroll, int fold) { return kKeccakRounds * fold / unroll + 1; }

int levels_of(const Design& design) {
  if (design.adder == Adder::Cascade) return design.lanes - 1;
  int levels = 0;
  while ((1 << levels) < design.lanes) ++levels;
  return levels;
}

}  // namespace

int aes_block_elements(const Design& design) {
  return design.aes_cores *
         (design.aes_feed == AesFeed::Chunked ? kShakeBlockElements : kAesBlockElements);
}

Hardware::Hardware(const Design& design) {
  if (design.dataflow == Dataflow::Array) {
    build_array(design, *this);
    return;
  }
  const Demand most = demand_of(design);
  adder_levels = levels_of(design);
  block_cycles = design.block_cycles.value_or(block_period(design.unroll, design.shake_fold));
  row_fifo = design.row_buffers == 0;
  largest_n = most.n;
  shake_rows = most.shake_makers > 0;
  word = design.lanes;
  sampler_lanes = most.sampler_lanes;
  small_product_lanes = most.encrypts ? most.small_lanes : 0;
  aes_cores = most.aes ? design.aes_cores : 0;
  trivium_cores = most.trivium ? ceil_div(design.lanes, kTriviumElements) : 0;

  const bool separate = design.hash_core == HashCore::Separate;
  hash_core = separate ? most.shake_makers : 0;
  shake_cores = std::max(most.shake_makers, hash_core + 1);
  hash_block_cycles =
      separate && design.hash_unroll ? block_period(*design.hash_unroll, 1) : block_cycles;

  // AES and Trivium feed distributor 0. The sampler shares it, unless it has a core of its own or
  // must run while A is made.
  const int makers = std::max(most.shake_makers, 1);
  sampler_distributor = hash_core > 0 || most.overlap_sampling ? makers : 0;
  std::vector<int> blocks(std::max(makers, sampler_distributor + 1), kShakeBlockElements);
  const bool shake_feeds_first = most.shake_makers > 0 || sampler_distributor == 0;
  blocks[0] =
      std::max({shake_feeds_first ? kShakeBlockElements : 0,
                most.aes ? aes_block_elements(design) : 0, trivium_cores * kTriviumElements});
  for (const int block : blocks) distributor_bits.push_back((block + design.lanes) * kElementBits);

  add_memories(design, most, *this);
  units = units_of(design, most);
}

}  // namespace frodosim
