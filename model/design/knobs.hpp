// The knobs by name: what each may be, and how to read and set it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "design/design.hpp"

namespace frodosim {

using KnobValue = std::variant<bool, std::int64_t, std::string, std::vector<std::string>>;

// What a dataflow's reference RTL builds of one knob.
struct Built {
  // Of the top module, or empty. A choice is its place among the knob's choices, and a flag 0 or 1.
  std::string parameter{};
  std::vector<KnobValue> values{};  // empty for all that the knob may be
  bool divides_lanes = false;       // once capped at matrix.lanes, it must divide them

  // Parameters that follow from it together with other knobs.
  std::map<std::string, int (*)(const Design&)> derived{};
};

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

  // The dataflows to which it applies. In any other it is legal, and changes nothing.
  std::map<Dataflow, Built> dataflows;

  std::function<KnobValue(const Design&)> get;
  std::function<void(Design&, const KnobValue&)> store;

  // For the table: it applies to that dataflow, whose RTL builds only the default unless told more.
  Knob&& rows(std::optional<Built> built = {}) && {
    return std::move(*this).in(Dataflow::Rows, std::move(built));
  }
  Knob&& array(std::optional<Built> built = {}) && {
    return std::move(*this).in(Dataflow::Array, std::move(built));
  }
  Knob&& in(Dataflow dataflow, std::optional<Built> built) && {
    dataflows[dataflow] = std::move(built).value_or(Built{"", {initial}});
    return std::move(*this);
  }

  // What the knob may be, in words.
  std::string values() const;

  // Throws DesignError, which says what would do, unless the knob can take the value.
  void set(Design& design, const KnobValue& value) const;
};

const std::vector<Knob>& knobs();

// Throws DesignError for an unknown name.
const Knob& find_knob(std::string_view name);

}  // namespace frodosim
