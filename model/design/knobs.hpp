// The knobs by name: what each may be, and how to read and set it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "design/design.hpp"

namespace frodosim {

using KnobValue = std::variant<bool, std::int64_t, std::string, std::vector<std::string>>;

struct Knob {
  enum class Kind { Integer, Boolean, Choice, Sets, Operations };

  std::string name;
  Kind kind = Kind::Integer;
  KnobValue initial;
  bool allows_auto = false;
  int minimum = 0;
  int maximum = 0;
  std::vector<KnobValue> choices;  // empty where the whole range will do
  std::string meaning;
  std::string source;  // of a calibrated default

  std::function<KnobValue(const Design&)> get;
  std::function<void(Design&, const KnobValue&)> store;

  // What the knob may be, in words.
  std::string values() const;

  // Throws DesignError, which says what would do, unless the knob can take the value.
  void set(Design& design, const KnobValue& value) const;
};

const std::vector<Knob>& knobs();

// Throws DesignError for an unknown name.
const Knob& find_knob(std::string_view name);

}  // namespace frodosim
