#include "control/sequencer.hpp"

#include <algorithm>
#include <string>

#include "control/account.hpp"
#include "sim/drivers.hpp"

namespace frodosim {

Sequencer::Sequencer(Datapath& datapath, Resolution resolution, const Job& job,
                     const std::function<void(Plan&)>& edit)
    : path_(datapath), resolution_(resolution), recording_(job.recording) {
  path_.restart(job, resolution);
  plan_ = path_.load(job);
  if (edit) edit(plan_);
  for (Step& step : plan_.steps()) step.unit->assign(step);
  std::copy_if(path_.units.begin(), path_.units.end(), std::back_inserter(units_),
               [](const Unit* unit) { return unit->pending() != nullptr; });
  if (job.recording.golden) snapshot("start");
}

bool Sequencer::run(Cycle until) {
  bool alive = recording_.golden                  ? run_golden(until)
               : resolution_ == Resolution::Burst ? drive_bursts(units_, until)
                                                  : drive_cycles(units_, now_, until);
  now_ = until;
  for (const Adapter* adapter : path_.adapters) alive |= adapter->is_working();
  if (!alive) check_for_deadlock();
  return alive;
}

void Sequencer::edge(Cycle now) {
  for (Adapter* adapter : path_.adapters) adapter->edge(now);
}

bool Sequencer::step(Cycle now) {
  for (Adapter* adapter : path_.adapters) adapter->sense(now);
  const bool alive = run(now + 1);
  for (Adapter* adapter : path_.adapters) adapter->drive(now);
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
  account(plan_, path_.matrix->activity(), recording_, outcome_);
  path_.unload(outcome_);
  outcome_.lanes = path_.setting.shape.lanes;
  outcome_.row_use_cycles = path_.matrix->row_cycles();
  collect_records();
  return std::move(outcome_);
}

void Sequencer::collect_records() {
  for (Track& track : path_.tracks) {
    if (track.is_block) outcome_.busy.emplace_back(track.name, track.total);
    if (recording_.tracks) outcome_.tracks.emplace_back(track.name, std::move(track.intervals));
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
    if (recording_.accesses) outcome_.access_log.emplace_back(name, std::move(log.accesses));
    if (!recording_.words) continue;
    outcome_.write_log.emplace_back(name, std::move(log.writes));
    if (recording_.accesses) outcome_.read_log.emplace_back(name, std::move(log.reads));
  }
  if (!recording_.golden) return;

  now_ = outcome_.cycles;
  snapshot(kPhaseNames.at(static_cast<std::size_t>(plan_.steps().back().phase)));
  outcome_.matrix_a = path_.matrix->take_matrix_a();
  for (std::size_t i = 0; i < kRegisterNames.size(); ++i) {
    const auto reg = static_cast<Reg>(i);
    if (!path_.registers.holds(reg, now_)) continue;
    outcome_.registers.emplace_back(kRegisterNames[i], path_.registers.read(reg, now_));
  }
}

}  // namespace frodosim
