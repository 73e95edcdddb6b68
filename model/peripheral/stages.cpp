// What the controller does for one operation: fetch, compute and store.
#include <algorithm>
#include <random>
#include <utility>

#include "frodo/errors.hpp"
#include "peripheral/controller.hpp"
#include "peripheral/dma.hpp"
#include "peripheral/register_map.hpp"

namespace frodosim {
namespace {

std::pair<Cycle, Cycle>& span_of(Work& work) {
  return work.transaction.stages.at(static_cast<std::size_t>(work.stage));
}

// Moves an outcome's bytes into the buffers, so that it keeps no secret.
void keep_outputs(Work& work, Outcome& outcome) {
  for (const auto& [buffer, bytes] : {std::pair{Buffer::Pk, &outcome.pk},
                                      {Buffer::Sk, &outcome.sk},
                                      {Buffer::Ct, &outcome.ct},
                                      {Buffer::Ss, &outcome.ss}}) {
    if (!bytes->empty()) work.buffer(buffer) = *bytes;
  }
  work.pk_hash = outcome.pkh;
  wipe(outcome.sk);
  wipe(outcome.ss);
}

}  // namespace

bool Controller::carry_out(Work& work) {
  if (work.ended) return false;
  const Request& request = work.request;
  for (const Loan& loan : loans_for(request.command, request.addresses)) {
    work.buffer(loan.buffer).resize(loan.bytes);
  }
  if (!transfer(work, Stage::Fetch)) return false;
  if (request.faults.has(InjectedFault::Hang)) {
    work.watch.switch_to({}, now());
    while (!work.ended) wait(changed_);
    return false;
  }
  if (request.command.operation == reg::kConfigOperationLoadKey) return true;
  if (is_streamed(design_)) return stream_keys(work);
  if (!enter(work, Stage::Compute)) return false;
  if (!(has_key_buffers(design_) ? compute(work) : stream(work))) return false;
  span_of(work).second = now();
  return transfer(work, Stage::Store);
}

bool Controller::enter(Work& work, Stage stage) {
  const auto is_blocked = [&] {
    const Work& ahead = *queue_.front();
    return &ahead != &work && !ahead.ended && ahead.stage <= stage;
  };
  work.watch.switch_to({}, now());
  while (!work.ended && is_blocked()) wait(changed_);
  if (work.ended) return false;
  work.stage = stage;
  work.watch.switch_to(stage, now());
  span_of(work).first = now();
  if (under_way() > 1) changed_.notify(sc_core::SC_ZERO_TIME);
  return true;
}

bool Controller::transfer(Work& work, Stage stage) {
  if (!enter(work, stage)) return false;
  const bool storing = stage == Stage::Store;
  const Request& request = work.request;
  const std::vector<Burst> bursts =
      (storing ? output_bursts : input_bursts)(design_, request.command, request.addresses);
  const bool fails =
      request.faults.has(storing ? InjectedFault::DmaWriteError : InjectedFault::DmaError);
  for (const Burst& burst : bursts) {
    const bool struck = fails && (!storing || &burst == &bursts.back());
    if (!move(work, burst, storing, struck)) return false;
  }
  span_of(work).second = now();
  return true;
}

// A burst's bytes move in its last cycle, so nothing shows in memory sooner than in hardware.
bool Controller::move(Work& work, const Burst& burst, bool write, bool fails) {
  const Cycle begin = now();
  if (times_bursts_) {
    port_free_ = std::max(port_free_, begin) + burst.cycles;
    if (!pause(work, port_free_ - begin)) return false;
  }
  work.on_bus = true;
  const bool taken =
      !fails && send_burst(*bus[0], burst, write, &work.buffer(burst.buffer)[burst.offset]);
  work.on_bus = false;
  work.transaction.bus_cycles += burst.cycles;
  work.transaction.bus_wait_cycles += std::max<Cycles>(0, now() - begin - burst.cycles);

  if (!work.ended && !taken) {
    end(work, burst_error(write), static_cast<std::uint32_t>(burst.address));
  }
  return !work.ended;
}

Job Controller::job_for(Work& work) const {
  Job job;
  job.set = work.request.command.set;
  job.operation = static_cast<Operation>(work.request.command.operation);
  job.randomness = work.buffer(Buffer::Random);
  if (job.operation == Operation::Encaps) {
    job.pk = work.buffer(Buffer::Pk);
    job.pkh = work.pk_hash;
  } else if (job.operation == Operation::Decaps) {
    job.sk = work.buffer(Buffer::Sk);
    job.ct = work.buffer(Buffer::Ct);
  }
  if (design_.masked_decrypt) job.mask_seed = std::random_device{}();
  job.recording = recording_;
  return job;
}

bool Controller::compute(Work& work) {
  if (timings_ != nullptr)
    return pause(work, timings_->at(timing_key(work.request.command)).cycles);
  try {
    datapath_.start(job_for(work));
  } catch (const InputError&) {  // the set and the sizes are right, which leaves the key
    end(work, reg::kErrorCodeBadKey);
    return false;
  }
  while (!work.ended && datapath_.busy()) wait(datapath_.finished() | changed_);
  if (work.ended) return false;
  keep_outputs(work, work.transaction.outcome = datapath_.take());
  // On the user's clock, the datapath may have had to wait for an edge.
  const Cycles computed = work.transaction.outcome.cycles;
  work.watch.recount(work.watch.spent(Stage::Compute, now()) - computed, Stage::Fetch);
  return true;
}

// With external keys. The datapath runs ahead of the kernel, and so cannot wait for a bus.
// But when it makes each access does not depend on data, so a rehearsal tells. Each access then
// crosses the real bus in its cycle, and the whole engine stalls if it is late. The outputs are
// made from the bytes that were read, which have all come before the first write.
bool Controller::stream(Work& work) {
  const Outcome& timing = timing_of(work);
  const Request& request = work.request;
  Cycles& bus_wait = work.transaction.bus_wait_cycles;
  bool computed = timings_ != nullptr;
  const auto has_outputs = [&] {
    if (!std::exchange(computed, true) && !compute_at_once(work)) end(work, reg::kErrorCodeBadKey);
    return !work.ended;
  };
  Cycle reached = 0;  // in the datapath's own time
  for (const Crossing& access : crossings(design_, request.command, request.addresses, timing)) {
    if (!pause(work, access.begin - reached)) return false;
    if (access.write && !has_outputs()) return false;
    const Cycle begin = now();
    const Cycles waited = bus_wait;
    for (const Burst& burst : access.bursts) {
      if (!move(work, burst, access.write)) return false;
    }
    const Cycle arrived = access.begin + now() - begin;
    reached = std::min(arrived, access.end);
    work.watch.recount(arrived - reached, Stage::Store);
    bus_wait =
        std::min(bus_wait, waited + arrived - reached);  // a wait that stalls nothing is free
  }
  return pause(work, timing.cycles - reached) && has_outputs();
}

const Outcome& Controller::timing_of(Work& work) {
  const TimingKey key = timing_key(work.request.command);
  if (timings_ != nullptr) return timings_->at(key);
  if (rehearsed_.count(key) == 0) {
    Job job = job_for(work);
    job.recording = {};
    for (Bytes* bytes : {&job.randomness, &job.sk}) std::fill(bytes->begin(), bytes->end(), 0);
    rehearsed_[key] = datapath_.run_at_once(job);
  }
  return rehearsed_.at(key);
}

// False if the key is refused.
bool Controller::compute_at_once(Work& work) {
  try {
    keep_outputs(work, work.transaction.outcome = datapath_.run_at_once(job_for(work)));
  } catch (const InputError&) {
    return false;
  }
  return true;
}

bool Controller::pause(const Work& work, Cycles cycles) {
  const sc_core::sc_time until =
      sc_core::sc_time_stamp() + sc_core::sc_time::from_value(period_.value() * cycles);
  while (!work.ended && sc_core::sc_time_stamp() < until) {
    wait(until - sc_core::sc_time_stamp(), changed_);
  }
  return !work.ended;
}

}  // namespace frodosim
