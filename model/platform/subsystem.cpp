#include "platform/subsystem.hpp"

#include <algorithm>
#include <utility>

namespace frodosim::vp {
namespace {

// Everything here counts cycles, so any period would do.
sc_core::sc_time period() { return {1, sc_core::SC_NS}; }

bool continues_poll(const RegisterAccess& last, const RegisterAccess& next) {
  constexpr Cycles kLongestTurn = 100;  // of the loop; after a longer one, the CPU has been away
  return last.value == next.value && last.response == next.response &&
         next.cycle - last.last_cycle <= kLongestTurn;
}

void kill_threads(const sc_core::sc_object& object) {
  for (sc_core::sc_object* child : object.get_child_objects()) {
    sc_core::sc_process_handle process(child);
    if (!process.valid()) {
      kill_threads(*child);
    } else if (process.proc_kind() == sc_core::SC_THREAD_PROC_) {
      process.kill();
    }
  }
}

}  // namespace

const char* refusal(const RegisterAccess& access) {
  switch (access.response) {
    case tlm::TLM_OK_RESPONSE:
      return "";
    case tlm::TLM_ADDRESS_ERROR_RESPONSE:
      return access.offset % 4 != 0 ? "misaligned address" : "unmapped address";
    case tlm::TLM_COMMAND_ERROR_RESPONSE:
      return "read-only register";
    default:
      return "not a 32-bit access";
  }
}

Subsystem::Subsystem(const sc_core::sc_module_name& name, const Design& design,
                     Resolution resolution, const std::vector<Span>& memories)
    : sc_module(name),
      memory("memory", memories),
      peripheral("peripheral", design, period(), resolution),
      period_(period().value()) {
  master_.bind(peripheral.registers);
  peripheral.dma.bind(memory.socket);
  peripheral.irq(irq_);
  peripheral.reset(reset_);
  SC_METHOD(log_irq);
  sensitive << irq_;
  dont_initialize();
  SC_METHOD(end_threads);
  sensitive << powering_off_;
  dont_initialize();
}

void Subsystem::power_on(bool logging, const Recording& recording) {
  logging_ = logging;
  const auto keep = [this, recording](Transaction done) {
    if (!recording.tracks) done.outcome = {};
    history_.transactions.push_back(std::move(done));
  };
  peripheral.observe(keep, recording);
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  settle();
}

void Subsystem::power_off() {
  powering_off_.notify(sc_core::SC_ZERO_TIME);
  settle();
}

// Only a process may kill another.
void Subsystem::end_threads() { kill_threads(*this); }

void Subsystem::advance_to(Cycle cycle) {
  if (cycle <= now_) return;
  const auto ticks = period_ * static_cast<std::uint64_t>(cycle - now_);
  now_ = cycle;
  if (now_ >= next_event_) ++changes_;
  sc_core::sc_start(sc_core::sc_time::from_value(ticks));
  settle();
}

// Runs everything that is due at the present cycle, so that its effects precede the next access.
void Subsystem::settle() {
  while (sc_core::sc_pending_activity_at_current_time() ||
         sc_core::sc_time_to_pending_activity() == sc_core::SC_ZERO_TIME) {
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
  }
  next_event_ = kNever;
  if (sc_core::sc_pending_activity_at_future_time()) {
    const std::uint64_t ticks = sc_core::sc_time_to_pending_activity().value();
    next_event_ = now_ + static_cast<Cycles>((ticks - 1) / period_ + 1);
  }
}

void Subsystem::access(RegisterAccess& access, unsigned bytes) {
  access.cycle = access.last_cycle = std::max(access.cycle, now_);
  // STATUS changes only by an event, so a polling loop need not move the kernel.
  const bool polls = !access.write && access.offset == reg::kStatus && access.cycle < next_event_;
  if (!polls) advance_to(access.cycle);
  payload_.set_command(access.write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  payload_.set_address(access.offset);
  payload_.set_data_ptr(reinterpret_cast<unsigned char*>(&access.value));
  payload_.set_data_length(bytes);
  payload_.set_streaming_width(bytes);
  const std::int64_t starts = peripheral.starts();
  sc_core::sc_time delay;
  master_->b_transport(payload_, delay);
  if (peripheral.starts() != starts) started_at_ = access.pc;
  access.response = payload_.get_response_status();
  if (access.write) ++changes_;
  // A read of IRQ_STATUS ends a spurious interrupt.
  if (access.write || (access.offset == reg::kIrqStatus && irq())) settle();
  if (logging_) log(access);
}

void Subsystem::log(const RegisterAccess& access) {
  constexpr std::size_t kMostReadsInALoop = 8;
  const auto same = std::find_if(polls_.rbegin(), polls_.rend(), [&](const RegisterAccess& each) {
    return each.pc == access.pc && each.offset == access.offset;
  });
  if (!access.write && same != polls_.rend() && continues_poll(*same, access)) {
    same->last_cycle = access.cycle;
    ++same->count;
    return;
  }
  polls_.push_back(access);
  while (polls_.size() > (access.write ? 0 : kMostReadsInALoop)) {
    history_.accesses.push_back(polls_.front());
    polls_.erase(polls_.begin());
  }
}

unsigned Subsystem::debug_read(std::uint32_t offset, std::uint8_t* data, unsigned bytes) {
  payload_.set_read();
  payload_.set_address(offset);
  payload_.set_data_ptr(data);
  payload_.set_data_length(bytes);
  return master_->transport_dbg(payload_);
}

void Subsystem::drive_reset(bool level) {
  ++changes_;
  reset_.write(level);
  settle();
}

History Subsystem::take_history() { return std::exchange(history_, {}); }

void Subsystem::log_irq() {
  if (!logging_) return;
  history_.irq_edges.push_back(static_cast<Cycle>(sc_core::sc_time_stamp().value() / period_));
}

}  // namespace frodosim::vp
