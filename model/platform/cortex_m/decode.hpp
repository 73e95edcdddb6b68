// Reads Thumb instructions (ARMv7-M Architecture Reference Manual, A5 and A6), as far as the
// platform needs to: their transfers, jumps, use of the stack, and cycles.
#pragma once

#include "platform/engine/instruction.hpp"

namespace frodosim::vp::cortex_m {

constexpr int kSp = 13, kLr = 14, kPc = 15;

// A 32-bit instruction's `bits` have its first halfword on top.
const Isa& isa();

// The IT state after one more instruction. Its top four bits are that instruction's condition.
constexpr int advanced(int it_state) {
  return it_state % 8 == 0 ? 0 : (it_state & 0xe0) | (it_state << 1 & 0x1f);
}

}  // namespace frodosim::vp::cortex_m
