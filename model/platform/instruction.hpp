// Reads an RV32IM instruction, as far as the platform needs to.
#pragma once

#include <cstdint>

namespace frodosim::vp {

constexpr int kRa = 1, kSp = 2, kA0 = 10;

struct Instruction {
  enum Opcode : std::uint8_t {
    kLoad = 0x03,
    kFence = 0x0f,
    kImmediate = 0x13,
    kAuipc = 0x17,
    kStore = 0x23,
    kRegister = 0x33,
    kLui = 0x37,
    kBranch = 0x63,
    kJalr = 0x67,
    kJal = 0x6f,
    kSystem = 0x73
  };
  static constexpr std::uint32_t kEcall = 0x00000073, kEbreak = 0x00100073, kWfi = 0x10500073,
                                 kMret = 0x30200073;

  std::uint32_t bits;

  int field(int low, int width) const {
    return static_cast<int>(bits >> low & ((1U << width) - 1));
  }
  int opcode() const { return field(0, 7); }
  int rd() const { return field(7, 5); }
  int funct3() const { return field(12, 3); }
  int rs1() const { return field(15, 5); }
  int rs2() const { return field(20, 5); }
  int funct7() const { return field(25, 7); }
  int csr() const { return field(20, 12); }
  std::int32_t immediate() const { return static_cast<std::int32_t>(bits) >> 20; }
  std::int32_t store_offset() const { return (immediate() & ~31) | rd(); }

  // Whether this is a computation, load, store or jump of RV32IM. Unicorn runs only those.
  bool is_plain() const {
    switch (opcode()) {
      case kLui:
      case kAuipc:
      case kJal:
        return true;
      case kJalr:
      case kFence:
        return funct3() == 0;
      case kBranch:
        return funct3() != 2 && funct3() != 3;
      case kLoad:
        return funct3() != 3 && funct3() < 6;
      case kStore:
        return funct3() < 3;
      case kImmediate:
        return funct3() % 4 != 1 || funct7() == 0 || (funct7() == 0x20 && funct3() == 5);
      case kRegister:
        return funct7() <= 1 || (funct7() == 0x20 && (funct3() == 0 || funct3() == 5));
      default:
        return false;
    }
  }

  bool jumps() const { return opcode() == kBranch || opcode() == kJal || opcode() == kJalr; }
  bool writes_sp() const { return rd() == kSp && opcode() != kStore && opcode() != kBranch; }
  bool is_addi_sp() const {
    return opcode() == kImmediate && funct3() == 0 && rd() == kSp && rs1() == kSp;
  }
  bool is_upper_sp() const { return rd() == kSp && (opcode() == kLui || opcode() == kAuipc); }
};

}  // namespace frodosim::vp
