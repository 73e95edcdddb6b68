// What the model throws at its caller for bad input.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace frodosim {

// Bytes, or a parameter set, that an operation cannot take.
struct InputError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// A knob, or a combination of knobs, that describes no hardware.
struct DesignError : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
  DesignError(const std::string& message, std::vector<std::string> at_fault)
      : invalid_argument(message), knobs(std::move(at_fault)) {}

  std::vector<std::string> knobs;  // the offending one, then those that it clashes with
};

}  // namespace frodosim
