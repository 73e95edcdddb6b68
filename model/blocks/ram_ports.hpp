// A block's way to the RAMs: one TLM-2.0 initiator socket, bound to each of them.
#pragma once

#include <utility>
#include <vector>

#include "blocks/ram.hpp"

namespace frodosim {

// A run of accesses: its first cycle, and how many there are.
struct Beats {
  Cycle cycle;
  int count;

  Beats after(Cycles delay) const { return {cycle + delay, count}; }
};

// The RAMs that were read and written, as a bit for each Mem.
struct Touched {
  std::uint64_t read = 0, written = 0;
};

class RamPorts : tlm::tlm_bw_transport_if<RamProtocol> {
 public:
  RamPorts() : socket_("rams") { socket_.bind(*this); }

  void bind(Ram& ram) {
    const auto id = static_cast<std::size_t>(ram.id());
    if (links_.size() <= id) links_.resize(id + 1, -1);
    links_[id] = bound_++;
    socket_.bind(ram.socket);
  }

  const Element* read(Mem ram, int offset, int count, Beats beats) {
    touched_.read |= bit(ram);
    return transport(ram, {false, offset, count, beats.cycle, beats.count, 0, nullptr});
  }
  Element* write(Mem ram, int offset, int count, Beats beats) {
    return post(ram, offset, count, beats, 0);
  }
  // A write of sums. It reserves the port in `beats`, and leaves the pipeline `latency` later.
  Element* post(Mem ram, int offset, int count, Beats beats, Cycles latency) {
    touched_.written |= bit(ram);
    return transport(ram, {true, offset, count, beats.cycle, beats.count, latency, nullptr});
  }

  // Since the last call.
  Touched take_touched() { return std::exchange(touched_, {}); }
  static std::uint64_t bit(Mem ram) { return std::uint64_t{1} << static_cast<int>(ram); }

 private:
  Element* transport(Mem ram, RamAccess access) {
    socket_[links_[static_cast<std::size_t>(ram)]]->b_transport(access, no_delay_);
    return access.cells;
  }

  tlm::tlm_sync_enum nb_transport_bw(RamAccess& /*access*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_COMPLETED;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  tlm::tlm_initiator_socket<kElementBits, RamProtocol, 0> socket_;
  std::vector<int> links_;
  int bound_ = 0;
  Touched touched_;
  sc_core::sc_time no_delay_;
};

}  // namespace frodosim
