// The accelerator as a SystemC module: built once for a design, and started for each operation.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <systemc>

#include "control/job.hpp"
#include "control/outcome.hpp"
#include "design/design.hpp"
#include "sim/fault.hpp"

namespace frodosim {

struct Datapath;
class Plan;
class Sequencer;

class Accelerator : public sc_core::sc_module {
 public:
  // Throws DesignError for a design that cannot work.
  Accelerator(const sc_core::sc_module_name& name, const Design& design, Resolution resolution,
              const sc_core::sc_time& clock_period);
  ~Accelerator() override;

  const Design& design() const;

  // Begins an operation now, from a process or between calls of sc_start. Throws InputError, and
  // changes nothing, for a job that the design cannot take or while it is busy. Tests plant faults
  // through `edit`.
  void start(const Job& job, const std::function<void(Plan&)>& edit = {});

  bool busy() const { return busy_; }

  // Notified at the time at which the hardware would raise done.
  const sc_core::sc_event& finished() const { return finished_; }

  // Hands over what the last operation made, once. Throws SimulationError if a guard ended it.
  Outcome take();

  // Drops the operation in hand and any outcome not taken. Nothing is notified.
  void abort();

  // Aborts, and clears every memory and register.
  void zeroize();

 private:
  using SC_CURRENT_USER_MODULE = Accelerator;  // for SystemC 2.3
  void wake();
  void simulate();

  std::unique_ptr<Datapath> datapath_;
  Resolution resolution_;
  sc_core::sc_time period_;
  sc_core::sc_event wake_, finished_;

  bool busy_ = false;
  std::unique_ptr<Sequencer> sequencer_;  // while steps are left
  Cycle simulated_ = 0;
  std::unique_ptr<Outcome> outcome_;
  std::exception_ptr failure_;
};

}  // namespace frodosim
