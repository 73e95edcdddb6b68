// What a system is asked to do, and the record of how it went.
#pragma once

#include <map>
#include <vector>

#include "frodo/parameter_set.hpp"
#include "sim/cycle.hpp"

namespace frodosim {

// One engine does a request's operations, one after another.
struct RequestKind {
  const ParameterSet* set;
  std::vector<Operation> operations;
};

struct Arrival {
  Cycle cycle;
  std::int64_t kind;  // an index into Workload::kinds
};

// The inputs and the right outputs of all three operations.
struct Exchange {
  Bytes keygen_randomness, encaps_randomness, pk, sk, ct, ss;
};

struct Workload {
  std::vector<RequestKind> kinds;
  std::vector<Arrival> arrivals;  // in order of time
  // A set's exchanges are used in turn, by request. A replay needs none.
  std::map<const ParameterSet*, std::vector<Exchange>> exchanges;
  // Requests that make no key pair all use their set's first, which the engines then hold.
  bool hold_keys = false;
};

// One request. Its cycles are summed over its operations.
struct Served {
  std::int64_t engine = -1;
  Cycle start = kNever;  // when it left the queue
  Cycle end = kNever;    // when its last byte was out
  Cycles compute = 0;
  Cycles transfer = 0;
  Cycles bus_wait = 0;  // the part of `transfer` that was spent waiting for other engines
  Cycles bus = 0;       // for which it held the bus
};

}  // namespace frodosim
