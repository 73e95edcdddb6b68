// The peripheral, as a model or as RTL, wired to memory for a master: the CPU, or Python. The
// master leads: it moves the rest up to its own time before each access, so no access sees the
// future.
#pragma once

#include <cstdint>
#include <optional>
#include <systemc>
#include <utility>
#include <vector>

#include "control/job.hpp"
#include "peripheral/request.hpp"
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

  // Call it once, before anything below.
  virtual void power_on(const Recording& recording) = 0;
  virtual void power_off() {}

  Cycle now() const { return now_; }
  Cycle next_event() const { return next_event_; }  // kNever if there is none
  // How far a CPU may run on past that event, before the subsystem must catch up.
  virtual Cycles slack() const { return 0; }
  virtual void advance_to(Cycle cycle) = 0;
  // Grows with each event and each write to a register.
  std::int64_t changes() const { return changes_; }

  // An access at its cycle, or else at the present one. Fills in its response and, for a read, its
  // value. If it takes time, now() is its end.
  void access(RegisterAccess& access, unsigned bytes);
  // As many of the bytes as are mapped. It disturbs nothing.
  virtual unsigned debug_read(std::uint32_t offset, std::uint8_t* data, unsigned bytes) = 0;
  virtual void drive_reset(bool level) = 0;
  virtual bool irq() const = 0;

  virtual void inject(InjectedFault fault, std::int64_t start) = 0;
  virtual std::int64_t starts() const = 0;
  // The instruction whose write last started an operation.
  std::uint32_t started_at() const { return started_at_; }
  // The memory that firmware must leave alone until the device is idle.
  virtual std::vector<Loan> loans() const = 0;
  // What a START would lend it now, were it accepted.
  std::vector<Loan> configured_loans();

  // What has happened since the last call.
  History take_history() { return std::exchange(history_, {}); }
  // The latest reads, which are not history yet, since a loop may repeat them.
  const std::vector<RegisterAccess>& polls() const { return polls_; }

 protected:
  Subsystem(const std::vector<Span>& memories, bool logging);

  virtual void carry(RegisterAccess& access, unsigned bytes) = 0;
  std::uint32_t peek(std::uint32_t offset);
  std::optional<Request> configured_request();
  void set_now(Cycle now) { now_ = now; }
  void set_next_event(Cycle cycle) { next_event_ = cycle; }
  void note_change() { ++changes_; }
  void note_end(Transaction done) { history_.transactions.push_back(std::move(done)); }
  void note_irq_edge(Cycle cycle);

 private:
  void log(const RegisterAccess& access);

  Cycle now_ = 0;
  Cycle next_event_ = kNever;
  std::int64_t changes_ = 0;
  std::uint32_t started_at_ = 0;
  bool logging_;
  History history_;
  std::vector<RegisterAccess> polls_;
};

}  // namespace frodosim::vp
