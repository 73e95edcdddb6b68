#include "control/accelerator.hpp"

#include <utility>

#include "array/datapath.hpp"
#include "control/sequencer.hpp"
#include "design/check.hpp"
#include "frodo/errors.hpp"
#include "rows/datapath.hpp"
#include "sim/clocked.hpp"

namespace frodosim {
namespace {

// The datapath talks to nothing else until it is done, so it may run this far ahead of the kernel
// (TLM-2.0's temporal decoupling). It bounds the work between two chances to stop.
constexpr Cycles kQuantum = 1 << 16;

std::unique_ptr<Datapath> build(const Design& design, const OwnCores& cores,
                                const sc_core::sc_clock* clock) {
  check(design);
  if (design.dataflow == Dataflow::Rows)
    return std::make_unique<RowsDatapath>(design, cores, clock);
  if (cores.shake || cores.aes) {
    throw DesignError("matrix.dataflow = \"array\" cannot have cores of your own.",
                      {"matrix.dataflow"});
  }
  return std::make_unique<ArrayDatapath>(in_effect(design));
}

}  // namespace

// At clocked resolution: the operation in hand, a cycle for each edge.
struct Accelerator::Clocking final : ClockedDriver::Client {
  Clocking(Accelerator& accelerator, const sc_core::sc_clock* clock)
      : owner(accelerator),
        driver("wires", *this, owner.datapath_->tracks, clock, owner.period_,
               /*settles=*/!owner.datapath_->adapters.empty()) {}

  void edge(Cycle now) override {
    if (owner.sequencer_ && now > 0) owner.guarded([&] { owner.sequencer_->edge(now); });
    if (owner.failure_ || (owner.outcome_ && now >= owner.outcome_->cycles)) end();
  }

  void step(Cycle now) override {
    if (!owner.sequencer_) return;
    owner.guarded([&] {
      if (!owner.sequencer_->step(now)) owner.conclude();
    });
  }

  void rest() override {
    for (Adapter* adapter : owner.datapath_->adapters) adapter->rest();
  }

  void end() {
    driver.stop();
    owner.raise_done();
  }

  Accelerator& owner;
  ClockedDriver driver;
};

Accelerator::Accelerator(const sc_core::sc_module_name& name, const Design& design,
                         Resolution resolution, const sc_core::sc_time& clock_period)
    : Accelerator(name, design, resolution, clock_period, nullptr, {}) {}

Accelerator::Accelerator(const sc_core::sc_module_name& name, const Design& design,
                         const sc_core::sc_clock& clock, const OwnCores& cores)
    : Accelerator(name, design, Resolution::Clocked, clock.period(), &clock, cores) {}

Accelerator::Accelerator(const sc_core::sc_module_name& name, const Design& design,
                         Resolution resolution, const sc_core::sc_time& clock_period,
                         const sc_core::sc_clock* clock, const OwnCores& cores)
    : sc_module(name),
      datapath_(build(design, cores, clock)),
      resolution_(resolution),
      period_(clock_period) {
  if (period_ == sc_core::SC_ZERO_TIME) throw InputError("the clock period must not be zero.");
  if (resolution == Resolution::Clocked) {
    clocking_ = std::make_unique<Clocking>(*this, clock);
    return;
  }
  SC_METHOD(wake);
  sensitive << wake_;
  dont_initialize();
}

Accelerator::~Accelerator() = default;

const Design& Accelerator::design() const { return datapath_->setting.design; }

void Accelerator::start(const Job& job, const std::function<void(Plan&)>& edit) {
  load(job, edit);
  simulated_ = 0;
  busy_ = true;
  clocking_ ? clocking_->driver.start() : wake_.notify(sc_core::SC_ZERO_TIME);
}

Outcome Accelerator::run_at_once(const Job& job) {
  if (!datapath_->adapters.empty()) throw InputError("your own cores need their clock to run.");
  load(job, {});
  guarded([&] {
    sequencer_->run(kNever);
    conclude();
  });
  return take();
}

void Accelerator::load(const Job& job, const std::function<void(Plan&)>& edit) {
  if (busy_) throw InputError("the accelerator is busy with another operation.");
  if (resolution_ == Resolution::Burst) {
    if (job.recording.golden) throw InputError("golden data needs cycle resolution.");
    if (job.recording.words) throw InputError("a write log needs cycle resolution.");
  }
  check_job(design(), job);
  abort();
  sequencer_ = std::make_unique<Sequencer>(*datapath_, resolution_, job, edit);
}

// An exception that reached the kernel would end the whole simulation. take() throws it instead.
template <class Work>
void Accelerator::guarded(Work work) {
  try {
    work();
  } catch (...) {
    failure_ = std::current_exception();
    datapath_->reset();
    sequencer_.reset();
  }
}

void Accelerator::wake() {
  if (!busy_) return;  // aborted in this very delta cycle
  if (!sequencer_) return raise_done();
  const Cycle now = simulated_;
  simulated_ += kQuantum;
  guarded([&] {
    if (!sequencer_->run(simulated_)) conclude();
  });
  if (failure_) return raise_done();
  if (outcome_) simulated_ = outcome_->cycles;
  wake_.notify(sc_core::sc_time::from_value(period_.value() * (simulated_ - now)));
}

void Accelerator::conclude() {
  outcome_ = std::make_unique<Outcome>(sequencer_->conclude());
  datapath_->reset();
  sequencer_.reset();
}

void Accelerator::raise_done() {
  busy_ = false;
  finished_.notify(sc_core::SC_ZERO_TIME);
}

Outcome Accelerator::take() {
  if (busy_ || !(outcome_ || failure_)) throw InputError("no operation has finished.");
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return std::move(*std::exchange(outcome_, nullptr));
}

void Accelerator::abort() {
  if (clocking_ && busy_) clocking_->driver.stop();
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

const sc_core::sc_signal_in_if<bool>& Accelerator::wire(const std::string& name) const {
  if (!clocking_) throw InputError("only the clocked resolution has wires.");
  const auto* found = clocking_->driver.wire(name);
  if (found == nullptr) throw InputError("this design has no wire named '" + name + "'.");
  return *found;
}

void Accelerator::trace(sc_core::sc_trace_file* file) const {
  if (clocking_) clocking_->driver.trace(file);
}

}  // namespace frodosim
