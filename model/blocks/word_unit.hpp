// A unit that walks through a region at a word a cycle, and then drains.
#pragma once

#include "ports/unit.hpp"

namespace frodosim {

class WordUnit : public Unit {
 public:
  WordUnit(const sc_core::sc_module_name& name, const Setting& setting, Track& busy, Stall reason)
      : Unit(name, setting, reason), busy_(busy) {}

 protected:
  void walk(const Region& shape, int word, Cycles drain) {
    walk_ = Walk(shape, word);
    drain_ = drain;
  }

  // Handles the next `count` elements of the walk, which lie in one row.
  virtual void move(int count, Beats beats) = 0;

  // The walk is over, and its results are usable from `end`.
  virtual void conclude(Cycle /*end*/) {}

  const Element* read(const Region& region, int count, Beats beats) {
    return rams_.read(region.ram, walk_.offset_in(region), count, beats);
  }

  Walk walk_;

 private:
  void act(Cycle now, Cycles most) final {
    const auto [words, count] = walk_.run(most);
    move(count, {now, words});
    walk_.advance(count);
    at_ = now + words;
    busy_.mark(now, at_);
    if (!walk_.done()) return;
    conclude(at_ + drain_);
    finish(at_ + drain_);
  }

  Track& busy_;
  Cycles drain_ = 0;
};

}  // namespace frodosim
