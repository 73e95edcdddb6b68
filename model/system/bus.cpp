#include "system/bus.hpp"

#include <utility>

#include "frodo/errors.hpp"
#include "peripheral/transfers.hpp"

namespace frodosim {

Bus::Bus(const sc_core::sc_module_name& name, const Design& design,
         const sc_core::sc_time& clock_period)
    : sc_module(name),
      width_bits_(design.bus_width_bits),
      latency_(design.bus_latency_cycles),
      period_(clock_period) {
  if (period_ == sc_core::SC_ZERO_TIME) throw InputError("the clock period must not be zero.");
  engines.register_b_transport(this, &Bus::transport);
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
}

void Bus::wait_until(Cycle cycle) {
  wait(sc_core::sc_time::from_value(period_.value() * cycle - sc_core::sc_time_stamp().value()));
}

}  // namespace frodosim
