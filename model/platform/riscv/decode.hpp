// Reads RV32IMAC instructions, as far as the platform needs to. Each takes one cycle.
#pragma once

#include "platform/engine/instruction.hpp"

namespace frodosim::vp::riscv {

// The fields of a 32-bit instruction.
struct Fields {
  // clang-format off
  enum Opcode : std::uint8_t {
    kLoad = 0x03, kFence = 0x0f, kImmediate = 0x13, kAuipc = 0x17, kStore = 0x23, kAtomic = 0x2f,
    kRegister = 0x33, kLui = 0x37, kBranch = 0x63, kJalr = 0x67, kJal = 0x6f, kSystem = 0x73,
  };
  // clang-format on

  Word bits;

  int opcode() const { return field(bits, 0, 7); }
  int rd() const { return field(bits, 7, 5); }
  int funct3() const { return field(bits, 12, 3); }
  int rs1() const { return field(bits, 15, 5); }
  int rs2() const { return field(bits, 20, 5); }
  int funct7() const { return field(bits, 25, 7); }
  int csr() const { return field(bits, 20, 12); }
  std::int32_t immediate() const { return sign_extended(csr(), 12); }
};

const Isa& isa(bool compressed);

}  // namespace frodosim::vp::riscv
