// What the controller needs of a matrix unit, beyond the tasks MultiplyA and MultiplySmall.
#pragma once

#include <vector>

#include "ports/unit.hpp"

namespace frodosim {

// The values of Multiplier::activity(). In the holes between them it has no work, or no row.
enum class Activity { Multiplying, TakingTurns, RowGap, Draining };

class Multiplier : public Unit {
 public:
  using Unit::Unit;

  // Always kept, since stalls are accounted from it. TakingTurns multiplies in every other cycle.
  virtual const std::vector<Interval>& activity() const = 0;

  // The cycles to use a row of A that is there, with the gap after it.
  virtual Cycles row_cycles() const = 0;

  // In a golden recording: A, as it was read from the row channel.
  virtual std::vector<Element> take_matrix_a() = 0;
};

}  // namespace frodosim
