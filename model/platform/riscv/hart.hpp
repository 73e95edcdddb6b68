// An RV32IMAC hart in machine mode: its CSRs, traps and atomic instructions.
#pragma once

#include <optional>

#include "platform/cpu.hpp"
#include "platform/riscv/csrs.hpp"
#include "platform/riscv/decode.hpp"

namespace frodosim::vp::riscv {

class Hart : public Cpu {
 public:
  Hart(Core& core, Bus& bus, Semihosting& semihosting, Word entry);

  void execute() override;
  bool trap(const Fault& fault) override;
  bool in_handler() const override { return !csrs_.takes_interrupts(); }
  void take_interrupt(const Wires& wires) override;
  bool wakes(const Wires& wires) override;
  Cycle next_event(const Wires& wires) const override;
  std::optional<Word> get(int number) override;
  bool set(int number, Word value) override;

 private:
  bool execute_system(Fields instruction);
  bool access_csr(Fields instruction);
  bool execute_atomic(Fields instruction);
  void enter_handler(Word cause, Word value);
  CsrInputs csr_inputs();

  Csrs csrs_;
  std::optional<Word> reserved_;  // by lr.w
};

}  // namespace frodosim::vp::riscv
