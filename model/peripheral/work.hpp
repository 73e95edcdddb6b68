// The state of one operation inside the controller, and the keys that outlast it.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "peripheral/request.hpp"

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

  Bytes& buffer(Buffer which) { return buffers.at(static_cast<std::size_t>(which)); }
};

}  // namespace frodosim
