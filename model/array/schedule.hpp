// The three operations, as steps on a streaming array.
#pragma once

#include "control/plan.hpp"

namespace frodosim::array {

Plan schedule(const ParameterSet& set, Operation operation, Unit& mover, Unit& stages);

}  // namespace frodosim::array
