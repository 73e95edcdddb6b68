// The burst and cycle resolutions: two ways to ask the same units the same two questions.
//
// A unit has `next()`, the cycle in which it can next act, or kNever while it waits for another;
// and `advance(now, k)`, which does one thing from that cycle on, in at most k cycles. Both drivers
// run the units up to the cycle `until`, and return false once none will ever act again.
#pragma once

#include "sim/cycle.hpp"
#include "sim/fault.hpp"

namespace frodosim {

// Asks every unit at every clock edge, and lets it use that one cycle.
template <class Units>
bool drive_cycles(const Units& units, Cycle from, Cycle until) {
  for (Cycle now = from; now < until; ++now) {
    bool alive = false;
    for (auto* unit : units) {
      Cycle next = unit->next();
      alive |= next < kNever;
      for (; next <= now; next = unit->next()) {
        // Burst would act in the past here, and so gain a cycle that hardware does not have.
        if (next < now) {
          throw SimulationError(unit->basename(), now, "a hand-over took less than a cycle");
        }
        unit->advance(now, 1);
      }
    }
    if (!alive) return false;
  }
  return true;
}

// Lets each unit run ahead until it is blocked, and goes round until all are.
template <class Units>
bool drive_bursts(const Units& units, Cycle until) {
  bool alive = true;
  for (bool moved = true; moved;) {
    moved = alive = false;
    for (auto* unit : units) {
      Cycle next = unit->next();
      for (; next < until; next = unit->next()) {
        unit->advance(next, until - next);
        moved = true;
      }
      alive |= next < kNever;
    }
  }
  return alive;
}

}  // namespace frodosim
