#include "platform/cortex_m/decode.hpp"

#include <algorithm>
#include <array>

#include "platform/cortex_m/timing.hpp"

namespace frodosim::vp::cortex_m {
namespace {

// An instruction being described. An encoding that does not exist is left for Unicorn to refuse.
struct Thumb : Instruction {
  int at(int low, int width) const { return field(bits, low, width); }
  bool has(int number) const { return at(number, 1) != 0; }

  void jumps(Flow how, int refill_cycles) {
    flow = how;
    refill = static_cast<std::uint8_t>(refill_cycles);
  }

  void for_platform(int own_cycles = 1) {
    flow = kSystem;
    cycles = static_cast<std::uint8_t>(own_cycles);
  }

  // As a destination, the pc stands for none.
  void computes(int rd, Word operands) {
    pipe = kData;
    reads = operands;
    writes |= bit(rd) & ~bit(kPc);
    if (rd == kSp) stack = kSetsSp;
  }

  void steps_sp(std::int32_t by) {
    stack = kStepsSp;
    step = by;
  }

  void adds(int rd, int rn, std::int32_t constant) {
    computes(rd, bit(rn));
    if (constant % 4 == 0 && rn != kPc) aligned_as = static_cast<std::int8_t>(rn);
    if (rd == kSp && rn == kSp) steps_sp(constant);
  }

  void transfers(bool load, std::uint64_t registers, int size, int base, std::int32_t offset,
                 std::int32_t writeback = 0) {
    transfer.store = !load;
    transfer.registers = registers;
    transfer.bytes = static_cast<std::uint8_t>(size);
    transfer.base = base == kPc ? kNoRegister : base;
    transfer.offset = offset + (base == kPc ? (address + 4) & ~3U : 0);
    transfer.writeback = base == kPc ? 0 : writeback;
    cycles = static_cast<std::uint8_t>(timing::multiple(__builtin_popcountll(registers)));
    reads = bit(base);
    writes = load ? static_cast<Word>(registers) : 0;
    if (base == kSp && writeback != 0) steps_sp(writeback);
    if ((writes & bit(kSp)) != 0) stack = kSetsSp;
    transfer.whole_words = true;
    if ((writes & bit(kPc)) == 0) return;
    jumps(kJump, timing::kRefillFromLoad);
    returns = base == kSp;
  }

  void single(bool load, int rt, int size, int base, std::int32_t offset, std::int32_t back = 0) {
    transfers(load, bit(rt), size, base, offset, back);
    transfer.whole_words = false;
    cycles = load ? timing::kLoad : timing::kStore;
    if (load && rt != kPc) pipe = kLoad;
  }

  void indexed(bool load, int rt, int size, int base, int index, int shift) {
    single(load, rt, size, base, 0);
    transfer.index = index;
    transfer.shift = shift;
    reads |= bit(index);
    if (load) return;
    cycles = timing::kIndexedStore;
    pipe = kIndexedStore;
  }

  void multiple(bool load, std::uint64_t registers, int base, bool upward, bool writes_back) {
    const int size = 4 * __builtin_popcountll(registers);
    transfers(load, registers, 4, base, upward ? 0 : -size,
              writes_back ? (upward ? size : -size) : 0);
  }

