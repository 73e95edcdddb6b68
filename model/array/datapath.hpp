// The streaming array's blocks and RAMs, built for one design.
#pragma once

#include "array/mover.hpp"
#include "array/stages.hpp"
#include "control/datapath.hpp"

namespace frodosim {

class ArrayDatapath final : public Datapath {
 public:
  explicit ArrayDatapath(const Design& design);

  void restart(const Job& job, Resolution resolution) override;
  Plan load(const Job& job) override;
  void unload(Outcome& outcome) override;
  void reset() override;

 private:
  Ram& output() { return *host_rams.front(); }

  array::Signals signals_;
  array::Sponge sponge_;
  array::Streams streams_;
  array::Mover mover_;
  array::Stages* stages_ = nullptr;  // which is `matrix`
  bool logs_words_ = false;
};

}  // namespace frodosim
