// Knobs, designs, and what follows from a design without running it.
#include <cmath>

#include "bindings.hpp"
#include "design/check.hpp"
#include "design/hardware.hpp"
#include "design/knobs.hpp"
#include "design/notes.hpp"
#include "frodo/errors.hpp"

namespace frodosim {
namespace {

KnobValue to_knob_value(const Knob& knob, const py::handle& value) {
  try {
    if (py::isinstance<py::bool_>(value)) return value.cast<bool>();
    if (py::isinstance<py::str>(value)) return value.cast<std::string>();
    // A spreadsheet or a DataFrame hands back 16 as 16.0.
    if (py::isinstance<py::float_>(value) && std::fmod(value.cast<double>(), 1) == 0) {
      return py::int_(py::reinterpret_borrow<py::object>(value)).cast<std::int64_t>();
    }
    if (PyIndex_Check(value.ptr()) != 0) return value.cast<std::int64_t>();
    if (knob.kind == Knob::Kind::Boolean && py::hasattr(value, "dtype")) return value.cast<bool>();
    return value.cast<std::vector<std::string>>();
  } catch (const py::cast_error&) {
    constexpr std::size_t kLongestShown = 60;
    const py::object shown = py::repr(value)[py::slice(0, kLongestShown, 1)];
    throw DesignError(knob.name + " = " + shown.cast<std::string>() + " is not allowed. Use " +
                          knob.values() + ".",
                      {knob.name});
  }
}

Design make_design(const py::object& values) {
  Design design;
  for (const auto& [name, value] : py::dict(values)) {
    const Knob& knob = find_knob(py::str(name).cast<std::string>());
    knob.set(design, to_knob_value(knob, value));
  }
  check(design);
  return design;
}

py::dict values_of(const Design& design) {
  py::dict values;
  for (const Knob& knob : knobs()) values[knob.name.c_str()] = knob.get(design);
  return values;
}

// The module's DesignError, with the knobs at fault.
void bind_design_error(py::module_& module) {
  static const py::handle type = py::object(module.attr("DesignError")).release();
  type.attr("knobs") = py::tuple();
  py::register_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const DesignError& error) {
      const py::object raised = type(error.what());
      raised.attr("knobs") = py::tuple(py::cast(error.knobs));
      py::set_error(type, raised);
    }
  });
}

}  // namespace

void bind_design(py::module_& module) {
  bind_design_error(module);
  py::dict assumptions;
  for (const auto& [name, heading] : kAssumptions) assumptions[name] = heading;
  module.attr("ASSUMPTIONS") = assumptions;

  py::class_<Built>(module, "Built")
      .def_readonly("parameter", &Built::parameter)
      .def_readonly("values", &Built::values)
      .def_readonly("divides_lanes", &Built::divides_lanes)
      .def("derived", [](const Built& built, const Design& design) {
        py::dict values;
        for (const auto& [name, value] : built.derived) values[name.c_str()] = value(design);
        return values;
      });

  py::class_<Knob>(module, "Knob")
      .def_readonly("name", &Knob::name)
      .def_property_readonly(
          "kind",
          [](const Knob& knob) {
            constexpr std::array kKinds{"integer", "boolean", "choice", "sets", "operations"};
            return kKinds.at(static_cast<std::size_t>(knob.kind));
          })
      .def_readonly("default", &Knob::initial)
      .def_property_readonly("values", &Knob::values)
      .def_readonly("allows_auto", &Knob::allows_auto)
      .def_readonly("minimum", &Knob::minimum)
      .def_readonly("maximum", &Knob::maximum)
      .def_readonly("choices", &Knob::choices)
      .def_readonly("meaning", &Knob::meaning)
      .def_readonly("source", &Knob::source)
      .def_property_readonly("dataflows", [](const Knob& knob) {
        py::dict named;
        for (const auto& [dataflow, built] : knob.dataflows) {
          named[kDataflowNames.at(static_cast<std::size_t>(dataflow))] = built;
        }
        return named;
      });
  module.def("knobs", &knobs, py::return_value_policy::reference);

  py::class_<Note>(module, "Note")
      .def_readonly("knob", &Note::knob)
      .def_readonly("kind", &Note::kind)
      .def_readonly("text", &Note::text);

  py::class_<Memory>(module, "Memory")
      .def_readonly("name", &Memory::name)
      .def_readonly("role", &Memory::role)
      .def_property_readonly("width_bits", [](const Memory& m) { return m.width * m.element_bits; })
      .def_readonly("element_bits", &Memory::element_bits)
      .def_readonly("depth", &Memory::depth)
      .def("word_elements", &Memory::word, py::arg("lanes"))
      .def_property_readonly("ports", [](const Memory& m) { return m.ports.total; })
      .def_property_readonly("read_ports", [](const Memory& m) { return m.ports.reads; })
      .def_property_readonly("write_ports", [](const Memory& m) { return m.ports.writes; })
      .def_property_readonly("banks", [](const Memory& m) { return m.built.banks; })
      .def_property_readonly("built_depth", [](const Memory& m) { return m.built.depth; })
      .def_property_readonly("strobes", [](const Memory& m) { return m.built.strobes; })
      .def_property_readonly("read_bits", [](const Memory& m) { return m.built.read_bits; });

  py::class_<Hardware>(module, "Hardware")
      .def_readonly("adder_levels", &Hardware::adder_levels)
      .def_readonly("block_cycles", &Hardware::block_cycles)
      .def_readonly("hash_block_cycles", &Hardware::hash_block_cycles)
      .def_readonly("hash_core", &Hardware::hash_core)
      .def_readonly("units", &Hardware::units)
      .def_readonly("shake_cores", &Hardware::shake_cores)
      .def_readonly("aes_cores", &Hardware::aes_cores)
      .def_readonly("trivium_cores", &Hardware::trivium_cores)
      .def_readonly("distributor_bits", &Hardware::distributor_bits)
      .def_readonly("sampler_lanes", &Hardware::sampler_lanes)
      .def_readonly("small_product_lanes", &Hardware::small_product_lanes)
      .def_readonly("largest_n", &Hardware::largest_n)
      .def_readonly("shake_rows", &Hardware::shake_rows)
      .def_readonly("word", &Hardware::word)
      .def_readonly("stages", &Hardware::stages)
      .def_readonly("memories", &Hardware::memories);

  py::class_<Design>(module, "Design")
      .def(py::init(&make_design), py::arg("knobs"))
      .def("values", &values_of)
      .def("in_effect", &in_effect)
      .def("hardware", [](const Design& design) { return Hardware(design); })
      .def(
          "notes",
          [](const Design& design, const std::optional<std::string>& set) {
            return notes(design, set ? &find_parameter_set(*set) : nullptr);
          },
          py::arg("parameter_set") = py::none());
}

}  // namespace frodosim
