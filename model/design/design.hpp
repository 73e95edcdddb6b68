// One point in the design space. The knobs' names, ranges, defaults and meanings are in knobs.cpp.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace frodosim {

enum class Dataflow { Rows, Array };
inline constexpr std::array kDataflowNames = {"rows", "array"};

enum class LaneKind { Dsp, Logic };
enum class Packing { Packed, Padded };
enum class Adder { Tree, Cascade };
enum class Absorb { Ideal, Blocking };
enum class HashCore { Shared, Separate };
enum class AesFeed { Chunked, Streaming, Blocking };
enum class GeneratorKind { Standard, Trivium, ShakeChunked };
enum class DistributorMode { Alternating, Continuous };
enum class ResultRam { TwoSinglePort, DualPort, SinglePort };
enum class Io { Buffered, Double, External, Streamed };

// Empty stands for "auto".
using AutoInt = std::optional<int>;

struct Design {
  // Every knob at its default, which is the preset dls26-t16.
  Design();

  int lanes{};
  AutoInt keygen_lanes, encaps_lanes, decaps_lanes;
  Packing packing{};
  int row_gap_cycles{};
  int small_product_lanes{};
  Adder adder{};
  int adder_stages{};
  int multiplier_bits{};
  bool masked_decrypt{};

  int unroll{};
  AutoInt block_cycles;
  int shake_cores{};
  Absorb absorb{};
  HashCore hash_core{};

  int aes_cores{};
  AesFeed aes_feed{};
  int aes_chunk_cycles{};
  int aes_latency_cycles{};

  GeneratorKind generator{};
  DistributorMode distributor{};
  int row_buffers{};
  AutoInt sampler_lanes;

  ResultRam result_ram{};
  int read_latency{};

  int s_rows_per_pass{};
  bool overlap_sampling{};
  bool overlap_hashing{};
  bool rehash_pk{};

  std::vector<std::string> parameter_sets;

  int bus_width_bits{};
  int bus_latency_cycles{};

  AutoInt clock_mhz;
  bool clock_gating{};

  Io io{};
  int sample_bits{};
  std::vector<std::string> operations;

  int shake_fold{};
  AutoInt hash_unroll;
  int aes_unroll{};

  Dataflow dataflow{};
  LaneKind multiplier{};
};

}  // namespace frodosim
