// The accelerator as a TLM-2.0 peripheral: registers, DMA, an interrupt line and reset.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <functional>
#include <systemc>
#include <tlm>

#include "peripheral/controller.hpp"
#include "peripheral/register_map.hpp"

namespace frodosim {

// All of the peripheral but its two sockets, whose widths are part of their types.
class PeripheralBase : public sc_core::sc_module {
 public:
  sc_core::sc_out<bool> irq{"irq"};     // a level, active high
  sc_core::sc_in<bool> reset{"reset"};  // active high; it also zeroizes

  // Strikes that start, counted from 1. With none, faults strike the next ones in the order given.
  void inject(InjectedFault fault, std::int64_t start = 0) { faults_.add(fault, start); }
  std::int64_t starts() const { return faults_.starts(); }

  // Tells `observer` of each operation as it ends, with whatever `recording` asks for.
  void observe(std::function<void(Transaction)> observer, const Recording& recording = {});

  // The memory that firmware must leave alone until the device is idle.
  std::vector<Loan> loans() const { return controller_.loans(); }

  // At Resolution::Clocked, the datapath has wires, and trace() records them all.
  const Accelerator& datapath() const { return controller_.datapath(); }
  void trace(sc_core::sc_trace_file* file) const override { datapath().trace(file); }

  // For a bus that arbitrates: each burst is sent as it begins, and the bus takes all of its time.
  void leave_timing_to_the_bus() { controller_.leave_timing_to_the_bus(); }

  // Operations take the time that `timings` has for their kind, and make no right bytes. It must
  // have every kind that is started, and outlive the peripheral.
  void replay(const Timings& timings) { controller_.replay(&timings); }

  // Ends its threads, once any burst on the bus has ended. The kernel would leak their stacks.
  void power_off() { controller_.power_off(); }

 protected:
  PeripheralBase(const sc_core::sc_module_name& name, const Design& design,
                 const Timebase& timebase);

  template <class Owner, unsigned RegisterBits, unsigned DmaBits>
  void attach(Owner* owner, tlm_utils::simple_target_socket<Owner, RegisterBits>& registers,
              tlm::tlm_initiator_socket<DmaBits>& dma) {
    registers.register_b_transport(owner, &PeripheralBase::transport);
    registers.register_transport_dbg(owner, &PeripheralBase::debug_transport);
    // A hierarchical bind, by its two halves, which unlike the sockets have no width.
    controller_.bus.get_base_port().bind(dma.get_base_port());
    dma.get_base_export().bind(controller_.bus.get_base_export());
  }

  // Returns the design, or throws DesignError if its bus has another width.
  static const Design& with_bus_width(const Design& design, unsigned bits);

 private:
  using SC_CURRENT_USER_MODULE = PeripheralBase;  // for SystemC 2.3

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned debug_transport(tlm::tlm_generic_payload& payload);
  std::uint32_t read(std::uint32_t offset) const;
  void write(const reg::Register& target, std::uint32_t value);

  std::uint32_t status() const;
  std::uint32_t refusal(const Command& command) const;
  void start();
  void end(Transaction transaction);
  void raise(std::uint32_t error);
  void on_reset();
  void events_changed();
  void drive_irq();

  std::uint32_t& stored(std::uint32_t offset) { return stored_[offset / 4]; }
  std::uint32_t stored(std::uint32_t offset) const { return stored_[offset / 4]; }

  Controller controller_;
  std::uint32_t capabilities_;
  std::vector<std::uint32_t> stored_;
  bool done_ = false;
  bool interrupt_lost_ = false, interrupt_spurious_ = false;
  FaultPlan faults_;
  std::function<void(Transaction)> observer_;
  sc_core::sc_event irq_changed_;
};

// The peripheral with 32-bit sockets, whatever bus.width_bits says, which then only times the DMA.
class Peripheral : public PeripheralBase {
 public:
  // Addresses are offsets from the peripheral's base. A thread's annotated delay is waited out.
  tlm_utils::simple_target_socket<Peripheral> registers{"registers"};
  tlm::tlm_initiator_socket<> dma{"dma"};

  // Throws DesignError for knobs that describe no hardware, and InputError for a period of zero.
  Peripheral(const sc_core::sc_module_name& name, const Design& design,
             const sc_core::sc_time& clock_period, Resolution resolution = Resolution::Burst)
      : PeripheralBase(name, design, {clock_period, resolution}) {
    attach(this, registers, dma);
  }

  // At Resolution::Clocked, on your clock, and with any cores of your own.
  Peripheral(const sc_core::sc_module_name& name, const Design& design,
             const sc_core::sc_clock& clock, const OwnCores& cores = {})
      : PeripheralBase(name, design, {clock.period(), Resolution::Clocked, &clock, cores}) {
    attach(this, registers, dma);
  }
};

// The same, with sockets as wide as an interconnect's. DmaBits must equal bus.width_bits.
template <unsigned DmaBits, unsigned RegisterBits = 32>
class WidePeripheral : public PeripheralBase {
 public:
  tlm_utils::simple_target_socket<WidePeripheral, RegisterBits> registers{"registers"};
  tlm::tlm_initiator_socket<DmaBits> dma{"dma"};

  WidePeripheral(const sc_core::sc_module_name& name, const Design& design,
                 const sc_core::sc_time& clock_period, Resolution resolution = Resolution::Burst)
      : PeripheralBase(name, with_bus_width(design, DmaBits), {clock_period, resolution}) {
    attach(this, registers, dma);
  }
  WidePeripheral(const sc_core::sc_module_name& name, const Design& design,
                 const sc_core::sc_clock& clock, const OwnCores& cores = {})
      : PeripheralBase(name, with_bus_width(design, DmaBits),
                       {clock.period(), Resolution::Clocked, &clock, cores}) {
    attach(this, registers, dma);
  }
};

}  // namespace frodosim
