#include "design/notes.hpp"

#include <algorithm>
#include <initializer_list>

#include "design/hardware.hpp"
#include "design/knobs.hpp"
#include "design/shape.hpp"
#include "sim/cycle.hpp"

namespace frodosim {
namespace {

class Reviewer {
 public:
  Reviewer(const Design& design, const ParameterSet* only) : design_(design) {
    for (const ParameterSet& set : parameter_sets()) {
      if (only != nullptr ? only != &set : !supports(design, set)) continue;
      for (const Operation operation : {Operation::Keygen, Operation::Encaps, Operation::Decaps}) {
        shapes_.emplace_back(design, set, operation);
      }
    }
  }

  std::vector<Note> review() && {
    assumptions();
    caps();
    unused_knobs();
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

  void say(bool holds, const char* knob, const char* kind, const std::string& text) {
    if (holds) notes_.push_back({knob, kind, text});
  }
  void calibrated(bool holds, const char* knob) {
    say(holds && !changed(knob), knob, "calibrated", find_knob(knob).source);
  }
  bool changed(const char* name) const {
    const Knob& knob = find_knob(name);
    return knob.get(design_) != knob.initial;
  }
  // A knob left at its default is not worth a note.
  void unused(bool holds, std::initializer_list<const char*> names, const char* why) {
    for (const char* name : names) say(holds && changed(name), name, "unused", why);
  }

  void assumptions() {
    const Design& d = design_;
    say(d.generator == GeneratorKind::Trivium, "generator.kind", "nonstandard",
        "A comes from Trivium, outside the standard: keys and ciphertexts work only with the same "
        "generator and number of Trivium cores.");
    say(d.generator == GeneratorKind::ShakeChunked, "generator.kind", "nonstandard",
        "A comes from BBC23's chunked SHAKE, outside the standard: keys and ciphertexts work only "
        "with the same generator.");
    say(d.absorb == Absorb::Ideal, "shake.absorb", "idealised",
        "Hashing takes a word a cycle, with no time for the permutations in between.");
    say(d.packing == Packing::Packed && d.row_buffers > 0 && ragged(), "matrix.packing",
        "idealised", "T does not divide n, yet no lane is ever idle: accesses need not align.");
    say(small_products_ragged(), "matrix.small_product_lanes", "idealised",
        "The small products' lanes neither divide 8 nor are a multiple of it, yet none is ever "
        "idle: accesses need not align.");

    Design unrolled = d;
    unrolled.block_cycles.reset();
    const int period = Hardware(d).block_cycles;
    const int own_period = Hardware(unrolled).block_cycles;
    say(period != own_period, "shake.block_cycles",
        period < own_period ? "idealised" : "calibrated",
        "The block period is set outright to " + std::to_string(period) +
            " cycles, where shake.unroll gives " + std::to_string(own_period) + ".");

    const bool chunked = made_by(Maker::Aes) && d.aes_feed == AesFeed::Chunked;
    calibrated(true, "matrix.row_gap_cycles");
    calibrated(chunked, "aes.feed");
    calibrated(chunked, "aes.chunk_cycles");
    // 1344 bits are ten and a half blocks.
    say(chunked && 2 * d.aes_chunk_cycles < 21, "aes.chunk_cycles", "idealised",
        "A core gives more than one AES block a cycle.");
  }

  void caps() {
    const Design& d = design_;
    const auto cap = [&](const char* name, const AutoInt& asked, const char* by, int most) {
      say(asked.value_or(0) > most && changed(name), name, "capped",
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
    say(!any([&](const Shape& shape) { return shape.lanes == d.lanes; }), "matrix.lanes", "capped",
        "Every operation's own lanes are fewer, so the rest are built and never used.");

    const int buffers = std::max(d.row_buffers, 1);
    say(made_by(Maker::Shake) && d.shake_cores > buffers, "shake.cores", "capped",
        "Capped at " + std::to_string(buffers) + ": each core needs one of rows.buffers to fill.");
    const int share = aes_block_elements(d) / d.aes_cores;
    const bool all_work = any([&](const Shape& shape) {
      return shape.maker == Maker::Aes && ceil_div(shape.n, share) >= d.aes_cores;
    });
    say(made_by(Maker::Aes) && !all_work, "aes.cores", "capped",
        "A row of A has fewer chunks than there are cores, so some have nothing to make.");
    say(d.overlap_hashing && any([](const Shape& shape) { return !shape.hash_b_by_rows; }),
        "schedule.overlap_hashing", "capped",
        "Key generation cannot overlap while the hash's core makes A. It needs shake.hash_core = "
        "\"separate\".");
  }

  void unused_knobs() {
    const Design& d = design_;
    const bool aes = made_by(Maker::Aes);
    const bool chunked = d.aes_feed == AesFeed::Chunked;
    unused(!aes, {"aes.cores", "aes.feed", "aes.chunk_cycles", "aes.latency_cycles"},
           "A does not come from AES.");
    unused(aes && chunked, {"aes.latency_cycles"}, "The chunked feed has only its period.");
    unused(aes && !chunked, {"aes.chunk_cycles"}, "The feed is not chunked.");
    unused(!made_by(Maker::Shake), {"shake.cores", "shake.hash_core"},
           "A does not come from SHAKE, so one core is free for hashing and sampling.");
    unused(d.block_cycles.has_value(), {"shake.unroll"},
           "shake.block_cycles sets the block period; the unroll sets only the core's cost.");
    unused(!ragged(), {"matrix.packing"}, "T divides n, so there is nothing to pad.");
    say(d.row_buffers == 0 && d.packing == Packing::Packed && ragged(), "matrix.packing", "unused",
        "With a FIFO (rows.buffers = 0), rows are always padded.");
    unused(!any([](const Shape& shape) { return shape.overlap_sampling; }),
           {"schedule.overlap_sampling"},
           "The sampler's core also makes A. It needs shake.hash_core = \"separate\".");
  }

  const Design& design_;
  std::vector<Shape> shapes_;
  std::vector<Note> notes_;
};

}  // namespace

std::vector<Note> notes(const Design& design, const ParameterSet* only) {
  return Reviewer(design, only).review();
}

}  // namespace frodosim
