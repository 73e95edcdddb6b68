#include "platform/rtl/rtl_subsystem.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "design/check.hpp"

namespace frodosim::vp {
namespace {

constexpr Word kRegisterWindow = 0x1000;

// One AXI4-Lite access, for which `tick` runs each cycle. Empty if the answer is an error.
template <typename Tick>
std::optional<Word> transact(FrodoPins& pins, const RegisterAccess& access, unsigned bytes,
                             Tick tick) {
  constexpr int kPatience = 1000;
  auto& master = pins.to_registers;
  const auto& slave = pins.from_registers;
  const auto strobes = static_cast<std::uint8_t>(((1U << bytes) - 1) << access.offset % 4 & 0xf);
  master = {access.write, access.write, !access.write, access.offset, access.value, strobes};
  for (int cycle = 0; cycle < kPatience; ++cycle) {
    tick();
    master.awvalid &= !slave.awready;
    master.wvalid &= !slave.wready;
    master.arvalid &= !slave.arready;
    if (slave.answered) return slave.error ? std::nullopt : std::optional(slave.rdata);
  }
  throw std::runtime_error("the RTL does not answer an access to a register.");
}

// AXI has one error for them all.
tlm::tlm_response_status likely_cause(const RegisterAccess& access, unsigned bytes) {
  if (access.offset % 4 != 0 || access.offset / 4 >= reg::table().size()) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  return bytes != 4 ? tlm::TLM_BURST_ERROR_RESPONSE : tlm::TLM_COMMAND_ERROR_RESPONSE;
}

}  // namespace

RtlSubsystem::RtlSubsystem(const sc_core::sc_module_name& /*name*/, const Design& design,
                           const std::string& library, const std::vector<Span>& memories,
                           bool logging)
    : Subsystem(memories, logging),
      block_(library),
      axi_(memory, in_effect(design).bus_width_bits / 8, design.bus_latency_cycles) {}

// The wipe that follows the first reset is over before the board's time begins.
void RtlSubsystem::power_on(const Recording& /*recording*/) {
  constexpr int kLongestWipe = 100000;
  drive_reset(true);
  for (int cycle = 0; pins_.wiping && cycle < kLongestWipe; ++cycle) block_.tick(pins_);
  drive_reset(false);
}

// To stop the CPU in every cycle is slow, and only an interrupt needs it: an access catches up.
Cycles RtlSubsystem::slack() const {
  constexpr Cycles kQuantum = 32;
  return irq_enabled_ || next_event() == kNever ? 0 : kQuantum;
}

void RtlSubsystem::advance_to(Cycle cycle) {
  while (next_event() <= cycle) tick();
  set_now(std::max(cycle, now()));
}

void RtlSubsystem::tick() {
  axi_.drive(pins_, now());
  block_.tick(pins_);
  axi_.observe(pins_, now());
  set_now(now() + 1);
  if (operation_ && !pins_.wiping) {
    if (pins_.engine_busy) engine_begin_ = std::min(engine_begin_, now());
    if (!pins_.engine_busy && engine_begin_ != kNever) engine_end_ = std::min(engine_end_, now());
  }
  if (operation_ && !pins_.busy) end_operation(false);
  show_wires();
}

void RtlSubsystem::show_wires() {
  const bool irq = irq_spurious_ ? irq_enabled_ : pins_.irq && !irq_lost_;
  if (std::exchange(irq_, irq) != irq) note_irq_edge(now());
  set_next_event(!in_reset_ && (pins_.busy || pins_.wiping) ? now() + 1 : kNever);
}

// The board's bridge refuses what AXI4-Lite cannot say: a narrow read, or an address beyond the
// block's. While the block is held in reset, it answers as the block would just after.
void RtlSubsystem::carry(RegisterAccess& access, unsigned bytes) {
  advance_to(access.cycle);
  const bool was_busy = pins_.busy;
  std::optional<Word> answer;
  if (access.offset < kRegisterWindow && (access.write || bytes == 4)) {
    if (in_reset_) {
      answer = transact_on_a_copy(access, bytes);
    } else {
      answer = transact(pins_, access, bytes, [this] { tick(); });
    }
  }
  access.response = answer ? tlm::TLM_OK_RESPONSE : likely_cause(access, bytes);
  if (!answer) return;
  if (!access.write) access.value = *answer;
  if (access.offset == reg::kIrqStatus) irq_spurious_ = false;
  if (access.write && access.offset == reg::kIrqEnable) irq_enabled_ = peek(access.offset) != 0;
  if (access.write && access.offset == reg::kCommand && !was_busy &&
      (access.value & reg::table()[reg::kCommand / 4].mask()) == reg::kCommandStart) {
    irq_lost_ = false;
  }
  if (pins_.busy && !operation_) begin_operation();
  show_wires();
}

// It is undone afterwards. Meanwhile the memory is silent.
std::optional<Word> RtlSubsystem::transact_on_a_copy(const RegisterAccess& access, unsigned bytes) {
  block_.save();
  FrodoPins pins{};
  const std::optional<Word> answer = transact(pins, access, bytes, [&] { block_.tick(pins); });
  block_.restore();
  return answer;
}

unsigned RtlSubsystem::debug_read(std::uint32_t offset, std::uint8_t* data, unsigned bytes) {
  unsigned count = 0;
  for (Word at = offset; count < bytes && at < kRegisterWindow;) {
    const std::optional<Word> word = transact_on_a_copy({0, 0, 1, 0, false, at - at % 4}, 4);
    if (!word) break;
    do {
      data[count++] = static_cast<std::uint8_t>(*word >> 8 * (at++ % 4));
    } while (count < bytes && at % 4 != 0);
  }
  return count;
}

// Reset gets one edge of the clock, outside the board's time, and the clock stops while it is held.
void RtlSubsystem::drive_reset(bool level) {
  note_change();
  in_reset_ = level;
  if (level) {
    if (operation_) end_operation(true);
    axi_.reset();
    pins_ = {};
    pins_.reset = true;
    block_.tick(pins_);
    pins_.reset = irq_enabled_ = irq_lost_ = false;
  }
  show_wires();
}

void RtlSubsystem::begin_operation() {
  const std::optional<Request> request = configured_request();
  if (!request) throw std::runtime_error("the RTL began an operation with no parameter set.");
  operation_.emplace();
  operation_->command = request->command;
  operation_->begin = now();
  engine_begin_ = engine_end_ = kNever;
  loans_ = loans_for(request->command, request->addresses);

  const Faults faults = faults_.next_start();
  irq_lost_ = faults.has(InjectedFault::LostInterrupt);
  irq_spurious_ = faults.has(InjectedFault::SpuriousInterrupt);
  axi_.fails_read = faults.has(InjectedFault::DmaError);
  axi_.bad_byte.reset();
  if (faults.has(InjectedFault::DmaWriteError)) {
    axi_.bad_byte = loans_.back().address + loans_.back().bytes - 1;
  }
}

void RtlSubsystem::end_operation(bool by_reset) {
  Transaction done = *std::exchange(operation_, std::nullopt);
  done.end = now();
  done.by_reset = by_reset;
  done.error = by_reset ? reg::kErrorCodeAborted : pins_.done ? reg::kErrorCodeNone : pins_.error;
  const Cycle began = std::min(engine_begin_, now()), ended = std::min(engine_end_, now());
  done.stages = {{{done.begin, began}, {began, ended}, {ended, now()}}};
  done.compute_cycles = pins_.compute_cycles;
  done.fetch_cycles = began - done.begin;
  done.store_cycles = pins_.transfer_cycles - done.fetch_cycles;
  note_end(std::move(done));
  note_change();
  loans_.clear();
  irq_spurious_ = false;
}

}  // namespace frodosim::vp
