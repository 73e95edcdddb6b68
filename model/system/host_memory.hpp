// The host's RAM: a place for each request under way, with room for all five of its buffers.
#pragma once

#include <tlm_utils/multi_passthrough_target_socket.h>

#include <algorithm>
#include <systemc>

#include "peripheral/transfers.hpp"

namespace frodosim {

class HostMemory : public sc_core::sc_module {
 public:
  tlm_utils::multi_passthrough_target_socket<HostMemory> buses{"buses"};

  HostMemory(const sc_core::sc_module_name& name, int places)
      : sc_module(name), bytes_(std::size_t{kBufferBytes} * kBuffers * places) {
    buses.register_b_transport(this, &HostMemory::transport);
  }

  // Each buffer starts a page.
  static std::uint32_t address(int place, Buffer buffer) {
    return kBufferBytes * (kBuffers * place + static_cast<int>(buffer));
  }
  std::uint8_t* at(int place, Buffer buffer) { return &bytes_.at(address(place, buffer)); }

 private:
  static constexpr int kBufferBytes = 11 * kPageBytes;  // FrodoKEM-1344's secret key fits

  void transport(int /*port*/, tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    const unsigned length = payload.get_data_length();
    if (payload.get_address() + length > bytes_.size()) {
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    std::uint8_t* here = &bytes_[payload.get_address()];
    if (payload.is_read()) std::copy_n(here, length, payload.get_data_ptr());
    if (payload.is_write()) std::copy_n(payload.get_data_ptr(), length, here);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  Bytes bytes_;
};

}  // namespace frodosim
