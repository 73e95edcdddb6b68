// A peripheral between a host, which runs a script in a thread, and a memory.
#pragma once

#include <functional>
#include <utility>

#include "kernel.hpp"
#include "peripheral/peripheral.hpp"

namespace frodosim {

template <class Device, unsigned kBits>
struct ScriptedBench : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<ScriptedBench, kBits> host{"host"};
  tlm_utils::simple_target_socket<ScriptedBench, kBits> memory{"memory"};
  sc_core::sc_signal<bool> irq{"irq"}, reset{"reset"};
  Device device;
  std::function<void()> script;
  bool finished = false;

  using SC_CURRENT_USER_MODULE = ScriptedBench;  // for SystemC 2.3
  ScriptedBench(const sc_core::sc_module_name& name, const Design& design, double period_ns)
      : sc_module(name), device("device", design, sc_core::sc_time(period_ns, sc_core::SC_NS)) {
    host.bind(device.registers);
    device.dma.bind(memory);
    device.irq(irq);
    device.reset(reset);
    memory.register_b_transport(this, &ScriptedBench::answer);
    SC_THREAD(act);
    set_stack_size(1 << 20);
  }

  // As the memory.
  virtual void answer(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) = 0;

  void run(std::function<void()> steps) {
    script = std::move(steps);
    sc_core::sc_start();
    EXPECT_TRUE(finished);
  }
  void act() {
    script();
    finished = true;
    // SystemC 3.0 crashes if a simulation is destroyed while one of its threads still waits.
    sc_core::sc_process_handle(sc_core::sc_find_object("bench.device.controller.work")).kill();
  }
};

}  // namespace frodosim
