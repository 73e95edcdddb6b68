#include "platform/riscv/decode.hpp"

namespace frodosim::vp::riscv {
namespace {

constexpr int kRa = 1, kSp = 2, kT0 = 5, kA0 = 10;

bool is_link(int number) { return number == kRa || number == kT0; }

// Whether this is a computation, load, store or jump of RV32IM. Unicorn runs only those.
bool is_plain(Fields f) {
  const int funct3 = f.funct3(), funct7 = f.funct7();
  switch (f.opcode()) {
    case Fields::kLui:
    case Fields::kAuipc:
    case Fields::kJal:
      return true;
    case Fields::kJalr:
    case Fields::kFence:
      return funct3 == 0;
    case Fields::kBranch:
      return funct3 != 2 && funct3 != 3;
    case Fields::kLoad:
      return funct3 != 3 && funct3 < 6;
    case Fields::kStore:
      return funct3 < 3;
    case Fields::kImmediate:
      return funct3 % 4 != 1 || funct7 == 0 || (funct7 == 0x20 && funct3 == 5);
    case Fields::kRegister:
      return funct7 <= 1 || (funct7 == 0x20 && (funct3 == 0 || funct3 == 5));
    default:
      return false;
  }
}

void computes(Instruction& out, int rd, Word reads) {
  out.writes = bit(rd);
  out.reads = reads;
  if (rd == kSp) out.stack = Instruction::kSetsSp;
}

void adds(Instruction& out, int rd, int rs1, std::int32_t constant) {
  computes(out, rd, bit(rs1));
  if (rd != kSp || rs1 != kSp) return;
  out.stack = Instruction::kStepsSp;
  out.step = constant;
}

void transfers(Instruction& out, bool store, int data, int base, std::int32_t offset, int bytes) {
  if (!store) computes(out, data, 0);
  out.transfer.registers = bit(data);
  out.transfer.base = base;
  out.transfer.offset = offset;
  out.transfer.bytes = static_cast<std::uint8_t>(bytes);
  out.transfer.store = store;
}

void decode_full(Instruction& out) {
  const Fields f{out.bits};
  const int opcode = f.opcode(), bytes = 1 << f.funct3() % 4;
  if (opcode == Fields::kLoad) {
    transfers(out, false, f.rd(), f.rs1(), f.immediate(), bytes);
    out.transfer.is_signed = f.funct3() < 4;
  } else if (opcode == Fields::kStore) {
    transfers(out, true, f.rs2(), f.rs1(), (f.immediate() & ~31) | f.rd(), bytes);
  } else if (opcode == Fields::kImmediate && f.funct3() == 0) {
    adds(out, f.rd(), f.rs1(), f.immediate());
  } else if (opcode == Fields::kImmediate || opcode == Fields::kRegister) {
    computes(out, f.rd(), bit(f.rs1()) | (opcode == Fields::kRegister ? bit(f.rs2()) : 0));
  } else if (opcode == Fields::kBranch) {
    out.flow = Instruction::kBranch;
  } else if (opcode != Fields::kFence) {
    computes(out, f.rd(), 0);
    if (opcode == Fields::kJal || opcode == Fields::kJalr) out.flow = Instruction::kJump;
    out.returns = opcode == Fields::kJalr && f.rd() == 0 && is_link(f.rs1());
  }
  out.spins = out.bits == Fields::kJal;
  if (!is_plain(f)) {
    out.flow = Instruction::kSystem;
    out.transfer = {};
  }
}

// Returns false for c.ebreak, and for what RV32C reserves or gives to floating point.
bool decode_compressed(Instruction& out) {
  const auto at = [bits = out.bits](int low, int width) { return field(bits, low, width); };
  const int rd = at(7, 5), rs2 = at(2, 5), low_rs1 = 8 + at(7, 3), low_rs2 = 8 + at(2, 3);
  const std::int32_t small = sign_extended(at(12, 1) << 5 | rs2, 6);
  const int kind = at(0, 2) << 3 | at(13, 3);  // in octal: the quadrant, then funct3
  switch (kind) {
    case 000:  // c.addi4spn
      computes(out, low_rs2, bit(kSp));
      return at(5, 8) != 0;
    case 002:  // c.lw
    case 006:  // c.sw
      transfers(out, kind == 006, low_rs2, low_rs1, at(5, 1) << 6 | at(10, 3) << 3 | at(6, 1) << 2,
                4);
      return true;
    case 010:  // c.addi
      adds(out, rd, rd, small);
      return true;
    case 011:  // c.jal
    case 015:  // c.j
      out.flow = Instruction::kJump;
      out.spins = at(2, 11) == 0;
      return true;
    case 012:  // c.li
      computes(out, rd, 0);
      return true;
    case 013: {  // c.addi16sp, c.lui
      const int step = at(12, 1) << 5 | at(3, 2) << 3 | at(5, 1) << 2 | at(2, 1) << 1 | at(6, 1);
      rd == kSp ? adds(out, kSp, kSp, 16 * sign_extended(step, 6)) : computes(out, rd, 0);
      return small != 0;
    }
    case 014:  // shifts, c.andi and arithmetic
      computes(out, low_rs1, bit(low_rs1) | (at(10, 2) == 3 ? bit(low_rs2) : 0));
      return at(12, 1) == 0 || at(10, 2) == 2;
    case 016:  // c.beqz
    case 017:  // c.bnez
      out.flow = Instruction::kBranch;
      return true;
    case 020:  // c.slli
      computes(out, rd, bit(rd));
      return at(12, 1) == 0;
    case 022:  // c.lwsp
      transfers(out, false, rd, kSp, at(2, 2) << 6 | at(12, 1) << 5 | at(4, 3) << 2, 4);
      return rd != 0;
    case 024:  // c.mv, c.add, c.jr, c.jalr
      if (rs2 != 0) computes(out, rd, bit(rs2) | (at(12, 1) != 0 ? bit(rd) : 0));
      if (rs2 == 0) out.flow = Instruction::kJump;
      out.returns = rs2 == 0 && at(12, 1) == 0 && is_link(rd);
      return rs2 != 0 || rd != 0;
    case 026:  // c.swsp
      transfers(out, true, rs2, kSp, at(7, 2) << 6 | at(9, 4) << 2, 4);
      return true;
    default:
      return false;
  }
}

template <bool Compressed>
Instruction decode_alone(const Memory& memory, Word address) {
  Instruction out;
  out.address = address;
  out.bits = memory.read(address, 2);
  if (!Compressed || out.bits % 4 == 3) {
    out.bits = memory.read(address);
    decode_full(out);
  } else {
    out.bytes = 2;
    if (!decode_compressed(out)) {
      out.flow = Instruction::kSystem;
      out.transfer = {};
    }
  }
  return out;
}

bool is_upper(Fields f, int rd) {
  return (f.opcode() == Fields::kLui || f.opcode() == Fields::kAuipc) && f.rd() == rd;
}

template <bool Compressed>
Instruction decode(const Memory& memory, Word address, int& /*it_state*/) {
  Instruction out = decode_alone<Compressed>(memory, address);
  const Fields f{out.bits};
  const auto follows_upper = [&](int rd) { return is_upper({memory.read(address - 4)}, rd); };

  // `la sp, top` is two instructions, and sets the stack pointer at the second.
  if (out.stack == Instruction::kStepsSp && follows_upper(kSp)) {
    computes(out, kSp, 0);
  } else if (is_upper(f, kSp) &&
             decode_alone<Compressed>(memory, out.end()).stack == Instruction::kStepsSp) {
    out.stack = Instruction::kKeepsSp;
  }
  if (!Compressed && out.flow == Instruction::kJump) {
    const bool is_jal = f.opcode() == Fields::kJal;
    const bool offset_is_odd = field(out.bits, 21, 1) != 0;  // in halfwords
    if (offset_is_odd || !(is_jal || follows_upper(f.rs1()))) out.link = f.rd();
  }
  return out;
}

}  // namespace

const Isa& isa(bool compressed) {
  static const Isa with{Unicorn::Architecture::Rv32, 2, kSp, kRa, kA0, &decode<true>, nullptr};
  static const Isa without{Unicorn::Architecture::Rv32, 4, kSp, kRa, kA0, &decode<false>, nullptr};
  return compressed ? with : without;
}

}  // namespace frodosim::vp::riscv
