// An operation's outcome. Each field is converted when it is asked for.
#include "control/outcome.hpp"

#include <pybind11/numpy.h>

#include "bindings.hpp"

namespace frodosim {
namespace {

const char* phase_name(std::size_t phase) { return kPhaseNames.at(phase); }
const char* stall_name(std::size_t stall) { return kStallNames.at(stall).name; }
using Namer = const char* (*)(std::size_t);

template <class Item>
py::bytes raw(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

py::list tuples(const std::vector<Interval>& intervals) {
  py::list list;
  for (const auto& [begin, end, value] : intervals) list.append(py::make_tuple(begin, end, value));
  return list;
}

template <class Owner, class Item>
auto bytes_of(std::vector<Item> Owner::*field) {
  return [field](const Owner& owner) { return raw(owner.*field); };
}

template <std::size_t kSize>
auto counts_of(std::array<Cycles, kSize> Outcome::*field, Namer name) {
  return [field, name](const Outcome& outcome) {
    py::dict counts;
    for (std::size_t i = 0; i < kSize; ++i) counts[name(i)] = (outcome.*field)[i];
    return counts;
  };
}

auto spans_of(std::vector<Interval> Outcome::*field, Namer name) {
  return [field, name](const Outcome& outcome) {
    py::list spans;
    for (const auto& [begin, end, value] : outcome.*field) {
      spans.append(py::make_tuple(begin, end, name(value)));
    }
    return spans;
  };
}

template <class Owner, class Value, class Convert>
auto dict_of(Named<Value> Owner::*field, Convert convert) {
  return [field, convert](const Owner& owner) {
    py::dict dict;
    for (const auto& [name, value] : owner.*field) dict[name.c_str()] = convert(value);
    return dict;
  };
}

template <class Owner, class Value>
auto dict_of(Named<Value> Owner::*field) {
  return dict_of(field, [](const Value& value) { return py::cast(value); });
}

py::list traffic_of(const Outcome& outcome) {
  py::list bursts;
  for (const auto& [memory, write, first, count, begin, end] : outcome.traffic) {
    const char* name = memory == Mem::PublicKey   ? "public_key"
                       : memory == Mem::SecretKey ? "secret_key"
                                                  : "ciphertext";
    bursts.append(py::make_tuple(begin, end, name, write, first, count));
  }
  return bursts;
}

py::list streams_of(const Outcome& outcome) {
  py::list spans;
  for (const auto& [item, write, offset, bytes, begin, end] : outcome.streams) {
    const char* name = kHostItemNames.at(static_cast<std::size_t>(item));
    spans.append(py::make_tuple(begin, end, name, write, offset, bytes));
  }
  return spans;
}

// Columns that share the outcome's memory, since a log may have millions of rows.
auto columns_of(Named<WordLog> Outcome::*field) {
  return [field](const py::object& outcome) {
    py::dict logs;
    for (const auto& [name, log] : outcome.cast<const Outcome&>().*field) {
      const auto rows = static_cast<py::ssize_t>(log.rows.size());
      const std::array names{"cycle", "address", "first_lane", "lanes", "lane_step"};
      static_assert(sizeof(WordLog::Row) == 5 * sizeof(std::int32_t));
      const py::array_t<std::int32_t> table(
          {rows, py::ssize_t{5}}, reinterpret_cast<const std::int32_t*>(log.rows.data()), outcome);
      const py::object transposed = table.attr("T");
      py::dict columns;
      for (std::size_t i = 0; i < names.size(); ++i) columns[names[i]] = transposed[py::int_(i)];
      columns["data"] =
          py::array_t<Element>({rows, py::ssize_t{log.width}}, log.data.data(), outcome);
      logs[name.c_str()] = columns;
    }
    return logs;
  };
}

}  // namespace

void bind_outcome(py::module_& module) {
  module.attr("PHASES") = py::tuple(py::cast(kPhaseNames));
  py::dict stalls;
  for (const auto& [name, meaning] : kStallNames) stalls[name] = meaning;
  module.attr("STALLS") = stalls;

  py::class_<StepSpan>(module, "Step")
      .def_readonly("name", &StepSpan::name)
      .def_readonly("unit", &StepSpan::unit)
      .def_property_readonly(
          "phase", [](const StepSpan& step) { return phase_name(static_cast<int>(step.phase)); })
      .def_readonly("begin", &StepSpan::begin)
      .def_readonly("end", &StepSpan::end)
      .def_readonly("reads", &StepSpan::reads)
      .def_readonly("writes", &StepSpan::writes);

  py::class_<Snapshot>(module, "Snapshot")
      .def_readonly("phase", &Snapshot::phase)
      .def_readonly("cycle", &Snapshot::cycle)
      .def_property_readonly("memories", dict_of(&Snapshot::memories));

  using O = Outcome;
  py::class_<O>(module, "Outcome")
      .def_property_readonly("pk", bytes_of(&O::pk))
      .def_property_readonly("sk", bytes_of(&O::sk))
      .def_property_readonly("ct", bytes_of(&O::ct))
      .def_property_readonly("ss", bytes_of(&O::ss))
      .def_readonly("cycles", &O::cycles)
      .def_readonly("mac_cycles", &O::mac_cycles)
      .def_property_readonly("phases", counts_of(&O::phases, phase_name))
      .def_property_readonly("phase_mac_cycles", counts_of(&O::phase_mac_cycles, phase_name))
      .def_property_readonly("stalls", counts_of(&O::stalls, stall_name))
      .def_property_readonly("busy", dict_of(&O::busy))
      .def_property_readonly("accesses", dict_of(&O::accesses))
      .def_property_readonly("io_accesses", dict_of(&O::io_accesses))
      .def_property_readonly("traffic", traffic_of)
      .def_property_readonly("streams", streams_of)
      .def_readonly("lanes", &O::lanes)
      .def_readonly("row_make_cycles", &O::row_make_cycles)
      .def_readonly("row_use_cycles", &O::row_use_cycles)
      .def_readonly("steps", &O::steps)
      .def_property_readonly("phase_spans", spans_of(&O::phase_spans, phase_name))
      .def_property_readonly("stall_spans", spans_of(&O::stall_spans, stall_name))
      .def_property_readonly("tracks", dict_of(&O::tracks, tuples))
      .def_property_readonly("access_log", dict_of(&O::access_log, raw<LoggedAccess>))
      .def_property_readonly("write_log", columns_of(&O::write_log))
      .def_property_readonly("read_log", columns_of(&O::read_log))
      .def_readonly("snapshots", &O::snapshots)
      .def_property_readonly("matrix_a", bytes_of(&O::matrix_a))
      .def_property_readonly("registers", dict_of(&O::registers, raw<std::uint8_t>));
}

}  // namespace frodosim
