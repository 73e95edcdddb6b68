// An accelerator in a context of its own, run to completion from Python.
#include <optional>
#include <utility>

#include "bindings.hpp"
#include "context.hpp"
#include "control/accelerator.hpp"
#include "frodo/errors.hpp"

namespace frodosim {
namespace {

// Between two looks for Ctrl-C: some tens of milliseconds at the slowest.
constexpr double kSliceCycles = 1 << 18;
// A clock runs on to the end of a slice, so its slices are short.
constexpr double kClockedSliceCycles = 1 << 13;

class Simulator {
 public:
  Simulator(const Design& design, const std::string& resolution) {
    const Context::Scope scope(context_);
    const sc_core::sc_time period(1, sc_core::SC_NS);
    if (resolution_named(resolution) == Resolution::Clocked) {
      accelerator_.emplace("accelerator", design, clock_.emplace("clock", period));
    } else {
      accelerator_.emplace("accelerator", design, resolution_named(resolution), period);
    }
  }
  ~Simulator() {
    const Context::Scope scope(context_);
    accelerator_.reset();
    clock_.reset();
  }
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;

  Outcome run(const Job& job) {
    std::optional<Outcome> outcome;
    bool started = false;
    context_.run([&] {
      if (!std::exchange(started, true)) {
        accelerator_->abort();  // a run that Ctrl-C or a fork cut short
        accelerator_->start(job);
      }
      sc_core::sc_start(clock_ ? kClockedSliceCycles : kSliceCycles, sc_core::SC_NS);
      if (!accelerator_->busy()) outcome = accelerator_->take();
      return outcome.has_value();
    });
    return std::move(*outcome);
  }

 private:
  Context context_;
  std::optional<sc_core::sc_clock> clock_;
  std::optional<Accelerator> accelerator_;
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
            return simulator.run({&find_parameter_set(set), find_operation(operation),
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
