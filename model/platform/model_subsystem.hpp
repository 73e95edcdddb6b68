// The subsystem with the model of the peripheral, which the SystemC kernel runs.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include "peripheral/peripheral.hpp"
#include "platform/subsystem.hpp"

namespace frodosim::vp {

class ModelSubsystem : public Subsystem {
 public:
  ModelSubsystem(const sc_core::sc_module_name& name, const Design& design, Resolution resolution,
                 const std::vector<Span>& memories, bool logging);

  void power_on(const Recording& recording) override;
  // Ends the peripheral's thread, without which the kernel would leak its stack.
  void power_off() override;

  void advance_to(Cycle cycle) override;
  unsigned debug_read(std::uint32_t offset, std::uint8_t* data, unsigned bytes) override;
  void drive_reset(bool level) override;
  bool irq() const override { return irq_.read(); }

  void inject(InjectedFault fault, std::int64_t start) override {
    peripheral_.inject(fault, start);
  }
  std::int64_t starts() const override { return peripheral_.starts(); }
  std::vector<Loan> loans() const override { return peripheral_.loans(); }

 private:
  using SC_CURRENT_USER_MODULE = ModelSubsystem;  // for SystemC 2.3
  void carry(RegisterAccess& access, unsigned bytes) override;
  void settle();
  void log_irq();
  void end_threads();

  Peripheral peripheral_;
  tlm_utils::simple_initiator_socket<ModelSubsystem> master_{"master"};
  sc_core::sc_signal<bool> irq_{"irq"}, reset_{"reset"};
  sc_core::sc_event powering_off_;
  tlm::tlm_generic_payload payload_;
  const std::uint64_t period_;  // in the kernel's units
};

}  // namespace frodosim::vp
