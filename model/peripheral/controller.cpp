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

}  // namespace

Controller::Controller(const sc_core::sc_module_name& name, const Design& design,
                       const sc_core::sc_time& clock_period, Resolution resolution,
                       std::function<void(Transaction)> on_end)
    : sc_module(name),
      design_(design),
      period_(clock_period),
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
  end(reg::kErrorCodeAborted);
}

void Controller::zeroize() {
  abort();
  held_key_ = nullptr;
  wipe(buffer(Buffer::Sk));
  datapath_.zeroize();
}

void Controller::reset() {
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
  for (const Burst& burst : (storing ? output_bursts : input_bursts)(design_, request_.command)) {
    if (!pause(sc_core::sc_time::from_value(period_.value() * burst.cycles))) return false;
    Bytes& inside = buffer(burst.buffer);
    // The target gets a copy: an abort may wipe the buffer while the target waits.
    Bytes data(burst.bytes);
    if (storing) std::copy_n(inside.begin() + burst.offset, burst.bytes, data.begin());
    const std::uint64_t address =
        std::uint64_t{request_.addresses.at(static_cast<std::size_t>(burst.buffer))} + burst.offset;

    tlm::tlm_generic_payload payload;
    payload.set_command(storing ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload.set_address(address);
    payload.set_data_ptr(data.data());
    payload.set_data_length(burst.bytes);
    payload.set_streaming_width(burst.bytes);
    sc_core::sc_time delay;
    const bool wraps = address + burst.bytes > std::uint64_t{1} << 32;
    if (!request_.fail_dma && !wraps) bus->b_transport(payload, delay);
    if (!pause(delay)) return false;

    if (!payload.is_response_ok()) {
      end(storing ? reg::kErrorCodeDmaWrite : reg::kErrorCodeDmaRead,
          static_cast<std::uint32_t>(address));
      return false;
    }
    if (!storing) inside.insert(inside.end(), data.begin(), data.end());
  }
  return true;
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
  on_end_(std::exchange(transaction_, {}));
}

Cycle Controller::now() const {
  return static_cast<Cycle>(sc_core::sc_time_stamp().value() / period_.value());
}

Cycles Controller::spent(Stage stage) const {
  return spent_.at(static_cast<std::size_t>(stage)) + (stage == stage_ ? now() - stage_begin_ : 0);
}

}  // namespace frodosim
