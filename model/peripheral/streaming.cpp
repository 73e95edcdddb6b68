// What the controller does for an operation of a streamed engine, and how it stops and wipes one.
#include <algorithm>
#include <utility>

#include "peripheral/controller.hpp"
#include "peripheral/dma.hpp"
#include "peripheral/register_map.hpp"

namespace frodosim {

// The datapath runs ahead of the kernel, as in stream(). A stop lets the bursts that have been
// announced run to their end, so the operation counts as on the bus throughout.
bool Controller::stream_keys(Work& work) {
  const Request& request = work.request;
  const Outcome& timing = timing_of(work);
  const Cycle begin = std::max(now(), wiped_ + 1);
  StreamDma& dma = work.dma.emplace(design_, request.addresses, timing, begin);
  work.on_bus = true;
  bool computed = timings_ != nullptr, waited = false;
  while (const std::optional<StreamBurst> burst = dma.next()) {
    if (burst->address > UINT32_MAX) {
      work.stop_by({std::max(burst->cut, dma.quiet()), burst_error(burst->write)});
      break;
    }
    if (work.stop.cycle < burst->announced) break;
    if (burst->write && !std::exchange(computed, true) && !compute_at_once(work)) {
      work.stop_by({dma.engine_end() - 1, reg::kErrorCodeBadKey});
      break;
    }
    // Nothing shows in memory sooner than in hardware. A bus that times bursts takes their beats.
    const Cycle last = burst->first_beat + burst->cycles;
    const Cycle sent = times_bursts_ && burst->write ? last : burst->first_beat;
    if (!reach(work, sent, burst->announced)) break;
    const bool struck = burst->write
                            ? burst->last && request.faults.has(InjectedFault::DmaWriteError)
                            : request.faults.has(InjectedFault::DmaError);
    std::uint8_t* data = &work.buffer(burst->buffer)[burst->offset];
    const bool taken = !struck && send_burst(*bus[0], *burst, burst->write, data);
    const Cycles late = std::max<Cycles>(0, now() - (times_bursts_ ? sent : last));
    const Cycle answer = dma.crossed(*burst, late);
    waited |= late > 0;
    work.transaction.bus_cycles += burst->cycles;
    if (!taken) {
      work.stop_by({(burst->write ? answer : burst->first_beat + late) + 1,
                    burst_error(burst->write), static_cast<std::uint32_t>(burst->address)});
    }
  }

  // A command may yet come sooner than a cause that lies ahead.
  const auto ending = [&] {
    return std::max(dma.quiet() + 1, work.stop.error != 0 ? work.stop.cycle + 2 : 0);
  };
  while (now() < ending() && !work.transaction.by_reset) reach(work, ending(), work.stop.cycle);
  work.on_bus = false;
  if (work.ended && !work.transaction.by_reset) wipe_until(now() + StreamDma::kFifoWords + 1);
  if (waited && !work.ended) {
    work.transaction.bus_wait_cycles =
        now() - begin - timing.cycles -
        frodosim::transfer_cycles(design_, request.command, timing, request.addresses);
  }
  return !work.ended;
}

// Waits for that cycle, and ends the operation on the way if the cause of a stop falls due. Returns
// false, at once, after a reset or a stop before cycle `committed`.
bool Controller::reach(Work& work, Cycle cycle, Cycle committed) {
  while (!work.transaction.by_reset) {
    if (!work.ended && work.stop.cycle < now()) {
      end(work, work.stop.error, work.stop.address);
      begin_wipe(work.stop.cycle + 1);
    }
    if (work.stop.cycle < committed) return false;
    if (now() >= cycle) return true;
    const Cycle until = work.ended ? cycle : std::min(cycle - 1, work.stop.cycle) + 1;
    wait(time_until(until), changed_);
  }
  return false;
}

// The engine is reset in that cycle, and the state machine takes one more to see that it is done.
void Controller::begin_wipe(Cycle cycle) {
  if (is_streamed(design_)) wipe_until(cycle + wipe_cycles(design_) + 2);
}

void Controller::wipe_until(Cycle cycle) {
  wiped_ = std::max(wiped_, cycle);
  wipe_ends_.cancel();
  if (wiped_ > now()) wipe_ends_.notify(time_until(wiped_));
}

sc_core::sc_time Controller::time_until(Cycle cycle) const {
  return sc_core::sc_time::from_value(period_.value() * (cycle - now()));
}

}  // namespace frodosim
