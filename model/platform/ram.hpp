// The platform's memory: a TLM target for the DMA, and plain bytes for the CPU.
#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <cstring>
#include <systemc>

#include "board/memory_map.h"
#include "platform/zeroed.hpp"

namespace frodosim::vp {

class Ram : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Ram> socket{"socket"};

  explicit Ram(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Ram::transport);
  }

  static bool holds(std::uint64_t address, std::uint64_t bytes) {
    return address >= BOARD_RAM && bytes <= BOARD_RAM_BYTES &&
           address - BOARD_RAM <= BOARD_RAM_BYTES - bytes;
  }

  std::uint8_t* at(std::uint64_t address) const { return &bytes_[address - BOARD_RAM]; }

  // Zero, which is no instruction, outside the memory.
  std::uint32_t word(std::uint32_t address) const {
    std::uint32_t value = 0;
    if (holds(address, sizeof value)) std::memcpy(&value, at(address), sizeof value);
    return value;
  }

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    const unsigned bytes = payload.get_data_length();
    if (!holds(payload.get_address(), bytes)) {
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), at(payload.get_address()), bytes);
    if (payload.is_write()) std::memcpy(at(payload.get_address()), payload.get_data_ptr(), bytes);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  Zeroed<std::uint8_t> bytes_{BOARD_RAM_BYTES};
};

}  // namespace frodosim::vp
