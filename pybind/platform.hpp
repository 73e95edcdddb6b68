// The peripheral and its memory in a context of their own. Each call is short, and keeps the GIL.
#pragma once

#include <memory>
#include <string>

#include "context.hpp"
#include "platform/model_subsystem.hpp"
#include "platform/rtl/rtl_subsystem.hpp"

namespace frodosim::vp {

class Platform {
 public:
  // `rtl` is the path of the design's RTL as a library, or empty for the model.
  Platform(const Design& design, Resolution resolution, const std::string& rtl, bool logging,
           bool tracks, const std::vector<Span>& memories) {
    const Context::Scope scope(context_);
    if (rtl.empty()) {
      subsystem_ =
          std::make_unique<ModelSubsystem>("platform", design, resolution, memories, logging);
    } else {
      subsystem_ = std::make_unique<RtlSubsystem>("platform", design, rtl, memories, logging);
    }
    subsystem_->power_on(Recording{tracks});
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
  std::unique_ptr<Subsystem> subsystem_;
};

}  // namespace frodosim::vp
