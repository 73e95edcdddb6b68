// Several engines under load: peripherals, their bus or buses, the host's memory and a dispatcher.
//
// Build one, call sc_start(), and read served().
#pragma once

#include <deque>
#include <string>
#include <systemc>
#include <vector>

#include "peripheral/peripheral.hpp"
#include "system/bus.hpp"
#include "system/dispatcher.hpp"

namespace frodosim {

constexpr int kMostEngines = 256;

struct SystemOptions {
  int engines = 1;
  bool shared_bus = true;  // or else each engine has its own, to a memory with as many ports
  // An earlier run's timings(), for the same design. With none, every request runs on real data.
  const Timings* replay = nullptr;
  // The run stops early once more than `most_late` requests have taken longer than `deadline`.
  Cycles deadline = kNever;
  std::size_t most_late = 0;
  std::size_t traced_requests = 0;  // the first so many keep their spans()
};

// One stage of one operation.
struct StageSpan {
  std::size_t request;
  std::uint32_t operation;  // a value of CONFIG.OPERATION
  Stage stage;
  Cycle begin;
  Cycles length;
};

class System : public sc_core::sc_module {
 public:
  // Throws DesignError, or InputError for a workload or options that cannot be served.
  System(const sc_core::sc_module_name& name, const Design& design,
         const sc_core::sc_time& clock_period, Workload workload,
         const SystemOptions& options = {});

  const std::vector<Served>& served() const { return dispatcher_.served; }
  std::size_t finished() const { return finished_; }
  const std::vector<StageSpan>& spans() const { return spans_; }
  const Timings& timings() const { return timings_; }  // of what ran on real data
  // Empty, or which request went wrong. That ends the run.
  const std::string& failure() const { return dispatcher_.failure(); }

  // Drops what is under way. After one more sc_start(), no thread is left.
  void power_off();

 private:
  void account(int engine, Transaction transaction);
  void count(std::size_t request);

  Workload workload_;
  SystemOptions options_;
  HostMemory memory_;
  Dispatcher dispatcher_;
  std::deque<Bus> buses_;
  std::deque<Peripheral> engines_;
  sc_core::sc_vector<sc_core::sc_signal<bool>> irqs_;
  sc_core::sc_signal<bool> reset_{"reset"};

  std::vector<StageSpan> spans_;
  Timings timings_;
  std::size_t finished_ = 0;
  std::size_t late_ = 0;
};

}  // namespace frodosim
