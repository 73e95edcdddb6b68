#include "design/shape.hpp"

#include <algorithm>

#include "sim/cycle.hpp"

namespace frodosim {
namespace {

int lanes_for(const Design& design, Operation operation) {
  const std::array<AutoInt, 3> asked = {design.keygen_lanes, design.encaps_lanes,
                                        design.decaps_lanes};
  return std::min(design.lanes, asked.at(static_cast<int>(operation)).value_or(design.lanes));
}

Maker maker_for(const Design& design, const ParameterSet& set) {
  if (design.generator == GeneratorKind::Trivium) return Maker::Trivium;
  return design.generator == GeneratorKind::Standard && set.uses_aes ? Maker::Aes : Maker::Shake;
}

}  // namespace

Shape::Shape(const Design& design, const ParameterSet& set, Operation operation)
    : operation(operation),
      n(set.n),
      lanes(lanes_for(design, operation)),
      small_lanes(std::min(lanes, design.small_product_lanes)),
      sampler_lanes(std::min(lanes, design.sampler_lanes.value_or(lanes))),
      held_rows(design.s_rows_per_pass),
      passes(kNbar / held_rows),
      maker(maker_for(design, set)) {
  // A FIFO never holds a row, so nothing can wrap around its end.
  const bool padded = design.packing == Packing::Padded || design.row_buffers == 0;
  stride = padded ? ceil_div(n, lanes) * lanes : n;
  row_makers = maker == Maker::Shake ? std::clamp(design.row_buffers, 1, design.shake_cores) : 1;

  const bool hash_core_is_free = maker != Maker::Shake || design.hash_core == HashCore::Separate;
  overlap_sampling = design.overlap_sampling && hash_core_is_free;
  hash_b_by_rows = design.overlap_hashing && hash_core_is_free;
  late_errors = overlap_sampling || passes > 1;
  b_in_b_prime = operation == Operation::Keygen && (passes > 1 || hash_b_by_rows);
}

bool supports(const Design& design, const ParameterSet& set) {
  const auto& names = design.parameter_sets;
  return std::any_of(names.begin(), names.end(),
                     [&](const std::string& name) { return &find_parameter_set(name) == &set; });
}

bool supports(const Design& design, Operation operation) {
  const char* name = kOperationNames.at(static_cast<std::size_t>(operation));
  return std::count(design.operations.begin(), design.operations.end(), name) > 0;
}

}  // namespace frodosim
