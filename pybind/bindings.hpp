// The parts of the extension module, one to a file.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <string_view>

#include "frodo/errors.hpp"
#include "frodo/parameter_set.hpp"
#include "sim/cycle.hpp"

namespace frodosim {

namespace py = pybind11;

void bind_scheme(py::module_& module);
void bind_design(py::module_& module);
void bind_outcome(py::module_& module);
void bind_simulator(py::module_& module);
namespace vp {
void bind_platform(py::module_& module);
void bind_cpu(py::module_& module);
}  // namespace vp

inline Resolution resolution_named(const std::string& name) {
  if (name == "burst") return Resolution::Burst;
  if (name == "cycle") return Resolution::Cycle;
  if (name == "clocked") return Resolution::Clocked;
  throw InputError("unknown resolution '" + name + "'. Use burst, cycle or clocked.");
}

inline py::bytes to_python(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes to_bytes(std::string_view bytes) { return {bytes.begin(), bytes.end()}; }

}  // namespace frodosim
