// An accelerator in a context of its own, run to completion from Python.
#include <algorithm>
#include <optional>

#include "bindings.hpp"
#include "context.hpp"
#include "control/accelerator.hpp"
#include "frodo/errors.hpp"

namespace frodosim {
namespace {

// Between two looks for Ctrl-C: some tens of milliseconds at the slowest.
constexpr double kSliceCycles = 1 << 18;

Operation operation_named(const std::string& name) {
  const auto* found = std::find(kOperationNames.begin(), kOperationNames.end(), name);
  if (found == kOperationNames.end()) {
    throw InputError("unknown operation '" + name + "'. Use keygen, encaps or decaps.");
  }
  return static_cast<Operation>(found - kOperationNames.begin());
}

class Simulator {
 public:
  Simulator(const Design& design, const std::string& resolution) {
    const Context::Scope scope(context_);
    accelerator_.emplace("accelerator", design, resolution_named(resolution),
                         sc_core::sc_time(1, sc_core::SC_NS));
  }
  ~Simulator() {
    const Context::Scope scope(context_);
    accelerator_.reset();
  }
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;

  Outcome run(const Job& job) {
    const py::gil_scoped_release released;
    const std::lock_guard one_at_a_time(running_);
    for (bool first = true;; first = false) {
      {
        const Context::Scope scope(context_);
        if (first) {
          accelerator_->abort();  // a run that Ctrl-C cut short
          accelerator_->start(job);
        }
        sc_core::sc_start(kSliceCycles, sc_core::SC_NS);
        if (!accelerator_->busy()) return accelerator_->take();
      }
      const py::gil_scoped_acquire acquired;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    }
  }

 private:
  Context context_;
  std::optional<Accelerator> accelerator_;
  std::mutex running_;
};

}  // namespace

void bind_simulator(py::module_& module) {
  using namespace py::literals;
  using View = std::string_view;
  py::register_exception<SimulationError>(module, "SimulationError", PyExc_RuntimeError);
  py::class_<Simulator>(module, "Simulator")
      .def(py::init<const Design&, const std::string&>(), "design"_a, "resolution"_a = "burst")
      .def(
          "run",
          [](Simulator& simulator, View set, const std::string& operation, View randomness, View pk,
             View sk, View ct, std::uint64_t mask_seed, bool tracks, bool accesses, bool golden,
             const std::optional<std::pair<Cycle, Cycle>>& window, bool words) {
            const auto [begin, end] = window.value_or(std::pair<Cycle, Cycle>{0, kNever});
            return simulator.run({&find_parameter_set(set), operation_named(operation),
                                  to_bytes(randomness), to_bytes(pk), to_bytes(sk), to_bytes(ct),
                                  mask_seed,
                                  Recording{tracks, accesses, golden, begin, end, words}});
          },
          "parameter_set"_a, "operation"_a, py::kw_only(), "randomness"_a = py::bytes(),
          "pk"_a = py::bytes(), "sk"_a = py::bytes(), "ct"_a = py::bytes(), "mask_seed"_a = 0,
          "tracks"_a = false, "accesses"_a = false, "golden"_a = false, "window"_a = py::none(),
          "words"_a = false);
}

}  // namespace frodosim
