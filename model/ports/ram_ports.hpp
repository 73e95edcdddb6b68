// A block's way to the RAMs: one TLM-2.0 initiator socket, bound to each RAM that it may touch.
#pragma once

#include <array>
#include <cstdint>
#include <systemc>
#include <tlm>
#include <utility>

#include "design/hardware.hpp"
#include "frodo/parameter_set.hpp"
#include "sim/fault.hpp"

namespace frodosim {

// The elements that each beat of a run touches: `count` of one word, `step` apart. Those of the
// next beat are `pitch` further on.
struct Lanes {
  int count, step, pitch;

  int span(int beats) const { return (beats - 1) * pitch + (count - 1) * step + 1; }
};

// A run of `beats` accesses, the first in `cycle`, that touch `count` elements from `offset`. With
// no beats, it takes no port: it is the rest of an access that was counted, or comes from a bypass.
// The RAM answers with a pointer to its own cells, so that nothing is copied.
struct RamAccess {
  bool write;
  int offset;
  int count;
  Cycle cycle;
  int beats;
  Cycles posted;  // the write comes this long after the cycle that reserves its port
  Element* cells;
  const Lanes* lanes = nullptr;  // if it touches only these of the `count` elements
};

struct RamProtocol {
  using tlm_payload_type = RamAccess;
  using tlm_phase_type = tlm::tlm_phase;
};

using RamSocket =
    tlm::tlm_target_socket<kElementBits, RamProtocol, 0, sc_core::SC_ZERO_OR_MORE_BOUND>;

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

  void bind(Mem ram, RamSocket& target) {
    links_.at(static_cast<std::size_t>(ram)) = ++bound_;
    socket_.bind(target);
  }

  [[gnu::always_inline]] const Element* read(Mem ram, int offset, int count, Beats beats) {
    touched_.read |= bit(ram);
    return transport(ram, {false, offset, count, beats.cycle, beats.count, 0, nullptr});
  }
  Element* write(Mem ram, int offset, int count, Beats beats) {
    return post(ram, offset, count, beats, 0);
  }
  const Element* read(Mem ram, int offset, const Lanes& lanes, Beats beats) {
    touched_.read |= bit(ram);
    return transport(ram, {false, offset, lanes.span(beats.count), beats.cycle, beats.count, 0,
                           nullptr, &lanes});
  }
  Element* write(Mem ram, int offset, const Lanes& lanes, Beats beats) {
    touched_.written |= bit(ram);
    return transport(
        ram, {true, offset, lanes.span(beats.count), beats.cycle, beats.count, 0, nullptr, &lanes});
  }
  // A write of sums. It reserves the port in `beats`, and leaves the pipeline `latency` later.
  [[gnu::always_inline]] Element* post(Mem ram, int offset, int count, Beats beats,
                                       Cycles latency) {
    touched_.written |= bit(ram);
    return transport(ram, {true, offset, count, beats.cycle, beats.count, latency, nullptr});
  }

  // Since the last call.
  Touched take_touched() { return std::exchange(touched_, {}); }
  static std::uint64_t bit(Mem ram) { return std::uint64_t{1} << static_cast<int>(ram); }

 private:
  using Target = tlm::tlm_fw_transport_if<RamProtocol>;

  [[gnu::always_inline]] Element* transport(Mem ram, RamAccess&& access) {
    Target* target = targets_[static_cast<std::size_t>(ram)];
    if (target == nullptr) target = look_up(static_cast<std::size_t>(ram), access.cycle);
    target->b_transport(access, no_delay_);
    return access.cells;
  }

  // A socket knows its targets only after elaboration, and is slow to find one.
  [[gnu::cold, gnu::noinline]] Target* look_up(std::size_t ram, Cycle now) {
    if (links_[ram] > 0) return targets_[ram] = socket_[links_[ram] - 1];
    throw SimulationError(socket_.get_parent_object()->basename(), now,
                          "an access to a memory that it is not wired to");
  }

  tlm::tlm_sync_enum nb_transport_bw(RamAccess& /*access*/, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    return tlm::TLM_COMPLETED;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  tlm::tlm_initiator_socket<kElementBits, RamProtocol, 0, sc_core::SC_ZERO_OR_MORE_BOUND> socket_;
  std::array<int, 64> links_{};  // counted from 1
  std::array<Target*, 64> targets_{};
  int bound_ = 0;
  Touched touched_;
  sc_core::sc_time no_delay_;
};

}  // namespace frodosim
