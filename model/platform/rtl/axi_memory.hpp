// A board's memories as an AXI4 slave that never waits. It answers in order, after a fixed latency,
// which overlaps from burst to burst. It refuses a burst whole.
#pragma once

#include <cstring>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "frodo_pins.hpp"
#include "platform/memory.hpp"
#include "sim/cycle.hpp"

namespace frodosim::vp {

class AxiMemory {
 public:
  // Injected faults: the next read fails; the write of this byte fails.
  bool fails_read = false;
  std::optional<Word> bad_byte;

  AxiMemory(Memory& memory, int bus_bytes, Cycles latency)
      : memory_(memory), bus_bytes_(bus_bytes), latency_(latency) {}

  void reset() {
    reads_.clear();
    writes_.clear();
    answers_.clear();
  }

  void drive(FrodoPins& pins, Cycle now) {
    auto& wires = pins.from_memory;
    wires.bvalid = !answers_.empty() && answers_.front().due <= now;
    if (wires.bvalid) {
      wires.berror = answers_.front().refused;
      answers_.pop_front();
    }
    wires.rvalid = !reads_.empty() && reads_.front().due <= now;
    if (!wires.rvalid) return;
    Transfer& burst = reads_.front();
    if (burst.beat == 0) {
      burst.refused = std::exchange(fails_read, false) || !move(burst, false);
    }
    std::memcpy(&wires.rdata.at(lane(burst)), &burst.bytes.at(burst.beat * burst.size), burst.size);
    wires.rerror = burst.refused;
    wires.rlast = ++burst.beat * burst.size == burst.bytes.size();
    if (wires.rlast) reads_.pop_front();
  }

  void observe(const FrodoPins& pins, Cycle now) {
    const auto& wires = pins.to_memory;
    if (wires.ar.valid) reads_.emplace_back(wires.ar, now + 1 + latency_);
    if (wires.aw.valid) writes_.emplace_back(wires.aw, 0);
    if (!wires.wvalid) return;
    Transfer& burst = writes_.at(0);
    for (std::size_t i = 0, at = lane(burst); i < burst.size; ++i, ++at) {
      if ((wires.wstrb.at(at / 8) >> at % 8 & 1) == 0) continue;
      burst.bytes.at(burst.beat * burst.size + i) = wires.wdata.at(at);
      burst.strobed.push_back(burst.beat * burst.size + i);
    }
    ++burst.beat;
    if (!wires.wlast) return;
    answers_.push_back({now + 1 + latency_, !move(burst, true)});
    writes_.pop_front();
  }

 private:
  struct Transfer {
    Word address, size;               // `size` is the bytes of a beat
    std::vector<std::uint8_t> bytes;  // of all the beats
    std::vector<Word> strobed;
    Cycle due;
    Word beat = 0;
    bool refused = false;

    Transfer(const FrodoAddress& request, Cycle first)
        : address(request.address),
          size(1U << request.size),
          bytes(std::size_t{size} * (request.len + 1U)),
          due(first) {}
    Word base() const { return address - address % size; }
  };
  struct Answer {
    Cycle due;
    bool refused;
  };

  std::size_t lane(const Transfer& burst) const {
    return (burst.base() + burst.beat * burst.size) % bus_bytes_;
  }

  bool move(Transfer& burst, bool write) {
    std::uint8_t* place = memory_.at(burst.base(), burst.bytes.size());
    if (place == nullptr) return false;
    Span span{burst.address, static_cast<Word>(burst.bytes.size()) - burst.address % burst.size};
    if (write) {
      span.bytes = static_cast<Word>(burst.strobed.size());
      if (bad_byte && span.holds(*bad_byte, 1)) return false;
      for (const Word at : burst.strobed) place[at] = burst.bytes[at];
    } else {
      std::memcpy(burst.bytes.data(), place, burst.bytes.size());
    }
    if (memory_.on_dma) memory_.on_dma(span, write);
    return true;
  }

  Memory& memory_;
  Word bus_bytes_;
  Cycles latency_;
  std::deque<Transfer> reads_, writes_;
  std::deque<Answer> answers_;
};

}  // namespace frodosim::vp
