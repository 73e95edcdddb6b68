// The accelerator as a TLM-2.0 peripheral: registers, DMA, an interrupt line and reset.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <systemc>
#include <tlm>

#include "peripheral/controller.hpp"
#include "peripheral/register_map.hpp"

namespace frodosim {

// Bring-up faults. Each strikes one operation.
enum class InjectedFault { DmaError, LostInterrupt, Hang };

class Peripheral : public sc_core::sc_module {
 public:
  // Addresses are offsets from the peripheral's base. A thread's annotated delay is waited out.
  tlm_utils::simple_target_socket<Peripheral> registers{"registers"};
  tlm::tlm_initiator_socket<> dma{"dma"};
  sc_core::sc_out<bool> irq{"irq"};     // a level, active high
  sc_core::sc_in<bool> reset{"reset"};  // active high; it also zeroizes

  // Throws DesignError for knobs that describe no hardware.
  Peripheral(const sc_core::sc_module_name& name, const Design& design,
             const sc_core::sc_time& clock_period, Resolution resolution = Resolution::Burst);

  // Faults strike the next operations that start, in the order given.
  void inject(InjectedFault fault) { faults_.push_back(fault); }

  // Tells `observer` of each operation as it ends, with whatever `recording` asks for.
  void observe(std::function<void(Transaction)> observer, const Recording& recording = {});

 private:
  using SC_CURRENT_USER_MODULE = Peripheral;  // for SystemC 2.3

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned debug_transport(tlm::tlm_generic_payload& payload);
  std::uint32_t read(std::uint32_t offset) const;
  void write(const reg::Register& target, std::uint32_t value);

  void start();
  void end(Transaction transaction);
  void raise(std::uint32_t error);
  void on_reset();
  void drive_irq();

  std::uint32_t& stored(std::uint32_t offset) { return stored_[offset / 4]; }
  std::uint32_t stored(std::uint32_t offset) const { return stored_[offset / 4]; }

  Controller controller_;
  std::uint32_t capabilities_;
  std::vector<std::uint32_t> stored_;
  bool done_ = false;
  bool interrupt_lost_ = false;
  std::deque<InjectedFault> faults_;
  std::function<void(Transaction)> observer_;
  sc_core::sc_event irq_changed_;
};

}  // namespace frodosim
