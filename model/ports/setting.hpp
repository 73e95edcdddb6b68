// What every block may read and none may change: the design, and the operation in hand.
#pragma once

#include <cstdint>
#include <utility>

#include "design/hardware.hpp"
#include "design/latency.hpp"
#include "design/shape.hpp"

namespace frodosim {

struct Setting {
  explicit Setting(Design chosen)
      : design(std::move(chosen)),
        hardware(design),
        latency(design),
        set(&parameter_sets().front()),
        shape(design, *set, Operation::Keygen) {}

  const Design design;
  const Hardware hardware;
  const Latency latency;

  const ParameterSet* set;
  Shape shape;
  std::uint64_t mask_seed = 0;
  bool golden = false;  // the multiplier keeps A as it reads it
};

}  // namespace frodosim
