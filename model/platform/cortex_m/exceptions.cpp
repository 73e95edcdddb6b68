// How the Cortex-M4 enters and leaves an exception (ARMv7-M Architecture Reference Manual, B1.5).
#include <algorithm>
#include <array>
#include <utility>

#include "platform/cortex_m/cortex_m4.hpp"
#include "platform/cortex_m/timing.hpp"

namespace frodosim::vp::cortex_m {
namespace {

// A frame has these, then the return address and xPSR; and may then have s0 to s15 and FPSCR.
constexpr std::array kStacked{0, 1, 2, 3, 12, kLr};
constexpr Word kPcSlot = 0x18, kXpsrSlot = 0x1c, kFloatSlots = 0x20, kFpscrSlot = 0x60;
constexpr Word kRealigned = bit(9);  // in a stacked xPSR: a word of padding lies above the frame
constexpr Word frame_bytes(bool has_floats) { return has_floats ? 0x68 : 0x20; }

// The bits of EXC_RETURN.
constexpr Word kReturnBase = 0xffffffe1, kToPsp = 4, kToThread = 8, kNoFloats = 16;

struct Report {
  int exception;
  Word status;  // for CFSR
};

Report report_of(const Fault& fault) {
  const int region = static_cast<int>(fault.value >> 29);
  const bool never_executes = region == 2 || region >= 5;  // devices and the system's own
  // clang-format off
  switch (fault.kind) {
    case Fault::kFetch: return never_executes ? Report{kMemManage, bit(0)} : Report{kBusFault, bit(8)};
    case Fault::kLoad: case Fault::kStore: return {kBusFault, bit(9) | bit(15)};
    case Fault::kBreakpoint: return {kHardFault, 0};
    case Fault::kInvalidState: return {kUsageFault, bit(17)};
    case Fault::kInvalidReturn: return {kUsageFault, bit(18)};
    case Fault::kNoCoprocessor: return {kUsageFault, bit(19)};
    case Fault::kMisalignedLoad: return {kUsageFault, bit(24)};
    case Fault::kDivideByZero: return {kUsageFault, bit(25)};
    default: return {kUsageFault, bit(16)};
  }
  // clang-format on
}

}  // namespace

int CortexM4::execution_priority(bool with_primask) const {
  int priority = nvic_.active_priority();
  if (basepri_ != 0) priority = std::min(priority, nvic_.grouped(static_cast<int>(basepri_)));
  if (primask_ && with_primask) priority = std::min(priority, 0);
  return faultmask_ ? std::min(priority, -1) : priority;
}

// 0 if there is none.
int CortexM4::preempting_exception(bool with_primask) const {
  const int exception = nvic_.most_urgent_pending();
  if (exception == 0) return 0;
  return nvic_.group_priority(exception) < execution_priority(with_primask) ? exception : 0;
}

// WFI ends for an interrupt that only PRIMASK holds back. WFE does not.
bool CortexM4::wakes(const Wires& /*wires*/) {
  if (awaits_event_ && std::exchange(nvic_.event, false)) return true;
  return preempting_exception(awaits_event_) != 0;
}

void CortexM4::take_interrupt(const Wires& /*wires*/) {
  const int exception = preempting_exception();
  if (exception == 0 || enter(exception)) return;
  const std::string name = exception >= kFirstIrq ? "IRQ " + std::to_string(exception - kFirstIrq)
                                                  : "exception " + std::to_string(exception);
  throw Stop{"illegal", name + " came, but the vector table names no handler for it"};
}

bool CortexM4::trap(const Fault& fault) {
  const Report report = report_of(fault);
  nvic_[Nvic::kCfsr] |= report.status;
  if (fault.kind == Fault::kLoad || fault.kind == Fault::kStore) nvic_[Nvic::kBfar] = fault.value;
  if (fault.kind == Fault::kBreakpoint) nvic_[Nvic::kHfsr] |= bit(31);
  return raise(report.exception);
}

// An exception that cannot wait becomes a HardFault if it cannot be taken. False on a lockup.
bool CortexM4::raise(int exception) {
  if (!nvic_.is_enabled(exception) || nvic_.group_priority(exception) >= execution_priority()) {
    nvic_[Nvic::kHfsr] |= bit(30);
    exception = kHardFault;
  }
  return nvic_.group_priority(exception) < execution_priority() && enter(exception);
}

// False if the vector is no Thumb address.
bool CortexM4::enter(int exception) {
  const Word handler = bus_.memory.read(nvic_[Nvic::kVtor] + 4 * exception);
  if (handler % 2 == 0) return false;
  core_.meter.profile.interrupt(core_.get(kSp), core_.now());
  const Word exc_return = push_frame();
  set_mode(exception, control_ & kUnprivileged);
  nvic_.pending &= ~only(exception);
  nvic_.active |= only(exception);
  exclusive_ = false;
  nvic_.event = true;
  core_.set(kLr, exc_return);
  core_.set(Unicorn::kXpsr, core_.get(Unicorn::kXpsr) & ~kItBits);
  core_.divert(branch_to(handler));
  core_.spend(timing::kExceptionEntry + float_stacking_cycles((exc_return & kNoFloats) == 0));
  return true;
}

// Returns EXC_RETURN. Floating-point registers are saved at once, even where that would be lazy.
Word CortexM4::push_frame() {
  const bool has_floats = (control_ & kFloatContext) != 0;
  const Word sp = core_.get(kSp);
  const Word padding = (nvic_[Nvic::kCcr] & bit(9)) != 0 || has_floats ? sp & 4 : 0;
  const Word frame = sp - padding - frame_bytes(has_floats);
  if (bus_.memory.at(frame, sp - frame) == nullptr) {
    throw Stop{"bus", "an exception's frame cannot be pushed, with sp = " + hex(sp)};
  }
  core_.meter.stacks.use(sp, frame);
  for (std::size_t i = 0; i < kStacked.size(); ++i) store(frame + 4 * i, 4, core_.get(kStacked[i]));
  store(frame + kPcSlot, 4, core_.pc());
  store(frame + kXpsrSlot, 4,
        core_.get(Unicorn::kXpsr) | nvic_.current | (padding != 0 ? kRealigned : 0));
  if (has_floats) {
    for (int i = 0; i < 16; ++i) store(frame + kFloatSlots + 4 * i, 4, core_.get(Unicorn::kS0 + i));
    store(frame + kFpscrSlot, 4, core_.get(Unicorn::kFpscr));
  }
  core_.set(kSp, frame);
  return kReturnBase | (uses_psp() ? kToPsp : 0) | (in_handler() ? 0 : kToThread) |
         (has_floats ? 0 : kNoFloats);
}

// A handler has read PSP into a register. If it goes straight on to push a task's other registers
// through that one, as an RTOS does, they count towards the task's stack.
void CortexM4::measure_saved_context(Word next, int holder) {
  constexpr int kLongestSave = 16;  // in instructions
  const bool has_floats = (core_.get(kLr) & kNoFloats) == 0;
  Word low = other_sp_;
  for (int count = 0, it_state = 0; count < kLongestSave; ++count) {
    const Instruction each = core_.isa.decode(bus_.memory, next, it_state);
    if (each.flow != Instruction::kOnward || (each.writes & bit(holder)) != 0) break;
    const bool pushes = each.transfer.store && each.transfer.base == holder;
    if (pushes && (!each.conditional || (each.fpu && has_floats))) low += each.transfer.writeback;
    next = each.end();
  }
  if (low >= other_sp_) return;
  Stacks& stacks = core_.meter.stacks;
  stacks.leave_at(core_.get(kSp));
  stacks.switch_to(other_sp_);
  stacks.use(other_sp_, low);
  stacks.switch_to(core_.get(kSp));
}

void CortexM4::leave(Word exc_return) {
  const bool to_thread = (exc_return & kToThread) != 0, to_psp = (exc_return & kToPsp) != 0;
  const bool has_floats = (exc_return & kNoFloats) == 0;
  const Word frame = to_psp ? other_sp_ : core_.get(kSp);
  if (bus_.memory.at(frame, frame_bytes(has_floats)) == nullptr) {
    throw Stop{"bus", "an exception's frame cannot be popped, with sp = " + hex(frame)};
  }
  const Word xpsr = bus_.memory.read(frame + kXpsrSlot);
  const int resumed = field(xpsr, 0, 9);
  const std::uint64_t others = nvic_.active & ~only(nvic_.current);
  const bool consistent = to_thread
                              ? resumed == 0 && (others == 0 || (nvic_[Nvic::kCcr] & 1) != 0)
                              : !to_psp && resumed < kExceptions && (others & only(resumed)) != 0;
  if ((exc_return & ~(kToPsp | kToThread | kNoFloats)) != kReturnBase || !consistent ||
      others == nvic_.active) {
    throw Fault{Fault::kInvalidReturn, 0,
                "return from an exception with " + hex(exc_return) + " and xPSR " + hex(xpsr) +
                    ", which do not fit"};
  }

  ++trap_returns;
  if (nvic_.current != kNmi) faultmask_ = false;
  nvic_.active = others;
  for (std::size_t i = 0; i < kStacked.size(); ++i) core_.set(kStacked[i], load(frame + 4 * i, 4));
  if (has_floats) {
    for (int i = 0; i < 16; ++i) core_.set(Unicorn::kS0 + i, load(frame + kFloatSlots + 4 * i, 4));
    core_.set(Unicorn::kFpscr, load(frame + kFpscrSlot, 4));
  }
  core_.set(Unicorn::kXpsr, xpsr & (kFlags | kGreaterEqual | kItBits | Unicorn::kThumbBit));
  const Word sp = frame + frame_bytes(has_floats) + ((xpsr & kRealigned) != 0 ? 4 : 0);
  if (to_psp) other_sp_ = frame;
  set_mode(resumed, (control_ & kUnprivileged) | (to_psp ? kThreadUsesPsp : 0) |
                        (has_floats ? kFloatContext : 0));
  core_.set(kSp, sp);
  core_.meter.stacks.move_to(sp);
  exclusive_ = awaits_event_ = false;
  nvic_.event = true;

  // The return's cycles take the place of its jump's refill. A tail chain spares both the pop and
  // the next push, which here are made all the same.
  core_.spend(-core_.previous().refill);
  const Cycle returned = core_.now();
  core_.divert(load(frame + kPcSlot, 4) & ~1U);
  bus_.update(returned);
  const int next = preempting_exception();
  if (next == 0) core_.spend(timing::kExceptionReturn + float_stacking_cycles(has_floats));
  core_.meter.profile.resume(sp, core_.now());
  if (next != 0 && enter(next)) core_.spend(returned + timing::kTailChain - core_.now());
  asleep = !in_handler() && (nvic_[Nvic::kScr] & Nvic::kSleepOnExit) != 0;
}

Cycles CortexM4::float_stacking_cycles(bool has_floats) const {
  const bool lazy = (nvic_[Nvic::kFpccr] & bit(30)) != 0;
  return has_floats && !lazy ? timing::kFloatStacking : 0;
}

}  // namespace frodosim::vp::cortex_m
