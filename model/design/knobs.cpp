// The one table of knobs.
#include "design/knobs.hpp"

#include <algorithm>

#include "design/hardware.hpp"
#include "frodo/parameter_set.hpp"

namespace frodosim {
namespace {

constexpr int kMostLanes = 512;

Knob declare(const char* name, Knob::Kind kind, KnobValue initial, const char* meaning) {
  Knob knob;
  knob.name = name;
  knob.kind = kind;
  knob.initial = std::move(initial);
  knob.meaning = meaning;
  return knob;
}

Knob integer(const char* name, int Design::*field, int initial, int minimum, int maximum,
             const char* meaning, const char* source = "") {
  Knob knob = declare(name, Knob::Kind::Integer, std::int64_t{initial}, meaning);
  knob.minimum = minimum;
  knob.maximum = maximum;
  knob.source = source;
  knob.get = [field](const Design& d) { return KnobValue{std::int64_t{d.*field}}; };
  knob.store = [field](Design& d, const KnobValue& value) {
    d.*field = static_cast<int>(std::get<std::int64_t>(value));
  };
  return knob;
}

// The first value is the default.
Knob one_of(const char* name, int Design::*field, const std::vector<int>& values,
            const char* meaning) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  Knob knob = integer(name, field, values.front(), *least, *most, meaning);
  for (const int value : values) knob.choices.emplace_back(std::int64_t{value});
  return knob;
}

Knob automatic(const char* name, AutoInt Design::*field, int minimum, int maximum,
               const char* meaning) {
  Knob knob = declare(name, Knob::Kind::Integer, std::string{"auto"}, meaning);
  knob.allows_auto = true;
  knob.minimum = minimum;
  knob.maximum = maximum;
  knob.get = [field](const Design& d) {
    const AutoInt& value = d.*field;
    return value ? KnobValue{std::int64_t{*value}} : KnobValue{std::string{"auto"}};
  };
  knob.store = [field](Design& d, const KnobValue& value) {
    const auto* number = std::get_if<std::int64_t>(&value);
    d.*field = number != nullptr ? AutoInt{static_cast<int>(*number)} : AutoInt{};
  };
  return knob;
}

Knob automatic_one_of(const char* name, AutoInt Design::*field, const std::vector<int>& values,
                      const char* meaning) {
  Knob knob = automatic(name, field, values.front(), values.back(), meaning);
  knob.choices.push_back(knob.initial);
  for (const int value : values) knob.choices.emplace_back(std::int64_t{value});
  return knob;
}

Knob flag(const char* name, bool Design::*field, bool initial, const char* meaning) {
  Knob knob = declare(name, Knob::Kind::Boolean, initial, meaning);
  knob.get = [field](const Design& d) { return KnobValue{d.*field}; };
  knob.store = [field](Design& d, const KnobValue& value) { d.*field = std::get<bool>(value); };
  return knob;
}

// The words are in the enumeration's order, and the first is the default.
template <class Enum>
Knob choice(const char* name, Enum Design::*field, const std::vector<std::string>& words,
            const char* meaning, const char* source = "") {
  Knob knob = declare(name, Knob::Kind::Choice, words.front(), meaning);
  knob.choices.assign(words.begin(), words.end());
  knob.source = source;
  knob.get = [field, words](const Design& d) {
    return KnobValue{words.at(static_cast<std::size_t>(d.*field))};
  };
  knob.store = [field, words](Design& d, const KnobValue& value) {
    const auto found = std::find(words.begin(), words.end(), std::get<std::string>(value));
    d.*field = static_cast<Enum>(found - words.begin());
  };
  return knob;
}

// A list of names, which is all of them by default.
Knob names(const char* name, Knob::Kind kind, std::vector<std::string> Design::*field,
           const char* meaning) {
  std::vector<std::string> all(kOperationNames.begin(), kOperationNames.end());
  if (kind == Knob::Kind::Sets) {
    all.clear();
    for (const ParameterSet& set : parameter_sets()) all.push_back(set.name);
  }
  Knob knob = declare(name, kind, all, meaning);
  knob.get = [field](const Design& d) { return KnobValue{d.*field}; };
  knob.store = [field](Design& d, const KnobValue& value) {
    d.*field = std::get<std::vector<std::string>>(value);
  };
  return knob;
}

// What the RTL builds: any value, through a parameter; or only one; or any, since none is in it.
Built parameter(const char* name) { return {name}; }
Built only(const char* word) { return {"", {std::string{word}}}; }
Built outside() { return {}; }

Built parameter(const char* name, const std::vector<int>& values) {
  Built built{name};
  for (const int value : values) built.values.emplace_back(std::int64_t{value});
  return built;
}

Built deriving(decltype(Built::derived) parameters) {
  return {"", {}, false, std::move(parameters)};
}

template <auto kField>
int of_hardware(const Design& design) {
  return Hardware(design).*kField;
}

int aes_cores_asked(const Design& design) {
  return Hardware(design).aes_cores > 0 ? design.aes_cores : 0;
}
int has_dsp_lanes(const Design& design) { return design.multiplier == LaneKind::Dsp ? 1 : 0; }

Built dividing_lanes(Built built) {
  built.divides_lanes = true;
  return built;
}

std::vector<int> multiples(int step, int most) {
  std::vector<int> values;
  for (int value = step; value <= most; value += step) values.push_back(value);
  return values;
}

std::vector<Knob> make_table() {
  using D = Design;
  const std::vector<int> unrolls{1, 2, 3, 4, 6, 8, 12, 24};
  return {
      choice("matrix.dataflow", &D::dataflow, {kDataflowNames.begin(), kDataflowNames.end()},
             "A word of A meets one row of S in a beat, as in DLS26, or all eight.")
          .rows()
          .array(only("array")),
      integer("matrix.lanes", &D::lanes, 16, 1, kMostLanes,
              "T: the products a cycle. In an array, 8 x shake.cores x the 1, 2 or 4 elements of a "
              "word.")
          .rows(parameter("LANES", multiples(8, 128)))
          .array(deriving({{"WORD", of_hardware<&Hardware::word>}})),
      automatic("matrix.keygen_lanes", &D::keygen_lanes, 1, kMostLanes,
                "Lanes, T at most, that key generation uses. auto is T.")
          .rows(),
      automatic("matrix.encaps_lanes", &D::encaps_lanes, 1, kMostLanes,
                "Lanes, T at most, that encapsulation uses. auto is T.")
          .rows(),
      automatic("matrix.decaps_lanes", &D::decaps_lanes, 1, kMostLanes,
                "Lanes, T at most, that decapsulation uses. auto is T.")
          .rows(),
      choice("matrix.packing", &D::packing, {"packed", "padded"},
             "Where T does not divide n: ceil(8n/T) cycles a row of A, as published, or "
             "8 ceil(n/T) with rows padded by zeros.")
          .rows(only("padded")),
      integer("matrix.row_gap_cycles", &D::row_gap_cycles, 1, 0, 64,
              "The multiplier's pause between rows of A.",
              "DLS26's Tables 5 and 6 need 1; its published RTL has 0.")
          .rows(parameter("ROW_GAP_CYCLES")),
      integer("matrix.small_product_lanes", &D::small_product_lanes, 8, 1, kMostLanes,
              "Lanes, T at most, that B'S and S'B use.")
          .rows(dividing_lanes(parameter("SMALL_PRODUCT_LANES", {8, 16, 32, 64}))),
      choice("matrix.adder", &D::adder, {"tree", "cascade"},
             "How a dot product is summed: in ceil(log2 T) levels, or in T - 1.")
          .rows(),
      integer("matrix.adder_stages", &D::adder_stages, 0, 0, kMostLanes - 1,
              "Pipeline registers in the adder, one a level at most: latency at the end of each "
              "product, for a faster clock.")
          .rows(parameter("ADDER_STAGES")),
      choice("matrix.multiplier", &D::multiplier, {"dsp", "logic"},
             "What a lane is made of on an FPGA.")
          .rows()
          .array(deriving({{"DSP_LANES", has_dsp_lanes}})),
      one_of("matrix.multiplier_bits", &D::multiplier_bits, {16, 5},
             "Width of the secret operand. With 5, a key with an entry of S outside -16 to 15 is "
             "refused.")
          .rows(parameter("MULTIPLIER_BITS")),
      flag("matrix.masked_decrypt", &D::masked_decrypt, false,
           "B'S on two random shares of S. The second share takes idle lanes, or else cycles.")
          .rows(),

      one_of("shake.unroll", &D::unroll, unrolls, "Keccak rounds a cycle: a divisor of its 24.")
          .rows(parameter("UNROLL")),
      one_of("shake.fold", &D::shake_fold, {1, 2, 4, 8, 16, 32, 64},
             "Cycles a Keccak round takes. Above 1, the core is narrow: it works on 64/fold slices "
             "of its state at a time.")
          .rows()
          .array(),
      automatic(
          "shake.block_cycles", &D::block_cycles, 2, 1000,
          "P, the cycles a Keccak block. auto is 24 fold/unroll + 1; a number stands for someone "
          "else's core.")
          .rows(),
      integer("shake.cores", &D::shake_cores, 1, 1, 16,
              "Cores that make different rows of A at once. Each needs a row buffer; an array has "
              "8 at most.")
          .rows()
          .array(parameter("CORES")),
      choice("shake.absorb", &D::absorb, {"ideal", "blocking"},
             "Hashing takes a word a cycle, as published, or waits for each permutation.")
          .rows(only("blocking")),
      choice("shake.hash_core", &D::hash_core, {"shared", "separate"},
             "Whether hashing and sampling share a core with A or have their own.")
          .rows(),
      automatic_one_of("shake.hash_unroll", &D::hash_unroll, unrolls,
                       "Rounds a cycle in the separate hash core, which is then never folded. auto "
                       "makes it like the others.")
          .rows(),

      integer("aes.cores", &D::aes_cores, 1, 1, 16, "Cores that share out the blocks of A.")
          .rows(parameter("AES_CORES"))
          .array(deriving({{"AES_CORES", aes_cores_asked}})),
      choice("aes.feed", &D::aes_feed, {"chunked", "streaming", "blocking"},
             "A core gives 1344 bits every aes.chunk_cycles; or a block every cycle, as DLS26's "
             "text says; or has one block in flight, as its published RTL does.",
             "Only the chunked feed explains the AES rows of DLS26's Tables 5 and 6.")
          .rows(only("streaming")),
      integer("aes.chunk_cycles", &D::aes_chunk_cycles, 26, 1, 1000,
              "The period of the chunked feed.",
              "Fitted to the AES rows of DLS26's Tables 5 and 6.")
          .rows(outside()),
      integer("aes.latency_cycles", &D::aes_latency_cycles, 10, 1, 1000,
              "Depth of the AES pipeline, for the streaming and blocking feeds.")
          .rows(),
      one_of("aes.unroll", &D::aes_unroll, {10, 5, 2, 1},
             "AES rounds that a core has. With fewer than 10 it uses them again, and gives a block "
             "every 10/unroll cycles at most.")
          .rows(),

      choice("generator.kind", &D::generator, {"standard", "trivium", "shake-chunked"},
             "Where A comes from. The last two are HMOR21's and BBC23's, outside the standard.")
          .rows(),
      choice("distributor.mode", &D::distributor, {"alternating", "continuous"},
             "The distributor of A either loads or emits in a cycle, and asks for each row anew; "
             "or it loads while it emits, and its core runs on across rows.")
          .rows(parameter("CONTINUOUS")),
      integer("rows.buffers", &D::row_buffers, 2, 0, 32,
              "Buffers for rows of A. 2 is ping-pong, 1 makes and uses rows in turn, and 0 is a "
              "FIFO, whose each word meets all held rows of S before the next.")
          .rows(),
      automatic("sampler.lanes", &D::sampler_lanes, 1, kMostLanes,
                "Samples a cycle, T at most. auto is T.")
          .rows(dividing_lanes(parameter("SAMPLER_LANES"))),

      choice("memory.result_ram", &D::result_ram, {"two-single-port", "dual-port", "single-port"},
             "Where partial sums live. One single port makes an accumulation's read and write "
             "take turns.")
          .rows(parameter("RESULT_RAM")),
      integer("memory.read_latency", &D::read_latency, 1, 1, 8, "Cycles from address to data.")
          .rows(),
      one_of("memory.sample_bits", &D::sample_bits, {16, 5},
             "Stored width of S and the errors. With 5, a key with an entry of S outside -16 to 15 "
             "is refused.")
          .rows(),
      choice(
          "memory.io", &D::io, {"buffered", "double", "external", "streamed"},
          "Keys and ciphertext are in buffers; in two sets, so that transfers overlap work; in the "
          "host's RAM, read when needed; or cross the bus once, as always and only in an array.")
          .rows()
          .array(outside()),

      one_of("schedule.s_rows_per_pass", &D::s_rows_per_pass, {8, 4, 2, 1},
             "Rows of S held at once. With fewer than 8, A is made again for each pass.")
          .rows(),
      flag("schedule.overlap_sampling", &D::overlap_sampling, false,
           "Sample the errors, and the next rows of S, beside the multiplier, where the sampler's "
           "core does not make A.")
          .rows(),
      flag("schedule.overlap_hashing", &D::overlap_hashing, false,
           "Hash the public key and the ciphertext beside the multiplier, as far as their data "
           "and their core allow.")
          .rows(parameter("OVERLAP_HASHING")),
      flag("schedule.rehash_pk", &D::rehash_pk, true,
           "Decapsulation spends a hash on the public key, as published, though the standard does "
           "not need it.")
          .rows(parameter("REHASH_PK")),

      names("supports.parameter_sets", Knob::Kind::Sets, &D::parameter_sets,
            "Sizes the memories and drops an unused core. Other sets are refused.")
          .rows()
          .array(deriving({{"SHAKE_ROWS", of_hardware<&Hardware::shake_rows>},
                           {"MAX_N", of_hardware<&Hardware::largest_n>}})),
      names("supports.operations", Knob::Kind::Operations, &D::operations,
            "Drops the blocks and memories that only the others need. Those are refused.")
          .rows()
          .array(),

      integer("bus.width_bits", &D::bus_width_bits, 32, 32, 1024,
              "Width of the peripheral's DMA port.")
          .rows(outside())
          .array(outside()),
      integer("bus.latency_cycles", &D::bus_latency_cycles, 4, 0, 1000,
              "Cycles before the first beat of each DMA burst.")
          .rows(outside())
          .array(outside()),

      automatic("clock.mhz", &D::clock_mhz, 1, 10000,
                "The clock that the chip is given. auto is the fastest that the design meets. A "
                "design that cannot meet it does not fit.")
          .rows(outside())
          .array(outside()),
      flag("clock.gating", &D::clock_gating, false, "An idle block's clock is stopped.")
          .rows()
          .array(),
  };
}

}  // namespace

const std::vector<Knob>& knobs() {
  static const std::vector<Knob> table = make_table();
  return table;
}

Design::Design() {
  for (const Knob& knob : knobs()) knob.store(*this, knob.initial);
}

}  // namespace frodosim
