// Hands requests to engines, as a driver would: by their registers and interrupt lines.
//
// Requests wait in one queue, first come, first served. The next goes to the idle engine with the
// lowest number. If none is idle, it goes to a spare set of buffers (memory.io = double), on the
// engine whose operation began first. Register accesses take no time, and do not use the data bus.
#pragma once

#include <tlm_utils/multi_passthrough_initiator_socket.h>

#include <deque>
#include <functional>
#include <string>
#include <systemc>
#include <vector>

#include "system/host_memory.hpp"
#include "system/workload.hpp"

namespace frodosim {

class Dispatcher : public sc_core::sc_module {
 public:
  tlm_utils::multi_passthrough_initiator_socket<Dispatcher> registers{"registers"};
  sc_core::sc_vector<sc_core::sc_in<bool>> irqs;

  // With a `memory`, it puts each operation's inputs there and checks its outputs.
  Dispatcher(const sc_core::sc_module_name& name, const Workload& workload, int engines,
             int buffer_sets, const sc_core::sc_time& clock_period, HostMemory* memory);

  // Calls `on_served` with each request's number as it ends.
  void observe(std::function<void(std::size_t)> on_served) { on_served_ = std::move(on_served); }
  void stop() { stopped_ = true; }

  // The request whose operation on that engine is the next to end.
  std::size_t oldest_request(int engine) const { return engines_.at(engine).front().request; }
  const std::string& failure() const { return failure_; }  // empty if there was none

  std::vector<Served> served;  // by request

 private:
  using SC_CURRENT_USER_MODULE = Dispatcher;  // for SystemC 2.3

  // A request that an engine has.
  struct Assignment {
    std::size_t request;
    int place;             // in the host's memory
    std::size_t step = 0;  // of its operations
    bool loading = false;  // a LOAD_KEY comes before that step
    Cycle since = 0;
  };

  void act();
  void await_arrival();
  int choose_engine() const;
  void launch(int engine, Assignment assignment);
  void collect(int engine);
  std::uint32_t config_for(int engine, Assignment& assignment);
  void place_inputs(const Assignment& assignment);
  bool outputs_are_right(const Assignment& assignment);

  const RequestKind& kind(const Assignment& assignment) const;
  const Exchange& exchange(const Assignment& assignment) const;
  bool holds_keys(const Assignment& assignment) const;
  std::uint32_t access(int engine, tlm::tlm_command command, std::uint32_t offset,
                       std::uint32_t value = 0);
  Cycle now() const;

  const Workload& workload_;
  std::size_t buffer_sets_;
  sc_core::sc_time period_;
  HostMemory* memory_;
  std::vector<std::deque<Assignment>> engines_;  // in the order in which they will end
  std::size_t next_ = 0;                         // the head of the queue
  std::function<void(std::size_t)> on_served_;
  std::string failure_;
  bool stopped_ = false;
  sc_core::sc_event arrival_due_, arrived_;
};

}  // namespace frodosim
