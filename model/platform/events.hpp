// What interrupts a program: a fault, which it may handle itself, and a stop, which it cannot.
#pragma once

#include <array>
#include <cstdio>
#include <string>

#include "platform/memory.hpp"

namespace frodosim::vp {

// Thrown by the instruction that causes it, which then has no effect.
struct Fault {
  enum Kind {
    kFetch,
    kMisalignedJump,
    kIllegal,
    kBreakpoint,
    kSystemCall,
    kLoad,
    kStore,
    kMisalignedLoad,
    kMisalignedStore,
    kInvalidState,  // these four are the Cortex-M4's
    kInvalidReturn,
    kNoCoprocessor,
    kDivideByZero,
  };
  Kind kind;
  Word value;  // the address, or else the instruction
  std::string text;
};

struct Stop {
  // The program can go on after paused, breakpoint and watch. It cannot after exit, illegal, bus,
  // overflow, deadlock, entropy and reset.
  std::string kind;
  std::string cause;
  Word pc = 0;
};

inline std::string hex(Word value) {
  std::array<char, 11> text{};
  std::snprintf(text.data(), text.size(), "0x%08x", value);
  return text.data();
}

}  // namespace frodosim::vp
