// A board's memories: a TLM target for the DMA, and plain bytes for the CPU.
#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <systemc>
#include <vector>

#include "platform/zeroed.hpp"

namespace frodosim::vp {

using Word = std::uint32_t;

struct Span {
  Word address = 0;
  Word bytes = 0;

  bool holds(std::uint64_t first, std::uint64_t count) const {
    return first >= address && count <= bytes && first - address <= bytes - count;
  }
  bool overlaps(Span other) const {
    return other.address - address < bytes || address - other.address < other.bytes;
  }
};

class Memory : public sc_core::sc_module {
 public:
  struct Region {
    Span span;
    Zeroed<std::uint8_t> bytes{span.bytes};
    Zeroed<std::uint8_t> unwritten{span.bytes};  // as they were when last marked unwritten
  };

  tlm_utils::simple_target_socket<Memory> socket{"socket"};
  std::function<void(Span, bool write)> on_dma;

  Memory(const sc_core::sc_module_name& name, const std::vector<Span>& spans) : sc_module(name) {
    for (const Span& span : spans) regions_.push_back({span});
    socket.register_b_transport(this, &Memory::transport);
  }

  const std::vector<Region>& regions() const { return regions_; }

  // Null unless all the bytes lie in one region.
  const Region* region(std::uint64_t address, std::uint64_t bytes) const {
    for (const Region& each : regions_) {
      if (each.span.holds(address, bytes)) return &each;
    }
    return nullptr;
  }
  std::uint8_t* at(std::uint64_t address, std::uint64_t bytes) const {
    const Region* found = region(address, bytes);
    return found != nullptr ? &found->bytes[address - found->span.address] : nullptr;
  }

  // Outside the memories, a read gives zero and a write does nothing.
  Word read(Word address, unsigned bytes = 4) const {
    Word value = 0;
    if (const std::uint8_t* place = at(address, bytes)) std::memcpy(&value, place, bytes);
    return value;
  }
  void write(Word address, Word value, unsigned bytes = 4) const {
    if (std::uint8_t* place = at(address, bytes)) std::memcpy(place, &value, bytes);
  }

  // Notes what these bytes hold now. Later, those that still hold it count as never written.
  void mark_unwritten(Word address, Word bytes) const {
    if (const Region* found = region(address, bytes)) {
      const Word offset = address - found->span.address;
      std::copy_n(&found->bytes[offset], bytes, &found->unwritten[offset]);
    }
  }
  bool is_unwritten(Word address, Word bytes) const {
    const Region* found = region(address, bytes);
    if (found == nullptr) return false;
    const Word offset = address - found->span.address;
    return std::memcmp(&found->bytes[offset], &found->unwritten[offset], bytes) == 0;
  }

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    const unsigned bytes = payload.get_data_length();
    std::uint8_t* place = at(payload.get_address(), bytes);
    if (place == nullptr) return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), place, bytes);
    if (payload.is_write()) std::memcpy(place, payload.get_data_ptr(), bytes);
    if (on_dma) on_dma({static_cast<Word>(payload.get_address()), bytes}, payload.is_write());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  std::vector<Region> regions_;
};

}  // namespace frodosim::vp
