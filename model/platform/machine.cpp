#include "platform/machine.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace frodosim::vp {
namespace {

// Values of mcause.
constexpr std::uint32_t kMisalignedFetch = 0, kFetchFault = 1, kIllegal = 2, kBreakpoint = 3,
                        kLoadFault = 5, kStoreFault = 7, kEcall = 11;
constexpr std::uint32_t kAcceleratorBytes = 0x1000;
constexpr int kMostNestedFaults = 8;
constexpr std::int64_t kEffortOfAPause = 100, kEffortOfAnEvent = 20000;  // in instructions

std::string hex(std::uint32_t value) {
  std::ostringstream text;
  text << "0x" << std::hex << std::setw(8) << std::setfill('0') << value;
  return text.str();
}

}  // namespace

Machine::Machine(Subsystem& subsystem, const std::string& unicorn_library,
                 std::optional<Bytes> entropy, std::uint32_t parameter_set, std::uint32_t image_end)
    : devices(subsystem, std::move(entropy), parameter_set),
      meter(image_end),
      core(unicorn_library, subsystem.ram, meter),
      subsystem_(subsystem) {}

Stop Machine::run(Cycle until, std::int64_t effort, bool singly) {
  until = std::min(until, kLastCycle);
  while (!stop_ && effort > 0 && now() < until) {
    const std::int64_t before = core.instructions();
    const Cycle event = subsystem_.next_event();
    if (asleep_) {
      sleep(until);
    } else {
      take_interrupt();
      const Cycle alarm = devices.alarm() > now() ? devices.alarm() : kNever;
      const Cycle end = std::min({until, now() + effort, alarm, event});
      if (!stop_) handle(singly ? core.step() : core.run(end - slept_));
    }
    effort -= core.instructions() - before + (now() >= event ? kEffortOfAnEvent : kEffortOfAPause);
  }
  subsystem_.advance_to(now());
  return std::exchange(stop_, std::nullopt).value_or(Stop{"paused", "", core.pc()});
}

Stop Machine::step() {
  asleep_ = false;
  handle(core.step());
  asleep_ = false;  // a debugger steps over wfi
  return run(now(), 0);
}

std::uint32_t Machine::pending() const {
  return (subsystem_.irq() ? 1U << kExternalInterrupt : 0) |
         (now() >= devices.alarm() ? 1U << kTimerInterrupt : 0);
}

Cycle Machine::next_wake_up() const {
  const bool timed = (csrs_.enabled() & 1U << kTimerInterrupt) != 0;
  return std::min(subsystem_.next_event(), timed ? devices.alarm() : kNever);
}

void Machine::sleep(Cycle until) {
  if ((pending() & csrs_.enabled()) != 0) {
    asleep_ = false;
  } else if (next_wake_up() == kNever) {
    stop_ = {"deadlock", "wfi waits for an interrupt that can never come", core.pc() - 4};
  } else {
    if (sleeps_.empty() || sleeps_.back().second != now()) sleeps_.emplace_back(now(), now());
    slept_ += std::min(until, next_wake_up()) - now();
    sleeps_.back().second = now();
    subsystem_.advance_to(now());
  }
}

void Machine::take_interrupt() {
  const std::uint32_t due = pending() & csrs_.enabled();
  if (due == 0 || !csrs_.takes_interrupts()) return;
  const bool external = (due & 1U << kExternalInterrupt) != 0;
  fault(Csrs::kInterruptCause | (external ? kExternalInterrupt : kTimerInterrupt), 0, "illegal",
        csrs_.has_handler() ? "" : "an interrupt came, but mtvec names no handler");
}

// The kernel is moved only when something is due or the peripheral is accessed.
void Machine::handle(Core::Pause why) {
  if (now() >= subsystem_.next_event()) subsystem_.advance_to(now());
  const std::uint32_t pc = core.pc();
  if (meter.overflowed()) {
    stop_ = {"bus", "the stack overflowed into the program's data", pc};
  } else if (why == Core::Pause::Breakpoint) {
    stop_ = {"breakpoint", "breakpoint", pc};
  } else if (why == Core::Pause::Limit) {
    return;
  } else if (pc % 4 != 0) {
    fault(kMisalignedFetch, pc, "bus", "jump to a misaligned address");
  } else if (!Ram::holds(pc, 4)) {
    fault(kFetchFault, pc, "bus", "jump outside RAM, with ra = " + hex(core.get(kRa)));
  } else {
    execute(Instruction{subsystem_.ram.word(pc)});
  }
  if (now() >= subsystem_.next_event()) subsystem_.advance_to(now());
}

