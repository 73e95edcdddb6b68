#include "platform/riscv/hart.hpp"

#include <algorithm>
#include <utility>

namespace frodosim::vp::riscv {
namespace {

constexpr Word kEcall = 0x00000073, kEbreak = 0x00100073, kShortEbreak = 0x9002, kWfi = 0x10500073,
               kMret = 0x30200073;
// An ebreak between these two shifts of x0 is a semihosting call.
constexpr Word kBeforeSemihosting = 0x01f01013, kAfterSemihosting = 0x40705013;
constexpr int kGdbPc = 32, kGdbFirstCsr = 65;

// With no interrupt controller, every device's line is the machine external interrupt.
Word pending(const Wires& wires) {
  return wires.local | (wires.external != 0 ? bit(kExternalInterrupt) : 0);
}

Word mcause_of(Fault::Kind kind) {
  // clang-format off
  switch (kind) {
    case Fault::kMisalignedJump: return 0;
    case Fault::kFetch: return 1;
    case Fault::kBreakpoint: return 3;
    case Fault::kMisalignedLoad: return 4;
    case Fault::kLoad: return 5;
    case Fault::kMisalignedStore: return 6;
    case Fault::kStore: return 7;
    case Fault::kSystemCall: return 11;
    default: return 2;
  }
  // clang-format on
}

// What an AMO stores. Empty if there is no such operation.
std::optional<Word> combined(int operation, Word old, Word operand) {
  const bool less = static_cast<std::int32_t>(old) < static_cast<std::int32_t>(operand);
  // clang-format off
  switch (operation) {
    case 0x00: return old + operand;
    case 0x01: return operand;
    case 0x04: return old ^ operand;
    case 0x08: return old | operand;
    case 0x0c: return old & operand;
    case 0x10: return less ? old : operand;
    case 0x14: return less ? operand : old;
    case 0x18: return std::min(old, operand);
    case 0x1c: return std::max(old, operand);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

Hart::Hart(Core& core, Bus& bus, Semihosting& semihosting, Word entry)
    : Cpu(core, bus, semihosting), csrs_(core.isa.alignment == 2) {
  core_.divert(entry);
}

void Hart::execute() {
  const Word pc = core_.pc();
  if (pc % core_.isa.alignment != 0) {
    core_.undo_jump();
    throw Fault{Fault::kMisalignedJump, pc, "jump to the misaligned address " + hex(pc)};
  }
  if (!core_.is_code(pc)) throw bad_jump();

  const Instruction instruction = core_.fetch();
  if (instruction.bits == kMret) {
    ++trap_returns;
    reserved_.reset();
    core_.retire(instruction, csrs_.leave_trap());
    return core_.meter.profile.resume(core_.get(core_.isa.sp), core_.now());
  }
  if (instruction.transfer.bytes != 0) {
    carry_out(instruction.transfer);
  } else if (!execute_system({instruction.bits})) {
    throw Fault{Fault::kIllegal, instruction.bits,
                "illegal instruction " + hex(instruction.bits) + " for RV32IMA" +
                    (core_.isa.alignment == 2 ? "C" : "")};
  }
  core_.retire(instruction, instruction.end());
}

bool Hart::execute_system(Fields instruction) {
  const Word pc = core_.pc();
  if (instruction.bits == kWfi) {
    asleep = true;
  } else if (instruction.bits == kEcall) {
    throw Fault{Fault::kSystemCall, 0, "ecall, on a platform with no operating system"};
  } else if (instruction.bits == kEbreak && bus_.memory.read(pc - 4) == kBeforeSemihosting &&
             bus_.memory.read(pc + 4) == kAfterSemihosting) {
    semihost();
  } else if (instruction.bits == kEbreak ||
             (instruction.bits == kShortEbreak && core_.isa.alignment == 2)) {
    throw Fault{Fault::kBreakpoint, pc, "ebreak"};
  } else if (instruction.opcode() == Fields::kFence && instruction.funct3() == 1) {  // fence.i
    core_.code_changed();
  } else {
    return (instruction.opcode() == Fields::kSystem && access_csr(instruction)) ||
           (instruction.opcode() == Fields::kAtomic && execute_atomic(instruction));
  }
  return true;
}

bool Hart::access_csr(Fields instruction) {
  enum Kind : std::uint8_t { kNone, kWrite, kSet, kClear };
  const int kind = instruction.funct3() % 4;
  const CsrInputs inputs = csr_inputs();
  const auto old = csrs_.read(instruction.csr(), inputs);
  if (kind == kNone || !old) return false;
  const Word operand = instruction.funct3() > 4 ? instruction.rs1() : core_.get(instruction.rs1());
  const Word value = kind == kWrite ? operand : kind == kSet ? *old | operand : *old & ~operand;
  const bool writes = kind == kWrite || instruction.rs1() != 0;
  if (writes && !csrs_.write(instruction.csr(), value, inputs, 1)) return false;
  core_.set(instruction.rd(), *old);
  return true;
}

bool Hart::execute_atomic(Fields instruction) {
  constexpr int kLoadReserved = 2, kStoreConditional = 3;
  const int operation = instruction.funct7() >> 2;
  const bool reserves = operation == kLoadReserved && instruction.rs2() == 0;
  const bool exists = reserves || operation == kStoreConditional || combined(operation, 0, 0);
  if (instruction.funct3() != 2 || !exists) return false;

  const Word address = core_.get(instruction.rs1()), operand = core_.get(instruction.rs2());
  if (address % 4 != 0) {
    throw Fault{reserves ? Fault::kMisalignedLoad : Fault::kMisalignedStore, address,
                "atomic access to the misaligned address " + hex(address)};
  }
  Word result = 0;
  if (reserves) {
    result = load(address, 4);
    reserved_ = address;
  } else if (operation == kStoreConditional) {
    result = std::exchange(reserved_, std::nullopt) == address ? 0 : 1;
    if (result == 0) store(address, 4, operand);
  } else {
    try {
      result = load(address, 4);
    } catch (Fault& fault) {
      fault.kind = Fault::kStore;  // as every fault of an AMO is
      throw;
    }
    store(address, 4, combined(operation, result, operand).value_or(0));
  }
  core_.set(instruction.rd(), result);
  return true;
}

bool Hart::trap(const Fault& fault) {
  if (csrs_.handler() == 0 || csrs_.handler() == core_.pc()) return false;
  enter_handler(mcause_of(fault.kind), fault.value);
  return true;
}

void Hart::take_interrupt(const Wires& wires) {
  if (!csrs_.takes_interrupts() || !wakes(wires)) return;
  if (csrs_.handler() == 0) throw Stop{"illegal", "an interrupt came, but mtvec names no handler"};
  for (const int number : {kExternalInterrupt, kSoftwareInterrupt, kTimerInterrupt}) {
    if ((pending(wires) & csrs_.enabled() & bit(number)) != 0) {
      return enter_handler(Csrs::kInterruptCause | number, 0);
    }
  }
}

void Hart::enter_handler(Word cause, Word value) {
  core_.meter.profile.interrupt(core_.get(core_.isa.sp), core_.now());
  core_.divert(csrs_.trap(cause, core_.pc(), value));
}

bool Hart::wakes(const Wires& wires) { return (pending(wires) & csrs_.enabled()) != 0; }

Cycle Hart::next_event(const Wires& wires) const {
  const bool timed = (csrs_.enabled() & bit(kTimerInterrupt)) != 0;
  return std::min(wires.next_event, timed ? wires.alarm : kNever);
}

CsrInputs Hart::csr_inputs() {
  const Wires wires = bus_.update(core_.now());
  return {static_cast<std::uint64_t>(core_.now()), static_cast<std::uint64_t>(core_.instructions()),
          wires.time, pending(wires)};
}

std::optional<Word> Hart::get(int number) {
  if (number >= 0 && number <= kGdbPc) return number == kGdbPc ? core_.pc() : core_.get(number);
  return number >= kGdbFirstCsr ? csrs_.read(number - kGdbFirstCsr, csr_inputs()) : std::nullopt;
}

bool Hart::set(int number, Word value) {
  if (!get(number)) return false;
  if (number > kGdbPc) return csrs_.write(number - kGdbFirstCsr, value, csr_inputs(), 0);
  number == kGdbPc ? core_.divert(value) : core_.set(number, value);
  if (number == core_.isa.sp) core_.meter.stacks.switch_to(value);
  return true;
}

}  // namespace frodosim::vp::riscv
