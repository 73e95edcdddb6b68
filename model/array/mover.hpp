// The path, one word wide, along which everything but a product moves.
#pragma once

#include <vector>

#include "array/gearbox.hpp"
#include "array/layout.hpp"
#include "array/sponge.hpp"
#include "array/streams.hpp"
#include "ports/unit.hpp"

namespace frodosim::array {

class Mover final : public Unit {
 public:
  Mover(const sc_core::sc_module_name& name, const Setting& setting, Signals& signals,
        Registers& registers, Sponge& sponge, Streams& streams);

  void reset() override;

 private:
  // The slots that pass one stage on consecutive cycles.
  struct Slots {
    int first, end;
    Cycle cycle;  // of the first

    Cycle cycle_of(int slot) const { return cycle + slot - first; }
  };

  void start(const Task& task) override;
  Cycle ready_at() const override;
  void act(Cycle now, Cycles most) override;

  int ticks_until_held(Cycle now) const;
  Slots at_stage(int stage, int ticks, Cycle now) const;
  void issue(Slots slots);
  void read_old(Slots slots);
  void combine(Slots slots);
  void give(Slots slots);
  template <class Access>
  void walk(Slots slots, Access access);

  Signals& signals_;
  Registers& registers_;
  Sponge& sponge_;
  Streams& streams_;
  int k_;

  const Move* move_ = nullptr;
  Gearbox in_, out_;
  Tiles tiles_;
  int slots_ = 0;
  int tick_ = 0;   // the cycles in which the path has issued a slot, or moved on without one
  int ticks_ = 0;  // that the move needs
  int depth_ = 0;  // its last stage

  // What has passed each stage so far.
  Bytes taken_, packed_;
  std::vector<Element> values_, old_;

  Element differences_ = 0;  // of all that this operation has tested
};

}  // namespace frodosim::array
