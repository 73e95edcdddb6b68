// Who gets the bus: bursts go whole, in the order in which they were asked for. Of those asked for
// in one cycle, the lowest rank goes first. An engine asks for one burst at a time, so busy engines
// take turns.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/cycle.hpp"

namespace frodosim {

class Arbiter {
 public:
  struct Claim {
    Cycle asked;
    int rank;
    Cycles length;  // at least 1
    Cycle end = kNever;
  };

  // Returns the earliest that the claim can end. It must live until a later cycle's `grant`.
  Cycle ask(Claim& claim) {
    grant(claim.asked);
    const auto outranked = [&](const Claim* other) { return other->rank > claim.rank; };
    asking_.insert(std::find_if(asking_.begin(), asking_.end(), outranked), &claim);
    return std::max(free_, claim.asked) + claim.length;
  }

  // Gives each claim of an earlier cycle its end. Only then are all of its rivals known, so the
  // order in which the kernel runs processes decides nothing.
  void grant(Cycle now) {
    if (asking_.empty() || asking_.front()->asked >= now) return;
    for (Claim* claim : asking_) free_ = claim->end = std::max(free_, claim->asked) + claim->length;
    asking_.clear();
  }

 private:
  std::vector<Claim*> asking_;  // all of one cycle, by rank
  Cycle free_ = 0;
};

}  // namespace frodosim