void Machine::execute(Instruction instruction) {
  const int opcode = instruction.opcode();
  const std::uint32_t next = core.pc() + 4;
  if (instruction.is_plain() && (opcode == Instruction::kLoad || opcode == Instruction::kStore)) {
    access(instruction);
  } else if (instruction.bits == Instruction::kWfi) {
    asleep_ = true;
    core.retire(next);
  } else if (instruction.bits == Instruction::kMret) {
    first_fault_.reset();
    core.retire(csrs_.leave_trap());
  } else if (instruction.bits == Instruction::kEcall) {
    fault(kEcall, 0, "illegal", "ecall, on a platform with no operating system");
  } else if (instruction.bits == Instruction::kEbreak) {
    fault(kBreakpoint, core.pc(), "illegal", "ebreak");
  } else if (opcode == Instruction::kFence && instruction.funct3() == 1) {  // fence.i
    core.code_changed();
    core.retire(next);
  } else if (opcode == Instruction::kSystem && access_csr(instruction)) {
    core.retire(next);
  } else {
    fault(kIllegal, instruction.bits, "illegal",
          "illegal instruction " + hex(instruction.bits) + " for RV32IM");
  }
}

void Machine::access(Instruction instruction) {
  const bool write = instruction.opcode() == Instruction::kStore;
  const unsigned bytes = 1U << (instruction.funct3() % 4);
  const std::uint32_t address =
      core.get(instruction.rs1()) + (write ? instruction.store_offset() : instruction.immediate());
  const unsigned unused_bits = 32 - 8 * bytes;
  std::uint32_t value = write ? core.get(instruction.rs2()) << unused_bits >> unused_bits : 0;

  std::string refused;
  if (address - BOARD_ACCELERATOR < kAcceleratorBytes) {
    subsystem_.advance_to(now());
    RegisterAccess done{0, 0, 1, core.pc(), write, address - BOARD_ACCELERATOR, value};
    subsystem_.access(done, bytes);
    value = done.value;
    refused = refusal(done);
  } else if (write) {
    if (address == BOARD_RESET) subsystem_.advance_to(now());
    if (!devices.write(address, value)) refused = "nothing there can be written";
  } else if (const auto got = devices.read(address, now())) {
    value = *got;
  } else {
    refused = "nothing there can be read";
  }

  if (!refused.empty()) {
    return fault(write ? kStoreFault : kLoadFault, address, "bus",
                 (write ? "store to " : "load from ") + hex(address) + " failed: " + refused);
  }
  if (devices.out_of_entropy()) {
    stop_ = {"entropy", "the entropy is exhausted", core.pc()};
    return;
  }
  if (devices.exit_code()) stop_ = {"exit", "", core.pc()};
  if (!write) {
    value <<= unused_bits;
    const bool is_signed = instruction.funct3() < 4;
    core.set(instruction.rd(),
             is_signed ? static_cast<std::int32_t>(value) >> unused_bits : value >> unused_bits);
  }
  core.retire(core.pc() + 4);
}

std::optional<std::uint32_t> Machine::csr(int number) const {
  return csrs_.read(number, {static_cast<std::uint64_t>(now()),
                             static_cast<std::uint64_t>(core.instructions()), pending()});
}

bool Machine::access_csr(Instruction instruction) {
  enum Kind : std::uint8_t { kNone, kWrite, kSet, kClear };
  const int kind = instruction.funct3() % 4;
  const auto old = csr(instruction.csr());
  if (kind == kNone || !old) return false;
  const std::uint32_t operand =
      instruction.funct3() > 4 ? instruction.rs1() : core.get(instruction.rs1());
  const std::uint32_t value = kind == kWrite ? operand
                              : kind == kSet ? *old | operand
                                             : *old & ~operand;
  const bool writes = kind == kWrite || instruction.rs1() != 0;
  if (writes && !csrs_.write(instruction.csr(), value)) return false;
  core.set(instruction.rd(), *old);
  return true;
}

// Takes a trap; `text` is empty for an interrupt that has a handler. With no handler, or one that
// keeps faulting itself, the run stops with the fault that began it.
void Machine::fault(std::uint32_t cause, std::uint32_t value, const char* kind,
                    const std::string& text) {
  const Stop stop{kind, text, core.pc()};
  if (!text.empty()) {
    nested_faults_ = first_fault_ ? nested_faults_ + 1 : 0;
    if (!first_fault_) first_fault_ = stop;
  }
  if (!csrs_.has_handler()) {
    stop_ = stop;
  } else if (!text.empty() && nested_faults_ >= kMostNestedFaults) {
    stop_ = first_fault_;
  } else {
    core.jump(csrs_.trap(cause, core.pc(), value));
  }
}

}  // namespace frodosim::vp
