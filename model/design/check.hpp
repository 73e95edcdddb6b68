// Whether a design describes hardware that can work.
#pragma once

#include "design/design.hpp"

namespace frodosim {

// Throws DesignError for a knob out of range, or for knobs that cannot work together.
void check(const Design& design);

}  // namespace frodosim
