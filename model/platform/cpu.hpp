// A CPU's own state: its system registers, its traps, and the instructions that touch them.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "platform/bus.hpp"
#include "platform/engine/core.hpp"
#include "platform/semihosting.hpp"

namespace frodosim::vp {

// The faults of one instruction that went to the program's own handler.
struct TakenFault {
  std::string cause;  // of the first
  Cycle first = 0;
  std::int64_t times = 0;
};

class Cpu {
 public:
  bool asleep = false;
  std::int64_t trap_returns = 0;
  std::map<Word, TakenFault> faults;  // by program counter

  Cpu(Core& core, Bus& bus, Semihosting& semihosting)
      : core_(core), bus_(bus), semihosting_(semihosting) {}
  virtual ~Cpu() = default;

  // Carries out the instruction that the core has left to it. Throws a Fault.
  virtual void execute() = 0;
  // Passes over it instead.
  virtual void skip() {
    const Instruction instruction = core_.fetch();
    core_.retire(instruction, instruction.end());
  }
  // Enters the fault's handler. False if there is none.
  virtual bool trap(const Fault& fault) = 0;
  void note_fault(Word pc, const std::string& cause);
  // Whether the CPU is in a trap's handler, as far as that can be told.
  virtual bool in_handler() const = 0;

  // Enters the handler of an interrupt that is due, if one is. Throws a Stop if it has none.
  virtual void take_interrupt(const Wires& wires) = 0;
  virtual bool wakes(const Wires& wires) = 0;
  virtual Cycle next_event(const Wires& wires) const { return wires.next_event; }

  // A register, as gdb_registers.py numbers them. Empty, or false, if there is no such one.
  virtual std::optional<Word> get(int number) = 0;
  virtual bool set(int number, Word value) = 0;

 protected:
  Word load(Word address, unsigned bytes) {
    return bus_.load({address, bytes, core_.now(), core_.pc()});
  }
  void store(Word address, unsigned bytes, Word value) {
    bus_.store({address, bytes, core_.now(), core_.pc()}, value);
  }
  Word address_of(const Transfer& transfer) const {
    return core_.get(transfer.base) + (core_.get(transfer.index) << transfer.shift) +
           transfer.offset;
  }
  // Loads or stores through the bus. Returns what it loaded for the register `pc`, if anything.
  std::optional<Word> carry_out(const Transfer& transfer, int pc = kNoRegister);
  void semihost();
  Fault bad_jump() const;

  Core& core_;
  Bus& bus_;

 private:
  Semihosting& semihosting_;
};

}  // namespace frodosim::vp
