#include "sim/clocked.hpp"

#include <algorithm>

namespace frodosim {

ClockedDriver::ClockedDriver(const sc_core::sc_module_name& name, Client& client, Tracks& tracks,
                             const sc_core::sc_clock* clock, const sc_core::sc_time& period,
                             bool settles)
    : sc_module(name), client_(client), clock_(clock), period_(period), settles_(settles) {
  for (const Track& track : tracks) {
    if (!track.has_wire) continue;
    std::string wire = track.is_block ? track.name + ".busy" : track.name;
    std::replace(wire.begin(), wire.end(), '.', '_');
    probes_.emplace_back(track, wire);
  }

  SC_METHOD(on_change);
  sensitive << changed_;
  dont_initialize();
  SC_METHOD(on_edge);
  sensitive << (clock != nullptr ? clock->posedge_event() : own_edge_);
  dont_initialize();
  SC_METHOD(step);
  sensitive << settled_;
  dont_initialize();
}

void ClockedDriver::start() {
  stop();
  running_ = true;
}

void ClockedDriver::stop() {
  running_ = false;
  now_ = -1;
  own_edge_.cancel();
  settled_.cancel();
  changed_.notify(sc_core::SC_ZERO_TIME);
}

void ClockedDriver::on_change() {
  if (now_ >= 0) return;  // the edge came first
  client_.rest();
  busy_.write(false);
  for (Probe& probe : probes_) probe.show(false);
  if (running_ && (clock_ == nullptr || last_edge_ == sc_core::sc_time_stamp().value())) tick();
}

void ClockedDriver::on_edge() {
  last_edge_ = sc_core::sc_time_stamp().value();
  if (running_) tick();
}

void ClockedDriver::tick() {
  if (clock_ == nullptr) own_edge_.notify(period_);
  client_.edge(++now_);
  if (!running_) return;
  settles_ ? settled_.notify(sc_core::sc_get_time_resolution()) : step();
}

void ClockedDriver::step() {
  client_.step(now_);
  if (!running_) return;
  busy_.write(true);
  for (Probe& probe : probes_) probe.show(probe.track.is_high(now_));
}

const sc_core::sc_signal_in_if<bool>* ClockedDriver::wire(const std::string& track) const {
  for (const Probe& probe : probes_) {
    if (probe.track.name == track) return &probe.wire;
  }
  return nullptr;
}

void ClockedDriver::trace(sc_core::sc_trace_file* file) const {
  const std::string scope = std::string(get_parent_object()->name()) + '.';
  sc_core::sc_trace(file, busy_, scope + busy_.basename());
  for (const Probe& probe : probes_) {
    sc_core::sc_trace(file, probe.wire, scope + probe.wire.basename());
  }
}

}  // namespace frodosim
