// Runs one operation's plan on a datapath, a stretch of cycles at a time.
#pragma once

#include <functional>
#include <vector>

#include "control/datapath.hpp"
#include "control/outcome.hpp"
#include "control/plan.hpp"

namespace frodosim {

class Sequencer {
 public:
  // Loads the job's inputs. `edit` may change the plan before it runs.
  Sequencer(Datapath& datapath, Resolution resolution, const Job& job,
            const std::function<void(Plan&)>& edit);

  // Simulates the cycles before `until`, and returns whether any step is left. Throws
  // SimulationError when a guard fires.
  bool run(Cycle until);

  // Under the clocked driver: the edge that begins a cycle, and then that cycle, as run() does it.
  void edge(Cycle now);
  bool step(Cycle now);

  // Once no step is left.
  Outcome conclude();

 private:
  bool run_golden(Cycle until);
  void snapshot(const char* phase);
  void check_for_deadlock() const;
  void collect_records();

  Datapath& path_;
  Resolution resolution_;
  Recording recording_;
  Plan plan_;
  std::vector<Unit*> units_;  // those with steps
  Cycle now_ = 0;
  std::size_t ended_ = 0;  // steps of the main sequence, in a golden recording
  Outcome outcome_;
};

}  // namespace frodosim
