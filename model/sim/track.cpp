#include "sim/track.hpp"

#include <algorithm>

#include "frodo/errors.hpp"

namespace frodosim {

void check_recording_size(std::size_t entries) {
  constexpr std::size_t kMostEntries = 4'000'000;
  if (entries > kMostEntries) {
    throw InputError("the trace has more than " + std::to_string(kMostEntries) +
                     " changes of one signal. Record a window of cycles.");
  }
}

void Track::keep(Cycle begin, Cycle end, int value) {
  append(intervals, {std::max(begin, recording.begin), std::min(end, recording.end), value});
  check_recording_size(intervals.size());
}

Track& Tracks::add(const std::string& name, bool is_block) {
  return tracks_.emplace_back(Track{name, is_block, {}, 0, {}});
}

Track& Tracks::record(const std::string& name) {
  Track& track = signal(name);
  track.has_wire = false;
  return track;
}

void Tracks::restart(const Recording& recording) {
  for (Track& track : tracks_) {
    track.recording = recording;
    track.total = track.marked_until = 0;
    track.intervals.clear();
  }
}

}  // namespace frodosim
