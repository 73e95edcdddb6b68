// The sampler: a table look-up for each lane, in the cycle in which the distributor emits a word.
#pragma once

#include <algorithm>

#include "frodo/coding.hpp"
#include "ports/unit.hpp"

namespace frodosim {

class Sampler : public sc_core::sc_module {
 public:
  Sampler(const sc_core::sc_module_name& name, const Setting& setting, Track& busy)
      : sc_module(name), setting_(setting), busy_(busy) {}

  RamPorts& rams() { return rams_; }  // for the datapath to bind
  Touched take_touched() { return rams_.take_touched(); }
  Track& busy() { return busy_; }

  // Samples `count` elements into the walk's place, and pads a row that they end.
  void put(const Sample::Part& part, const Walk& walk, const Element* uniform, int count,
           Beats beats) {
    Element* samples = reserve(part.into, walk, count, beats);
    sample(*setting_.set, uniform, samples, count);
    if (part.copy.exists()) std::copy_n(samples, count, reserve(part.copy, walk, count, beats));
  }

 private:
  Element* reserve(const Region& region, const Walk& walk, int count, Beats beats) {
    const int padding = walk.padding_in(region, count);
    Element* cells = rams_.write(region.ram, walk.offset_in(region), count + padding, beats);
    std::fill_n(cells + count, padding, 0);
    return cells;
  }

  const Setting& setting_;
  Track& busy_;
  RamPorts rams_;
};

}  // namespace frodosim
