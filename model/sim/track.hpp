// When a signal was high: always as a count, and as intervals where a recording asks for them.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "sim/recording.hpp"

namespace frodosim {

struct Interval {
  Cycle begin;
  Cycle end;
  int value;

  bool operator==(const Interval& other) const {
    return begin == other.begin && end == other.end && value == other.value;
  }
};

// Appends an interval, or extends the last one if it runs on with the same value.
inline void append(std::vector<Interval>& list, const Interval& next) {
  if (next.begin >= next.end) return;
  if (!list.empty() && list.back().end >= next.begin && list.back().value == next.value) {
    list.back().end = next.end;
  } else {
    list.push_back(next);
  }
}

// Throws InputError once a recorded signal has outgrown any viewer.
void check_recording_size(std::size_t entries);

struct Track {
  std::string name;
  bool is_block = false;  // the busy signal of the block that has this name
  Recording recording;
  Cycles total = 0;
  std::vector<Interval> intervals;

  // A wait is marked only when it ends. For a wire, this says whether one is going on.
  std::function<bool(Cycle)> waiting{};
  bool has_wire = true;  // under the clocked driver
  Cycle marked_until = 0;

  // In the cycle that was just simulated.
  bool is_high(Cycle now) const { return now < marked_until || (waiting && waiting(now)); }

  // Intervals arrive in order of time.
  void mark(Cycle begin, Cycle end, int value = 0) {
    marked_until = end;
    total += end - begin;
    if (recording.tracks) keep(begin, end, value);
  }

  void mark_every_other(Cycle first, Cycles count, int value = 0) {
    marked_until = first + 2 * count - 1;
    total += count;
    for (Cycle at = first; recording.tracks && count > 0; at += 2, --count) keep(at, at + 1, value);
  }

  void keep(Cycle begin, Cycle end, int value);
};

class Tracks {
 public:
  Track& block(const std::string& name) { return add(name, true); }
  Track& signal(const std::string& name) { return add(name, false); }
  Track& record(const std::string& name);  // of intervals that are known only afterwards
  void restart(const Recording& recording);

  auto begin() { return tracks_.begin(); }
  auto end() { return tracks_.end(); }

 private:
  Track& add(const std::string& name, bool is_block);

  std::deque<Track> tracks_;
};

}  // namespace frodosim
