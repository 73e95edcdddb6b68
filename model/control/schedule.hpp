// The three operations, as steps on a datapath.
#pragma once

#include "control/datapath.hpp"
#include "control/plan.hpp"

namespace frodosim {

// For the set and shape that the datapath was restarted with.
Plan schedule(Datapath& datapath, Operation operation);

}  // namespace frodosim
