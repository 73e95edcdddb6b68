// Phases and stalls, derived after a run from when the steps and the multiplier were busy.
#pragma once

#include <vector>

#include "control/outcome.hpp"
#include "control/plan.hpp"

namespace frodosim {

// Fills in the outcome's steps, cycles, phases and stalls.
void account(const Plan& plan, const std::vector<Interval>& activity, const Recording& recording,
             Outcome& outcome);

}  // namespace frodosim
