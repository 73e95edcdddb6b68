#include "system/bus.hpp"

#include <sysc/kernel/sc_dynamic_processes.h>

#include <algorithm>
#include <utility>

#include "frodo/errors.hpp"
#include "peripheral/transfers.hpp"

namespace frodosim {

Bus::Bus(const sc_core::sc_module_name& name, const Design& design,
         const sc_core::sc_time& clock_period)
    : sc_module(name),
      width_bits_(is_streamed(design) ? stream_word_bits(design) : design.bus_width_bits),
      latency_(is_streamed(design) ? 0 : design.bus_latency_cycles),
      period_(clock_period) {
  if (period_ == sc_core::SC_ZERO_TIME) throw InputError("the clock period must not be zero.");
  engines.register_b_transport(this, &Bus::transport);
  engines.register_nb_transport_fw(this, &Bus::take_phase);
  engines.register_transport_dbg(this, &Bus::debug_transport);
}

void Bus::transport(int port, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (delay != sc_core::SC_ZERO_TIME) wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  const auto edge = (sc_core::sc_time_stamp().value() + period_.value() - 1) / period_.value();
  const int bytes = static_cast<int>(payload.get_data_length());
  // An engine's write goes before its own read: it ends an operation, and the read begins one.
  Arbiter::Claim claim{static_cast<Cycle>(edge), 2 * port + (payload.is_write() ? 0 : 1),
                       latency_ + std::max(1, beats(width_bits_, payload.get_address(), bytes))};
  const Cycle earliest = arbiter_.ask(claim);
  wait_until(earliest);
  arbiter_.grant(earliest);
  if (claim.end > earliest) wait_until(claim.end);
  memory->b_transport(payload, delay);
  payload.set_dmi_allowed(false);
}

// BEGIN_RESP stands for END_REQ too, so a port has one request waiting at a time.
tlm::tlm_sync_enum Bus::take_phase(int port, tlm::tlm_generic_payload& payload,
                                   tlm::tlm_phase& phase, sc_core::sc_time& delay) {
  if (phase == tlm::END_RESP) {
    response_ends_[port] = sc_core::sc_time_stamp() + delay;
    response_ended_.notify(sc_core::SC_ZERO_TIME);
    return tlm::TLM_COMPLETED;
  }
  if (phase == tlm::BEGIN_REQ) {
    if (payload.has_mm()) payload.acquire();
    sc_core::sc_spawn([this, port, &payload, delay] { respond(port, payload, delay); });
  }
  return tlm::TLM_ACCEPTED;  // any other phase is an ignorable one
}

void Bus::respond(int port, tlm::tlm_generic_payload& payload, sc_core::sc_time delay) {
  transport(port, payload, delay);
  wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  sc_core::sc_time& last_ends = response_ends_[port];
  while (last_ends == sc_core::sc_max_time()) wait(response_ended_);
  if (last_ends > sc_core::sc_time_stamp()) wait(last_ends - sc_core::sc_time_stamp());
  last_ends = sc_core::sc_max_time();
  const bool managed = payload.has_mm();
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  if (engines[port]->nb_transport_bw(payload, phase, delay) != tlm::TLM_ACCEPTED) {
    last_ends = sc_core::sc_time_stamp() + delay;
  }
  if (managed) payload.release();
}

unsigned Bus::debug_transport(int /*port*/, tlm::tlm_generic_payload& payload) {
  return memory->transport_dbg(payload);
}

void Bus::wait_until(Cycle cycle) {
  wait(sc_core::sc_time::from_value(period_.value() * cycle - sc_core::sc_time_stamp().value()));
}

}  // namespace frodosim
