#include "context.hpp"

#include <pthread.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

#include <cstdlib>
#include <new>
#include <utility>

namespace frodosim {
namespace {

unsigned& forks() {
  static unsigned count = 0;
  return count;
}

std::recursive_mutex& kernel_mutex() {
  static std::recursive_mutex mutex;
  static const bool registered = [] {
    // A child must not inherit the mutex from a thread that it does not have.
    pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); },
                   [] {
                     new (&mutex) std::recursive_mutex;
                     ++forks();
                   });
    // No daemon thread may simulate while exit destroys the libraries' static objects.
    Py_AtExit([] { mutex.lock(); });
    return true;
  }();
  static_cast<void>(registered);
  return mutex;
}

// Python ends a daemon thread that asks for the GIL during exit by unwinding its stack. That would
// abort in a destructor, and free Python's objects without the GIL, so the thread waits instead.
class WithoutGil {
 public:
  WithoutGil() : thread_(PyEval_SaveThread()) {}
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      for (;;) pause();
    }
  }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

 private:
  PyThreadState* thread_;
};

}  // namespace

Context::Scope::Scope(Context& context)
    : lock_(kernel_mutex()),
      previous_(std::exchange(sc_core::sc_curr_simcontext, context.context_.get())) {}

Context::Scope::~Scope() { sc_core::sc_curr_simcontext = previous_; }

Context::Context() {
  const std::lock_guard lock(kernel_mutex());
  // The kernel's banner would land in the middle of a report.
  static const int quiet = setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 0);
  static_cast<void>(quiet);
  context_ = std::make_unique<sc_core::sc_simcontext>();
}

Context::~Context() {
  const Scope scope(*this);
  context_.reset();
}

void Context::run(const std::function<bool()>& slice) {
  // The thread whose turn it was at a fork is not in the child, and would never give it up.
  if (std::exchange(forks_, forks()) != forks()) new (&turn_) std::mutex;
  std::unique_lock turn(turn_, std::defer_lock);
  while (true) {
    {
      const WithoutGil released;
      if (!turn) turn.lock();
      const Scope scope(*this);
      if (slice()) return turn.unlock();
    }
    if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
  }
}

}  // namespace frodosim
