#include "peripheral/controller.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "frodo/errors.hpp"
#include "peripheral/register_map.hpp"

namespace frodosim {
namespace {

constexpr std::size_t kStackBytes = 1 << 20;

void wipe(Bytes& bytes) {
  std::fill(bytes.begin(), bytes.end(), 0);
  bytes.clear();
}

const sc_core::sc_time& checked(const sc_core::sc_time& clock_period) {
  if (clock_period != sc_core::SC_ZERO_TIME) return clock_period;
  throw InputError(
      "the clock period is zero, or rounds to zero at the kernel's time resolution. Give a longer "
      "one, or call sc_set_time_resolution first.");
}

}  // namespace

Controller::Controller(const sc_core::sc_module_name& name, const Design& design,
                       const sc_core::sc_time& clock_period, Resolution resolution,
                       std::function<void(Transaction)> on_end)
    : sc_module(name),
      design_(design),
      period_(checked(clock_period)),
      datapath_("datapath", design, resolution, clock_period),
      on_end_(std::move(on_end)) {
  SC_THREAD(work);  // a thread, because the memory's b_transport may wait
  set_stack_size(kStackBytes);
}

void Controller::start(const Request& request) {
  request_ = request;
  const Command& command = request.command;
  const bool keeps_key = command.operation == reg::kConfigOperationEncaps ||
                         (command.operation == reg::kConfigOperationDecaps && command.held_key);
  if (!keeps_key) {
    held_key_ = nullptr;
    wipe(buffer(Buffer::Sk));
  }
  transaction_ = {};
  transaction_.command = command;
  transaction_.begin = now();
  spent_ = {};
  enter(Stage::Fetch);
  started_.notify(sc_core::SC_ZERO_TIME);
}

void Controller::abort() {
  if (!busy()) return;
  if (stage_ == Stage::Compute) datapath_.abort();
  cancelled_ = true;
  if (!on_bus_) end(reg::kErrorCodeAborted);
}

void Controller::zeroize() {
  abort();
  held_key_ = nullptr;
  wipe(buffer(Buffer::Sk));
  datapath_.zeroize();
}

void Controller::reset() {
  transaction_.by_reset = true;
  zeroize();
  spent_ = {};
}

void Controller::work() {
  for (;;) {
    while (!busy()) wait(started_);
    cancelled_ = false;
    if (!transfer(Stage::Fetch)) continue;
    if (request_.hang) {
      enter(Stage::Hung);
      while (!cancelled_) wait(ended_);
      continue;
    }
    const Command command = request_.command;
    const bool loads = command.operation == reg::kConfigOperationLoadKey;
    if (!loads && !(compute() && transfer(Stage::Store))) continue;
    if (loads || (command.operation == reg::kConfigOperationKeygen && command.held_key)) {
      held_key_ = command.set;
    }
    end(reg::kErrorCodeNone);
  }
}

// A burst's bytes move in its last cycle, so nothing shows in memory sooner than in hardware.
bool Controller::transfer(Stage stage) {
  enter(stage);
  const bool storing = stage == Stage::Store;
  const auto bursts = storing ? output_bursts : input_bursts;
  for (const Burst& burst : bursts(design_, request_.command, request_.addresses)) {
    if (!pause(sc_core::sc_time::from_value(period_.value() * burst.cycles))) return false;
    Bytes& inside = buffer(burst.buffer);
    // The target gets a copy: an abort may wipe the buffer while the target waits.
    Bytes data(burst.bytes);
    if (storing) std::copy_n(inside.begin() + burst.offset, burst.bytes, data.begin());
    const bool accepted =
        send(burst, storing ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND, data);
    if (cancelled_) {
      end(reg::kErrorCodeAborted);
      return false;
    }
    if (!accepted) {
      end(storing ? reg::kErrorCodeDmaWrite : reg::kErrorCodeDmaRead,
          static_cast<std::uint32_t>(burst.address));
      return false;
    }
    if (!storing) inside.insert(inside.end(), data.begin(), data.end());
  }
  return true;
}

// Returns once the memory has answered and any delay that it annotated is over, come what may.
bool Controller::send(const Burst& burst, tlm::tlm_command command, Bytes& data) {
  if (request_.fail_dma || burst.address > UINT32_MAX) return false;
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(burst.address);
  payload.set_data_ptr(data.data());
  payload.set_data_length(burst.bytes);
  payload.set_streaming_width(burst.bytes);
  sc_core::sc_time delay;
  on_bus_ = true;
  bus->b_transport(payload, delay);
  if (delay != sc_core::SC_ZERO_TIME) wait(delay);
  on_bus_ = false;
  return payload.is_response_ok();
}

bool Controller::compute() {
  Job job;
  job.set = request_.command.set;
  job.operation = static_cast<Operation>(request_.command.operation);
  job.randomness = buffer(Buffer::Random);
  job.pk = buffer(Buffer::Pk);
  job.ct = buffer(Buffer::Ct);
  if (job.operation == Operation::Decaps) job.sk = buffer(Buffer::Sk);
  if (design_.masked_decrypt) job.mask_seed = std::random_device{}();
  job.recording = recording_;
  try {
    datapath_.start(job);
  } catch (const InputError&) {  // the set and the sizes are right, which leaves the key
    end(reg::kErrorCodeBadKey);
    return false;
  }
  enter(Stage::Compute);
  while (!cancelled_ && datapath_.busy()) wait(datapath_.finished() | ended_);
  if (cancelled_) return false;

  Outcome& outcome = transaction_.outcome = datapath_.take();
  if (request_.command.operation == reg::kConfigOperationKeygen) buffer(Buffer::Sk) = outcome.sk;
  buffer(Buffer::Pk) = outcome.pk;
  buffer(Buffer::Ct) = outcome.ct;
  buffer(Buffer::Ss) = outcome.ss;
  wipe(outcome.sk);
  wipe(outcome.ss);
  return true;
}

bool Controller::pause(const sc_core::sc_time& time) {
  const sc_core::sc_time until = sc_core::sc_time_stamp() + time;
  while (!cancelled_ && sc_core::sc_time_stamp() < until) {
    wait(until - sc_core::sc_time_stamp(), ended_);
  }
  return !cancelled_;
}

void Controller::enter(Stage stage) {
  if (stage_ < Stage::Hung) spent_.at(static_cast<std::size_t>(stage_)) = spent(stage_);
  stage_ = stage;
  stage_begin_ = now();
}

void Controller::end(std::uint32_t error, std::uint32_t fault_address) {
  enter(Stage::Idle);
  cancelled_ = true;
  ended_.notify(sc_core::SC_ZERO_TIME);
  for (Bytes& bytes : buffers_) {
    if (held_key_ == nullptr || &bytes != &buffer(Buffer::Sk)) wipe(bytes);
  }
  transaction_.end = now();
  transaction_.fetch_cycles = spent(Stage::Fetch);
  transaction_.compute_cycles = spent(Stage::Compute);
  transaction_.store_cycles = spent(Stage::Store);
  transaction_.error = error;
  transaction_.fault_address = fault_address;
  if (transaction_.by_reset) spent_ = {};
  on_end_(std::exchange(transaction_, {}));
}

Cycle Controller::now() const {
  return static_cast<Cycle>(sc_core::sc_time_stamp().value() / period_.value());
}

Cycles Controller::spent(Stage stage) const {
  return spent_.at(static_cast<std::size_t>(stage)) + (stage == stage_ ? now() - stage_begin_ : 0);
}

}  // namespace frodosim
