// A SystemC simulation of its own, for each object that Python holds.
//
// The kernel has one current context for the whole process, so a Scope installs this one under a
// mutex. Hold a Scope to build, run or destroy modules, and take the GIL only outside it: fork
// waits for the mutex while it holds the GIL.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <systemc>

namespace frodosim {

class Context {
 public:
  class Scope {
   public:
    explicit Scope(Context& context);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    std::unique_lock<std::recursive_mutex> lock_;
    sc_core::sc_simcontext* previous_;
  };

  Context();
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // Calls `slice` in a Scope and without the GIL, again and again until it returns true. Threads
  // take turns by whole runs. Ctrl-C or a fork may leave a run unfinished between two slices, so
  // the first slice must discard what it finds.
  void run(const std::function<bool()>& slice);

 private:
  std::unique_ptr<sc_core::sc_simcontext> context_;
  std::mutex turn_;
  unsigned forks_ = 0;  // of the process, when `turn_` was made
};

}  // namespace frodosim
