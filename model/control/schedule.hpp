// The three operations, as steps on a datapath.
#pragma once

#include "control/datapath.hpp"
#include "control/plan.hpp"

namespace frodosim {

// For the job that the datapath was restarted and loaded with.
Plan schedule(Datapath& datapath);

}  // namespace frodosim
