// An operation as the controller is given it, and as it reports it afterwards.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "control/outcome.hpp"
#include "peripheral/faults.hpp"
#include "peripheral/register_map.hpp"
#include "peripheral/transfers.hpp"

namespace frodosim {

struct Request {
  Command command;
  Addresses addresses{};
  Faults faults{};
  bool queued = false;  // it ends only once the result before it has been read
};

// What a START would ask for, given a function that reads a register. Empty if CONFIG.SET names no
// set. Each bit that concerns a held key counts only for the operations that have that key.
template <typename Read>
std::optional<Request> configured(Read read) {
  const std::uint32_t config = read(reg::kConfig);
  const std::uint32_t number = (config & reg::kConfigSet) >> reg::kConfigSetShift;
  if (number >= parameter_sets().size()) return std::nullopt;
  const std::uint32_t operation = config & reg::kConfigOperation;
  const bool encaps = operation == reg::kConfigOperationEncaps;
  const auto has = [&](std::uint32_t bit) { return (config & bit) != 0; };
  Request request{{&parameter_sets()[number], operation, !encaps && has(reg::kConfigHeldKey),
                   encaps && has(reg::kConfigKeepPk), encaps && has(reg::kConfigHeldPk)}};
  for (int i = 0; i < kBuffers; ++i) request.addresses.at(i) = read(reg::kRandomAddr + 4 * i);
  return request;
}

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
