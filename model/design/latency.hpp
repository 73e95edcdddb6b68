// The pipelines of the rows dataflow, in cycles. The fixed parts are those of DLS26's published
// RTL.
#pragma once

#include "design/design.hpp"
#include "sim/cycle.hpp"

namespace frodosim {

struct Latency {
  explicit Latency(const Design& design) : Latency(design.read_latency, design.adder_stages) {}
  constexpr Latency(Cycles read, Cycles adder_stages)
      : read(read),
        write(read + 1),
        walk(write + 1),
        product(read + kOperands + 1 + adder_stages) {}

  static constexpr Cycles kOperands = 2;  // the operand registers and the product registers

  Cycles read;     // from an address to its data
  Cycles write;    // from a word's beat to its write: the read, and a register
  Cycles walk;     // from the end of a walk through a matrix until its unit's done flag is seen
  Cycles product;  // the drain after a product's last beat, through the adder to the sum's register
};

}  // namespace frodosim
