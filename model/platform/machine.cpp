#include "platform/machine.hpp"

#include <algorithm>

#include "platform/cortex_m/cortex_m4.hpp"
#include "platform/devices/kinds.hpp"
#include "platform/devices/riscv.hpp"
#include "platform/riscv/hart.hpp"

namespace frodosim::vp {
namespace {

constexpr std::int64_t kEffortOfAPause = 100, kEffortOfAnEvent = 20000;  // in instructions
constexpr std::size_t kOutputOfASlice = 1 << 20;
// A handler need not return, so only this many faults at one place show that it is itself at fault.
constexpr int kMostRepeats = 50000;

const Isa& isa_of(const std::string& cpu) {
  return cpu == "cortex-m4" ? cortex_m::isa() : riscv::isa(cpu == "rv32imac");
}

const char* stop_kind(Fault::Kind kind) {
  const bool is_bus = kind == Fault::kFetch || kind == Fault::kMisalignedJump ||
                      (kind >= Fault::kLoad && kind <= Fault::kMisalignedStore);
  return is_bus ? "bus" : "illegal";
}

}  // namespace

Machine::Machine(Subsystem& subsystem, const Setup& setup)
    : bus(subsystem.memory),
      meter(subsystem.memory, setup),
      core(setup.unicorn_library, isa_of(setup.cpu), bus, meter),
      subsystem_(subsystem),
      semihosting_(subsystem.memory, host, setup.clock_hz,
                   {setup.spare.first, setup.spare.second}) {
  host.entropy = setup.entropy;
  host.parameter_set = setup.parameter_set;
  const Surroundings around{host, subsystem, setup.clock_hz / setup.timer_hz};
  for (const DeviceKind& kind : device_kinds()) {
    if (const auto found = setup.devices.find(kind.name); found != setup.devices.end()) {
      bus.add(kind.make(around), {found->second.first, kind.bytes}, found->second.second);
    }
  }
  for (const auto& [address, bytes] : setup.stubs)
    bus.add(std::make_unique<Stub>(), {address, bytes});
  if (setup.tohost) {
    bus.add(std::make_unique<ToHost>(bus.memory, host, setup.fromhost), {*setup.tohost, 8});
  }
  if (&core.isa == &cortex_m::isa()) {
    cpu = std::make_unique<cortex_m::CortexM4>(core, bus, semihosting_, setup.clock_hz);
  } else {
    cpu = std::make_unique<riscv::Hart>(core, bus, semihosting_, setup.entry);
  }
}

Stop Machine::run(Cycle until, std::int64_t effort, bool eager) {
  until = std::min(until, kLastCycle);
  const std::int64_t changes = subsystem_.changes();
  for (Wires wires = bus.update(core.now()); effort > 0 && core.now() < until;) {
    if (stop_ || host.exit_code || bus.was_hit() || host.output.size() > kOutputOfASlice) break;
    if (eager && subsystem_.changes() != changes) break;
    const std::int64_t before = core.instructions();
    const Cycle event = cpu->next_event(wires);
    const bool moves_kernel = event == subsystem_.next_event();
    if (cpu->asleep) {
      sleep(wires, std::min(until, event));
    } else {
      attempt([&] {
        const Word pc = core.pc();
        cpu->take_interrupt(wires);
        if (core.pc() == pc) handle(core.run(core.now() + effort, std::min(until, event)));
      });
    }
    wires = bus.update(core.now());
    effort -= core.instructions() - before +
              (moves_kernel && core.now() >= event ? kEffortOfAnEvent : kEffortOfAPause);
  }
  return conclude();
}

Stop Machine::step() {
  attempt([&] { handle(core.step()); });
  cpu->asleep = false;  // a debugger steps over wfi
  bus.update(core.now());
  return conclude();
}

template <typename Action>
void Machine::attempt(Action action) {
  try {
    try {
      action();
    } catch (const Fault& fault) {
      take_fault(fault);
    }
  } catch (const Stop& stop) {
    stop_ = {stop.kind, stop.cause, core.pc()};
  }
  core.spend(std::max<Cycles>(0, subsystem_.now() - core.now()));  // an access to RTL takes time
  if (meter.stacks.overflowed()) stop_ = {"overflow", "the stack overflowed", core.pc()};
}

void Machine::sleep(const Wires& wires, Cycle until) {
  if (cpu->wakes(wires)) {
    cpu->asleep = false;
  } else if (cpu->next_event(wires) == kNever) {
    stop_ = {"deadlock", "wfi waits for an interrupt that can never come", core.previous().address};
    if (is_in_fault()) stop_->cause += ", after this at " + hex(fault_->pc) + ": " + fault_->cause;
  } else {
    const Cycles cycles = until - core.now();
    if (sleeps_.empty() || sleeps_.back().second != core.now()) sleeps_.emplace_back(core.now(), 0);
    sleeps_.back().second = until;
    if (subsystem_.loans().empty()) idle_ += cycles;
    meter.profile.sleep(cycles);
    core.spend(cycles);
  }
}

void Machine::handle(Core::Pause why) {
  last_pc_ = core.pc();
  if (why == Core::Pause::Breakpoint) stop_ = {"breakpoint", "breakpoint", core.pc()};
  if (why != Core::Pause::Unhandled || meter.stacks.overflowed()) return;
  core.hand_over();
  cpu->execute();
}

// With no handler, or one that keeps faulting itself, the run stops with the fault that began it.
void Machine::take_fault(const Fault& fault) {
  if (fault.kind == Fault::kBreakpoint && debugged) {
    const std::pair here{core.pc(), core.instructions()};
    if (std::exchange(last_breakpoint_, here) == here) return cpu->skip();  // gdb has resumed
    throw Stop{"breakpoint", fault.text};
  }
  const Stop stop{stop_kind(fault.kind), fault.text, core.pc()};
  const bool nested = is_in_fault();
  repeats_ = nested && fault_->pc == stop.pc ? repeats_ + 1 : 0;
  if (repeats_ == 0) earlier_fault_ = nested ? fault_ : std::nullopt;
  fault_ = stop;
  returns_at_fault_ = cpu->trap_returns;
  if (repeats_ < kMostRepeats && cpu->trap(fault)) {
    if (fault.kind != Fault::kSystemCall) cpu->note_fault(stop.pc, fault.text);
    return;
  }

  stop_ = stop;
  if (earlier_fault_ && earlier_fault_->pc != stop.pc) {
    stop_ = earlier_fault_;
    stop_->cause += ", and its handler failed at " + hex(stop.pc) + " (" + stop.cause + ")";
  }
}

bool Machine::is_in_fault() const {
  return fault_ && cpu->trap_returns == returns_at_fault_ && cpu->in_handler();
}

Stop Machine::conclude() {
  subsystem_.advance_to(core.now());
  if (host.exit_code) return {"exit", "", last_pc_};
  if (stop_) return *std::exchange(stop_, std::nullopt);
  if (bus.was_hit()) return {"watch", "", last_pc_};
  // Most handlers of faults are an endless loop, which would tell the user nothing.
  if (is_in_fault() && core.fetch().spins && bus.update(core.now()).next_event == kNever) {
    return {fault_->kind, fault_->cause + ", and its handler loops for ever", fault_->pc};
  }
  return {"paused", "", core.pc()};
}

}  // namespace frodosim::vp
