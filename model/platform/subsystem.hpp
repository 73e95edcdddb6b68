// The peripheral wired to memory, for a master outside the kernel: the CPU, or Python. The master
// leads: it moves the kernel up to its own time before each access, so no access sees the future.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <systemc>
#include <vector>

#include "peripheral/peripheral.hpp"
#include "platform/memory.hpp"

namespace frodosim::vp {

// SystemC's 64-bit time holds this many cycles, with room to spare.
constexpr Cycle kLastCycle = Cycle{1} << 53;

// A read in a polling loop that keeps getting the same answer is one entry.
struct RegisterAccess {
  Cycle cycle = 0;
  Cycle last_cycle = 0;
  std::int64_t count = 1;
  std::uint32_t pc = 0;
  bool write = false;
  std::uint32_t offset = 0;
  std::uint32_t value = 0;
  tlm::tlm_response_status response = tlm::TLM_OK_RESPONSE;
};

struct History {
  std::vector<Transaction> transactions;
  std::vector<RegisterAccess> accesses;  // these two only while logging
  std::vector<Cycle> irq_edges;          // the line starts low
};

// Why the peripheral refused an access, as in "read-only register".
const char* refusal(const RegisterAccess& access);

class Subsystem : public sc_core::sc_module {
 public:
  Memory memory;
  Peripheral peripheral;

  Subsystem(const sc_core::sc_module_name& name, const Design& design, Resolution resolution,
            const std::vector<Span>& memories);

  // Elaborates. Call it once, before anything below.
  void power_on(bool logging, const Recording& recording);
  // Ends the peripheral's thread, without which the kernel would leak its stack.
  void power_off();

  Cycle now() const { return now_; }
  Cycle next_event() const { return next_event_; }  // kNever if there is none
  void advance_to(Cycle cycle);
  // Grows with each event and each write to a register.
  std::int64_t changes() const { return changes_; }

  // An access at its cycle, or else at the present one. Fills in its response and, for a read, its
  // value.
  void access(RegisterAccess& access, unsigned bytes);
  unsigned debug_read(std::uint32_t offset, std::uint8_t* data, unsigned bytes);
  void drive_reset(bool level);
  // The instruction whose write last started an operation.
  std::uint32_t started_at() const { return started_at_; }
  bool irq() const { return irq_.read(); }

  // What has happened since the last call.
  History take_history();
  // The latest reads, which are not history yet, since a loop may repeat them.
  const std::vector<RegisterAccess>& polls() const { return polls_; }

 private:
  using SC_CURRENT_USER_MODULE = Subsystem;  // for SystemC 2.3
  void settle();
  void log(const RegisterAccess& access);
  void log_irq();
  void end_threads();

  tlm_utils::simple_initiator_socket<Subsystem> master_{"master"};
  sc_core::sc_signal<bool> irq_{"irq"}, reset_{"reset"};
  sc_core::sc_event powering_off_;
  tlm::tlm_generic_payload payload_;
  Cycle now_ = 0;
  const std::uint64_t period_;  // in the kernel's units
  Cycle next_event_ = kNever;
  std::int64_t changes_ = 0;
  std::uint32_t started_at_ = 0;
  bool logging_ = false;
  History history_;
  std::vector<RegisterAccess> polls_;
};

}  // namespace frodosim::vp
