#include "platform/model_subsystem.hpp"

#include <utility>

namespace frodosim::vp {
namespace {

// Everything here counts cycles, so any period would do.
sc_core::sc_time period() { return {1, sc_core::SC_NS}; }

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

ModelSubsystem::ModelSubsystem(const sc_core::sc_module_name& /*name*/, const Design& design,
                               Resolution resolution, const std::vector<Span>& memories,
                               bool logging)
    : Subsystem(memories, logging),
      peripheral_("peripheral", design, period(), resolution),
      period_(period().value()) {
  master_.bind(peripheral_.registers);
  peripheral_.dma.bind(memory.socket);
  peripheral_.irq(irq_);
  peripheral_.reset(reset_);
  SC_METHOD(log_irq);
  sensitive << irq_;
  dont_initialize();
  SC_METHOD(end_threads);
  sensitive << powering_off_;
  dont_initialize();
}

void ModelSubsystem::power_on(const Recording& recording) {
  const auto keep = [this, recording](Transaction done) {
    if (!recording.tracks) done.outcome = {};
    note_end(std::move(done));
  };
  peripheral_.observe(keep, recording);
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  settle();
}

void ModelSubsystem::power_off() {
  powering_off_.notify(sc_core::SC_ZERO_TIME);
  settle();
}

// Only a process may kill another.
void ModelSubsystem::end_threads() { kill_threads(*this); }

void ModelSubsystem::advance_to(Cycle cycle) {
  if (cycle <= now()) return;
  const auto ticks = period_ * static_cast<std::uint64_t>(cycle - now());
  set_now(cycle);
  if (cycle >= next_event()) note_change();
  sc_core::sc_start(sc_core::sc_time::from_value(ticks));
  settle();
}

// Runs everything that is due at the present cycle, so that its effects precede the next access.
void ModelSubsystem::settle() {
  while (sc_core::sc_pending_activity_at_current_time() ||
         sc_core::sc_time_to_pending_activity() == sc_core::SC_ZERO_TIME) {
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
  }
  set_next_event(kNever);
  if (sc_core::sc_pending_activity_at_future_time()) {
    const std::uint64_t ticks = sc_core::sc_time_to_pending_activity().value();
    set_next_event(now() + static_cast<Cycles>((ticks - 1) / period_ + 1));
  }
}

void ModelSubsystem::carry(RegisterAccess& access, unsigned bytes) {
  // STATUS changes only by an event, so a polling loop need not move the kernel.
  const bool polls = !access.write && access.offset == reg::kStatus && access.cycle < next_event();
  if (!polls) advance_to(access.cycle);
  payload_.set_command(access.write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  payload_.set_address(access.offset);
  payload_.set_data_ptr(reinterpret_cast<unsigned char*>(&access.value));
  payload_.set_data_length(bytes);
  payload_.set_streaming_width(bytes);
  sc_core::sc_time delay;
  master_->b_transport(payload_, delay);
  access.response = payload_.get_response_status();
  // A read of IRQ_STATUS ends a spurious interrupt.
  if (access.write || (access.offset == reg::kIrqStatus && irq())) settle();
}

unsigned ModelSubsystem::debug_read(std::uint32_t offset, std::uint8_t* data, unsigned bytes) {
  payload_.set_read();
  payload_.set_address(offset);
  payload_.set_data_ptr(data);
  payload_.set_data_length(bytes);
  return master_->transport_dbg(payload_);
}

void ModelSubsystem::drive_reset(bool level) {
  note_change();
  reset_.write(level);
  settle();
}

void ModelSubsystem::log_irq() {
  note_irq_edge(static_cast<Cycle>(sc_core::sc_time_stamp().value() / period_));
}

}  // namespace frodosim::vp
