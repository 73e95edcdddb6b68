// The three operations, as steps on a datapath.
#pragma once

#include "control/plan.hpp"
#include "rows/datapath.hpp"

namespace frodosim {

// For the job that the datapath was restarted and loaded with.
Plan schedule(RowsDatapath& datapath);

}  // namespace frodosim
