#include "blocks/ram.hpp"

#include <algorithm>

#include "frodo/mac.hpp"
#include "sim/fault.hpp"

namespace frodosim {
namespace {

// Real cells do not power up as zeros, and nothing may rely on it.
constexpr Element kPowerUpPattern = 0xA5C3;

}  // namespace

Ram::Ram(const sc_core::sc_module_name& name, const Memory& memory)
    : sc_module(name),
      socket("socket"),
      memory_(memory),
      bits_(memory.element_bits),
      cells_(static_cast<std::size_t>(memory.width) * memory.depth, kPowerUpPattern) {
  socket.bind(*this);
}

void Ram::restart(int lanes, const Recording& recording, bool stepped) {
  word_ = memory_.word(lanes);
  written_prefix_ = 0;
  written_.clear();
  bookings_ = {};
  beats_ = {};
  loaded_ = unloaded_ = 0;
  stepped_ = stepped;
  logs_ = recording.accesses || recording.words;
  inspects_ = logs_ || bits_ < kElementBits;
  log_.restart(recording, word_, cells_.data());
}

void Ram::zeroize() { std::fill(cells_.begin(), cells_.end(), 0); }

Element* Ram::load(int count) {
  mark_written(0, count);
  unsettled_ = 0;
  unsettled_end_ = count;
  loaded_ += ceil_div(count, word_);
  return cells_.data();
}

const Element* Ram::unload(int count, Cycle now) {
  settle();
  check_written(0, count, now);
  unloaded_ += ceil_div(count, word_);
  return cells_.data();
}

std::vector<int> Ram::snapshot() {
  settle();
  std::vector<int> values(cells_.size(), -1);
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const bool flagged = !written_.empty() && written_[i] != 0;
    if (static_cast<int>(i) < written_prefix_ || flagged) values[i] = cells_[i];
  }
  return values;
}

RamLog& Ram::log() {
  settle();
  log_.settle();
  return log_;
}

// A writer fills its cells after the access. Only then can the bits that the RAM lacks be dropped.
void Ram::settle() {
  for (; bits_ < kElementBits && unsettled_ < unsettled_end_; ++unsettled_) {
    cells_[unsettled_] = narrow(cells_[unsettled_], bits_);
  }
}

inline void Ram::book_ports(const RamAccess& access) {
  if (!stepped_) return;
  for (Cycle cycle = access.cycle, end = cycle + access.beats; cycle < end; ++cycle) {
    Booking& booking = bookings_[static_cast<std::size_t>(cycle) % bookings_.size()];
    if (booking.cycle != cycle) booking = {cycle};
    const Ports& ports = memory_.ports;
    ++(access.write ? booking.writes : booking.reads);
    if (booking.reads + booking.writes > ports.total) {
      fail(cycle, "too many accesses in one cycle; its number of ports is ", ports.total);
    }
    if (booking.reads > ports.reads) {
      fail(cycle, "too many reads in one cycle; its number of read ports is ", ports.reads);
    }
    if (booking.writes > ports.writes) {
      fail(cycle, "too many writes in one cycle; its number of write ports is ", ports.writes);
    }
  }
}

void Ram::b_transport(RamAccess& access, sc_core::sc_time& /*delay*/) {
  beats_[access.write ? 1 : 0] += access.beats;
  access.cells = cells_.data() + access.offset;
  if (inspects_ || access.offset < 0 || access.offset + access.count > written_prefix_) {
    return inspect(access);
  }
  book_ports(access);
}

void Ram::inspect(const RamAccess& access) {
  const int end = access.offset + access.count;
  if (access.offset < 0 || end > static_cast<int>(cells_.size())) {
    fail(access.cycle, "an access beyond the last word, to element ", end - 1);
  }
  if (end > written_prefix_ && access.lanes != nullptr) {
    inspect_lanes(access);
  } else if (end > written_prefix_) {
    access.write ? mark_written(access.offset, end)
                 : check_written(access.offset, end, access.cycle);
  }
  book_ports(access);
  settle();
  unsettled_ = access.offset;
  unsettled_end_ = access.write ? access.offset + access.count : 0;
  if (logs_) log_.add(access);
}

void Ram::inspect_lanes(const RamAccess& access) {
  const auto [count, step, pitch] = *access.lanes;
  written_.resize(cells_.size());
  for (int beat = 0, first = access.offset; beat < access.beats; ++beat, first += pitch) {
    for (int cell = first; cell < first + count * step; cell += step) {
      if (access.write) {
        written_[cell] = 1;
      } else {
        check_written(cell, cell + 1, access.cycle + beat);
      }
    }
  }
  mark_written(0, written_prefix_);
}

void Ram::mark_written(int offset, int end) {
  if (offset > written_prefix_) {
    written_.resize(cells_.size());
    std::fill(written_.begin() + offset, written_.begin() + end, 1);
    return;
  }
  written_prefix_ = std::max(written_prefix_, end);
  if (!written_.empty()) {
    const auto hole = std::find(written_.begin() + written_prefix_, written_.end(), 0);
    written_prefix_ = static_cast<int>(hole - written_.begin());
  }
}

void Ram::check_written(int offset, int end, Cycle now) const {
  for (int i = std::max(offset, written_prefix_); i < end; ++i) {
    if (written_.empty() || written_[i] == 0) {
      fail(now, "a read of something never written, at element ", i);
    }
  }
}

void Ram::fail(Cycle now, const char* what, int number) const {
  throw SimulationError(basename(), now, what + std::to_string(number));
}

tlm::tlm_sync_enum Ram::nb_transport_fw(RamAccess& access, tlm::tlm_phase& /*phase*/,
                                        sc_core::sc_time& delay) {
  b_transport(access, delay);
  return tlm::TLM_COMPLETED;
}

// A direct pointer, or an untimed access, would slip past the guards.
bool Ram::get_direct_mem_ptr(RamAccess& /*access*/, tlm::tlm_dmi& /*dmi*/) { return false; }
unsigned Ram::transport_dbg(RamAccess& /*access*/) { return 0; }

}  // namespace frodosim
