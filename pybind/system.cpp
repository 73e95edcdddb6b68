// Several engines under load, in a context of their own, run to completion from Python.
#include "system/system.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <optional>

#include "bindings.hpp"
#include "context.hpp"

namespace frodosim {
namespace {

using KindNames = std::pair<std::string, std::vector<int>>;
using ExchangeBytes = std::array<std::string, 6>;

struct SystemRun {
  std::vector<Served> served;
  std::vector<StageSpan> spans;
  Timings timings;
  std::string failure;
};

Workload workload_from(const std::vector<KindNames>& kinds, std::string_view arrivals,
                       const std::map<std::string, std::vector<ExchangeBytes>>& exchanges,
                       bool hold_keys) {
  Workload workload;
  workload.hold_keys = hold_keys;
  for (const auto& [set, operations] : kinds) {
    RequestKind& kind = workload.kinds.emplace_back(RequestKind{&find_parameter_set(set), {}});
    for (const int number : operations) kind.operations.push_back(static_cast<Operation>(number));
  }
  workload.arrivals.resize(arrivals.size() / sizeof(Arrival));
  std::memcpy(workload.arrivals.data(), arrivals.data(),
              workload.arrivals.size() * sizeof(Arrival));
  for (const auto& [set, all] : exchanges) {
    for (const auto& [keygen, encaps, pk, sk, ct, ss] : all) {
      workload.exchanges[&find_parameter_set(set)].push_back({to_bytes(keygen), to_bytes(encaps),
                                                              to_bytes(pk), to_bytes(sk),
                                                              to_bytes(ct), to_bytes(ss)});
    }
  }
  return workload;
}

// Everything here counts cycles, so a cycle is the kernel's smallest step.
class SystemSimulation {
 public:
  SystemSimulation(const Design& design, Workload workload, const SystemOptions& options) {
    const Context::Scope scope(context_);
    system_.emplace("system", design, sc_core::sc_time::from_value(1), std::move(workload),
                    options);
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
  }
  ~SystemSimulation() {
    const Context::Scope scope(context_);
    system_->power_off();
    while (sc_core::sc_pending_activity()) step();
    system_.reset();
  }
  SystemSimulation(const SystemSimulation&) = delete;
  SystemSimulation& operator=(const SystemSimulation&) = delete;

  // Runs for some milliseconds, and returns whether anything is left to do.
  bool advance() {
    constexpr std::chrono::milliseconds kSlice{20};
    bool more = true;
    context_.run([&] {
      const auto until = std::chrono::steady_clock::now() + kSlice;
      while (sc_core::sc_pending_activity() && std::chrono::steady_clock::now() < until) step();
      more = sc_core::sc_pending_activity();
      return true;
    });
    return more;
  }
  const System& system() const { return *system_; }

 private:
  // Skips any idle time, and then runs for about one operation's.
  static void step() {
    constexpr sc_dt::uint64 kStepCycles = 1 << 16;
    sc_core::sc_start(sc_core::sc_time_to_pending_activity() +
                      sc_core::sc_time::from_value(kStepCycles));
  }

  Context context_;
  std::optional<System> system_;
};

SystemRun run_system(const Design& design, Workload workload, const SystemOptions& options,
                     const std::optional<py::function>& progress) {
  SystemSimulation simulation(design, std::move(workload), options);
  for (bool more = true; more;) {
    more = simulation.advance();
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (progress) (*progress)(simulation.system().finished());
  }
  const System& system = simulation.system();
  return {system.served(), system.spans(), system.timings(), system.failure()};
}

}  // namespace

void bind_system(py::module_& module) {
  using namespace py::literals;
  module.attr("MOST_ENGINES") = kMostEngines;
  module.attr("NEVER") = kNever;
  py::class_<SystemRun>(module, "SystemRun")
      .def_property_readonly("served",
                             [](const SystemRun& run) {
                               return py::bytes(reinterpret_cast<const char*>(run.served.data()),
                                                run.served.size() * sizeof(Served));
                             })
      .def_property_readonly(
          "spans",
          [](const SystemRun& run) {
            py::list spans;
            for (const StageSpan& s : run.spans) {
              spans.append(py::make_tuple(s.request, s.operation, static_cast<int>(s.stage),
                                          s.begin, s.length));
            }
            return spans;
          })
      .def_readonly("failure", &SystemRun::failure);
  module.def(
      "run_system",
      [](const Design& design, const std::vector<KindNames>& kinds, std::string_view arrivals,
         const std::map<std::string, std::vector<ExchangeBytes>>& exchanges, bool hold_keys,
         int engines, bool shared_bus, const SystemRun* replay, Cycles deadline,
         std::size_t most_late, std::size_t traced, const std::optional<py::function>& progress) {
        const Timings* timings = replay != nullptr ? &replay->timings : nullptr;
        return run_system(design, workload_from(kinds, arrivals, exchanges, hold_keys),
                          {engines, shared_bus, timings, deadline, most_late, traced}, progress);
      },
      "design"_a, "kinds"_a, "arrivals"_a, py::kw_only(), "exchanges"_a, "hold_keys"_a,
      "engines"_a = 1, "shared_bus"_a = true, "replay"_a = nullptr, "deadline"_a = kNever,
      "most_late"_a = 0, "traced"_a = 0, "progress"_a = py::none());
}

}  // namespace frodosim
