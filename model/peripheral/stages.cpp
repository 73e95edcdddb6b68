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
  if (request.hang) {
    work.watch.switch_to({}, now());
    while (!work.ended) wait(changed_);
    return false;
  }
  if (request.command.operation == reg::kConfigOperationLoadKey) return true;
  return compute(work) && transfer(work, Stage::Store);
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
  work.transaction.stage_begins.at(static_cast<std::size_t>(stage)) = now();
  if (under_way() > 1) changed_.notify(sc_core::SC_ZERO_TIME);
  return true;
}

bool Controller::transfer(Work& work, Stage stage) {
  if (!enter(work, stage)) return false;
  const bool storing = stage == Stage::Store;
  const auto bursts = storing ? output_bursts : input_bursts;
  for (const Burst& burst : bursts(design_, work.request.command, work.request.addresses)) {
    if (!move(work, burst, storing)) return false;
  }
  return true;
}

// A burst's bytes move in its last cycle, so nothing shows in memory sooner than in hardware.
bool Controller::move(Work& work, const Burst& burst, bool write) {
  const Cycle begin = now();
  if (times_bursts_) {
    port_free_ = std::max(port_free_, begin) + burst.cycles;
    if (!pause(work, port_free_ - begin)) return false;
  }
  // The memory gets a copy: an abort may wipe the buffer while the memory waits.
  std::array<std::uint8_t, kPageBytes> data;  // NOLINT(*-member-init)
  Bytes& inside = work.buffer(burst.buffer);
  std::copy_n(inside.begin() + burst.offset, burst.bytes, data.begin());
  work.on_bus = true;
  const bool taken = !work.request.fail_dma && send_burst(*bus[0], burst, write, data.data());
  work.on_bus = false;
  work.transaction.bus_cycles += burst.cycles;
  work.transaction.bus_wait_cycles += std::max<Cycles>(0, now() - begin - burst.cycles);

  if (!work.ended && !taken) {
    end(work, write ? reg::kErrorCodeDmaWrite : reg::kErrorCodeDmaRead,
        static_cast<std::uint32_t>(burst.address));
  }
  if (work.ended) return false;
  if (!write) std::copy_n(data.begin(), burst.bytes, inside.begin() + burst.offset);
  return true;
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
  if (!enter(work, Stage::Compute)) return false;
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
