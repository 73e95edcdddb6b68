// The DMA's port: it puts one burst at a time on the bus.
#pragma once

#include <systemc>
#include <tlm>

#include "peripheral/register_map.hpp"
#include "peripheral/transfers.hpp"

namespace frodosim {

inline std::uint32_t burst_error(bool write) {
  return write ? reg::kErrorCodeDmaWrite : reg::kErrorCodeDmaRead;
}

// Returns whether the memory took the burst, once it has answered and any delay that it annotated
// is over. Nothing can cut that short.
inline bool send_burst(tlm::tlm_fw_transport_if<>& bus, const Burst& burst, bool write,
                       std::uint8_t* data) {
  if (burst.address > UINT32_MAX) return false;
  tlm::tlm_generic_payload payload;
  payload.set_command(write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  payload.set_address(burst.address);
  payload.set_data_ptr(data);
  payload.set_data_length(burst.bytes);
  payload.set_streaming_width(burst.bytes);
  sc_core::sc_time delay;
  bus.b_transport(payload, delay);
  if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(delay);
  return payload.is_response_ok();
}

}  // namespace frodosim
