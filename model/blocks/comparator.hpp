// Compares the ciphertext that decapsulation made with the one that it received. It never stops
// early, and chooses between k and s in the same time either way.
#pragma once

#include "blocks/word_unit.hpp"

namespace frodosim {

class Comparator : public WordUnit {
 public:
  Comparator(const sc_core::sc_module_name& name, const Setting& setting, Track& busy,
             Registers& registers)
      : WordUnit(name, setting, busy, Stall::Comparing), registers_(registers) {}

  void reset() override {
    Unit::reset();
    differences_ = 0;
  }

 private:
  void start(const Task& task) override {
    compare_ = &std::get<Compare>(task);
    walk(compare_->ours, compare_->word, latency().walk);
  }

  void move(int count, Beats beats) override {
    const Element* ours = read(compare_->ours, count, beats);
    const Element* received = read(compare_->received, count, beats);
    Element differences = 0;
    for (int i = 0; i < count; ++i) differences |= ours[i] ^ received[i];
    differences_ |= differences & setting_.set->mask();
  }

  void conclude(Cycle end) override {
    if (!compare_->chooses_key) return;
    registers_.write(Reg::ChosenKey, registers_.read(differences_ == 0 ? Reg::K : Reg::S, end),
                     end);
  }

  Registers& registers_;
  const Compare* compare_ = nullptr;
  Element differences_ = 0;
};

}  // namespace frodosim
