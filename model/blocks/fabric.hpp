// What all the blocks of one accelerator are wired to.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "blocks/registers.hpp"
#include "blocks/row_store.hpp"
#include "design/hardware.hpp"
#include "design/shape.hpp"
#include "sim/track.hpp"

namespace frodosim {

struct Fabric {
  explicit Fabric(Design chosen)
      : design(std::move(chosen)),
        hardware(design),
        rows(hardware, tracks),
        set(&parameter_sets().front()),
        shape(design, *set, Operation::Keygen) {}

  const Design design;
  const Hardware hardware;
  Tracks tracks;
  Registers registers;
  RowStore rows;

  // From which cycle each word of the new public key can be read, while it is being made.
  std::vector<Cycle> finished_words;

  // Of the operation in hand.
  const ParameterSet* set;
  Shape shape;
  std::uint64_t mask_seed = 0;
  Recording recording;
};

}  // namespace frodosim
