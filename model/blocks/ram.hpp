// A RAM behind a TLM-2.0 target socket, which guards its ports and its unwritten words.
#pragma once

#include <array>
#include <systemc>
#include <tlm>
#include <vector>

#include "blocks/ram_log.hpp"
#include "design/hardware.hpp"
#include "frodo/parameter_set.hpp"
#include "frodo/vectors.hpp"
#include "ports/ram_ports.hpp"
#include "sim/recording.hpp"

namespace frodosim {

class Ram : public sc_core::sc_module, tlm::tlm_fw_transport_if<RamProtocol> {
 public:
  Ram(const sc_core::sc_module_name& name, const Memory& memory);

  RamSocket socket;

  // Begins an operation. The cells keep what they held, but none counts as written.
  // Ports are guarded only if `stepped`, when accesses come a cycle at a time.
  void restart(int lanes, const Recording& recording, bool stepped);
  void zeroize();

  // For the world outside an operation: no port, and no time.
  Element* load(int count);
  const Element* unload(int count, Cycle now);
  std::vector<int> snapshot();  // -1 where nothing was written

  Mem id() const { return memory_.id; }
  std::pair<std::int64_t, std::int64_t> accesses() const { return {beats_[0], beats_[1]}; }
  std::pair<std::int64_t, std::int64_t> io_accesses() const { return {unloaded_, loaded_}; }
  RamLog& log();

 private:
  void b_transport(RamAccess& access, sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_fw(RamAccess& access, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(RamAccess& access, tlm::tlm_dmi& dmi) override;
  unsigned transport_dbg(RamAccess& access) override;

  [[gnu::noinline]] void inspect(const RamAccess& access);
  void inspect_lanes(const RamAccess& access);
  void settle();
  void book_ports(const RamAccess& access);
  void mark_written(int offset, int end);
  void check_written(int offset, int end, Cycle now) const;
  [[noreturn, gnu::cold, gnu::noinline]] void fail(Cycle now, const char* what, int number) const;

  struct Booking {
    Cycle cycle = -1;
    int reads = 0, writes = 0;
  };

  Memory memory_;
  int word_ = 1;
  int bits_;
  int unsettled_ = 0, unsettled_end_ = 0;  // the last write, in a RAM of narrow elements
  std::vector<Element, CacheAligned<Element>> cells_;

  // Most writes arrive in order, so flags are needed only beyond the written prefix.
  int written_prefix_ = 0;
  std::vector<std::uint8_t> written_;

  // A write is booked when its operands are read, so the cycles of a pipeline stay open at once.
  std::array<Booking, 32> bookings_;
  bool stepped_ = true;
  std::array<std::int64_t, 2> beats_{};
  std::int64_t loaded_ = 0, unloaded_ = 0;  // words
  bool logs_ = false;
  bool inspects_ = true;  // it logs or narrows, so each access takes the slow path
  RamLog log_;
};

}  // namespace frodosim
