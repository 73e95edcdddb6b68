#include "control/sequencer.hpp"

#include <algorithm>
#include <string>

#include "control/account.hpp"
#include "control/io.hpp"
#include "control/schedule.hpp"
#include "sim/drivers.hpp"

namespace frodosim {

Sequencer::Sequencer(Datapath& datapath, Resolution resolution, const Job& job,
                     const std::function<void(Plan&)>& edit)
    : path_(datapath), resolution_(resolution), operation_(job.operation) {
  path_.restart(job, resolution);
  load_inputs(path_, job);
  plan_ = schedule(path_, operation_);
  if (edit) edit(plan_);
  for (Step& step : plan_.steps()) step.unit->assign(step);
  std::copy_if(path_.units.begin(), path_.units.end(), std::back_inserter(units_),
               [](const Unit* unit) { return unit->pending() != nullptr; });
  if (job.recording.golden) snapshot("start");
}

bool Sequencer::run(Cycle until) {
  const bool alive = path_.fabric.recording.golden      ? run_golden(until)
                     : resolution_ == Resolution::Cycle ? drive_cycles(units_, now_, until)
                                                        : drive_bursts(units_, until);
  now_ = until;
  if (!alive) check_for_deadlock();
  return alive;
}

// A phase's memories are taken at the edge that ends it, before any later step has touched them.
bool Sequencer::run_golden(Cycle until) {
  const std::vector<Step*>& sequence = plan_.sequence();
  for (; now_ < until; ++now_) {
    if (ended_ < sequence.size() && sequence[ended_]->end <= now_) {
      const Phase phase = sequence[ended_++]->phase;
      const Phase next =
          ended_ < sequence.size() ? sequence[ended_]->phase : plan_.steps().back().phase;
      if (next != phase) snapshot(kPhaseNames.at(static_cast<std::size_t>(phase)));
    }
    if (!drive_cycles(units_, now_, now_ + 1)) return false;
  }
  return true;
}

void Sequencer::snapshot(const char* phase) {
  Snapshot& taken = outcome_.snapshots.emplace_back(Snapshot{phase, now_, {}});
  for (const auto& ram : path_.rams) taken.memories.emplace_back(ram->basename(), ram->snapshot());
}

void Sequencer::check_for_deadlock() const {
  const Step* stuck = nullptr;
  Cycle since = 0;
  for (const Step& step : plan_.steps()) {
    if (step.end == kNever && stuck == nullptr) stuck = &step;
  }
  if (stuck == nullptr) return;
  std::string others;
  for (const Unit* unit : units_) {
    since = std::max(since, unit->free_from());
    if (unit == stuck->unit || unit->pending() == nullptr) continue;
    others += std::string(others.empty() ? ", and so do " : ", ") + unit->basename() + " ('" +
              unit->pending()->name + "')";
  }
  throw SimulationError(stuck->unit->basename(), since,
                        std::string("deadlock: '") + stuck->name + "' waits for ever" + others);
}

Outcome Sequencer::conclude() {
  const Fabric& fabric = path_.fabric;
  account(plan_, path_.matrix.activity(), fabric.recording, outcome_);
  unload_outputs(path_, operation_, outcome_);
  outcome_.lanes = fabric.shape.lanes;
  outcome_.row_make_cycles = path_.distributors.front()->row_cycles();
  outcome_.row_use_cycles = path_.matrix.row_cycles();
  collect_records();
  return std::move(outcome_);
}

void Sequencer::collect_records() {
  Fabric& fabric = path_.fabric;
  const Recording& recording = fabric.recording;
  for (Track& track : fabric.tracks) {
    if (track.is_block) outcome_.busy.emplace_back(track.name, track.total);
    if (recording.tracks) outcome_.tracks.emplace_back(track.name, std::move(track.intervals));
  }
  for (const auto& ram : path_.rams) {
    const char* name = ram->basename();
    outcome_.accesses.emplace_back(name, ram->accesses());
    outcome_.io_accesses.emplace_back(name, ram->io_accesses());
    for (std::size_t i = 0; i < outcome_.steps.size(); ++i) {
      const Touched& touched = plan_.steps()[i].touched;
      const std::uint64_t bit = RamPorts::bit(ram->id());
      if ((touched.read & bit) != 0) outcome_.steps[i].reads.emplace_back(name);
      if ((touched.written & bit) != 0) outcome_.steps[i].writes.emplace_back(name);
    }
    RamLog& log = ram->log();
    log.settle();
    if (recording.accesses) outcome_.access_log.emplace_back(name, std::move(log.accesses));
    if (!recording.words) continue;
    outcome_.write_log.emplace_back(name, std::move(log.writes));
    if (recording.accesses) outcome_.read_log.emplace_back(name, std::move(log.reads));
  }
  if (!recording.golden) return;

  now_ = outcome_.cycles;
  snapshot(kPhaseNames.at(static_cast<std::size_t>(plan_.steps().back().phase)));
  outcome_.matrix_a = std::move(path_.matrix.matrix_a());
  for (std::size_t i = 0; i < kRegisterNames.size(); ++i) {
    const auto reg = static_cast<Reg>(i);
    if (!fabric.registers.holds(reg, now_)) continue;
    outcome_.registers.emplace_back(kRegisterNames[i], fabric.registers.read(reg, now_));
  }
}

}  // namespace frodosim
