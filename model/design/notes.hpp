// What a report must say about a design's knobs, beside its numbers.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "design/design.hpp"
#include "frodo/parameter_set.hpp"

namespace frodosim {

struct NoteKind {
  const char* name;
  const char* heading;  // of an assumption, which a report must mark; else null
};
inline constexpr NoteKind kNonstandard{"nonstandard", "Not standard"};
inline constexpr NoteKind kIdealised{"idealised", "Idealised"};
inline constexpr NoteKind kCalibrated{"calibrated", "Calibrated"};
inline constexpr NoteKind kCapped{"capped", nullptr};
inline constexpr NoteKind kUnused{"unused", nullptr};
inline constexpr std::array kAssumptions{kNonstandard, kIdealised, kCalibrated};

struct Note {
  std::string knob;
  std::string kind;  // a NoteKind's name
  std::string text;
};

// The notes that hold for one set, or with none, for the sets that the design supports.
std::vector<Note> notes(const Design& design, const ParameterSet* only = nullptr);

}  // namespace frodosim
