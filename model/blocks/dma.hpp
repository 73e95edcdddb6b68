// With memory.io = "external": copies a matrix from or to the host's RAM, a burst at a time.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "design/hardware.hpp"
#include "ports/unit.hpp"

namespace frodosim {

class Dma final : public Unit {
 public:
  Dma(const sc_core::sc_module_name& name, const Setting& setting, Track& busy)
      : Unit(name, setting, Stall::Copying), busy_(busy) {}

  void reset() override {
    Unit::reset();
    traffic_.clear();
  }

  std::vector<HostAccess> take_traffic() { return std::exchange(traffic_, {}); }

 private:
  void start(const Task& task) override {
    copy_ = &std::get<Copy>(task);
    stores_ = is_key_or_ciphertext(copy_->into.ram);
    bits_ = host().ram == Mem::SecretKey ? kElementBits : setting_.set->log_q;
    walk_ = Walk(copy_->from, copy_->word);
    word_ = words_ = 0;
  }

  void act(Cycle now, Cycles /*most*/) override {
    word_ == words_ ? open_burst(now) : move_word(now);
    at_ = word_ < words_ ? cycle_of_word() : traffic_.back().end;
    if (walk_.done()) finish(at_ + latency().walk);
  }

  // It ends when both the bus and the RAM, at a word a cycle, are through.
  void open_burst(Cycle now) {
    const Design& design = setting_.design;
    const int count = std::min(burst_elements(copy_->word), walk_.left_in_row());
    word_ = 0;
    words_ = ceil_div(count, copy_->word);
    first_beat_ = now + design.bus_latency_cycles;
    const Cycle end =
        first_beat_ + std::max(words_, ceil_div(count * bits_, design.bus_width_bits));
    traffic_.push_back({host().ram, stores_, walk_.offset_in(host()), count, now, end});
    busy_.mark(now, end);
  }

  // A word is read for the beat with its first bit, or is whole in the beat with its last.
  Cycle cycle_of_word() const {
    const int word_bits = copy_->word * bits_;
    const int bit = stores_ ? word_ * word_bits : (word_ + 1) * word_bits - 1;
    const Cycle due = first_beat_ + std::max(word_, bit / setting_.design.bus_width_bits);
    return std::min(due, traffic_.back().end - (words_ - word_));
  }

  void move_word(Cycle now) {
    const int count = walk_.run(1).elements;
    const auto read = [&](const Region& region) {
      return rams_.read(region.ram, walk_.offset_in(region), count, {now, 1});
    };
    const Element* from = read(copy_->from);
    Element* into = rams_.write(copy_->into.ram, walk_.offset_in(copy_->into), count, {now + 1, 1});
    std::copy_n(from, count, into);
    if (copy_->plus.exists()) {
      std::transform(into, into + count, read(copy_->plus), into, std::plus<Element>());
    }
    walk_.advance(count);
    ++word_;
  }

  const Region& host() const { return stores_ ? copy_->into : copy_->from; }

  Track& busy_;
  const Copy* copy_ = nullptr;
  bool stores_ = false;
  int bits_ = kElementBits;  // of an element, on the bus
  Walk walk_;
  int word_ = 0, words_ = 0;  // of the burst
  Cycle first_beat_ = 0;
  std::vector<HostAccess> traffic_;
};

}  // namespace frodosim
