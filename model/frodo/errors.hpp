// What the model throws at its caller for bad input.
#pragma once

#include <stdexcept>

namespace frodosim {

// Bytes, or a parameter set, that an operation cannot take.
struct InputError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// A knob, or a combination of knobs, that describes no hardware.
struct DesignError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

}  // namespace frodosim
