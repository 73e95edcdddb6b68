// Whether a design describes hardware that can work.
#pragma once

#include "design/design.hpp"

namespace frodosim {

// Throws DesignError for a knob out of range, or for knobs that cannot work together.
void check(const Design& design);

// The design as it is built. Knobs that do not apply to its dataflow are at their defaults. An
// array is streamed, over a bus that is at least a word wide.
Design in_effect(const Design& design);

}  // namespace frodosim
