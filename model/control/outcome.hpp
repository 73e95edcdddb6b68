// What an operation made, and where its cycles went.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "design/hardware.hpp"
#include "frodo/parameter_set.hpp"
#include "sim/phase.hpp"
#include "sim/track.hpp"

namespace frodosim {

template <class Value>
using Named = std::vector<std::pair<std::string, Value>>;

struct StepSpan {
  std::string name;
  std::string unit;
  Phase phase;
  Cycle begin;
  Cycle end;
  std::vector<std::string> reads{}, writes{};  // the memories that it accessed
};

struct Snapshot {
  std::string phase;
  Cycle cycle;
  Named<std::vector<int>> memories;  // -1 where nothing was written
};

struct Outcome {
  Bytes pk, sk, ct, ss;  // those that the operation makes

  Cycles cycles = 0;
  Cycles mac_cycles = 0;
  std::array<Cycles, kPhaseNames.size()> phases{};            // sum to `cycles`
  std::array<Cycles, kPhaseNames.size()> phase_mac_cycles{};  // sum to `mac_cycles`
  std::array<Cycles, kStallNames.size()> stalls{};            // sum to the difference
  Named<Cycles> busy;
  Named<std::pair<std::int64_t, std::int64_t>> accesses;  // reads and writes

  int lanes = 0;
  Cycles row_make_cycles = 0;
  Cycles row_use_cycles = 0;
  std::vector<StepSpan> steps;
  std::vector<Interval> phase_spans;  // the value is a Phase

  // Only as far as the job's Recording asks.
  Named<std::vector<Interval>> tracks;
  std::vector<Interval> stall_spans;  // the value is a Stall
  Named<std::vector<LoggedAccess>> access_log;
  std::vector<Snapshot> snapshots;
  std::vector<Element> matrix_a;
  Named<Bytes> registers;
  Named<WordLog> write_log, read_log;

  Bytes pkh;  // the hash of the public key, where the design has a buffer to hold that in

  // Always kept: the words read to unload the outputs, and written to load the inputs.
  Named<std::pair<std::int64_t, std::int64_t>> io_accesses;

  std::vector<HostAccess> traffic;  // with memory.io = "external", in order of time
  std::vector<StreamSpan> streams;  // with "streamed", likewise
};

}  // namespace frodosim
