// A Cortex-M4 with its FPU and no MPU. Unicorn stays in a privileged thread throughout: the modes,
// the second stack pointer and the masks are kept here.
#pragma once

#include <optional>

#include "platform/cortex_m/decode.hpp"
#include "platform/cortex_m/nvic.hpp"
#include "platform/cpu.hpp"

namespace frodosim::vp::cortex_m {

class CortexM4 : public Cpu {
 public:
  // Adds its own devices to the bus, and starts from the vector table at address 0.
  CortexM4(Core& core, Bus& bus, Semihosting& semihosting, Word clock_hz);

  void execute() override;
  void skip() override;
  bool trap(const Fault& fault) override;
  bool in_handler() const override { return nvic_.current != 0; }
  void take_interrupt(const Wires& wires) override;
  bool wakes(const Wires& wires) override;
  std::optional<Word> get(int number) override;
  bool set(int number, Word value) override;

 private:
  // As MRS and MSR number them.
  enum Special : int {
    kLastStatus = 7,
    kMsp = 8,
    kPsp = 9,
    kPrimask = 16,
    kBasepri = 17,
    kBasepriMax = 18,
    kFaultmask = 19,
    kControl = 20,
  };
  static constexpr Word kUnprivileged = 1, kThreadUsesPsp = 2, kFloatContext = 4;  // in CONTROL
  static constexpr Word kFlags = 0xf8000000, kGreaterEqual = 0x000f0000,
                        kItBits = 0x0600fc00;  // xPSR

  // cortex_m4.cpp
  bool open_fpu(const Instruction& instruction);
  Word execute_transfer(const Instruction& instruction);
  void execute_exclusive(const Instruction& instruction);
  void execute_division(const Instruction& instruction);
  void follow_ccr();
  bool execute_system(const Instruction& instruction);
  bool execute_hint(int hint);
  Word read_special(int number) const;
  void write_special(int number, Word value);
  bool condition_holds() const;
  void advance_it_state();
  Word branch_to(Word target);
  bool uses_psp() const { return nvic_.current == 0 && (control_ & kThreadUsesPsp) != 0; }
  void set_mode(int exception, Word control);

  // exceptions.cpp
  int execution_priority(bool with_primask = true) const;
  int preempting_exception(bool with_primask = true) const;
  bool raise(int exception);
  bool enter(int exception);
  Word push_frame();
  void measure_saved_context(Word next, int holder);
  void leave(Word exc_return);
  Cycles float_stacking_cycles(bool has_floats) const;
  bool is_exception_return() const { return nvic_.current != 0 && core_.pc() >= 0xf0000000; }

  Nvic& nvic_;
  Word other_sp_ = 0;  // whichever of MSP and PSP is not in use
  Word control_ = 0, basepri_ = 0;
  bool primask_ = false, faultmask_ = false;
  bool exclusive_ = false;     // the monitor of LDREX is open
  bool awaits_event_ = false;  // asleep in WFE
};

}  // namespace frodosim::vp::cortex_m
