// Gives every cycle to one node of a call tree. It sees only the CPU pass from one function into
// another, so it needs no frame pointer, and a tail call, longjmp or a task switch cannot upset it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "platform/memory.hpp"
#include "sim/cycle.hpp"

namespace frodosim::vp {

struct Node {
  int parent = 0;  // node 0 is the root, and a parent comes before its children
  int function = 0;
  Cycles own_cycles = 0;
  std::int64_t calls = 0;
};

class Profile {
 public:
  static constexpr int kAsleep = -1;  // a function of its own, called by whichever waits

  // Function i begins at starts[i - 1], and ends where the next begins. With none, this is off.
  explicit Profile(std::vector<Word> starts) : starts_(std::move(starts)) {}

  int function_at(Word address) const {
    return static_cast<int>(std::upper_bound(starts_.begin(), starts_.end(), address) -
                            starts_.begin());
  }
  int function() const { return function_; }

  // At a function's start this is a call. Elsewhere it goes back to where this stack last left it.
  void arrive(int function, Word address, int stack, Cycle now) {
    if (latest_.size() <= static_cast<std::size_t>(stack)) latest_.resize(stack + 1);
    latest_[stack].resize(starts_.size() + 1);
    int& latest = latest_[stack][function];
    const bool called = address == starts_[function - 1];
    if (called || latest == 0 || node_ == 0) latest = child(function);
    nodes_[latest].calls += called ? 1 : 0;
    enter(latest, now);
  }

  // A handler hangs from the root, so its cycles are not those of what it interrupts. The stack
  // pointer tells which of the interrupted tasks is resumed.
  void interrupt(Word sp, Cycle now) {
    if (starts_.empty()) return;
    if (node_ != 0) interrupted_[sp] = node_;
    enter(0, now);
  }
  void resume(Word sp, Cycle now) {
    const auto found = interrupted_.extract(sp);
    enter(found ? found.mapped() : 0, now);
  }

  void sleep(Cycles cycles) {
    if (starts_.empty()) return;
    const int asleep = child(kAsleep);
    nodes_[asleep].own_cycles += cycles;
    since_ += cycles;
  }

  // The functions that led to the present one, the nearest first.
  std::vector<int> callers() const {
    std::vector<int> functions;
    for (int up = nodes_[node_].parent; up != 0; up = nodes_[up].parent) {
      functions.push_back(nodes_[up].function);
    }
    return functions;
  }

  const std::vector<Node>& nodes(Cycle now) {
    enter(node_, now);
    return nodes_;
  }

 private:
  // The cycles of a trap's entry, which pass at the root, go to the handler.
  void enter(int node, Cycle now) {
    nodes_[node_ != 0 ? node_ : node].own_cycles += now - std::exchange(since_, now);
    node_ = node;
    function_ = nodes_[node].function;
  }

  // Recursion is folded: a function that is already among the callers keeps its node.
  int child(int function) {
    int& found = children_[std::uint64_t{static_cast<Word>(node_)} << 32 | Word(function)];
    for (int up = node_; found == 0 && up != 0; up = nodes_[up].parent) {
      if (nodes_[up].function == function) found = up;
    }
    if (found == 0) {
      found = static_cast<int>(nodes_.size());
      nodes_.push_back({node_, function});
    }
    return found;
  }

  std::vector<Word> starts_;
  std::vector<Node> nodes_{Node{}};
  std::unordered_map<std::uint64_t, int> children_;
  std::vector<std::vector<int>> latest_;  // by stack and function
  std::map<Word, int> interrupted_;
  int node_ = 0, function_ = 0;
  Cycle since_ = 0;
};

}  // namespace frodosim::vp
