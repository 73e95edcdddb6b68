#include "peripheral/controller.hpp"

#include <algorithm>
#include <utility>

#include "design/check.hpp"
#include "frodo/errors.hpp"
#include "peripheral/register_map.hpp"

namespace frodosim {
namespace {

constexpr std::size_t kStackBytes = 1 << 20;

Accelerator datapath_for(const Design& design, const Timebase& timebase) {
  if (timebase.clock == nullptr) return {"datapath", design, timebase.resolution, timebase.period};
  if (design.io == Io::External && (timebase.cores.shake || timebase.cores.aes)) {
    throw DesignError("a peripheral with memory.io = external cannot have cores of your own.");
  }
  return {"datapath", design, *timebase.clock, timebase.cores};
}

}  // namespace

Controller::Controller(const sc_core::sc_module_name& name, const Design& design,
                       const Timebase& timebase, std::function<void(Transaction)> on_end)
    : sc_module(name),
      design_(in_effect(design)),
      period_(timebase.period),
      datapath_(datapath_for(design, timebase)),
      on_end_(std::move(on_end)) {
  SC_THREAD(work);  // a thread, because the memory's b_transport may wait
  set_stack_size(kStackBytes);
  if (buffer_sets(design) > 1) {
    SC_THREAD(work_beside);
    set_stack_size(kStackBytes);
  }
}

void Controller::start(const Request& request) {
  const auto work = std::make_shared<Work>();
  work->request = request;
  work->transaction.command = request.command;
  work->transaction.begin = now();
  work->transaction.queued = request.queued;
  take_or_drop_keys(*work);
  queue_.push_back(work);
  changed_.notify(sc_core::SC_ZERO_TIME);
}

// A key is dropped by the start of an operation that needs its buffer for another.
void Controller::take_or_drop_keys(Work& work) {
  const Command& command = work.request.command;
  const bool encaps = command.operation == reg::kConfigOperationEncaps;
  if (command.operation == reg::kConfigOperationDecaps && command.held_key) {
    work.buffer(Buffer::Sk) = secret_key_.bytes;
  } else if (!encaps) {
    secret_key_.drop();
    for (const auto& ahead : queue_) ahead->holds_sk = false;
    work.holds_sk = command.held_key || command.operation == reg::kConfigOperationLoadKey;
  }
  if (command.held_pk) {
    work.buffer(Buffer::Pk) = public_key_.bytes;
    work.pk_hash = public_key_.hash;
  } else {
    public_key_.drop();
    for (const auto& ahead : queue_) ahead->holds_pk = false;
    work.holds_pk = command.keep_pk;
  }
}

void Controller::hold_keys(Work& work) {
  const ParameterSet* set = work.request.command.set;
  if (work.holds_sk) secret_key_ = {set, work.buffer(Buffer::Sk), {}};
  if (work.holds_pk) public_key_ = {set, work.buffer(Buffer::Pk), work.pk_hash};
}

void Controller::set_result_unread(bool unread) {
  result_unread_ = unread;
  if (!unread) retire();
}

void Controller::abort() {
  for (const auto& work : queue_) {
    if (work->ended || !work->request.faults.has(InjectedFault::IgnoredAbort)) continue;
    work->transaction.ignored_abort = true;
    return;
  }
  end_all();
}

void Controller::end_all() {
  if (!busy()) return;
  datapath_.abort();
  port_free_ = 0;
  for (const auto& work : queue_) {
    work->request.queued = false;
    if (work->ended) continue;
    work->stop_by({now() - 1, reg::kErrorCodeAborted});
    end(*work, reg::kErrorCodeAborted);
    begin_wipe(now());
  }
  retire();
}

void Controller::zeroize() {
  secret_key_.drop();
  public_key_.drop();
  datapath_.zeroize();
  if (!busy()) begin_wipe(now());
  end_all();
}

void Controller::reset() {
  for (const auto& work : queue_) work->transaction.by_reset = true;
  last_watch_ = {};
  zeroize();
  wiped_ = -1;
  wipe_ends_.cancel();
  changed_.notify(sc_core::SC_ZERO_TIME);
}

void Controller::power_off() {
  powered_ = false;
  reset();
}

std::vector<Loan> Controller::loans() const {
  std::vector<Loan> all;
  for (const auto& work : queue_) {
    if (work->ended && !work->on_bus) continue;
    const std::vector<Loan> more = loans_for(work->request.command, work->request.addresses);
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

void Controller::work() {
  while (powered_) {
    const auto next =
        std::find_if(queue_.begin(), queue_.end(), [](const auto& each) { return !each->claimed; });
    if (next == queue_.end()) {
      wait(changed_);
      continue;
    }
    const std::shared_ptr<Work> work = *next;
    work->claimed = true;
    if (carry_out(*work)) {
      hold_keys(*work);
      end(*work, reg::kErrorCodeNone);
    }
    work->watch.switch_to({}, now());
    retire();
  }
}

void Controller::end(Work& work, std::uint32_t error, std::uint32_t fault_address) {
  work.ended = true;
  work.transaction.error = error;
  work.transaction.fault_address = fault_address;
  changed_.notify(sc_core::SC_ZERO_TIME);
}

// Reports the operations that have ended, oldest first.
void Controller::retire() {
  while (busy()) {
    const std::shared_ptr<Work> work = queue_.front();
    if (!work->ended || work->on_bus || (work->request.queued && result_unread_)) return;
    queue_.pop_front();
    for (Bytes& bytes : work->buffers) wipe(bytes);
    Transaction& transaction = work->transaction;
    transaction.end = now();
    work->watch.switch_to({}, transaction.end);
    work->watch = work->watch_at(transaction.end);
    if (work->dma) {
      const Cycle began = std::min(work->dma->engine_begin(), transaction.end);
      const Cycle ended =
          began < transaction.end ? std::min(work->dma->engine_end(), transaction.end) : began;
      transaction.stages = {{{transaction.begin, began}, {began, ended}, {ended, transaction.end}}};
    }
    transaction.fetch_cycles = work->watch.spent(Stage::Fetch, transaction.end);
    transaction.compute_cycles = work->watch.spent(Stage::Compute, transaction.end);
    transaction.store_cycles = work->watch.spent(Stage::Store, transaction.end);
    if (!transaction.by_reset) last_watch_ = work->watch;
    on_end_(std::move(transaction));
  }
}

Cycle Controller::now() const {
  return static_cast<Cycle>(sc_core::sc_time_stamp().value() / period_.value());
}

Cycles Controller::spent(Stage stage) const {
  const bool counting = busy() && !queue_.front()->transaction.by_reset;
  return (counting ? queue_.front()->watch_at(now()) : last_watch_).spent(stage, now());
}

}  // namespace frodosim
