// Copies or clears a matrix, and can add another on the way.
#pragma once

#include <algorithm>
#include <functional>

#include "blocks/word_unit.hpp"

namespace frodosim {

class Mover : public WordUnit {
 public:
  Mover(const sc_core::sc_module_name& name, const Setting& setting, Track& busy)
      : WordUnit(name, setting, busy, Stall::Copying) {}

 private:
  void start(const Task& task) override {
    copy_ = &std::get<Copy>(task);
    walk(copy_->into, copy_->word, pipeline().walk);
  }

  void move(int count, Beats beats) override {
    const Region& region = copy_->into;
    const int padding = walk_.padding_in(region, count);
    const Element* from = copy_->from.exists() ? read(copy_->from, count, beats) : nullptr;
    Element* into = rams_.write(region.ram, walk_.offset_in(region), count + padding,
                                beats.after(pipeline().write));
    std::fill_n(into, count + padding, 0);
    if (from == nullptr) return;
    if (copy_->plus.exists()) std::copy_n(read(copy_->plus, count, beats), count, into);
    std::transform(from, from + count, into, into, std::plus<Element>());
  }

  // Clearing reads no RAM, and has one register in its place.
  Latency pipeline() const { return copy_->from.exists() ? latency() : Latency(1, 0); }

  const Copy* copy_ = nullptr;
};

}  // namespace frodosim
