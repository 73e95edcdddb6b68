// Simulated time, counted in clock cycles from the start of an operation.
#pragma once

#include <cstdint>
#include <limits>

namespace frodosim {

using Cycle = std::int64_t;   // a point in time
using Cycles = std::int64_t;  // a length of time

// When a blocked unit can next act. Far enough from the type's limit to be added to.
constexpr Cycle kNever = std::numeric_limits<Cycle>::max() / 2;

enum class Resolution { Burst, Cycle, Clocked };

constexpr int ceil_div(int a, int b) { return (a + b - 1) / b; }

}  // namespace frodosim
