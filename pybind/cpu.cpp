// A board's CPU and devices, added to a Platform.
#include <algorithm>

#include "bindings.hpp"
#include "platform.hpp"
#include "platform/devices/kinds.hpp"
#include "platform/machine.hpp"

namespace frodosim::vp {
namespace {

struct HostedMachine : Machine {
  Platform& platform;

  HostedMachine(Platform& host_platform, const Setup& setup)
      : Machine(*host_platform.with([](Subsystem& subsystem) { return &subsystem; }), setup),
        platform(host_platform) {}
};

// Makes a method of a function that may reach the SystemC kernel.
template <typename Result, typename... Arguments>
auto hosted(Result (*function)(Machine&, Arguments...)) {
  return [function](HostedMachine& machine, Arguments... arguments) {
    return machine.platform.with([&](Subsystem&) { return function(machine, arguments...); });
  };
}

// A debugger's access: a whole word where it can be, as a device's register may need.
Access debug_access(const Machine& machine, Word address, std::size_t left) {
  return {address, address % 4 == 0 && left >= 4 ? 4U : 1U, machine.core.now(), machine.core.pc(),
          true};
}

// As many of the bytes as can be read.
Bytes debug_read(Machine& machine, Word address, Word size) {
  Bytes bytes;
  try {
    while (bytes.size() < size) {
      const Access access = debug_access(machine, address + bytes.size(), size - bytes.size());
      const Word value = machine.bus.load(access);
      for (unsigned i = 0; i < access.bytes; ++i) bytes.push_back(value >> 8 * i);
    }
  } catch (const Fault&) {  // NOLINT(bugprone-empty-catch): the bytes end here
  }
  return bytes;
}

bool debug_write(Machine& machine, Word address, std::string_view data) {
  try {
    for (std::size_t done = 0; done < data.size();) {
      const Access access = debug_access(machine, address + done, data.size() - done);
      Word value = 0;
      for (unsigned i = 0; i < access.bytes; ++i)
        value |= Word{std::uint8_t(data[done++])} << 8 * i;
      machine.bus.store(access, value);
    }
  } catch (const Fault&) {
    return false;
  } catch (const Stop&) {
    return false;
  }
  machine.core.code_changed();
  return true;
}

// The runs of pages that hold anything but zeros.
std::vector<std::pair<Word, Word>> used_memory(const Memory& memory) {
  static const std::array<std::uint8_t, 1024> kZeros{};
  std::vector<std::pair<Word, Word>> runs;
  for (const Memory::Region& region : memory.regions()) {
    bool in_run = false;
    for (Word offset = 0; offset < region.span.bytes; offset += kZeros.size()) {
      const bool used = !std::equal(kZeros.begin(), kZeros.end(), &region.bytes[offset]);
      if (used && !in_run) runs.emplace_back(region.span.address + offset, 0);
      if (used) runs.back().second += kZeros.size();
      in_run = used;
    }
  }
  return runs;
}

void bind_setup(py::module_& module) {
  module.def("device_kinds", [] {
    py::dict kinds;
    for (const DeviceKind& kind : device_kinds()) {
      py::list registers;
      for (const auto& [name, offset, description] : kind.registers) {
        registers.append(py::make_tuple(name, offset, description));
      }
      kinds[kind.name.c_str()] =
          py::make_tuple(kind.bytes, kind.compatible, kind.register_bits, registers);
    }
    return kinds;
  });
  py::class_<Setup>(module, "Setup")
      .def(py::init())
      .def_readwrite("unicorn_library", &Setup::unicorn_library)
      .def_readwrite("cpu", &Setup::cpu)
      .def_readwrite("clock_hz", &Setup::clock_hz)
      .def_readwrite("timer_hz", &Setup::timer_hz)
      .def_readwrite("devices", &Setup::devices)
      .def_readwrite("stubs", &Setup::stubs)
      .def("set_entropy",
           [](Setup& setup, std::string_view bytes) { setup.entropy = to_bytes(bytes); })
      .def_readwrite("parameter_set", &Setup::parameter_set)
      .def_readwrite("entry", &Setup::entry)
      .def_readwrite("tohost", &Setup::tohost)
      .def_readwrite("fromhost", &Setup::fromhost)
      .def_readwrite("spare", &Setup::spare)
      .def_readwrite("operations", &Setup::operations)
      .def_readwrite("boundaries", &Setup::boundaries)
      .def_readwrite("functions", &Setup::functions)
      .def_readwrite("marks_frames", &Setup::marks_frames);
}

void bind_findings(py::module_& module) {
  py::class_<Stop>(module, "Stop")
      .def(py::init<std::string, std::string, Word>())
      .def_readonly("kind", &Stop::kind)
      .def_readonly("cause", &Stop::cause)
      .def_readonly("pc", &Stop::pc);
  py::class_<Call>(module, "Call")
      .def_readonly("operation", &Call::operation)
      .def_readonly("arguments", &Call::arguments)
      .def_readonly("instructions", &Call::instructions)
      .def_readonly("cycles", &Call::cycles)
      .def_readonly("stack_bytes", &Call::stack_bytes);
}

// Records with few fields cross as tuples, which cost the compiler far less than classes.
template <typename Records, typename Convert>
py::list tuples(const Records& records, Convert convert) {
  py::list list;
  for (const auto& record : records) list.append(convert(record));
  return list;
}

}  // namespace

void bind_cpu(py::module_& module) {
  bind_setup(module);
  bind_findings(module);
  using M = HostedMachine;
  py::class_<M>(module, "Cpu")
      .def(py::init([](Platform& platform, const Setup& setup) {
             return std::make_unique<M>(platform, setup);
           }),
           py::keep_alive<1, 2>())
      .def("run", hosted(+[](Machine& m, Cycle until, std::int64_t effort, bool eager) {
             return m.run(until, effort, eager);
           }))
      .def("step", hosted(+[](Machine& m) { return m.step(); }))
      .def("get", hosted(+[](Machine& m, int number) { return m.cpu->get(number); }))
      .def("set", hosted(+[](Machine& m, int number, Word to) { return m.cpu->set(number, to); }))
      .def("peek", [](M& m, Word address,
                      Word size) { return to_python(hosted(&debug_read)(m, address, size)); })
      .def("poke", hosted(&debug_write))
      .def("set_breakpoint",
           [](M& m, Word address, bool on) {
             m.core.set_breakpoint(address, on);
             return m.core.is_code(address);
           })
      .def("set_watches",
           [](M& m, const std::vector<std::tuple<Word, Word, bool, bool, bool>>& wanted) {
             std::vector<Watch> watches;
             watches.reserve(wanted.size());
             for (const auto& [address, bytes, reads, writes, dma] : wanted) {
               watches.push_back({{address, bytes}, reads, writes, dma});
             }
             m.bus.set_watches(std::move(watches));
             m.core.watches_changed();
           })
      .def("take_hits",
           [](M& m) {
             return tuples(m.bus.take_hits(), [](const Hit& hit) {
               return py::make_tuple(hit.watch, hit.address, hit.write);
             });
           })
      .def("take_history",
           [](M& m) {
             return py::make_tuple(py::bytes(std::exchange(m.host.output, {})),
                                   m.meter.take_calls(), m.take_sleeps());
           })
      .def("configured_loans",
           [](M& m) {
             const auto loans = m.platform.with([](Subsystem& s) { return s.configured_loans(); });
             return tuples(loans, [](const Loan& loan) {
               return py::make_tuple(static_cast<int>(loan.buffer), loan.address, loan.bytes,
                                     loan.written);
             });
           })
      .def("stacks",
           [](M& m) {
             return tuples(m.meter.stacks.used(), [](const Stack& stack) {
               return py::make_tuple(stack.top, stack.lowest, stack.floor, stack.base);
             });
           })
      .def("call_tree",
           [](M& m) {
             return tuples(m.meter.profile.nodes(m.core.now()), [](const Node& node) {
               return py::make_tuple(node.parent, node.function, node.own_cycles, node.calls);
             });
           })
      .def("frames", [](M& m) { return m.meter.profile.frames(); })
      .def("cycles_by_address", [](M& m) { return m.meter.profile.spent(m.core.now()); })
      .def("take_freed_stack", [](M& m) { return m.meter.stacks.take_peaks(); })
      .def("faults",
           [](M& m) {
             return tuples(m.cpu->faults, [](const auto& each) {
               const TakenFault& fault = each.second;
               return py::make_tuple(fault.first, each.first, fault.cause, fault.times);
             });
           })
      .def("blocks_of", [](M& m, int operation) { return m.core.blocks_of(operation); })
      .def("is_unwritten",
           [](M& m, Word at, Word size) { return m.bus.memory.is_unwritten(at, size); })
      .def("used_memory", [](M& m) { return used_memory(m.bus.memory); })
      .def("set_debugged", [](M& m, bool on) { m.debugged = on; })
      .def_property_readonly(
          "lends_memory",
          [](M& m) { return m.platform.with([](Subsystem& s) { return !s.loans().empty(); }); })
      .def_property_readonly("pc", [](M& m) { return m.core.pc(); })
      .def_property_readonly("instructions", [](M& m) { return m.core.instructions(); })
      .def_property_readonly("idle_cycles", [](M& m) { return m.idle_cycles(); })
      .def_property_readonly("started_at", [](M& m) { return m.started_at(); })
      .def_property_readonly("entropy_used", [](M& m) { return m.host.entropy_used; })
      .def_property_readonly("exit_code", [](M& m) { return m.host.exit_code.value_or(0); });
}

}  // namespace frodosim::vp
