// A broken rule of the simulated hardware, caught by one of the model's guards.
#pragma once

#include <stdexcept>
#include <string>

#include "sim/cycle.hpp"

namespace frodosim {

struct SimulationError : std::runtime_error {
  SimulationError(const std::string& block, Cycle cycle, const std::string& what)
      : std::runtime_error(block + ", cycle " + std::to_string(cycle) + ": " + what) {}
};

}  // namespace frodosim
