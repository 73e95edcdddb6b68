// The host's end of the two streams, which never stalls. It notes when each of its bytes crosses.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "array/signals.hpp"
#include "control/job.hpp"
#include "ports/array_tasks.hpp"
#include "ports/ram_ports.hpp"

namespace frodosim::array {

class Streams {
 public:
  Streams(const Hardware& hardware, Signals& signals) : signals_(signals), k_(hardware.word) {}

  void reset() {
    for (Bytes& bytes : inputs_) bytes.clear();
    spans_.clear();
    sent_ = 0;
  }
  void load(const Job& job) { inputs_ = {job.randomness, job.pk, job.sk, job.ct}; }

  // Words on consecutive cycles, from that one of a move.
  const std::uint8_t* receive(const HostBytes& from, int word, Beats beats) {
    signals_.input.book(beats.cycle, beats.cycle + beats.count);
    note(from, false, word, beats);
    return &inputs_.at(static_cast<std::size_t>(from.item)).at(from.offset + 2 * k_ * word);
  }
  Element* send(RamPorts& rams, const HostBytes& to, int word, Beats beats) {
    signals_.output.book(beats.cycle, beats.cycle + beats.count);
    note(to, true, word, beats);
    sent_ += k_ * beats.count;
    return rams.write(Mem::Output, sent_ - k_ * beats.count, k_ * beats.count, beats);
  }

  int sent_elements() const { return sent_; }
  std::vector<StreamSpan> take_spans() { return std::exchange(spans_, {}); }

 private:
  void note(const HostBytes& place, bool write, int word, Beats beats) {
    if (word == 0 || spans_.back().end != beats.cycle) {
      spans_.push_back({place.item, write, place.offset + 2 * k_ * word, 0, beats.cycle, 0});
    }
    spans_.back().bytes += 2 * k_ * beats.count;
    spans_.back().end = beats.cycle + beats.count;
  }

  Signals& signals_;
  int k_;
  std::array<Bytes, 4> inputs_;  // by HostItem
  std::vector<StreamSpan> spans_;
  int sent_ = 0;
};

}  // namespace frodosim::array
