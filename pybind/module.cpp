// The extension module `frodosim._core`.
#include "bindings.hpp"
#include "frodo/errors.hpp"

namespace frodosim {
void bind_system(py::module_& module);
}  // namespace frodosim

// libsystemc refers to sc_main, so it must be found when the module loads. Nothing calls it.
extern "C" __attribute__((visibility("default"))) int sc_main(int /*argc*/, char** /*argv*/) {
  return 0;
}

PYBIND11_MODULE(_core, module) {
  using namespace frodosim;
  py::register_exception<DesignError>(module, "DesignError", PyExc_ValueError);
  py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  module.attr("MODEL_DIGEST") = FRODOSIM_MODEL_DIGEST;
  bind_scheme(module);
  bind_design(module);
  bind_outcome(module);
  bind_simulator(module);
  bind_system(module);
  vp::bind_platform(module);
  vp::bind_cpu(module);
}
