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
  Word entry_sp = 0;  // at its last call, if that is known
};

// How the CPU came into a function.
enum class Arrival {
  Led,  // by a call or a jump, or by running on
  Returned,
  Diverted,  // by a trap, its return, or a debugger
};

struct StackPointer {
  int stack;
  Word value;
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
  bool is_on() const { return !starts_.empty(); }

  // A return goes back to where this stack last left the function. Any other way in, even past its
  // start, belongs to the function that led there.
  void arrive(int function, Word address, Arrival how, StackPointer sp, Cycle now) {
    if (latest_.size() <= static_cast<std::size_t>(sp.stack)) latest_.resize(sp.stack + 1);
    std::vector<int>& latest = latest_[sp.stack];
    latest.resize(starts_.size() + 1);
    const bool called = address == starts_[function - 1];
    // The last instruction before a label may be a call.
    if (called && how == Arrival::Returned && latest[function - 1] != 0) {
      enter(latest[function - 1], now);
    }
    int& node = latest[function];
    if (called || how == Arrival::Led || node == 0 || node_ == 0) node = child(function);
    if (called) {
      ++nodes_[node].calls;
      nodes_[node].entry_sp = sp.value;
    }
    enter(node, now);
  }

  // Each instruction has a count of its cycles. Those of a trap's entry go to the handler's first.
  Cycles* spent_at(Word address) { return is_on() ? &spent_[address] : nullptr; }
  void run(Cycles* spent, Cycle start) {
    if (running_ != nullptr) *running_ += start - std::exchange(running_since_, start);
    running_ = spent;
  }
  const std::unordered_map<Word, Cycles>& spent(Cycle now) {
    run(running_, now);
    return spent_;
  }

  // A handler hangs from the root, so its cycles are not those of what it interrupts. The stack
  // pointer tells which of the interrupted tasks is resumed.
  void interrupt(Word sp, Cycle now) {
    if (!is_on()) return;
    if (node_ != 0) interrupted_[sp] = node_;
    run(nullptr, now);
    enter(0, now);
  }
  void resume(Word sp, Cycle now) {
    const auto found = interrupted_.extract(sp);
    enter(found ? found.mapped() : 0, now);
  }

  void sleep(Cycles cycles) {
    if (!is_on()) return;
    const int asleep = child(kAsleep);
    nodes_[asleep].own_cycles += cycles;
    since_ += cycles;
    running_since_ += cycles;
  }

  // The present function and those that led to it, the nearest first, each with its entry_sp.
  std::vector<std::pair<int, Word>> frames() const {
    std::vector<std::pair<int, Word>> found;
    for (int up = node_; up != 0; up = nodes_[up].parent) {
      found.emplace_back(nodes_[up].function, nodes_[up].entry_sp);
    }
    return found;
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
  std::unordered_map<Word, Cycles> spent_;
  Cycles* running_ = nullptr;
  Cycle running_since_ = 0;
};

}  // namespace frodosim::vp
