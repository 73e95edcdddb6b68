#include "design/notes.hpp"

#include <algorithm>
#include <initializer_list>

#include "design/check.hpp"
#include "design/hardware.hpp"
#include "design/knobs.hpp"
#include "design/shape.hpp"
#include "sim/cycle.hpp"

namespace frodosim {
namespace {

class Reviewer {
 public:
  Reviewer(const Design& design, const ParameterSet* only)
      : design_(design), built_(in_effect(design)) {
    for (const ParameterSet& set : parameter_sets()) {
      if (only != nullptr ? only != &set : !supports(design, set)) continue;
      for (const Operation operation : {Operation::Keygen, Operation::Encaps, Operation::Decaps}) {
        if (supports(design, operation)) shapes_.emplace_back(built_, set, operation);
      }
    }
  }

  std::vector<Note> review() && {
    other_dataflows_knobs();
    if (design_.dataflow == Dataflow::Array) {
      array();
    } else {
      assumptions();
      caps();
      unused_knobs();
      dropped_operations();
    }
    return std::move(notes_);
  }

 private:
  template <class Test>
  bool any(Test test) const {
    return std::any_of(shapes_.begin(), shapes_.end(), test);
  }
  bool made_by(Maker maker) const {
    return any([maker](const Shape& shape) { return shape.maker == maker; });
  }
  bool ragged() const {
    return any([](const Shape& shape) { return shape.n % shape.lanes != 0; });
  }

  // Whether a small product's beats begin and end anywhere in the rows of 8 that it sums.
  bool small_products_ragged() const {
    const auto unaligned = [](int lanes) { return lanes % kNbar != 0 && kNbar % lanes != 0; };
    return any([&](const Shape& shape) {
      if (shape.operation == Operation::Keygen) return false;
      const bool masked = shape.operation == Operation::Decaps && design_.masked_decrypt;
      return unaligned(shape.small_lanes) || (masked && unaligned(shape.lanes_for_shares(2)));
    });
  }

  void say(bool holds, const char* knob, const NoteKind& kind, const std::string& text) {
    if (holds) notes_.push_back({knob, kind.name, text});
  }
  void calibrated(bool holds, const char* knob) {
    say(holds && !changed(knob), knob, kCalibrated, find_knob(knob).source);
  }
  bool changed(const char* name) const {
    const Knob& knob = find_knob(name);
    return knob.get(design_) != knob.initial;
  }
  // A knob left at its default is not worth a note.
  void unused(bool holds, std::initializer_list<const char*> names, const char* why) {
    for (const char* name : names) say(holds && changed(name), name, kUnused, why);
  }

  void other_dataflows_knobs() {
    const std::string why = std::string("Ignored with matrix.dataflow = \"") +
                            kDataflowNames.at(static_cast<std::size_t>(design_.dataflow)) + "\".";
    for (const Knob& knob : knobs()) {
      unused(knob.dataflows.count(design_.dataflow) == 0, {knob.name.c_str()}, why.c_str());
    }
  }

  void array() {
    const Design& d = design_;
    say(d.io != built_.io, "memory.io", kUnused,
        "An array has no key buffers, and is always streamed.");
    say(d.bus_width_bits != built_.bus_width_bits, "bus.width_bits", kCapped,
        "Raised to the " + std::to_string(built_.bus_width_bits) + " bits of the array's word.");
    const bool aes = made_by(Maker::Aes);
    const int built = Hardware(d).aes_cores;
    unused(!aes, {"aes.cores"}, "A does not come from AES.");
    say(aes && built < d.aes_cores, "aes.cores", kCapped,
        "Capped at " + std::to_string(built) + ": a core serves whole rows, of the " +
            std::to_string(d.shake_cores) + " that shake.cores gives a group.");
  }

  void assumptions() {
    const Design& d = design_;
    say(d.generator == GeneratorKind::Trivium, "generator.kind", kNonstandard,
        "A comes from Trivium, outside the standard: keys and ciphertexts work only with the same "
        "generator and number of Trivium cores.");
    say(d.generator == GeneratorKind::ShakeChunked, "generator.kind", kNonstandard,
        "A comes from BBC23's chunked SHAKE, outside the standard: keys and ciphertexts work only "
        "with the same generator.");
    say(d.absorb == Absorb::Ideal, "shake.absorb", kIdealised,
        "Hashing takes a word a cycle, with no time for the permutations in between.");
    say(d.packing == Packing::Packed && d.row_buffers > 0 && ragged(), "matrix.packing", kIdealised,
        "T does not divide n, yet no lane is ever idle: accesses need not align.");
    say(small_products_ragged(), "matrix.small_product_lanes", kIdealised,
        "The small products' lanes neither divide 8 nor are a multiple of it, yet none is ever "
        "idle: accesses need not align.");

    Design unrolled = d;
    unrolled.block_cycles.reset();
    const int period = Hardware(d).block_cycles;
    const int own_period = Hardware(unrolled).block_cycles;
    say(period != own_period, "shake.block_cycles", period < own_period ? kIdealised : kCalibrated,
        "The block period is set outright to " + std::to_string(period) +
            " cycles, where shake.unroll gives " + std::to_string(own_period) + ".");

    const bool chunked = made_by(Maker::Aes) && d.aes_feed == AesFeed::Chunked;
    calibrated(true, "matrix.row_gap_cycles");
    calibrated(chunked, "aes.feed");
    calibrated(chunked, "aes.chunk_cycles");
    // 1344 bits are ten and a half blocks.
    say(chunked && d.aes_unroll == kAesRounds && 2 * d.aes_chunk_cycles < 21, "aes.chunk_cycles",
        kIdealised, "A core gives more than one AES block a cycle.");
  }

