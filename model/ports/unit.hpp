// A block that works through an ordered list of steps, at whichever resolution drives it.
#pragma once

#include <algorithm>
#include <systemc>
#include <vector>

#include "ports/ram_ports.hpp"
#include "ports/setting.hpp"
#include "ports/tasks.hpp"
#include "sim/phase.hpp"
#include "sim/track.hpp"

namespace frodosim {

class Unit;

// From which cycle each word of the new public key can be read, while it is being made.
using FinishedWords = std::vector<Cycle>;

struct Step {
  const char* name;
  Phase phase;
  Unit* unit;
  Task task;
  Stall reason;             // why the multiplier stalls, when it waits for this step
  Cycles lead = 0;          // the controller's set-up, before the task's first word
  bool background = false;  // it only trails or feeds a product, whose phase takes the cycles

  int awaited = 0;  // steps that must end first, and have not
  std::vector<Step*> followers{};
  Cycle begin = 0;  // the earliest so far, until nothing is awaited
  Cycle end = kNever;
  Touched touched{};
};

class Unit : public sc_core::sc_module {
 public:
  Unit(const sc_core::sc_module_name& name, const Setting& setting, Stall reason)
      : sc_module(name), setting_(setting), reason_(reason) {}

  RamPorts& rams() { return rams_; }  // for the datapath to bind
  void assign(Step& step) {
    steps_.push_back(&step);
    pending_ = steps_[done_];
  }

  // Drops its steps, and whatever it holds of an operation.
  virtual void reset() {
    steps_.clear();
    at_ = 0;
    done_ = 0;
    pending_ = running_ = nullptr;
    take_touched();
  }

  // The step that it is on or waits to begin, if any.
  const Step* pending() const { return pending_; }

  // That of its steps, unless the schedule gives another.
  Stall reason() const { return reason_; }

  // The cycle up to which it has work booked.
  Cycle free_from() const { return at_; }

  Cycle next() const {
    if (running_ != nullptr) return ready_at();
    const Step* step = pending();
    return step != nullptr && step->awaited == 0 ? step->begin : kNever;
  }

  void advance(Cycle now, Cycles most) {
    if (running_ != nullptr) return act(now, most);
    running_ = pending_;
    at_ = now + running_->lead;
    start(running_->task);
  }

 protected:
  // The block's rule: how it takes up a task, when it can next act on it, and what it then does in
  // at most `most` cycles.
  virtual void start(const Task& task) = 0;
  virtual Cycle ready_at() const { return at_; }
  virtual void act(Cycle now, Cycles most) = 0;

  virtual Touched take_touched() { return rams_.take_touched(); }

  void finish(Cycle end) {
    running_->end = end;
    running_->touched = take_touched();
    for (Step* follower : running_->followers) {
      follower->begin = std::max(follower->begin, end);
      --follower->awaited;
    }
    running_ = nullptr;
    pending_ = ++done_ < steps_.size() ? steps_[done_] : nullptr;
  }

  const Latency& latency() const { return setting_.latency; }
  bool is_running() const { return running_ != nullptr; }

  const Setting& setting_;
  RamPorts rams_;
  Cycle at_ = 0;  // the earliest that the block's own state lets it act

 private:
  Stall reason_;
  std::vector<Step*> steps_;
  std::size_t done_ = 0;
  Step* pending_ = nullptr;
  Step* running_ = nullptr;
};

}  // namespace frodosim
