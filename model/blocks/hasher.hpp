// Feeds registers and packed matrices to a SHAKE core, and moves the digest into registers.
#pragma once

#include <vector>

#include "ports/cores.hpp"
#include "ports/unit.hpp"

namespace frodosim {

class Hasher final : public Unit {
 public:
  Hasher(const sc_core::sc_module_name& name, const Setting& setting, Registers& registers,
         const FinishedWords& finished)
      : Unit(name, setting, Stall::Hashing), registers_(registers), finished_(finished) {}

  void reset() override;

 private:
  void start(const Task& task) override;
  Cycle ready_at() const override;
  void act(Cycle now, Cycles most) override;

  bool is_closed() const { return input_ == hash_->inputs.size(); }
  void open_input();
  void absorb_registers(const Hash::Input& input, Cycle now);
  void absorb_matrix(const Hash::Input& input, Cycle now, Cycles most);
  void store_digest(Cycle now);

  Registers& registers_;
  const FinishedWords& finished_;

  const Hash* hash_ = nullptr;
  std::size_t input_ = 0;
  Walk walk_;
  std::size_t words_ = 0;          // absorbed, of this input
  std::vector<Element> unpacked_;  // until there are eight, which fill whole bytes
  Bytes packed_;
};

}  // namespace frodosim
