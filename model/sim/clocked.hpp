// The third driver: one cycle of the same rules for each rising edge of a clock.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <systemc>

#include "sim/track.hpp"

namespace frodosim {

// A signal that any of the driver's processes may write.
template <class Value>
using Wire = sc_core::sc_signal<Value, sc_core::SC_UNCHECKED_WRITERS>;

class ClockedDriver : public sc_core::sc_module {
 public:
  struct Client {
    // The rising edge that begins cycle `now`. Signals still have their values from before it.
    virtual void edge(Cycle now) = 0;
    // The work of that cycle.
    virtual void step(Cycle now) = 0;
    // No operation is running.
    virtual void rest() = 0;

   protected:
    ~Client() = default;
  };

  // With no `clock`, it wakes itself once a period while it runs. If it `settles`, each step comes
  // one unit of the time resolution after its edge, when other modules have driven their outputs.
  // Every block's busy signal and every handshake among the tracks gets a wire.
  ClockedDriver(const sc_core::sc_module_name& name, Client& client, Tracks& tracks,
                const sc_core::sc_clock* clock, const sc_core::sc_time& period, bool settles);

  // Cycle 0 begins now if the clock has a rising edge now, and otherwise at its next.
  void start();
  void stop();

  // Null if no track of that name has a wire.
  const sc_core::sc_signal_in_if<bool>* wire(const std::string& track) const;
  void trace(sc_core::sc_trace_file* file) const override;

 private:
  using SC_CURRENT_USER_MODULE = ClockedDriver;  // for SystemC 2.3

  struct Probe {
    Probe(const Track& shown, const std::string& name) : track(shown), wire(name.c_str()) {}
    const Track& track;
    Wire<bool> wire;
    bool level = false;

    void show(bool high) {
      if (high != level) wire.write(level = high);
    }
  };

  void on_change();
  void on_edge();
  void tick();
  void step();

  Client& client_;
  const sc_core::sc_clock* clock_;
  sc_core::sc_time period_;
  bool settles_;
  std::deque<Probe> probes_;
  Wire<bool> busy_{"busy"};

  sc_core::sc_event changed_, own_edge_, settled_;
  bool running_ = false;
  Cycle now_ = -1;
  std::uint64_t last_edge_ = UINT64_MAX;  // as sc_time's value
};

}  // namespace frodosim
