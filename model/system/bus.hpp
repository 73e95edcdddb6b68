// A TLM-2.0 bus from any number of DMA ports to one memory.
//
// It carries one burst at a time, read or write, for bus.latency_cycles and then a beat a cycle.
// A streamed engine's bursts are pipelined, and hold it only for their beats.
// It keeps to the base protocol, blocking or not. Debug accesses pass in no time, and DMI, which
// would bypass the timing, is refused.
//
// Peripherals on it must leave_timing_to_the_bus(). The first to be bound wins a tie.
#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <map>
#include <systemc>

#include "design/design.hpp"
#include "system/arbiter.hpp"

namespace frodosim {

class Bus : public sc_core::sc_module {
 public:
  tlm_utils::multi_passthrough_target_socket<Bus> engines{"engines"};
  tlm_utils::simple_initiator_socket<Bus> memory{"memory"};

  Bus(const sc_core::sc_module_name& name, const Design& design,
      const sc_core::sc_time& clock_period);

 private:
  void transport(int port, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  tlm::tlm_sync_enum take_phase(int port, tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                sc_core::sc_time& delay);
  void respond(int port, tlm::tlm_generic_payload& payload, sc_core::sc_time delay);
  unsigned debug_transport(int port, tlm::tlm_generic_payload& payload);
  void wait_until(Cycle cycle);

  int width_bits_;
  Cycles latency_;
  sc_core::sc_time period_;
  Arbiter arbiter_;
  // When each port's last response ends: never, until its initiator has said.
  std::map<int, sc_core::sc_time> response_ends_;
  sc_core::sc_event response_ended_;
};

}  // namespace frodosim
