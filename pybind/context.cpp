#include "context.hpp"

#include <pthread.h>

#include <cstdlib>
#include <new>
#include <utility>

namespace frodosim {
namespace {

std::recursive_mutex& kernel_mutex() {
  static std::recursive_mutex mutex;
  // A child must not inherit the mutex from a thread that it does not have.
  static const int registered = pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); },
                                               [] { new (&mutex) std::recursive_mutex; });
  static_cast<void>(registered);
  return mutex;
}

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

}  // namespace frodosim
