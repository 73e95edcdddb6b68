// What a report must say about a design's knobs, beside its numbers.
#pragma once

#include <string>
#include <vector>

#include "design/design.hpp"
#include "frodo/parameter_set.hpp"

namespace frodosim {

struct Note {
  std::string knob;
  std::string kind;  // idealised, calibrated, nonstandard, capped or unused
  std::string text;
};

// The notes that hold for one set, or with none, for the sets that the design supports.
std::vector<Note> notes(const Design& design, const ParameterSet* only = nullptr);

}  // namespace frodosim
