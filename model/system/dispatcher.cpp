#include "system/dispatcher.hpp"

#include <algorithm>

#include "peripheral/register_map.hpp"

namespace frodosim {
namespace {

using Contents = std::vector<std::pair<Buffer, const Bytes*>>;

Contents inputs_of(Operation operation, const Exchange& data) {
  if (operation == Operation::Keygen) return {{Buffer::Random, &data.keygen_randomness}};
  if (operation == Operation::Decaps) return {{Buffer::Sk, &data.sk}, {Buffer::Ct, &data.ct}};
  return {{Buffer::Random, &data.encaps_randomness}, {Buffer::Pk, &data.pk}};
}

Contents outputs_of(Operation operation, const Exchange& data) {
  if (operation == Operation::Keygen) return {{Buffer::Pk, &data.pk}, {Buffer::Sk, &data.sk}};
  if (operation == Operation::Decaps) return {{Buffer::Ss, &data.ss}};
  return {{Buffer::Ct, &data.ct}, {Buffer::Ss, &data.ss}};
}

}  // namespace

Dispatcher::Dispatcher(const sc_core::sc_module_name& name, const Workload& workload, int engines,
                       int buffer_sets, const sc_core::sc_time& clock_period, HostMemory* memory)
    : sc_module(name),
      irqs("irq", engines),
      served(workload.arrivals.size()),
      workload_(workload),
      buffer_sets_(buffer_sets),
      period_(clock_period),
      memory_(memory),
      engines_(engines) {
  SC_METHOD(act);
  sensitive << arrived_;
  for (auto& irq : irqs) sensitive << irq.pos();
  SC_METHOD(await_arrival);
  sensitive << arrival_due_;
  dont_initialize();
}

// A delta cycle later, so that an operation which ends in the same cycle has always ended.
void Dispatcher::await_arrival() { arrived_.notify(sc_core::SC_ZERO_TIME); }

void Dispatcher::act() {
  for (int engine = 0; engine < static_cast<int>(engines_.size()); ++engine) {
    if (irqs[engine].read()) collect(engine);
  }
  for (; !stopped_ && next_ < served.size(); ++next_) {
    if (const Cycles early = workload_.arrivals[next_].cycle - now(); early > 0) {
      return arrival_due_.notify(sc_core::sc_time::from_value(period_.value() * early));
    }
    const int engine = choose_engine();
    if (engine < 0) return;
    // Engine e has place e, and with a second set of buffers also the one a whole bank further on.
    const auto& ahead = engines_[engine];
    const bool second = !ahead.empty() && ahead.front().place == engine;
    served[next_].engine = engine;
    served[next_].start = now();
    launch(engine, {next_, engine + (second ? static_cast<int>(engines_.size()) : 0)});
  }
}

int Dispatcher::choose_engine() const {
  int chosen = -1;
  for (int engine = 0; engine < static_cast<int>(engines_.size()); ++engine) {
    const auto& assigned = engines_[engine];
    if (assigned.empty()) return engine;
    if (assigned.size() == buffer_sets_) continue;
    if (chosen < 0 || assigned.front().since < engines_[chosen].front().since) chosen = engine;
  }
  return chosen;
}

void Dispatcher::launch(int engine, Assignment assignment) {
  const auto write = [&](std::uint32_t offset, std::uint32_t value) {
    access(engine, tlm::TLM_WRITE_COMMAND, offset, value);
  };
  if (memory_ != nullptr) place_inputs(assignment);
  // A replay's bytes mean nothing, so all its requests share one place.
  const int place = memory_ != nullptr ? assignment.place : 0;
  for (int i = 0; i < kBuffers; ++i) {
    write(reg::kRandomAddr + 4 * i, HostMemory::address(place, static_cast<Buffer>(i)));
  }
  write(reg::kIrqEnable, reg::kIrqEnableDone | reg::kIrqEnableError);
  write(reg::kConfig, config_for(engine, assignment));
  assignment.since = now();
  engines_[engine].push_back(assignment);
  write(reg::kCommand, reg::kCommandStart);
}

std::uint32_t Dispatcher::config_for(int engine, Assignment& assignment) {
  const Operation operation = kind(assignment).operations[assignment.step];
  const auto set = static_cast<std::uint32_t>(kind(assignment).set - parameter_sets().data());
  const std::uint32_t common = set << reg::kConfigSetShift | reg::kConfigQueue;
  const std::uint32_t plain = common | static_cast<std::uint32_t>(operation);
  const bool has_loaded = std::exchange(assignment.loading, false);
  if (!holds_keys(assignment)) return plain;

  const std::uint32_t status = access(engine, tlm::TLM_READ_COMMAND, reg::kStatus);
  if (operation == Operation::Encaps) {
    const bool held = (status & (reg::kStatusPkHeld | reg::kStatusPkSet)) ==
                      (reg::kStatusPkHeld | set << reg::kStatusPkSetShift);
    return plain | (held ? reg::kConfigHeldPk : reg::kConfigKeepPk);
  }
  const bool held = (status & (reg::kStatusKeyHeld | reg::kStatusKeySet)) ==
                    (reg::kStatusKeyHeld | set << reg::kStatusKeySetShift);
  if (held) return plain | reg::kConfigHeldKey;
  if (has_loaded) return plain;  // the request behind it has displaced the key already
  assignment.loading = true;
  return common | reg::kConfigOperationLoadKey;
}

void Dispatcher::collect(int engine) {
  while (!stopped_ && access(engine, tlm::TLM_READ_COMMAND, reg::kIrqStatus) != 0) {
    Assignment done = engines_[engine].front();
    const std::uint32_t error = access(engine, tlm::TLM_READ_COMMAND, reg::kError);
    if (error != 0 || (memory_ != nullptr && !done.loading && !outputs_are_right(done))) {
      failure_ = "request " + std::to_string(done.request) + " (" + kind(done).set->name + ") " +
                 (error != 0 ? "ended with error " + std::to_string(error) : "got wrong bytes") +
                 " on engine " + std::to_string(engine) + ".";
      return stop();
    }
    engines_[engine].pop_front();
    access(engine, tlm::TLM_WRITE_COMMAND, reg::kIrqStatus, reg::kIrqStatusDone);
    if (done.loading || ++done.step < kind(done).operations.size()) {
      launch(engine, done);
      continue;
    }
    served[done.request].end = now();
    if (on_served_) on_served_(done.request);
  }
}

// The outputs are spoilt first, so that an earlier request's cannot pass for this one's.
void Dispatcher::place_inputs(const Assignment& assignment) {
  const Operation operation = kind(assignment).operations[assignment.step];
  for (const auto& [buffer, bytes] : outputs_of(operation, exchange(assignment))) {
    std::transform(bytes->begin(), bytes->end(), memory_->at(assignment.place, buffer),
                   std::bit_not<std::uint8_t>());
  }
  for (const auto& [buffer, bytes] : inputs_of(operation, exchange(assignment))) {
    std::copy(bytes->begin(), bytes->end(), memory_->at(assignment.place, buffer));
  }
}

bool Dispatcher::outputs_are_right(const Assignment& assignment) {
  const Contents outputs =
      outputs_of(kind(assignment).operations[assignment.step], exchange(assignment));
  return std::all_of(outputs.begin(), outputs.end(), [&](const auto& output) {
    const auto& [buffer, bytes] = output;
    return std::equal(bytes->begin(), bytes->end(), memory_->at(assignment.place, buffer));
  });
}

const RequestKind& Dispatcher::kind(const Assignment& assignment) const {
  return workload_.kinds[workload_.arrivals[assignment.request].kind];
}

const Exchange& Dispatcher::exchange(const Assignment& assignment) const {
  const std::vector<Exchange>& all = workload_.exchanges.at(kind(assignment).set);
  return all[holds_keys(assignment) ? 0 : assignment.request % all.size()];
}

bool Dispatcher::holds_keys(const Assignment& assignment) const {
  const std::vector<Operation>& operations = kind(assignment).operations;
  return workload_.hold_keys &&
         std::find(operations.begin(), operations.end(), Operation::Keygen) == operations.end();
}

std::uint32_t Dispatcher::access(int engine, tlm::tlm_command command, std::uint32_t offset,
                                 std::uint32_t value) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(offset);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
  payload.set_data_length(sizeof value);
  sc_core::sc_time delay;
  registers[engine]->b_transport(payload, delay);
  return value;
}

Cycle Dispatcher::now() const {
  return static_cast<Cycle>(sc_core::sc_time_stamp().value() / period_.value());
}

}  // namespace frodosim
