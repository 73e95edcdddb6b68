// The instructions that the Cortex-M4 leaves to the platform, and its special registers.
#include "platform/cortex_m/cortex_m4.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

namespace frodosim::vp::cortex_m {
namespace {

// A debugger's numbers, after r0 to r15. The special registers follow, as MRS numbers them.
constexpr int kGdbXpsr = 16, kGdbFpscr = 17, kGdbFirstSpecial = 64;

Nvic& add_private_devices(Bus& bus, Word clock_hz) {
  Dwt& dwt = bus.add(std::make_unique<Dwt>(), Dwt::kSpan);
  const int cycles_a_microsecond = static_cast<int>(std::max<Word>(clock_hz / 1000000, 1));
  return bus.add(std::make_unique<Nvic>(dwt, cycles_a_microsecond), Nvic::kSpan);
}

}  // namespace

CortexM4::CortexM4(Core& core, Bus& bus, Semihosting& semihosting, Word clock_hz)
    : Cpu(core, bus, semihosting), nvic_(add_private_devices(bus, clock_hz)) {
  set(kSp, bus.memory.read(0));
  core_.set(kLr, ~Word{0});
  core_.set(Unicorn::kXpsr, 0);
  core_.divert(branch_to(bus.memory.read(4)));
}

void CortexM4::execute() {
  const bool thumb = (core_.get(Unicorn::kXpsr) & Unicorn::kThumbBit) != 0;
  if (is_exception_return()) return leave(core_.pc() | Word{thumb});
  if (!core_.is_code(core_.pc())) throw bad_jump();
  if (!thumb) {
    throw Fault{Fault::kInvalidState, 0,
                "jump to an address whose Thumb bit is clear, with lr = " + hex(core_.get(kLr))};
  }

  const Instruction instruction = core_.fetch();
  if (instruction.conditional && !condition_holds()) return skip();
  if (instruction.fpu && !core_.fpu_ready && open_fpu(instruction)) return;

  core_.spend_all_but_last_cycle(instruction);
  Word next = instruction.end();
  const bool calls_supervisor = instruction.bits >> 8 == 0xdf;
  if (instruction.transfer.bytes != 0) {
    next = execute_transfer(instruction);
  } else if (instruction.divides) {
    execute_division(instruction);
  } else if (!calls_supervisor && !execute_system(instruction)) {
    const bool coprocessor = instruction.bits >> 26 == 0x3b || instruction.bits >> 26 == 0x3f;
    throw Fault{coprocessor && !instruction.fpu ? Fault::kNoCoprocessor : Fault::kIllegal,
                instruction.bits,
                "illegal instruction " + hex(instruction.bits) + " for the Cortex-M4"};
  }
  advance_it_state();
  core_.retire(instruction, next);
  if (is_exception_return()) execute();
  if (!calls_supervisor) return;
  if (!raise(kSvCall)) throw Stop{"illegal", "svc, with no handler that can take it"};
  if (nvic_.current == kHardFault) note_fault(instruction.address, "svc, while SVCall is masked");
}

void CortexM4::skip() {
  Cpu::skip();
  advance_it_state();
}

// The first floating-point instruction of a context. True if the core can now run it.
bool CortexM4::open_fpu(const Instruction& instruction) {
  const int access = field(nvic_[Nvic::kCpacr], 20, 2);
  if (access != 3 && (access != 1 || !nvic_.privileged)) {
    throw Fault{Fault::kNoCoprocessor, instruction.bits,
                "a floating-point instruction, while CPACR has the FPU turned off"};
  }
  const bool tracked = (nvic_[Nvic::kFpccr] & bit(31)) != 0;
  if (tracked && (control_ & kFloatContext) == 0) {
    core_.set(Unicorn::kFpscr, nvic_[Nvic::kFpdscr]);
    control_ |= kFloatContext;
  }
  return core_.fpu_ready = true;
}

// Returns the next program counter.
Word CortexM4::execute_transfer(const Instruction& instruction) {
  const Word cpacr = nvic_[Nvic::kCpacr];
  const Transfer& transfer = instruction.transfer;
  const bool exclusive = instruction.flow == Instruction::kSystem;
  const bool strict = exclusive || transfer.whole_words || bus_.guards_all;
  if (const Word address = address_of(transfer); strict && address % transfer.bytes != 0) {
    throw Fault{
        Fault::kMisalignedLoad, address,
        (transfer.store ? "store to" : "load from") + (" the misaligned address " + hex(address))};
  }
  std::optional<Word> target;
  if (exclusive) {
    execute_exclusive(instruction);
  } else {
    target = carry_out(transfer, kPc);
  }
  if (nvic_[Nvic::kCpacr] != cpacr) core_.fpu_ready = false;
  follow_ccr();
  if (!target) return instruction.end();
  const bool from_table = transfer.bytes < 4;
  return from_table ? instruction.end() + 2 * *target : branch_to(*target);
}

// Unicorn knows neither of CCR's traps, so while one is on, all that could take it runs here.
void CortexM4::follow_ccr() {
  const bool unaligned = (nvic_[Nvic::kCcr] & Nvic::kTrapUnaligned) != 0;
  if (std::exchange(bus_.guards_all, unaligned) != unaligned) core_.watches_changed();
  core_.hand_over_divisions((nvic_[Nvic::kCcr] & Nvic::kTrapDivision) != 0);
}

void CortexM4::execute_division(const Instruction& instruction) {
  const auto operand = [&](int low) -> std::int64_t {
    const Word value = core_.get(field(instruction.bits, low, 4));
    const bool is_unsigned = field(instruction.bits, 21, 1) != 0;
    return is_unsigned ? std::int64_t{value} : static_cast<std::int32_t>(value);
  };
  if (operand(0) == 0) throw Fault{Fault::kDivideByZero, 0, "division by zero"};
  core_.set(field(instruction.bits, 8, 4), static_cast<Word>(operand(16) / operand(0)));
}

// The Cortex-M4's monitor holds no address.
void CortexM4::execute_exclusive(const Instruction& instruction) {
  const Transfer& transfer = instruction.transfer;
  if (!transfer.store || exclusive_) carry_out(transfer);
  const int status = field(instruction.bits, transfer.bytes == 4 ? 8 : 0, 4);
  if (transfer.store) core_.set(status, exclusive_ ? 0 : 1);
  exclusive_ = !transfer.store;
}

bool CortexM4::execute_system(const Instruction& instruction) {
  const Word bits = instruction.bits;
  const int special = field(bits, 0, 8);
  if (bits == 0xbeab) {
    semihost();
  } else if (bits >> 8 == 0xbe) {
    throw Fault{Fault::kBreakpoint, core_.pc(), "bkpt"};
  } else if ((bits & ~0x13U) == 0xb660) {  // CPS
    if ((bits & 2) != 0 && nvic_.privileged) write_special(kPrimask, bits >> 4);
    if ((bits & 1) != 0 && nvic_.privileged) write_special(kFaultmask, bits >> 4);
  } else if ((bits & 0xfffff000) == 0xf3ef8000) {  // MRS
    const bool visible = nvic_.privileged || special <= kLastStatus || special == kControl;
    core_.set(field(bits, 8, 4), visible ? read_special(special) : 0);
    if (special == kPsp && in_handler())
      measure_saved_context(instruction.end(), field(bits, 8, 4));
  } else if ((bits & 0xfff0f300) == 0xf3808000) {  // MSR
    const Word value = core_.get(field(bits, 16, 4));
    const Word mask = (field(bits, 11, 1) * kFlags) | (field(bits, 10, 1) * kGreaterEqual);
    if (special < 4) {
      core_.set(Unicorn::kXpsr, (core_.get(Unicorn::kXpsr) & ~mask) | (value & mask));
    } else if (nvic_.privileged) {
      write_special(special, value);
    }
  } else if (bits == 0xf3bf8f2f) {  // CLREX
    exclusive_ = false;
  } else {
    return bits >> 8 == 0xbf ? execute_hint(special >> 4)
                             : bits >> 8 == 0xf3af80 && execute_hint(special);
  }
  return true;
}

bool CortexM4::execute_hint(int hint) {
  constexpr int kWfe = 2, kWfi = 3, kSev = 4;
  if (hint == kSev) nvic_.event = true;
  if (hint == kWfi || (hint == kWfe && !std::exchange(nvic_.event, false))) {
    asleep = true;
    awaits_event_ = hint == kWfe;
  }
  return true;
}

Word CortexM4::read_special(int number) const {
  if (number <= kLastStatus) {
    const Word flags = core_.get(Unicorn::kXpsr) & (kFlags | kGreaterEqual);
    return ((number & 4) == 0 ? flags : 0) | ((number & 1) != 0 ? nvic_.current : 0);
  }
  // clang-format off
  switch (number) {
    case kMsp: case kPsp: return uses_psp() == (number == kPsp) ? core_.get(kSp) : other_sp_;
    case kPrimask: return primask_;
    case kBasepri: case kBasepriMax: return basepri_;
    case kFaultmask: return faultmask_;
    case kControl: return control_;
    default: return 0;
  }
  // clang-format on
}

void CortexM4::write_special(int number, Word value) {
  const Word priority = value & 0xff;
  const bool raises = priority != 0 && (priority < basepri_ || basepri_ == 0);
  if (number == kMsp || number == kPsp) {
    uses_psp() == (number == kPsp) ? void(set(kSp, value)) : void(other_sp_ = value & ~3U);
  }
  if (number == kPrimask) primask_ = (value & 1) != 0;
  if (number == kBasepri || (number == kBasepriMax && raises)) basepri_ = priority;
  if (number == kFaultmask)
    faultmask_ = (value & 1) != 0 && (faultmask_ || execution_priority() > -1);
  if (number == kControl) set_mode(nvic_.current, value & (in_handler() ? 7 & ~kThreadUsesPsp : 7));
}

void CortexM4::set_mode(int exception, Word control) {
  const bool used_psp = uses_psp();
  nvic_.current = exception;
  control_ = control;
  nvic_.privileged = exception != 0 || (control & kUnprivileged) == 0;
  core_.fpu_ready = core_.fpu_ready && (control & kFloatContext) != 0;
  if (uses_psp() != used_psp) set(kSp, std::exchange(other_sp_, core_.get(kSp)));
}

bool CortexM4::condition_holds() const {
  const Word xpsr = core_.get(Unicorn::kXpsr);
  const bool n = (xpsr & bit(31)) != 0, z = (xpsr & bit(30)) != 0, c = (xpsr & bit(29)) != 0,
             v = (xpsr & bit(28)) != 0;
  const std::array holds{z, c, n, v, c && !z, n == v, n == v && !z, true};
  const int condition = core_.it_state() >> 4;
  return holds[condition / 2] == (condition % 2 == 0);
}

void CortexM4::advance_it_state() {
  if (core_.it_state() == 0) return;
  const Word state = advanced(core_.it_state());
  core_.set(Unicorn::kXpsr,
            (core_.get(Unicorn::kXpsr) & ~kItBits) | (state & 0xfc) << 8 | (state & 3) << 25);
}

// Takes the Thumb bit from a target, and returns its address.
Word CortexM4::branch_to(Word target) {
  const Word others = core_.get(Unicorn::kXpsr) & ~Unicorn::kThumbBit;
  core_.set(Unicorn::kXpsr, others | (target % 2 != 0 ? Unicorn::kThumbBit : 0));
  return target & ~Word{1};
}

std::optional<Word> CortexM4::get(int number) {
  if (number == kPc) return core_.pc();
  if (number == kGdbXpsr) return core_.get(Unicorn::kXpsr) | nvic_.current;
  if (number == kGdbFpscr) return core_.get(Unicorn::kFpscr);
  if (number >= kGdbFirstSpecial) return read_special(number - kGdbFirstSpecial);
  if ((number >= 0 && number < kPc) || number >= Unicorn::kS0) return core_.get(number);
  return std::nullopt;
}

bool CortexM4::set(int number, Word value) {
  if (!get(number)) return false;
  if (number == kSp) {
    core_.meter.stacks.leave_at(core_.get(kSp));
    core_.set(kSp, value & ~3U);
    core_.meter.stacks.switch_to(value & ~3U);
  } else if (number == kPc) {
    core_.divert(value & ~1U);
  } else if (number == kGdbXpsr) {
    core_.set(Unicorn::kXpsr, value & (kFlags | kGreaterEqual | kItBits | Unicorn::kThumbBit));
  } else if (number >= kGdbFirstSpecial) {
    write_special(number - kGdbFirstSpecial, value);
  } else {
    core_.set(number == kGdbFpscr ? Unicorn::kFpscr : number, value);
  }
  return true;
}

}  // namespace frodosim::vp::cortex_m
