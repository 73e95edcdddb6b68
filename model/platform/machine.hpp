// The virtual prototype: a board's CPU and devices around the subsystem, and the loop that runs
// them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/cpu.hpp"
#include "platform/host.hpp"
#include "platform/subsystem.hpp"

namespace frodosim::vp {

// A board, and the program that has been loaded into its memories.
struct Setup : Layout {
  std::string unicorn_library;
  std::string cpu;  // rv32ima, rv32imac or cortex-m4
  Word clock_hz = 1;
  Word timer_hz = 1;
  std::map<std::string, std::pair<Word, int>> devices;  // each kind's address and interrupt
  std::vector<std::pair<Word, Word>> stubs;             // the address and size of each
  std::optional<Bytes> entropy;
  Word parameter_set = 0;

  Word entry = 0;
  std::optional<Word> tohost, fromhost;
  std::pair<Word, Word> spare;  // the address and size of memory that the program does not fill
};

class Machine {
 public:
  Host host;
  Bus bus;
  Meter meter;
  Core core;
  std::unique_ptr<Cpu> cpu;
  bool debugged = false;  // so that a breakpoint instruction stops, and does not trap

  Machine(Subsystem& subsystem, const Setup& setup);

  // Runs until cycle `until`. Time asleep passes at no cost, so `effort` bounds the instructions
  // and the events of one call. With `eager`, it pauses whenever the accelerator may have changed.
  Stop run(Cycle until, std::int64_t effort, bool eager);
  // One instruction, with interrupts held off, as a debugger steps.
  Stop step();

  // From cycle to cycle, since the last call.
  std::vector<std::pair<Cycle, Cycle>> take_sleeps() { return std::exchange(sleeps_, {}); }
  Word started_at() const { return subsystem_.started_at(); }
  Cycles idle_cycles() const { return idle_; }  // asleep, with the accelerator idle too

 private:
  template <typename Action>
  void attempt(Action action);
  void sleep(const Wires& wires, Cycle until);
  void handle(Core::Pause why);
  void take_fault(const Fault& fault);
  bool is_in_fault() const;
  Stop conclude();

  Subsystem& subsystem_;
  Semihosting semihosting_;
  std::optional<Stop> stop_;
  std::vector<std::pair<Cycle, Cycle>> sleeps_;
  Cycles idle_ = 0;
  Word last_pc_ = 0;  // of the last instruction that the platform carried out

  // The last fault, and the one before it if no return from a trap came between them.
  std::optional<Stop> fault_, earlier_fault_;
  std::int64_t returns_at_fault_ = 0;
  int repeats_ = 0;
  // The breakpoint instruction last stopped at, and how many instructions had then run.
  std::pair<Word, std::int64_t> last_breakpoint_{0, -1};
};

}  // namespace frodosim::vp
