// The CPU and the small devices, added to a Platform.
#include "bindings.hpp"
#include "platform.hpp"
#include "platform/machine.hpp"

namespace frodosim::vp {
namespace {

struct Cpu {
  Platform& platform;
  Machine machine;

  Cpu(Platform& host, const std::string& library, const std::optional<std::string>& entropy,
      std::uint32_t parameter_set, std::uint32_t entry, std::uint32_t image_end)
      : platform(host),
        machine(*host.with([](Subsystem& subsystem) { return &subsystem; }), library,
                entropy ? std::optional(to_bytes(*entropy)) : std::nullopt, parameter_set,
                image_end) {
    machine.core.jump(entry);
  }
};

}  // namespace

void bind_cpu(py::module_& module) {
  py::class_<Stop>(module, "Stop")
      .def(py::init<std::string, std::string, std::uint32_t>())
      .def_readonly("kind", &Stop::kind)
      .def_readonly("cause", &Stop::cause)
      .def_readonly("pc", &Stop::pc);
  py::class_<Call>(module, "Call")
      .def_readonly("operation", &Call::operation)
      .def_readonly("arguments", &Call::arguments)
      .def_readonly("instructions", &Call::instructions)
      .def_readonly("stack_bytes", &Call::stack_bytes);

  using Word = std::uint32_t;
  py::class_<Cpu>(module, "Cpu")
      .def(py::init<Platform&, const std::string&, const std::optional<std::string>&, Word, Word,
                    Word>(),
           py::keep_alive<1, 2>())
      .def("run",
           [](Cpu& cpu, Cycle until, std::int64_t effort, bool singly) {
             return cpu.platform.with(
                 [&](Subsystem&) { return cpu.machine.run(until, effort, singly); });
           })
      .def("step",
           [](Cpu& cpu) {
             return cpu.platform.with([&](Subsystem&) { return cpu.machine.step(); });
           })
      .def("get", [](Cpu& cpu, int index) { return cpu.machine.core.get(index); })
      .def("set", [](Cpu& cpu, int index, Word value) { cpu.machine.core.set(index, value); })
      .def("csr", [](Cpu& cpu, int number) { return cpu.machine.csr(number); })
      .def("mark_entry",
           [](Cpu& cpu, Word at, int operation) { cpu.machine.core.mark_entry(at, operation); })
      .def("set_breakpoint",
           [](Cpu& cpu, Word at, bool on) { return cpu.machine.core.set_breakpoint(at, on); })
      .def("code_changed", [](Cpu& cpu) { cpu.machine.core.code_changed(); })
      .def("blocks_of",
           [](Cpu& cpu, int operation) { return cpu.machine.core.blocks_of(operation); })
      .def("take_history",
           [](Cpu& cpu) {
             return py::make_tuple(py::bytes(cpu.machine.devices.take_output()),
                                   cpu.machine.meter.take_calls(), cpu.machine.take_sleeps());
           })
      .def_property_readonly("instructions",
                             [](Cpu& cpu) { return cpu.machine.core.instructions(); })
      .def_property_readonly("stack_bytes",
                             [](Cpu& cpu) { return cpu.machine.meter.stack_bytes(); })
      .def_property_readonly("exit_code",
                             [](Cpu& cpu) { return cpu.machine.devices.exit_code().value_or(0); });
}

}  // namespace frodosim::vp
