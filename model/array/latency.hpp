// The streaming array's pipelines, in cycles. docs/array.md has the rules.
#pragma once

#include "sim/cycle.hpp"

namespace frodosim::array {

constexpr Cycle kFirstStep = 2;  // once it has been fetched and decoded

// After the cycle that issues a slot of a move.
constexpr int kReadOld = 1;
constexpr int kUnpack = 2;  // or sample, or in a small product, the beat
constexpr int kWrite = 4;
constexpr int kGive = 6;

// After a beat.
constexpr Cycles kReadOperand = 1;
constexpr Cycles kWriteSums = 4;  // and one more for each stage

constexpr Cycles kFirstAesBeat = 12;  // after its step's first cycle

}  // namespace frodosim::array
