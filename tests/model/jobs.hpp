// Designs, jobs and faults that several tests need.
#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "control/accelerator.hpp"
#include "control/plan.hpp"
#include "design/knobs.hpp"

namespace frodosim {

using Knobs = std::map<std::string, KnobValue>;

inline KnobValue number(std::int64_t value) { return value; }
inline KnobValue word(const char* value) { return std::string(value); }

inline Design design_with(int lanes, const Knobs& knobs = {}) {
  Design design;
  design.lanes = lanes;
  for (const auto& [name, value] : knobs) find_knob(name).set(design, value);
  return design;
}

inline Design array_with(int cores) {
  return design_with(32 * cores, {{"matrix.dataflow", word("array")},
                                  {"shake.cores", number(cores)},
                                  {"aes.cores", number(4)}});
}

inline Job keygen(const char* set = "FrodoKEM-640-SHAKE") {
  Job job;
  job.set = &find_parameter_set(set);
  job.randomness.assign(job.set->keygen_random_bytes(), 7);
  return job;
}

inline Step& step_named(Plan& plan, const std::string& name) {
  for (Step& step : plan.steps()) {
    if (step.name == name) return step;
  }
  throw std::logic_error("no step is called " + name);
}

template <class Action>
std::string fault_of(Action action) {
  try {
    action();
  } catch (const SimulationError& error) {
    return error.what();
  }
  return "no fault";
}

inline std::string at(const std::string& block, Cycle cycle) {
  return block + ", cycle " + std::to_string(cycle) + ": ";
}

}  // namespace frodosim
