// Between the standard's byte strings and the datapath's memories. None of this takes cycles: an
// operation is timed from inputs in place to outputs in place.
#pragma once

#include "control/job.hpp"
#include "control/outcome.hpp"
#include "rows/datapath.hpp"

namespace frodosim {

void load_inputs(RowsDatapath& datapath, const Job& job);
void unload_outputs(RowsDatapath& datapath, Operation operation, Outcome& outcome);

}  // namespace frodosim
