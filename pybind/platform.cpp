// The register map, and the peripheral as Python drives it.
#include "platform.hpp"

#include <algorithm>

#include "bindings.hpp"
#include "board/memory_map.h"  // a Platform with no CPU has the addresses of the board `basic`
#include "design/check.hpp"

namespace frodosim::vp {
namespace {

using namespace py::literals;

void bind_records(py::module_& module) {
  py::class_<reg::Field>(module, "Field")
      .def_readonly("name", &reg::Field::name)
      .def_readonly("low", &reg::Field::low)
      .def_readonly("width", &reg::Field::width)
      .def_readonly("choices", &reg::Field::choices);
  py::class_<reg::Register>(module, "Register")
      .def_readonly("name", &reg::Register::name)
      .def_readonly("offset", &reg::Register::offset)
      .def_readonly("fields", &reg::Register::fields);
  py::class_<RegisterAccess>(module, "RegisterAccess")
      .def_readonly("cycle", &RegisterAccess::cycle)
      .def_readonly("last_cycle", &RegisterAccess::last_cycle)
      .def_readonly("count", &RegisterAccess::count)
      .def_readonly("pc", &RegisterAccess::pc)
      .def_readonly("write", &RegisterAccess::write)
      .def_readonly("offset", &RegisterAccess::offset)
      .def_readonly("value", &RegisterAccess::value)
      .def_property_readonly("refusal", &refusal);
  py::class_<Transaction>(module, "Activity")
      .def_property_readonly("operation", [](const Transaction& a) { return a.command.operation; })
      .def_property_readonly("parameter_set",
                             [](const Transaction& a) { return a.command.set->name; })
      .def_readonly("begin", &Transaction::begin)
      .def_readonly("end", &Transaction::end)
      .def_readonly("fetch_cycles", &Transaction::fetch_cycles)
      .def_readonly("compute_cycles", &Transaction::compute_cycles)
      .def_readonly("store_cycles", &Transaction::store_cycles)
      .def_readonly("stages", &Transaction::stages)
      .def_readonly("error", &Transaction::error)
      .def_readonly("ignored_abort", &Transaction::ignored_abort)
      .def_readonly("outcome", &Transaction::outcome);
}

// Goes from event to event, `events` at most. Returns whether any is left.
bool advance(Subsystem& subsystem, Cycle until, int events, bool only_while_active) {
  for (; events > 0 && subsystem.now() < until; --events) {
    if (only_while_active && subsystem.next_event() == kNever) break;
    subsystem.advance_to(std::min(until, subsystem.next_event()));
  }
  return subsystem.next_event() != kNever && subsystem.now() < until;
}

// As many of the bytes as there are.
Bytes peek(Subsystem& subsystem, std::uint32_t address, std::uint32_t size) {
  if (const Memory::Region* region = subsystem.memory.region(address, 1)) {
    const Word offset = address - region->span.address;
    const std::uint8_t* first = &region->bytes[offset];
    return {first, first + std::min(size, region->span.bytes - offset)};
  }
  Bytes bytes(std::min<std::size_t>(size, 4 * reg::table().size()));
  bytes.resize(subsystem.debug_read(address - BOARD_ACCELERATOR, bytes.data(), bytes.size()));
  return bytes;
}

bool poke(Subsystem& subsystem, std::uint32_t address, std::string_view data) {
  std::uint8_t* place = subsystem.memory.at(address, data.size());
  if (place != nullptr) std::copy(data.begin(), data.end(), place);
  return place != nullptr;
}

std::pair<std::uint32_t, std::string> access(Subsystem& subsystem, std::uint32_t offset, bool write,
                                             std::uint32_t value, unsigned bytes) {
  RegisterAccess done{0, 0, 1, 0, write, offset, value};
  subsystem.access(done, std::min(bytes, 4U));
  return {done.value, refusal(done)};
}

// Makes a method of a function whose first argument is the subsystem.
template <typename Result, typename... Arguments>
auto method(Result (*function)(Subsystem&, Arguments...)) {
  return [function](Platform& platform, Arguments... arguments) {
    return platform.with([&](Subsystem& subsystem) { return function(subsystem, arguments...); });
  };
}

}  // namespace

void bind_platform(py::module_& module) {
  bind_records(module);
  module.attr("RAM_BASE") = BOARD_RAM;
  module.attr("RAM_BYTES") = BOARD_RAM_BYTES;
  module.attr("LAST_CYCLE") = kLastCycle;
  module.def("registers", [] { return reg::table(); });
  module.def("transfer_cycles", [](const Design& design, std::string_view set, unsigned operation,
                                   const Outcome* timing) {
    const Command command{&find_parameter_set(set), operation, false};
    return timing == nullptr ? transfer_cycles(in_effect(design), command)
                             : transfer_cycles(in_effect(design), command, *timing);
  });

  py::class_<Platform>(module, "Platform")
      .def(
          py::init([](const Design& design, const std::string& resolution, const std::string& rtl) {
            return std::make_unique<Platform>(design, resolution_named(resolution), rtl, false,
                                              false,
                                              std::vector<Span>{{BOARD_RAM, BOARD_RAM_BYTES}});
          }),
          "design"_a, "resolution"_a, "rtl"_a = "")
      .def_property_readonly("cycle", method(+[](Subsystem& s) { return s.now(); }))
      .def_property_readonly("irq", method(+[](Subsystem& s) { return s.irq(); }))
      .def("advance", method(&advance))
      .def("access", method(&access))
      .def("poke", method(&poke))
      .def("peek",
           [](Platform& platform, std::uint32_t address, std::uint32_t size) {
             return to_python(method(&peek)(platform, address, size));
           })
      .def("drive_reset", method(+[](Subsystem& s, bool level) { s.drive_reset(level); }))
      .def("inject", method(+[](Subsystem& s, int fault, std::int64_t start) {
             s.inject(static_cast<InjectedFault>(fault), start);
           }))
      .def_property_readonly("starts", method(+[](Subsystem& s) { return s.starts(); }))
      .def("polls", method(+[](Subsystem& s) { return s.polls(); }))
      .def("take_history", method(+[](Subsystem& s) {
             History taken = s.take_history();
             return std::tuple(std::move(taken.transactions), std::move(taken.accesses),
                               std::move(taken.irq_edges));
           }));
  module.def("board_platform", [](const Design& design, const std::string& rtl, bool logging,
                                  bool tracks, const std::vector<std::pair<Word, Word>>& memories) {
    std::vector<Span> spans;
    spans.reserve(memories.size());
    for (const auto& [address, bytes] : memories) spans.push_back({address, bytes});
    return std::make_unique<Platform>(design, Resolution::Burst, rtl, logging, tracks, spans);
  });
}

}  // namespace frodosim::vp
