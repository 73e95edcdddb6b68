// When the bursts of a streamed engine cross the bus, and when the engine waits for them. The DMA
// has a FIFO for each stream, and the bus is pipelined: docs/peripheral.md has the rules.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "peripheral/transfers.hpp"

namespace frodosim {

// A burst, in which `cycles` counts only its beats.
struct StreamBurst : Burst {
  bool write = false;
  bool last = false;    // of the operation
  Cycle cut = 0;        // when the DMA has its address
  Cycle announced = 0;  // from then on, nothing takes it back
  Cycle first_beat = 0;
};

// From the cycle after a stop until the engine has zeroed every memory and register.
Cycles wipe_cycles(const Design& design);

class StreamDma {
 public:
  static constexpr int kBeats = 16, kFifoWords = 32, kOutstanding = 4;

  // `timing` is a run in which neither stream stalled. The DMA sets out in cycle `begin`.
  StreamDma(const Design& design, const Addresses& addresses, const Outcome& timing, Cycle begin);

  // The next burst, as it crosses if the memory does not wait. Empty after the last.
  std::optional<StreamBurst> next();
  // Says that it has crossed, so many cycles late. Returns the cycle of its answer's last beat.
  Cycle crossed(const StreamBurst& burst, Cycles late);

  // The first cycle in which no burst that has crossed is outstanding.
  Cycle quiet() const { return answers_.empty() ? 0 : answers_.back() + 2; }
  // The engine's first cycle, and the one after its last, as far as the bursts so far tell.
  Cycle engine_begin() const { return engine_begin_; }
  Cycle engine_end() const { return engine_begin_ + stalled_ + engine_cycles_; }
  // The cycles before that one in which the engine worked.
  Cycles computed_by(Cycle cycle) const;

 private:
  // Consecutive bytes of a buffer, which are cut into bursts.
  struct Segment {
    Buffer buffer;
    bool write;
    int offset, bytes;
  };
  struct Stream {
    std::vector<Cycle> due;    // when the engine takes or gives each word, in its own time
    std::vector<Cycle> freed;  // when each has left the FIFO
  };

  Cycle meet(Cycle due, Cycle ready);

  int word_bytes_;
  Cycles latency_, engine_cycles_;
  Addresses addresses_;
  std::vector<Segment> segments_;
  Stream in_, out_;

  std::size_t segment_ = 0;
  int done_ = 0;   // bytes of that segment
  int words_ = 0;  // of the FIFO, in the burst in hand
  Cycle cut_;
  Cycle port_free_ = 0;
  std::vector<Cycle> answers_;
  Cycle engine_begin_ = kNever;
  Cycles stalled_ = 0;
  std::vector<std::pair<Cycle, Cycle>> stalls_;
};

}  // namespace frodosim
