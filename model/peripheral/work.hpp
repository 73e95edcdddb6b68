// The state of one operation inside the controller, and the keys that outlast it.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "peripheral/request.hpp"
#include "peripheral/stream_dma.hpp"

namespace frodosim {

inline void wipe(Bytes& bytes) {
  std::fill(bytes.begin(), bytes.end(), 0);
  bytes.clear();
}

struct HeldKey {
  const ParameterSet* set = nullptr;  // null if none is held
  Bytes bytes;
  Bytes hash;  // of a public key

  void drop() {
    set = nullptr;
    wipe(bytes);
    hash.clear();
  }
};

enum class Stage { Fetch, Compute, Store };

// The cycles spent in each stage so far.
class Stopwatch {
 public:
  Stopwatch() = default;
  explicit Stopwatch(const std::array<Cycles, 3>& spent) : spent_(spent) {}

  // Counts for that stage from now on, or for none.
  void switch_to(std::optional<Stage> stage, Cycle now) {
    if (running_) spent_.at(static_cast<std::size_t>(*running_)) += now - since_;
    running_ = stage;
    since_ = now;
  }
  // Counts cycles that the datapath spent waiting, and not computing, for another stage.
  void recount(Cycles cycles, Stage stage) {
    spent_.at(static_cast<std::size_t>(Stage::Compute)) -= cycles;
    spent_.at(static_cast<std::size_t>(stage)) += cycles;
  }
  Cycles spent(Stage stage, Cycle now) const {
    return spent_.at(static_cast<std::size_t>(stage)) + (running_ == stage ? now - since_ : 0);
  }

 private:
  std::array<Cycles, 3> spent_{};
  std::optional<Stage> running_;
  Cycle since_ = 0;
};

// What cuts a streamed operation short, and the cycle in which the controller sees it.
struct StopCause {
  Cycle cycle = kNever;
  std::uint32_t error = 0;
  std::uint32_t address = 0;
};

struct Work {
  Request request{};
  Transaction transaction;
  std::array<Bytes, kBuffers> buffers;
  Bytes pk_hash;
  bool holds_sk = false;  // the key stays in the device if this succeeds
  bool holds_pk = false;

  Stage stage = Stage::Fetch;
  Stopwatch watch;
  bool claimed = false;  // by a thread
  bool on_bus = false;   // the memory has a burst of it
  bool ended = false;    // transaction.error is final

  std::optional<StreamDma> dma;  // of a streamed engine
  StopCause stop;

  Bytes& buffer(Buffer which) { return buffers.at(static_cast<std::size_t>(which)); }

  // The first cause stands.
  void stop_by(const StopCause& cause) {
    if (cause.cycle < stop.cycle) stop = cause;
  }

  // A streamed engine fetches until it begins, and every later cycle without work counts as
  // storing.
  Stopwatch watch_at(Cycle now) const {
    if (!dma) return watch;
    const Cycles fetched = std::min(now, dma->engine_begin()) - transaction.begin;
    const Cycles computed = dma->computed_by(std::min(now - 1, stop.cycle) + 1);
    return Stopwatch({fetched, computed, now - transaction.begin - fetched - computed});
  }
};

}  // namespace frodosim
