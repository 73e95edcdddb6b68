#include "control/plan.hpp"

#include <initializer_list>
#include <utility>

namespace frodosim {
namespace {

void follow(Step& step, Step* before) {
  if (before == nullptr || before == &step) return;
  before->followers.push_back(&step);
  ++step.awaited;
}

}  // namespace

// What each kind of task holds while it runs, reads and writes.
struct Plan::Claims {
  Plan& plan;
  Step& step;

  void hold(std::initializer_list<Mem> rams) const {
    for (const Mem ram : rams) {
      if (ram != Mem::None) follow(step, std::exchange(plan.ram_users_[ram], &step));
    }
  }
  void hold(const Core* core) const { follow(step, std::exchange(plan.core_users_[core], &step)); }
  void read(Reg reg) const { follow(step, plan.writers_[reg]); }
  void write(Reg reg) const { plan.writers_[reg] = &step; }

  void operator()(const Hash& task) const {
    hold(task.core);
    for (const Hash::Input& input : task.inputs) {
      for (const Reg reg : input.registers) read(reg);
      // Words that it takes as they are finished come through a port of its own.
      hold({input.as_finished ? Mem::None : input.from.ram, input.plus.ram, input.copy.ram});
    }
    for (const auto& [reg, bytes] : task.outputs) write(reg);
  }
  void operator()(const MakeRows& task) const {
    hold(task.core);
    read(Reg::SeedA);
  }
  void operator()(const Sample& task) const {
    hold(task.core);
    read(Reg::SeedSE);
    for (const Sample::Part& part : task.parts) hold({part.into.ram, part.copy.ram});
  }
  void operator()(const MultiplyA& task) const { hold({task.secret, task.sums, Mem::Result1}); }
  void operator()(const MultiplySmall& task) const {
    hold({task.left.ram, task.right, Mem::Result0, Mem::Result1});
  }
  void operator()(const Copy& task) const { hold({task.from.ram, task.plus.ram, task.into.ram}); }
  void operator()(const Encode& /*task*/) const {
    hold({Mem::EDouble});
    read(Reg::Message);
  }
  void operator()(const Subtract& task) const { hold({task.c.ram, task.sums.ram, Mem::EDouble}); }
  void operator()(const Decode& /*task*/) const {
    hold({Mem::EDouble});
    write(Reg::Message);
  }
  void operator()(const Compare& task) const {
    hold({task.ours.ram, task.received.ram});
    if (!task.chooses_key) return;
    read(Reg::K);
    write(Reg::ChosenKey);
  }
  // An array does one step at a time.
  void operator()(const array::Move& /*task*/) const {}
  void operator()(array::Product /*task*/) const {}
};

Step& Plan::add(const char* name, Unit& unit, Task task, Order order) {
  orders_.push_back(order);
  return steps_.emplace_back(Step{name, phase_, &unit, std::move(task), unit.reason()});
}

void Plan::link() {
  auto order = orders_.begin();
  for (Step& step : steps_) {
    follow(step, std::exchange(unit_users_[step.unit], &step));
    std::visit(Claims{*this, step}, step.task);
    if (*order != Order::Early && !sequence_.empty()) follow(step, sequence_.back());
    if (*order++ == Order::InTurn) sequence_.push_back(&step);
  }
}

}  // namespace frodosim
