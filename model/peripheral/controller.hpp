// Carries out commands in order: fetches their inputs, runs the datapath, and stores their outputs.
//
// With memory.io = double, two are under way at once. The second enters a stage once the first has
// left it. controller.cpp keeps that order and the held keys; stages.cpp has the stages, and
// streaming.cpp what a streamed engine has in their place.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <systemc>

#include "control/accelerator.hpp"
#include "peripheral/work.hpp"

namespace frodosim {

// The operations that a design's peripheral can have under way.
inline int buffer_sets(const Design& design) {
  return design.dataflow == Dataflow::Rows && design.io == Io::Double ? 2 : 1;
}

// Without them, no key can be held, and the datapath uses the bus while it works.
inline bool has_key_buffers(const Design& design) {
  return design.dataflow == Dataflow::Rows && design.io != Io::External;
}

// What times a peripheral: a period, at any resolution, or the user's clock and cores.
struct Timebase {
  sc_core::sc_time period;
  Resolution resolution = Resolution::Clocked;
  const sc_core::sc_clock* clock = nullptr;
  OwnCores cores{};
};

class Controller : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Controller> bus{"bus"};

  Controller(const sc_core::sc_module_name& name, const Design& design,
             const sc_core::sc_time& clock_period, Resolution resolution,
             std::function<void(Transaction)> on_end)
      : Controller(name, design, {clock_period, resolution}, std::move(on_end)) {}
  Controller(const sc_core::sc_module_name& name, const Design& design, const Timebase& timebase,
             std::function<void(Transaction)> on_end);

  void record(const Recording& recording) { recording_ = recording; }
  void replay(const Timings* timings) { timings_ = timings; }
  void leave_timing_to_the_bus() { times_bursts_ = false; }

  void start(const Request& request);
  // While firmware has a result to read, a queued operation does not replace it.
  void set_result_unread(bool unread);

  // A burst cannot be taken back, so these four leave it busy until one on the bus has ended.
  void abort();
  void zeroize();
  void reset();      // zeroizes, and clears the counters
  void power_off();  // resets, and ends the threads

  // A streamed engine wipes itself once reset is over, as after any stop.
  void leave_reset() { begin_wipe(now() - 1); }

  const Design& design() const { return design_; }
  const Accelerator& datapath() const { return datapath_; }
  bool busy() const { return !queue_.empty(); }
  bool wiping() const { return now() < wiped_ || draining(); }
  // Whether a streamed operation has been stopped, and waits for its bursts.
  bool draining() const { return busy() && queue_.front()->dma && queue_.front()->ended; }
  std::uint32_t fault_address() const { return queue_.front()->transaction.fault_address; }
  int under_way() const { return static_cast<int>(queue_.size()); }
  std::vector<Loan> loans() const;
  const ParameterSet* held_key() const { return secret_key_.set; }
  const ParameterSet* held_public_key() const { return public_key_.set; }
  Cycles compute_cycles() const { return spent(Stage::Compute); }
  Cycles transfer_cycles() const { return spent(Stage::Fetch) + spent(Stage::Store); }

 private:
  using SC_CURRENT_USER_MODULE = Controller;  // for SystemC 2.3

  void work();
  void work_beside() { work(); }
  void take_or_drop_keys(Work& work);
  void hold_keys(Work& work);
  void end(Work& work, std::uint32_t error, std::uint32_t fault_address = 0);
  void end_all();
  void begin_wipe(Cycle cycle);
  void wipe_until(Cycle cycle);
  void retire();
  Cycle now() const;
  sc_core::sc_time time_until(Cycle cycle) const;
  Cycles spent(Stage stage) const;

  Job job_for(Work& work) const;
  const Outcome& timing_of(Work& work);
  bool compute_at_once(Work& work);
  bool reach(Work& work, Cycle cycle, Cycle committed);

  // These wait, and return false if the operation has ended.
  bool carry_out(Work& work);
  bool enter(Work& work, Stage stage);
  bool transfer(Work& work, Stage stage);
  bool move(Work& work, const Burst& burst, bool write, bool fails = false);
  bool compute(Work& work);
  bool stream(Work& work);
  bool stream_keys(Work& work);
  bool pause(const Work& work, Cycles cycles);

  Design design_;
  sc_core::sc_time period_;
  Accelerator datapath_;
  std::function<void(Transaction)> on_end_;
  Recording recording_;
  const Timings* timings_ = nullptr;
  Timings rehearsed_;
  bool times_bursts_ = true;

  std::deque<std::shared_ptr<Work>> queue_;  // oldest first; a thread keeps an aborted one alive
  HeldKey secret_key_, public_key_;
  Stopwatch last_watch_;
  Cycle port_free_ = 0;  // when the DMA has finished the bursts that it has begun
  Cycle wiped_ = -1;     // the first cycle after the latest wipe
  bool result_unread_ = false;
  bool powered_ = true;
  sc_core::sc_event changed_, wipe_ends_;
};

}  // namespace frodosim
