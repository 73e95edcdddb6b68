// When each of the array's blocks works, and when a word crosses each of its hand-overs.
#pragma once

#include <deque>
#include <string>

#include "design/hardware.hpp"
#include "sim/booking.hpp"

namespace frodosim::array {

class Signals {
 public:
  Signals(const Hardware& hardware, Tracks& tracks)
      : mover(add(tracks.block("mover"))),
        sampler(add(tracks.block("sampler"))),
        input(add(tracks.signal("input.ready"))),
        output(add(tracks.signal("output.valid"))),
        offered(add(tracks.signal("shake0.valid"))) {
    for (int i = 0; i < hardware.shake_cores; ++i) {
      keccak.push_back(&add(tracks.block("shake" + std::to_string(i))));
    }
    if (hardware.aes_cores > 0) aes = &add(tracks.block("aes"));
  }

  void restart() {
    for (Booking& each : all_) each.restart();
  }
  void close(Cycle end) {
    for (Booking& each : all_) each.close(end);
  }

 private:
  Booking& add(Track& track) { return all_.emplace_back(track); }

  std::deque<Booking> all_;

 public:
  Booking &mover, &sampler, &input, &output;
  Booking& offered;              // core 0 has a word on offer
  std::vector<Booking*> keccak;  // each core permutes
  Booking* aes = nullptr;        // the cores give a block
};

}  // namespace frodosim::array