  void narrow();
  void narrow_high_registers();
  void narrow_miscellaneous();
  void wide();
  void wide_dual_or_exclusive();
  void wide_single();
  void wide_immediate();
  void wide_branch_or_control();
  void wide_float();
};

void Thumb::narrow() {
  const int rd = at(0, 3), rn = at(3, 3), rm = at(6, 3), upper_rd = at(8, 3);
  const bool load = has(11);
  switch (at(12, 4)) {
    case 0x0:
    case 0x1:  // shifts, ADD and SUB
      return computes(rd, bit(rn) | (at(10, 3) == 6 ? bit(rm) : 0));
    case 0x2:
    case 0x3:  // MOV, CMP, ADD and SUB of a byte
      if (at(11, 2) >= 2) return adds(upper_rd, upper_rd, (has(11) ? -1 : 1) * at(0, 8));
      return has(11) ? computes(kPc, bit(upper_rd)) : computes(upper_rd, 0);
    case 0x4: {
      if (load) return single(true, upper_rd, 4, kPc, 4 * at(0, 8));
      if (has(10)) return narrow_high_registers();
      const bool only_flags = at(6, 4) == 8 || at(7, 3) == 5;  // TST, CMP and CMN
      return computes(only_flags ? kPc : rd, bit(rd) | bit(rn));
    }
    case 0x5: {  // STR, STRH, STRB, LDRSB, LDR, LDRH, LDRB and LDRSH
      constexpr std::array kSizes{4, 2, 1, 1, 4, 2, 1, 2};
      transfer.is_signed = at(9, 2) == 3;
      return indexed(at(9, 3) >= 3, rd, kSizes[at(9, 3)], rn, rm, 0);
    }
    case 0x6:
      return single(load, rd, 4, rn, 4 * at(6, 5));
    case 0x7:
      return single(load, rd, 1, rn, at(6, 5));
    case 0x8:
      return single(load, rd, 2, rn, 2 * at(6, 5));
    case 0x9:
      return single(load, upper_rd, 4, kSp, 4 * at(0, 8));
    case 0xa:  // ADR, and ADD from sp
      return has(11) ? adds(upper_rd, kSp, 4 * at(0, 8)) : computes(upper_rd, 0);
    case 0xb:
      return narrow_miscellaneous();
    case 0xc:
      return multiple(load, at(0, 8), upper_rd, true, !load || !has(upper_rd));
    case 0xd:  // the last two conditions are UDF and SVC
      return at(8, 4) < 14 ? jumps(kBranch, timing::kRefillFromOffset) : for_platform();
    default:
      spins = bits == 0xe7fe;
      return jumps(kJump, timing::kRefillFromOffset);
  }
}

void Thumb::narrow_high_registers() {
  enum Operation { kAdd, kCompare, kMove, kExchange };
  const int operation = at(8, 2), rd = at(7, 1) << 3 | at(0, 3), rm = at(3, 4);
  if (operation == kCompare) return computes(kPc, 0);
  if (operation == kExchange || rd == kPc) {
    returns = rm == kLr && (operation != kExchange || !has(7));
    return jumps(kJump, timing::kRefillFromRegister);
  }
  if (operation == kMove && rm != kPc) aligned_as = static_cast<std::int8_t>(rm);
  computes(rd, bit(rm) | (operation == kAdd ? bit(rd) : 0));
}

void Thumb::narrow_miscellaneous() {
  const int group = at(8, 4);
  if (group == 0x0) return adds(kSp, kSp, (has(7) ? -4 : 4) * at(0, 7));
  if ((group & 5) == 1) return jumps(kBranch, timing::kRefillFromOffset);      // CBZ and CBNZ
  if (group == 0x2 || group == 0xa) return computes(at(0, 3), bit(at(3, 3)));  // extend, reverse
  if (group / 2 == 2) return multiple(false, at(0, 8) | at(8, 1) << kLr, kSp, false, true);
  if (group / 2 == 6) return multiple(true, at(0, 8) | at(8, 1) << kPc, kSp, true, true);
  if (group == 0xf && at(0, 4) != 0) {
    pipe = kFolds;              // IT
  } else if (bits != 0xbf00) {  // CPS, BKPT, and the hints other than NOP
    for_platform(group == 0x6 ? timing::kSpecialRegister : 1);
  }
}

void Thumb::wide() {
  const int rn = at(16, 4), rd = at(8, 4), rm = at(0, 4);
  const int group = at(25, 4);
  if (group == 0x4) {
    return has(22) ? wide_dual_or_exclusive() : multiple(has(20), at(0, 16), rn, has(23), has(21));
  }
  if (group == 0xc) return wide_single();
  if ((group & 6) == 6) return at(9, 3) == 5 && group < 8 ? wide_float() : for_platform();
  if (group >= 0x8 && group < 0xc) return has(15) ? wide_branch_or_control() : wide_immediate();

  computes(rd, bit(rn) | bit(rm));
  if (at(23, 6) == 0x36) reads |= bit(at(12, 4));  // a multiplication's addend
  if (at(23, 6) != 0x37) return;  // all but the long multiplications and the divisions
  if (at(4, 4) == 0xf) {
    cycles = timing::kDivide;
    divides = (bits & 0xffd0f0f0) == 0xfb90f0f0;
  } else {
    writes |= bit(at(12, 4));
  }
}

void Thumb::wide_dual_or_exclusive() {
  const int rn = at(16, 4), rt = at(12, 4);
  const bool load = has(20), before = has(24), writes_back = has(21);
  if (before || writes_back) {  // LDRD and STRD
    const int offset = (has(23) ? 4 : -4) * at(0, 8);
    transfers(load, bit(rt), 4, rn, before ? offset : 0, writes_back ? offset : 0);
    transfer.second = at(8, 4);
    if (load) writes |= bit(at(8, 4));
    cycles = timing::multiple(2);
  } else if (has(23) && at(5, 3) == 0) {  // TBB and TBH, whose table may follow them
    indexed(true, kPc, 1 << at(4, 1), rn, at(0, 4), at(4, 1));
    if (rn == kPc) transfer.offset = static_cast<std::int32_t>(end());
    cycles = timing::kTableBranch;
  } else if (!has(23) || at(5, 3) == 2) {  // LDREX and STREX
    single(load, rt, has(23) ? 1 << at(4, 1) : 4, rn, has(23) ? 0 : 4 * at(0, 8));
    for_platform(timing::kLoad);
    pipe = kLoad;
  }
}

void Thumb::wide_single() {
  const int rn = at(16, 4), rt = at(12, 4), size = 1 << at(21, 2);
  const bool load = has(20);
  if (size == 8 || (rt == kPc && load && size < 4)) return;  // undefined, or a preload hint
  transfer.is_signed = has(24);
  if (rn == kPc || has(23)) return single(load, rt, size, rn, has(23) ? at(0, 12) : -at(0, 12));
  if (!has(11)) return indexed(load, rt, size, rn, at(0, 4), at(4, 2));
  const int offset = has(9) ? at(0, 8) : -at(0, 8);
  single(load, rt, size, rn, has(10) ? offset : 0, has(8) ? offset : 0);
}

void Thumb::wide_immediate() {
  const int rn = at(16, 4), rd = at(8, 4), operation = at(21, 4);
  Word constant = at(26, 1) << 11 | at(12, 3) << 8 | at(0, 8);
  if (!has(25)) {  // a byte, repeated or rotated
    constexpr std::array<Word, 4> kRepeats{1, 0x00010001, 0x01000100, 0x01010101};
    constant = constant < 0x400 ? at(0, 8) * kRepeats[constant >> 8]
                                : (0x80U | at(0, 7)) << (32 - (constant >> 7));
  }
  const bool is_add = operation == (has(25) ? 0 : 8), is_sub = operation == (has(25) ? 5 : 13);
  if (is_add || is_sub)
    return adds(rd, rn, static_cast<std::int32_t>(is_add ? constant : -constant));
  const bool is_move = has(25) && operation % 4 == 2 && operation < 8;  // MOVW and MOVT
  computes(rd, is_move ? 0 : bit(rn));
}

void Thumb::wide_branch_or_control() {
  constexpr Word kNop = 0xf3af8000, kBarrier = 0xf3bf8f00, kDsb = 4, kIsb = 6;
  const Word option = at(4, 4);
  if (has(12)) {  // B and BL
    spins = bits == 0xf7ffbffe;
    jumps(kJump, timing::kRefillFromOffset);
  } else if (at(23, 3) != 7 && !has(14)) {
    jumps(kBranch, timing::kRefillFromOffset);
  } else if ((bits & ~0xffU) == kBarrier && option >= kDsb && option <= kIsb) {
    if (option == kIsb) cycles = timing::kIsb;
  } else if (bits != kNop) {  // MSR, MRS, CLREX, UDF and the other hints
    for_platform(at(21, 2) == 0 || at(21, 2) == 3 ? timing::kSpecialRegister : 1);
  }
}

void Thumb::wide_float() {
  fpu = true;
  const bool to_core = has(20), is_double = has(8);
  const int rn = at(16, 4);
  if (at(21, 5) == 2) {  // VMOV of two words
    if (to_core) computes(at(12, 4), 0), computes(rn, 0);
    cycles = timing::kFloatMove;
  } else if (!has(25)) {  // VLDR and VSTR, or VLDM and VSTM
    const bool one = has(24) && !has(21);
    const int first = 2 * at(12, 4) + (is_double ? 0 : at(22, 1));
    const int words = one ? (is_double ? 2 : 1) : std::min(at(0, 8), 32 - first);
    const std::uint64_t registers = ((std::uint64_t{1} << words) - 1) << (Unicorn::kS0 + first);
    one ? transfers(to_core, registers, 4, rn, (has(23) ? 4 : -4) * at(0, 8))
        : multiple(to_core, registers, rn, has(23), has(21));
  } else if (has(4)) {  // VMOV of one word, VMRS and VMSR
    if (to_core) computes(at(12, 4), 0);
    if (!is_double && at(21, 3) == 0) cycles = timing::kFloatMove;
  } else {
    const int operation = at(23, 1) << 2 | at(20, 2);
    const bool is_root = operation == 7 && rn == 1 && at(6, 2) == 3;
    if (operation < 2 || operation == 5 || operation == 6) cycles = timing::kFloatMultiplyAdd;
    if (operation == 4 || is_root) cycles = timing::kFloatDivide;
  }
}

Instruction decode(const Memory& memory, Word address, int& it_state) {
  Thumb out;
  out.address = address;
  out.bits = memory.read(address, 2);
  out.bytes = out.bits >= 0xe800 ? 4 : 2;
  if (out.bytes == 4) out.bits = out.bits << 16 | memory.read(address + 2, 2);
  out.bytes == 4 ? out.wide() : out.narrow();

  out.conditional = it_state % 16 != 0;
  if (out.conditional && out.flow == Instruction::kJump) out.flow = Instruction::kBranch;
  it_state = out.pipe == Instruction::kFolds ? out.at(0, 8) : advanced(it_state);
  return out;
}

}  // namespace

const Isa& isa() {
  static const Isa thumb{Unicorn::Architecture::CortexM4, 2, kSp, kLr, 0, &decode, &timing::cycles};
  return thumb;
}

}  // namespace frodosim::vp::cortex_m