  void caps() {
    const Design& d = design_;
    const auto cap = [&](const char* name, const AutoInt& asked, const char* by, int most) {
      say(asked.value_or(0) > most && changed(name), name, kCapped,
          "Capped at the " + std::to_string(most) + " of " + by + ".");
    };
    cap("matrix.small_product_lanes", d.small_product_lanes, "matrix.lanes", d.lanes);
    cap("sampler.lanes", d.sampler_lanes, "matrix.lanes", d.lanes);
    const auto operation = [&](const char* name, const AutoInt& lanes, bool has_small_products) {
      cap(name, lanes, "matrix.lanes", d.lanes);
      if (!lanes || *lanes >= d.lanes) return;
      if (has_small_products)
        cap("matrix.small_product_lanes", d.small_product_lanes, name, *lanes);
      cap("sampler.lanes", d.sampler_lanes, name, *lanes);
    };
    operation("matrix.keygen_lanes", d.keygen_lanes, false);
    operation("matrix.encaps_lanes", d.encaps_lanes, true);
    operation("matrix.decaps_lanes", d.decaps_lanes, true);
    say(!any([&](const Shape& shape) { return shape.lanes == d.lanes; }), "matrix.lanes", kCapped,
        "Every operation's own lanes are fewer, so the rest are built and never used.");

    const int buffers = std::max(d.row_buffers, 1);
    say(made_by(Maker::Shake) && d.shake_cores > buffers, "shake.cores", kCapped,
        "Capped at " + std::to_string(buffers) + ": each core needs one of rows.buffers to fill.");
    const int share = aes_block_elements(d) / d.aes_cores;
    const bool all_work = any([&](const Shape& shape) {
      return shape.maker == Maker::Aes && ceil_div(shape.n, share) >= d.aes_cores;
    });
    say(made_by(Maker::Aes) && !all_work, "aes.cores", kCapped,
        "A row of A has fewer chunks than there are cores, so some have nothing to make.");
    say(d.overlap_hashing && any([](const Shape& shape) {
          return shape.operation == Operation::Keygen && !shape.hash_b_by_rows;
        }),
        "schedule.overlap_hashing", kCapped,
        "Key generation cannot overlap while the hash's core makes A. It needs shake.hash_core = "
        "\"separate\".");
  }

  void unused_knobs() {
    const Design& d = design_;
    const bool aes = made_by(Maker::Aes);
    const bool chunked = d.aes_feed == AesFeed::Chunked;
    unused(!aes, {"aes.cores", "aes.feed", "aes.chunk_cycles", "aes.latency_cycles", "aes.unroll"},
           "A does not come from AES.");
    unused(aes && chunked, {"aes.latency_cycles"}, "The chunked feed has only its period.");
    unused(aes && !chunked, {"aes.chunk_cycles"}, "The feed is not chunked.");
    const bool shake = made_by(Maker::Shake);
    const bool own_unroll = d.hash_core == HashCore::Separate && d.hash_unroll;
    const char* free = "A does not come from SHAKE, so one core is free for hashing and sampling.";
    unused(!shake, {"shake.cores"}, free);
    unused(!shake && !own_unroll, {"shake.hash_core"}, free);
    unused(!own_unroll, {"shake.hash_unroll"}, "It needs shake.hash_core = \"separate\".");
    unused(!shake && own_unroll, {"shake.unroll", "shake.fold", "shake.block_cycles"},
           "Only the hash core works, at shake.hash_unroll.");
    const bool overridden = d.block_cycles && (shake || !own_unroll);
    unused(overridden, {"shake.unroll"},
           "shake.block_cycles sets the block period; the unroll sets only the core's cost.");
    unused(overridden, {"shake.fold"},
           "shake.block_cycles sets the block period; the fold sets only the core's cost.");
    unused(!ragged(), {"matrix.packing"}, "T divides n, so there is nothing to pad.");
    say(d.row_buffers == 0 && d.packing == Packing::Packed && ragged(), "matrix.packing", kUnused,
        "With a FIFO (rows.buffers = 0), rows are always padded.");
    unused(!any([](const Shape& shape) { return shape.overlap_sampling; }),
           {"schedule.overlap_sampling"},
           "The sampler's core also makes A. It needs shake.hash_core = \"separate\".");
  }

  void dropped_operations() {
    const bool keygen = supports(design_, Operation::Keygen);
    const bool encaps = supports(design_, Operation::Encaps);
    const bool decaps = supports(design_, Operation::Decaps);
    const char* why = "No operation among supports.operations uses it.";
    unused(!keygen, {"matrix.keygen_lanes", "matrix.adder"}, why);
    unused(!encaps, {"matrix.encaps_lanes"}, why);
    unused(!decaps, {"matrix.decaps_lanes", "matrix.masked_decrypt", "schedule.rehash_pk"}, why);
    unused(!encaps && !decaps, {"matrix.small_product_lanes"}, why);
  }

  const Design& design_;
  Design built_;
  std::vector<Shape> shapes_;
  std::vector<Note> notes_;
};

}  // namespace

std::vector<Note> notes(const Design& design, const ParameterSet* only) {
  return Reviewer(design, only).review();
}

}  // namespace frodosim
