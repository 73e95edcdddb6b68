#include "control/accelerator.hpp"

#include <utility>

#include "control/io.hpp"
#include "control/sequencer.hpp"
#include "design/check.hpp"
#include "frodo/errors.hpp"

namespace frodosim {
namespace {

// The datapath talks to nothing else until it is done, so it may run this far ahead of the kernel
// (TLM-2.0's temporal decoupling). It bounds the work between two chances to stop.
constexpr Cycles kQuantum = 1 << 16;

const Design& checked(const Design& design) {
  check(design);
  return design;
}

}  // namespace

Accelerator::Accelerator(const sc_core::sc_module_name& name, const Design& design,
                         Resolution resolution, const sc_core::sc_time& clock_period)
    : sc_module(name),
      datapath_(std::make_unique<Datapath>(checked(design))),
      resolution_(resolution),
      period_(clock_period) {
  if (period_ == sc_core::SC_ZERO_TIME) throw InputError("the clock period must not be zero.");
  SC_METHOD(wake);
  sensitive << wake_;
  dont_initialize();
}

Accelerator::~Accelerator() = default;

const Design& Accelerator::design() const { return datapath_->fabric.design; }

void Accelerator::start(const Job& job, const std::function<void(Plan&)>& edit) {
  if (busy_) throw InputError("the accelerator is busy with another operation.");
  if (job.recording.golden && resolution_ != Resolution::Cycle) {
    throw InputError("golden data needs cycle resolution.");
  }
  if (job.recording.words && resolution_ == Resolution::Burst) {
    throw InputError("a write log needs cycle resolution.");
  }
  check_job(design(), job);
  abort();
  sequencer_ = std::make_unique<Sequencer>(*datapath_, resolution_, job, edit);
  simulated_ = 0;
  busy_ = true;
  wake_.notify(sc_core::SC_ZERO_TIME);
}

void Accelerator::wake() {
  if (!busy_) return;  // aborted in this very delta cycle
  if (sequencer_) {
    try {
      return simulate();
    } catch (...) {  // the kernel would end the whole simulation
      failure_ = std::current_exception();
      datapath_->reset();
      sequencer_.reset();
    }
  }
  busy_ = false;
  finished_.notify(sc_core::SC_ZERO_TIME);
}

void Accelerator::simulate() {
  const Cycle now = simulated_;
  simulated_ += kQuantum;
  if (!sequencer_->run(simulated_)) {
    outcome_ = std::make_unique<Outcome>(sequencer_->conclude());
    datapath_->reset();
    sequencer_.reset();
    simulated_ = outcome_->cycles;
  }
  wake_.notify(sc_core::sc_time::from_value(period_.value() * (simulated_ - now)));
}

Outcome Accelerator::take() {
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  if (busy_ || !outcome_) throw InputError("no operation has finished.");
  return std::move(*std::exchange(outcome_, nullptr));
}

void Accelerator::abort() {
  wake_.cancel();
  finished_.cancel();
  busy_ = false;
  datapath_->reset();
  sequencer_.reset();
  outcome_.reset();
  failure_ = nullptr;
}

void Accelerator::zeroize() {
  abort();
  datapath_->zeroize();
}

}  // namespace frodosim
