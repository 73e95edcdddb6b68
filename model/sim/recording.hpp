// What to keep of a run, beyond its counts.
#pragma once

#include "sim/cycle.hpp"

namespace frodosim {

struct Recording {
  bool tracks = false;    // when each block was busy, and each hand-over ready or valid
  bool accesses = false;  // every RAM access; one to a cycle only at cycle resolution
  bool golden = false;    // A, and the memories after each phase; needs cycle resolution

  // Tracks and accesses are kept for the cycles from `begin` up to, not including, `end`.
  Cycle begin = 0;
  Cycle end = kNever;
};

struct LoggedAccess {
  std::int32_t cycle;
  std::int32_t word;
  std::int32_t write;
};

}  // namespace frodosim
