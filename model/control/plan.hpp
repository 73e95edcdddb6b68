// The steps of one operation, and what each waits for.
//
// A step waits for the last earlier step that used any of its unit, its core and its RAMs, and for
// those that write the registers that it reads. So nothing is decided by who arrives first.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "ports/unit.hpp"

namespace frodosim {

// How a step stands to the controller's main sequence.
enum class Order {
  InTurn,  // after the step before it in the sequence, and before the next
  Beside,  // after the step before it in the sequence, while the sequence goes on
  Early    // as soon as its unit and its data allow
};

class Plan {
 public:
  // The phase of the steps that follow.
  void phase(Phase phase) { phase_ = phase; }

  Step& add(const char* name, Unit& unit, Task task, Order order = Order::InTurn);

  // Once every step is there: works out what each waits for.
  void link();

  std::deque<Step>& steps() { return steps_; }
  const std::deque<Step>& steps() const { return steps_; }
  const std::vector<Step*>& sequence() const { return sequence_; }

 private:
  struct Claims;

  Phase phase_ = Phase::Seeds;
  std::deque<Step> steps_;
  std::vector<Order> orders_;
  std::vector<Step*> sequence_;
  std::map<const Core*, Step*> core_users_;
  std::map<const Unit*, Step*> unit_users_;
  std::map<Mem, Step*> ram_users_;
  std::map<Reg, Step*> writers_;
};

}  // namespace frodosim
