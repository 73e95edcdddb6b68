// The accelerator as a SystemC module: built once for a design, and started for each operation.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <systemc>

#include "control/job.hpp"
#include "control/outcome.hpp"
#include "design/design.hpp"
#include "ports/own_cores.hpp"
#include "sim/fault.hpp"

namespace frodosim {

class Datapath;
class Plan;
class Sequencer;

class Accelerator : public sc_core::sc_module {
 public:
  // Throws DesignError for a design that cannot work. At Resolution::Clocked it times its own
  // edges, from each start until done, so an idle accelerator lets sc_start() return.
  Accelerator(const sc_core::sc_module_name& name, const Design& design, Resolution resolution,
              const sc_core::sc_time& clock_period);

  // At Resolution::Clocked, on your clock. An operation's cycle 0 begins at the first rising edge
  // at or after start().
  Accelerator(const sc_core::sc_module_name& name, const Design& design,
              const sc_core::sc_clock& clock, const OwnCores& cores = {});
  ~Accelerator() override;

  const Design& design() const;

  // Begins an operation now, from a process or between calls of sc_start. Throws InputError, and
  // changes nothing, for a job that the design cannot take or while it is busy. Tests plant faults
  // through `edit`.
  void start(const Job& job, const std::function<void(Plan&)>& edit = {});

  // The whole operation in no simulated time, once the kernel has started. Throws as start() and
  // take() do, and InputError with cores of your own.
  Outcome run_at_once(const Job& job);

  bool busy() const { return busy_; }

  // Notified at the time at which the hardware would raise done.
  const sc_core::sc_event& finished() const { return finished_; }

  // Hands over what the last operation made, once. Throws SimulationError if a guard ended it.
  Outcome take();

  // Drops the operation in hand and any outcome not taken. Nothing is notified.
  void abort();

  // Aborts, and clears every memory and register.
  void zeroize();

  // At Resolution::Clocked, each block's busy signal ("matrix") and each handshake ("shake0.valid",
  // "distributor0.ready") is a wire, named as in Outcome::tracks. Throws InputError for any other.
  const sc_core::sc_signal_in_if<bool>& wire(const std::string& name) const;
  void trace(sc_core::sc_trace_file* file) const override;  // all that there are

 private:
  using SC_CURRENT_USER_MODULE = Accelerator;  // for SystemC 2.3
  struct Clocking;

  Accelerator(const sc_core::sc_module_name& name, const Design& design, Resolution resolution,
              const sc_core::sc_time& clock_period, const sc_core::sc_clock* clock,
              const OwnCores& cores);

  void load(const Job& job, const std::function<void(Plan&)>& edit);
  template <class Work>
  void guarded(Work work);
  void wake();
  void conclude();
  void raise_done();

  std::unique_ptr<Datapath> datapath_;
  Resolution resolution_;
  sc_core::sc_time period_;
  sc_core::sc_event wake_, finished_;
  std::unique_ptr<Clocking> clocking_;

  bool busy_ = false;
  std::unique_ptr<Sequencer> sequencer_;  // while steps are left
  Cycle simulated_ = 0;
  std::unique_ptr<Outcome> outcome_;
  std::exception_ptr failure_;
};

}  // namespace frodosim
