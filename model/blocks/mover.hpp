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
    const Cycles latency = copy_->from.exists() ? setting_.design.read_latency : 1;
    walk(copy_->into, copy_->word, latency + kWriteCycles);
  }

  void move(int count, Beats beats) override {
    const Region& region = copy_->into;
    const int padding = walk_.padding_in(region, count);
    const Element* from = copy_->from.exists() ? read(copy_->from, count, beats) : nullptr;
    const Cycles delay = from != nullptr ? write_delay() : kWriteCycles;
    Element* into =
        rams_.write(region.ram, walk_.offset_in(region), count + padding, beats.after(delay));
    std::fill_n(into, count + padding, 0);
    if (from == nullptr) return;
    if (copy_->plus.exists()) std::copy_n(read(copy_->plus, count, beats), count, into);
    std::transform(from, from + count, into, into, std::plus<Element>());
  }

  const Copy* copy_ = nullptr;
};

}  // namespace frodosim
