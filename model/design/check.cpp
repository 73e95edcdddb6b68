// The checks on each knob's value, and across knobs.
#include "design/check.hpp"

#include <algorithm>
#include <cctype>

#include "design/hardware.hpp"
#include "design/knobs.hpp"
#include "frodo/errors.hpp"
#include "frodo/parameter_set.hpp"

namespace frodosim {
namespace {

using Names = std::vector<std::string>;

std::string text(const KnobValue& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* number = std::get_if<std::int64_t>(&value)) return std::to_string(*number);
  if (const auto* word = std::get_if<std::string>(&value)) return '"' + *word + '"';
  std::string list;
  for (const std::string& name : std::get<Names>(value)) {
    list += (list.empty() ? "" : ", ") + text(name);
  }
  return '[' + list + ']';
}

KnobValue lowered(KnobValue value) {
  if (auto* word = std::get_if<std::string>(&value)) {
    for (char& c : *word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return value;
}

bool is_list(const Knob& knob) {
  return knob.kind == Knob::Kind::Sets || knob.kind == Knob::Kind::Operations;
}

std::string proper_name(const Knob& knob, const std::string& name) {
  try {
    if (knob.kind == Knob::Kind::Sets) return find_parameter_set(name).name;
    const auto lower = std::get<std::string>(lowered(name));
    return kOperationNames.at(static_cast<std::size_t>(find_operation(lower)));
  } catch (const InputError& error) {
    throw DesignError(knob.name + ": " + error.what(), {knob.name});
  }
}

// The sets or operations that a value names, once each and in their usual order.
KnobValue listed(const Knob& knob, const KnobValue& value) {
  if (lowered(value) == KnobValue{std::string{"all"}}) return knob.initial;
  Names given;
  if (const auto* one = std::get_if<std::string>(&value)) given = {*one};
  if (const auto* many = std::get_if<Names>(&value)) given = *many;
  if (given.empty()) return value;
  for (std::string& name : given) name = proper_name(knob, name);
  Names names;
  for (const std::string& name : std::get<Names>(knob.initial)) {
    if (std::count(given.begin(), given.end(), name) > 0) names.push_back(name);
  }
  return names;
}

bool allows(const Knob& knob, const KnobValue& value) {
  if (!knob.choices.empty()) return std::count(knob.choices.begin(), knob.choices.end(), value) > 0;
  if (knob.kind == Knob::Kind::Boolean) return std::holds_alternative<bool>(value);
  if (is_list(knob)) {
    return std::holds_alternative<Names>(value) && !std::get<Names>(value).empty();
  }
  if (knob.allows_auto && value == KnobValue{std::string{"auto"}}) return true;
  const auto* number = std::get_if<std::int64_t>(&value);
  return number != nullptr && *number >= knob.minimum && *number <= knob.maximum;
}

void check_array(const Design& design) {
  const std::string cores = "shake.cores = " + std::to_string(design.shake_cores);
  if (design.shake_cores > kMostStages) {
    throw DesignError(
        cores + " is more than an array can have. Use 1 to " + std::to_string(kMostStages) + ".",
        {"shake.cores", "matrix.dataflow"});
  }
  const int least = kNbar * design.shake_cores;
  for (int word = 1; word <= kWidestWord; word *= 2) {
    if (design.lanes == least * word) return;
  }
  throw DesignError("matrix.lanes = " + std::to_string(design.lanes) +
                        " does not suit an array with " + cores +
                        ": each core has 8 lanes for each of a word's 1, 2 or 4 elements. Use " +
                        std::to_string(least) + ", " + std::to_string(2 * least) + " or " +
                        std::to_string(4 * least) + ".",
                    {"matrix.lanes", "shake.cores", "matrix.dataflow"});
}

}  // namespace

std::string Knob::values() const {
  if (kind == Kind::Boolean) return "true or false";
  if (kind == Kind::Sets) return "a list of one or more parameter sets";
  if (kind == Kind::Operations) return "a list of one or more of keygen, encaps and decaps";
  if (choices.empty()) {
    return (allows_auto ? "\"auto\", or " : "") + std::to_string(minimum) + " to " +
           std::to_string(maximum);
  }
  std::string list = text(choices.front());
  for (std::size_t i = 1; i < choices.size(); ++i) {
    list += (i + 1 == choices.size() ? " or " : ", ") + text(choices[i]);
  }
  return list;
}

void Knob::set(Design& design, const KnobValue& value) const {
  const KnobValue plain = is_list(*this) ? listed(*this, value) : lowered(value);
  if (!allows(*this, plain)) {
    throw DesignError(name + " = " + text(value) + " is not allowed. Use " + values() + ".",
                      {name});
  }
  store(design, plain);
}

const Knob& find_knob(std::string_view name) {
  for (const Knob& knob : knobs()) {
    if (knob.name == name) return knob;
  }
  throw DesignError("unknown key " + std::string(name) + ".");
}

Design in_effect(const Design& design) {
  Design built = design;
  for (const Knob& knob : knobs()) {
    if (knob.dataflows.count(design.dataflow) == 0) knob.store(built, knob.initial);
  }
  if (design.dataflow == Dataflow::Array) {
    built.io = Io::Streamed;
    const int word = design.lanes / kNbar / std::max(design.shake_cores, 1);
    built.bus_width_bits = std::max(design.bus_width_bits, word * kElementBits);
  }
  return built;
}

void check(const Design& design) {
  Design copy = design;
  for (const Knob& knob : knobs()) knob.set(copy, knob.get(design));

  if (design.dataflow == Dataflow::Array) return check_array(design);
  if (design.io == Io::Streamed) {
    throw DesignError(
        "memory.io = \"streamed\" needs matrix.dataflow = \"array\": the rows dataflow reads a "
        "ciphertext more than once.",
        {"memory.io", "matrix.dataflow"});
  }
  if (design.masked_decrypt && design.multiplier_bits < kElementBits) {
    throw DesignError(
        "matrix.masked_decrypt = true needs matrix.multiplier_bits = 16, because a random share "
        "of S is as wide as q.",
        {"matrix.masked_decrypt", "matrix.multiplier_bits"});
  }
  if (design.shake_fold > 1 && design.unroll > 1) {
    throw DesignError("shake.fold = " + std::to_string(design.shake_fold) +
                          " needs shake.unroll = 1: a core does either part of a round in a cycle, "
                          "or several rounds.",
                      {"shake.fold", "shake.unroll"});
  }
  if (const int levels = Hardware(design).adder_levels; design.adder_stages > levels) {
    throw DesignError(
        "matrix.adder_stages = " + std::to_string(design.adder_stages) + " is more than the " +
            std::to_string(levels) + " levels that matrix.adder has at matrix.lanes = " +
            std::to_string(design.lanes) + ". Use " + std::to_string(levels) + " or fewer.",
        {"matrix.adder_stages", "matrix.adder", "matrix.lanes"});
  }
}

}  // namespace frodosim
