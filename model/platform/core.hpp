// Runs plain instructions on Unicorn, and stops exactly at any other. It reads each translated
// block once, so that counting instructions and following the stack cost little for each block
// and nothing for each instruction.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

#include "platform/meter.hpp"
#include "platform/ram.hpp"
#include "platform/unicorn.hpp"
#include "platform/zeroed.hpp"

namespace frodosim::vp {

class Core {
 public:
  enum class Pause {
    Limit,
    Breakpoint,
    Unhandled  // the instruction at pc() is for the caller: a device access, a CSR, or a fault
  };

  Core(const std::string& unicorn_library, const Ram& ram, Meter& meter);

  // Runs until the first block that starts with `limit` or more instructions done.
  Pause run(std::int64_t limit);
  Pause step();

  // Counts the instruction at pc(), which the caller has carried out.
  void retire(std::uint32_t next_pc);

  std::int64_t instructions() const { return instructions_; }
  std::uint32_t pc() const { return pc_; }
  void jump(std::uint32_t pc) { pc_ = pc; }
  std::uint32_t get(int index) const { return index == Unicorn::kPc ? pc_ : unicorn_.get(index); }
  void set(int index, std::uint32_t value) {
    index == Unicorn::kPc ? jump(value) : unicorn_.set(index, value);
  }

  void mark_entry(std::uint32_t address, int operation);
  bool set_breakpoint(std::uint32_t address, bool on);  // false where no code can be
  void code_changed();

  // The start of each block that ran within a call of this operation.
  std::vector<std::uint32_t> blocks_of(int operation) const;

 private:
  // What is known of one instruction's address.
  struct Slot {
    std::uint16_t bytes;  // of the block that starts here, plus one; 0 until it is read
    std::uint8_t marks;
    std::uint8_t operations;  // a bit for each one that has run the block
    std::int32_t dip;         // how far sp falls from here to the next jump or outright write
  };
  enum Mark : std::uint8_t {
    kEntry = 3,  // the operation, plus one
    kReturn = 4,
    kHooked = 8,
    kSpecial = 16,
    kAfterSpWrite = 32,
    kBreakpoint = 64,
  };

  Slot& slot(std::uint32_t address) const { return slots_[(address - BOARD_RAM) / 4]; }
  static bool is_code(std::uint32_t address) { return address % 4 == 0 && Ram::holds(address, 4); }

  void on_block(std::uint32_t address, std::uint32_t bytes);
  void on_instruction(std::uint32_t address);
  bool on_page(std::uint32_t address, int kind, Unicorn::Page& page);
  void read_block(std::uint32_t address, std::uint32_t bytes);
  bool sets_sp_outright(std::uint32_t address) const;
  std::int32_t dip_from(std::uint32_t address) const;
  void want_hook(std::uint32_t address);
  void pause(std::uint32_t address, Pause why);

  const Ram& ram_;
  Meter& meter_;
  Unicorn unicorn_;
  Zeroed<Slot> slots_{BOARD_RAM_BYTES / 4 + 1};
  std::vector<std::uint32_t> blocks_, wanted_hooks_;
  std::bitset<BOARD_RAM_BYTES / 4096> code_pages_;

  std::uint32_t pc_ = 0;
  std::uint32_t block_begin_ = 0, block_end_ = 0;  // of the block being run, already counted
  std::uint32_t step_end_ = 0;
  std::int64_t instructions_ = 0, limit_ = 0;
  bool paused_ = false, left_ram_ = false;
  Pause pause_ = Pause::Limit;
};

}  // namespace frodosim::vp
