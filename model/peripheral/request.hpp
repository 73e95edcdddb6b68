// An operation as the controller is given it, and as it reports it afterwards.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>

#include "control/outcome.hpp"
#include "peripheral/faults.hpp"
#include "peripheral/transfers.hpp"

namespace frodosim {

struct Request {
  Command command;
  Addresses addresses{};
  Faults faults{};
  bool queued = false;  // it ends only once the result before it has been read
};

// An operation that has ended. Its three stages follow one another from `begin`, with gaps only
// where it waited for an operation ahead of it. Without key buffers, the cycles for which the
// bus stalled the datapath count among store_cycles.
struct Transaction {
  Command command{};
  Cycle begin = 0;
  Cycle end = 0;
  Cycles fetch_cycles = 0;
  Cycles compute_cycles = 0;
  Cycles store_cycles = 0;
  std::uint32_t error = 0;  // a value of ERROR.CODE
  std::uint32_t fault_address = 0;
  Outcome outcome;        // the datapath's counts and recordings, without keys or secrets
  bool by_reset = false;  // reset ended it, so no register tells of it
  bool queued = false;
  std::array<std::pair<Cycle, Cycle>, 3> stages{};  // when fetch, compute and store began and ended
  Cycles bus_cycles = 0;                            // for which its bursts held the bus
  Cycles bus_wait_cycles = 0;                       // that the bus and the memory added to them
  bool ignored_abort = false;
};

// What the datapath's timing depends on, for one design. The data are no part of it.
using TimingKey = std::tuple<const ParameterSet*, std::uint32_t, bool>;

inline TimingKey timing_key(const Command& command) {
  return {command.set, command.operation, command.held_pk};
}

// One simulated outcome of each kind, to be replayed.
using Timings = std::map<TimingKey, Outcome>;

}  // namespace frodosim
