// The Cortex-M4's cycles with no wait states, from its Technical Reference Manual (Arm DDI 0439D):
// Tables 3-1, 3-2 and 7-1, and sections 3.3.2 and 3.9.1. What is not named here takes one cycle.
#pragma once

#include "platform/engine/instruction.hpp"

namespace frodosim::vp::cortex_m::timing {

constexpr int kLoad = 2;
constexpr int kStore = 1;  // with an immediate offset, which the write buffer hides
constexpr int kIndexedStore = 2;
constexpr int multiple(int words) { return 1 + words; }  // LDM, STM, LDRD, VLDR and their like
constexpr int kTableBranch = 3;
constexpr int kIsb = 2;

// Arm gives a range and no rule for these, so each is the top of its range.
constexpr int kDivide = 12;
constexpr int kSpecialRegister = 2;  // MRS, MSR and CPS

// P, the pipeline's refill after a jump, is 1 to 3. It is less the sooner the target is known.
constexpr int kRefillFromOffset = 1, kRefillFromRegister = 2, kRefillFromLoad = 3;

constexpr int kFloatMove = 2;  // between a whole float or double and core registers
constexpr int kFloatMultiplyAdd = 3;
constexpr int kFloatDivide = 14;  // and square root

constexpr int kExceptionEntry = 12, kExceptionReturn = 10, kTailChain = 6;
constexpr int kFloatStacking = 17;  // more on entry and on return, unless stacking is lazy

// An instruction's cycles after another. One in an IT block takes a cycle here, and the rest of its
// own if its condition holds.
inline int cycles(const Instruction& previous, const Instruction& next) {
  const bool jumped = previous.jumps_to(next.address);
  const bool straddles = next.bytes == 4 && next.address % 4 != 0;  // so it takes two fetches
  int total = next.conditional ? 1 : next.cycles;
  if (jumped) return total + (straddles && previous.refill < kRefillFromLoad ? 1 : 0);
  if (previous.conditional || next.conditional) return total;

  if (next.pipe == Instruction::kFolds && previous.bytes == 2) return 0;
  const bool awaits_address = next.transfer.bytes != 0 && (previous.writes & next.reads) != 0;
  if (previous.pipe == Instruction::kData && awaits_address) ++total;
  const bool pipelines = next.pipe == Instruction::kLoad || next.pipe == Instruction::kIndexedStore;
  if (previous.pipe == Instruction::kLoad && pipelines && !awaits_address) --total;
  return total;
}

}  // namespace frodosim::vp::cortex_m::timing
