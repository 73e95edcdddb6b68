#include "system/system.hpp"

#include <algorithm>
#include <utility>

#include "design/shape.hpp"
#include "frodo/errors.hpp"

namespace frodosim {
namespace {

void check_exchange(const ParameterSet& set, const Exchange& data) {
  const auto has = [](const Bytes& bytes, int size) {
    return static_cast<int>(bytes.size()) == size;
  };
  if (has(data.keygen_randomness, set.keygen_random_bytes()) &&
      has(data.encaps_randomness, set.encaps_random_bytes()) && has(data.pk, set.pk_bytes()) &&
      has(data.sk, set.sk_bytes()) && has(data.ct, set.ct_bytes()) &&
      has(data.ss, set.secret_bytes)) {
    return;
  }
  throw InputError("an exchange does not have the sizes of " + set.name + ".");
}

void check_kind(const Design& design, const Workload& workload, const RequestKind& kind,
                const Timings* replay) {
  if (kind.set == nullptr || kind.operations.empty()) {
    throw InputError("a kind of request needs a parameter set and an operation.");
  }
  const std::string& name = kind.set->name;
  if (!supports(design, *kind.set)) {
    throw InputError(name + " is not among this design's supports.parameter_sets.");
  }
  for (const Operation operation : kind.operations) {
    const auto number = static_cast<std::uint32_t>(operation);
    if (!supports(design, operation)) {
      throw InputError(std::string(kOperationNames.at(number)) +
                       " is not among this design's supports.operations.");
    }
    const bool held_pk = workload.hold_keys && operation == Operation::Encaps;
    if (replay != nullptr && (replay->count({kind.set, number, false}) == 0 ||
                              replay->count({kind.set, number, held_pk}) == 0)) {
      throw InputError(name + " " + kOperationNames.at(number) + " has no timing to replay.");
    }
  }
  if (replay != nullptr) return;
  const auto found = workload.exchanges.find(kind.set);
  if (found == workload.exchanges.end() || found->second.empty()) {
    throw InputError("the workload has no exchange for " + name + ".");
  }
  for (const Exchange& data : found->second) check_exchange(*kind.set, data);
}

Workload checked(const Design& design, Workload workload, const SystemOptions& options) {
  if (options.engines < 1 || options.engines > kMostEngines) {
    throw InputError("a system has 1 to " + std::to_string(kMostEngines) + " engines.");
  }
  if (workload.hold_keys && !has_key_buffers(design)) {
    throw InputError(
        "with memory.io = external or streamed, an engine has no buffer to hold a key in.");
  }
  for (const RequestKind& kind : workload.kinds) check_kind(design, workload, kind, options.replay);
  Cycle last = 0;
  for (const Arrival& arrival : workload.arrivals) {
    if (arrival.cycle < std::exchange(last, arrival.cycle)) {
      throw InputError("the arrivals are out of order.");
    }
    if (static_cast<std::size_t>(arrival.kind) >= workload.kinds.size()) {
      throw InputError("an arrival is of a kind that the workload does not have.");
    }
  }
  return workload;
}

}  // namespace

System::System(const sc_core::sc_module_name& name, const Design& design,
               const sc_core::sc_time& clock_period, Workload workload,
               const SystemOptions& options)
    : sc_module(name),
      workload_(checked(design, std::move(workload), options)),
      options_(options),
      memory_("memory", options.replay != nullptr ? 1 : options.engines * buffer_sets(design)),
      dispatcher_("dispatcher", workload_, options.engines, buffer_sets(design), clock_period,
                  options.replay != nullptr ? nullptr : &memory_),
      irqs_("irq", options.engines) {
  for (int i = 0; i < options.engines; ++i) {
    if (i == 0 || !options.shared_bus) {
      buses_.emplace_back(("bus" + std::to_string(i)).c_str(), design, clock_period);
      buses_.back().memory.bind(memory_.buses);
    }
    Peripheral& engine =
        engines_.emplace_back(("engine" + std::to_string(i)).c_str(), design, clock_period);
    engine.dma.bind(buses_.back().engines);
    engine.irq(irqs_[i]);
    engine.reset(reset_);
    dispatcher_.registers.bind(engine.registers);
    dispatcher_.irqs[i](irqs_[i]);
    engine.leave_timing_to_the_bus();
    if (options.replay != nullptr) engine.replay(*options.replay);
    engine.observe([this, i](Transaction transaction) { account(i, std::move(transaction)); });
  }
  dispatcher_.observe([this](std::size_t request) { count(request); });
}

void System::power_off() {
  dispatcher_.stop();
  for (Peripheral& engine : engines_) engine.power_off();
}

void System::account(int engine, Transaction transaction) {
  if (transaction.error != reg::kErrorCodeNone) return;
  const std::size_t request = dispatcher_.oldest_request(engine);
  Served& served = dispatcher_.served[request];
  served.compute += transaction.compute_cycles;
  served.transfer += transaction.fetch_cycles + transaction.store_cycles;
  served.bus_wait += transaction.bus_wait_cycles;
  served.bus += transaction.bus_cycles;

  if (request < options_.traced_requests) {
    for (const Stage stage : {Stage::Fetch, Stage::Compute, Stage::Store}) {
      const auto [begin, end] = transaction.stages.at(static_cast<std::size_t>(stage));
      if (end == begin) break;  // LOAD_KEY only fetches
      spans_.push_back({request, transaction.command.operation, stage, begin, end - begin});
    }
  }
  if (options_.replay == nullptr) {
    timings_.try_emplace(timing_key(transaction.command), std::move(transaction.outcome));
  }
}

void System::count(std::size_t request) {
  ++finished_;
  const Cycles latency = served()[request].end - workload_.arrivals[request].cycle;
  if (latency > options_.deadline && ++late_ > options_.most_late) dispatcher_.stop();
}

}  // namespace frodosim
