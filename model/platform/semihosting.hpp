// Arm's semihosting calls, which RISC-V shares: the console, the simulated time and an exit. No
// call reaches the host's files, commands or clock.
#pragma once

#include "platform/host.hpp"
#include "platform/memory.hpp"
#include "sim/cycle.hpp"

namespace frodosim::vp {

class Semihosting {
 public:
  // `spare` is the memory that a C library is offered for its heap and stack.
  Semihosting(const Memory& memory, Host& host, Word clock_hz, Span spare)
      : memory_(memory), host_(host), clock_hz_(clock_hz), spare_(spare) {}

  // Returns what goes in the first argument's register.
  Word call(Word operation, Word parameter, Cycle now);

 private:
  Word open(Word name, Word mode, Word length);
  Word write(Word handle, Word address, Word length);
  Word read(Word handle, Word address, Word length);
  Word fail(Word error);

  const Memory& memory_;
  Host& host_;
  Word clock_hz_;
  Span spare_;
  Word errno_ = 0;
  Word features_position_ = 0;
};

}  // namespace frodosim::vp
