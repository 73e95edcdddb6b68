// The peripheral and its memory in a context of their own. Each call is short, and keeps the GIL.
#pragma once

#include <optional>

#include "context.hpp"
#include "platform/subsystem.hpp"

namespace frodosim::vp {

class Platform {
 public:
  Platform(const Design& design, Resolution resolution, bool logging, bool tracks,
           const std::vector<Span>& memories) {
    const Context::Scope scope(context_);
    subsystem_.emplace("platform", design, resolution, memories);
    subsystem_->power_on(logging, Recording{tracks});
  }
  ~Platform() {
    const Context::Scope scope(context_);
    subsystem_->power_off();
    subsystem_.reset();
  }
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;

  template <typename Action>
  auto with(Action action) {
    const Context::Scope scope(context_);
    return action(*subsystem_);
  }

 private:
  Context context_;
  std::optional<Subsystem> subsystem_;
};

}  // namespace frodosim::vp
