// Between the standard's byte strings and the datapath's memories. None of this takes cycles: an
// operation is timed from inputs in place to outputs in place.
#pragma once

#include "control/datapath.hpp"
#include "control/job.hpp"
#include "control/outcome.hpp"

namespace frodosim {

// Throws InputError for a job that the design cannot take.
void check_job(const Design& design, const Job& job);

void load_inputs(Datapath& datapath, const Job& job);
void unload_outputs(Datapath& datapath, Operation operation, Outcome& outcome);

}  // namespace frodosim
