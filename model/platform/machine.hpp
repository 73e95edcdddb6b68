// The virtual prototype: a CPU that takes one cycle for each instruction, its traps, and its bus.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platform/core.hpp"
#include "platform/csrs.hpp"
#include "platform/devices.hpp"
#include "platform/instruction.hpp"

namespace frodosim::vp {

struct Stop {
  std::string kind;  // paused, breakpoint, exit, illegal, bus, deadlock or entropy
  std::string cause;
  std::uint32_t pc = 0;
};

class Machine {
 public:
  Devices devices;
  Meter meter;
  Core core;

  Machine(Subsystem& subsystem, const std::string& unicorn_library, std::optional<Bytes> entropy,
          std::uint32_t parameter_set, std::uint32_t image_end);

  // Runs to the first block that starts at `until` or later. Time asleep passes at no cost, so
  // `effort` bounds the instructions and the waking events of one call. `singly` takes an
  // instruction for a block, so that an effort of 1 is one instruction or one event.
  Stop run(Cycle until, std::int64_t effort, bool singly = false);
  // One instruction, with interrupts held off, as a debugger steps.
  Stop step();

  Cycle now() const { return core.instructions() + slept_; }
  std::optional<std::uint32_t> csr(int number) const;
  // From cycle to cycle, since the last call.
  std::vector<std::pair<Cycle, Cycle>> take_sleeps() { return std::exchange(sleeps_, {}); }

 private:
  std::uint32_t pending() const;
  Cycle next_wake_up() const;
  void sleep(Cycle until);
  void take_interrupt();
  void handle(Core::Pause why);
  void execute(Instruction instruction);
  void access(Instruction instruction);
  bool access_csr(Instruction instruction);
  void fault(std::uint32_t cause, std::uint32_t value, const char* kind, const std::string& text);

  Subsystem& subsystem_;
  Csrs csrs_;
  Cycles slept_ = 0;
  bool asleep_ = false;
  std::vector<std::pair<Cycle, Cycle>> sleeps_;
  std::optional<Stop> stop_;
  std::optional<Stop> first_fault_;  // whose handler has not yet returned
  int nested_faults_ = 0;
};

}  // namespace frodosim::vp
