// What to keep of a run, beyond its counts.
#pragma once

#include <vector>

#include "sim/cycle.hpp"

namespace frodosim {

struct Recording {
  bool tracks = false;    // when each block was busy, and each hand-over ready or valid
  bool accesses = false;  // every RAM access; one to a cycle only at cycle resolution
  bool golden = false;    // A, and the memories after each phase; needs cycle resolution

  // Tracks, accesses and words are kept for the cycles from `begin` up to, not including, `end`.
  Cycle begin = 0;
  Cycle end = kNever;

  // Every word written, with its data; with `accesses`, every word read too. Not at burst
  // resolution.
  bool words = false;

  bool covers(Cycle cycle) const { return cycle >= begin && cycle < end; }
};

struct LoggedAccess {
  std::int32_t cycle;
  std::int32_t word;
  std::int32_t write;
};

// The words that went into, or came out of, one memory, in order of time.
struct WordLog {
  struct Row {
    std::int32_t cycle;
    std::int32_t address;
    std::int32_t first_lane;
    std::int32_t lanes;
    std::int32_t lane_step;
  };
  int width = 1;  // lanes in a word
  std::vector<Row> rows;
  std::vector<std::uint16_t> data;  // `width` for each row, with zeros in the lanes not accessed
};

}  // namespace frodosim
