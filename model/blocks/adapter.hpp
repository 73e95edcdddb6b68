// Between the datapath and a user's own core: the valid and ready signals, and their guards.
#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <systemc>
#include <utility>

#include "ports/cores.hpp"
#include "ports/own_cores.hpp"
#include "sim/clocked.hpp"
#include "sim/fault.hpp"
#include "sim/track.hpp"

namespace frodosim {

// A user's module, and the signals that it is bound to.
template <class Module>
struct Link {
  using Bits = typename Module::Bits;

  Link(std::unique_ptr<Module> made, const sc_core::sc_clock& clock)
      : module(std::move(made)), prefix(std::string(module->basename()) + '_') {
    module->clock(clock);
    module->reset(reset);
    module->in_valid(in_valid);
    module->in_ready(in_ready);
    module->in_block(in_block);
    module->out_valid(out_valid);
    module->out_ready(out_ready);
    module->out_block(out_block);
  }

  std::string named(const char* signal) const { return prefix + signal; }

  bool input_crosses() const { return in_valid.read() && in_ready.read(); }

  // Copies out the block on offer, which crosses at the coming edge.
  void take(void* bytes) {
    taken = out_block.read();
    for (int i = 0; i < taken.size(); ++i) {
      const auto word = static_cast<std::uint32_t>(taken.get_word(i));
      std::memcpy(static_cast<char*>(bytes) + sizeof word * i, &word, sizeof word);
    }
  }
  bool broke_its_offer() const {
    return out_ready.read() && (!out_valid.read() || out_block.read() != taken);
  }

  static Bits bits_of(const void* bytes) {
    Bits bits;
    for (int i = 0; i < bits.size(); ++i) {
      std::uint32_t word = 0;
      std::memcpy(&word, static_cast<const char*>(bytes) + sizeof word * i, sizeof word);
      bits.set_word(i, word);
    }
    return bits;
  }

  void rest() {
    reset.write(true);
    in_valid.write(false);
    out_ready.write(false);
    in_block.write(Bits());
  }

  std::unique_ptr<Module> module;
  std::string prefix;
  Wire<bool> reset{named("reset").c_str(), true};
  Wire<bool> in_valid{named("in_valid").c_str()}, in_ready{named("in_ready").c_str()};
  Wire<bool> out_valid{named("out_valid").c_str()}, out_ready{named("out_ready").c_str()};
  Wire<Bits> in_block{named("in_block").c_str()}, out_block{named("out_block").c_str()};
  Bits taken;
};

// In each cycle the sequencer calls edge(), then sense() once the core's outputs have settled, then
// the units, then drive(). Ready rises only in the cycle in which a block is taken.
class Adapter : public Source {
 public:
  Adapter(Track& busy, Track& valid, Cycles patience)
      : busy_(busy), valid_(valid), patience_(patience) {}

  // The rising edge that begins cycle `now`, with the signals of the cycle before.
  virtual void edge(Cycle now) = 0;

  void sense(Cycle now) {
    offered_ = now > 0 && offers(now) ? now : kNever;
    held_ = offered_ == now;
    if (held_) valid_.mark(now, now + 1);
    took_ = fed_ = false;
    now_ = now;
  }

  void drive(Cycle now) {
    const bool works = owes() && !held_;
    if (works || fed_) busy_.mark(now, now + 1);
    if (!works) heard_ = now;
    if (now - heard_ >= patience_) {
      fail(now, "no answer for " + std::to_string(patience_) +
                    " cycles. Check in_ready, and that out_valid does not wait for out_ready");
    }
    drive_signals(now);
  }

  // Between operations.
  virtual void rest() = 0;

  // Whether the datapath can expect more from the core, with nothing done on its own side.
  bool is_working() const { return owes() && offered_ == kNever; }

 protected:
  virtual bool owes() const = 0;  // it has input to take, or output to give
  virtual bool offers(Cycle now) const = 0;
  virtual void drive_signals(Cycle now) = 0;

  void note_taken() {
    took_ = true;
    offered_ = kNever;
  }
  void forget() {
    offered_ = kNever;
    heard_ = 0;
  }

  template <class Module>
  void check_offer_held(const Link<Module>& link, Cycle now) const {
    if (link.broke_its_offer()) fail(now - 1, "out_valid or out_block changed within the cycle");
  }
  [[noreturn]] void fail(Cycle now, const std::string& what) const {
    throw SimulationError(busy_.name, now, what);
  }
  static constexpr const char* kUnasked = "out_valid is high, but no block was asked for";

  Cycle now_ = 0;
  Cycle heard_ = 0;    // the last cycle in which the core took or offered something
  bool took_ = false;  // in this cycle, a block
  bool fed_ = false;   // in this cycle, the hasher gave it a word

 private:
  Track& busy_;
  Track& valid_;
  Cycles patience_;
  bool held_ = false;  // a block was on offer in this cycle
};

}  // namespace frodosim
