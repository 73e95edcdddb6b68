// What the platform needs to know of an instruction, whichever CPU it is for.
#pragma once

#include <cstdint>

#include "platform/engine/unicorn.hpp"
#include "platform/memory.hpp"

namespace frodosim::vp {

constexpr int kNoRegister = -1;

constexpr Word bit(int number) { return Word{1} << number; }
constexpr int field(Word bits, int low, int width) {
  return static_cast<int>(bits >> low & (bit(width) - 1));
}
constexpr std::int32_t sign_extended(Word value, int width) {
  return static_cast<std::int32_t>(value << (32 - width)) >> (32 - width);
}

// A load or a store, at base + (index << shift) + offset and upwards.
struct Transfer {
  std::uint64_t registers = 0;  // a bit for each, moved from the lowest up
  int second = kNoRegister;     // moved after those
  int base = kNoRegister;
  int index = kNoRegister;
  int shift = 0;
  std::int32_t offset = 0;
  std::int32_t writeback = 0;  // added to the base afterwards
  std::uint8_t bytes = 0;      // of each register; 0 if the instruction is no transfer
  bool store = false;
  bool is_signed = false;
  bool whole_words = false;  // a misaligned address faults, which Unicorn does not see
};

struct Instruction {
  enum Flow : std::uint8_t {
    kOnward,
    kBranch,  // may jump
    kJump,
    kSystem,  // not for Unicorn: the platform carries it out, or finds it illegal
  };
  enum StackEffect : std::uint8_t { kKeepsSp, kStepsSp, kSetsSp };
  // How it overlaps with its neighbours in a pipeline.
  enum Pipe : std::uint8_t { kAlone, kData, kLoad, kIndexedStore, kFolds };

  Word address = 0;
  Word bits = 0;
  std::uint8_t bytes = 4;
  Flow flow = kOnward;
  bool spins = false;    // jumps to itself
  bool returns = false;  // jumps in the way that a function's return does
  bool divides = false;
  bool conditional = false;  // lies in an IT block
  bool fpu = false;
  std::uint8_t link = 0;  // the register that a jump must leave alone if its target is misaligned
  Word reads = 0;         // a bit for each operand, or for each register in a transfer's address
  Word writes = 0;
  std::int8_t aligned_as = kNoRegister;  // what it writes is this register plus a multiple of 4
  StackEffect stack = kKeepsSp;
  std::int32_t step = 0;  // the constant that kStepsSp adds
  Pipe pipe = kAlone;
  std::uint8_t cycles = 1;
  std::uint8_t refill = 0;  // the further cycles of a jump that is taken
  Transfer transfer;

  Word end() const { return address + bytes; }
  bool jumps_to(Word next) const { return flow == kJump || (flow == kBranch && next != end()); }
};

// An instruction set, and its timing.
struct Isa {
  Unicorn::Architecture architecture;
  Word alignment;
  int sp, ra, a0;  // the stack pointer, the link register and the first argument
  // `it_state` is Thumb's, which this advances past the instruction.
  Instruction (*decode)(const Memory& memory, Word address, int& it_state);
  // The cycles of `next` when it follows `previous`. Null if every instruction takes one.
  int (*cycles)(const Instruction& previous, const Instruction& next);
};

}  // namespace frodosim::vp
