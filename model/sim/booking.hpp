// A track whose intervals are known ahead of time, and may be cut short before they are over.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/track.hpp"

namespace frodosim {

class Booking {
 public:
  explicit Booking(Track& track) : track_(track) {
    track.waiting = [this](Cycle now) {
      auto last = booked_.rbegin();
      while (last != booked_.rend() && last->begin > now) ++last;
      return last != booked_.rend() && now < last->end;
    };
  }
  Booking(const Booking&) = delete;
  Booking& operator=(const Booking&) = delete;

  void restart() { booked_.clear(); }

  // In order of time.
  void book(Cycle begin, Cycle end) { append(booked_, {begin, end, 0}); }

  void cancel_from(Cycle cycle) {
    while (!booked_.empty() && booked_.back().begin >= cycle) booked_.pop_back();
    if (!booked_.empty()) booked_.back().end = std::min(booked_.back().end, cycle);
  }

  // Puts it all on the track. Its wire goes on by the bookings until the operation's `end`.
  void close(Cycle end) {
    cancel_from(end);
    for (const Interval& interval : booked_) track_.mark(interval.begin, interval.end);
    track_.marked_until = 0;
  }

 private:
  Track& track_;
  std::vector<Interval> booked_;
};

}  // namespace frodosim
