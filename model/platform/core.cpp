#include "platform/core.hpp"

#include <algorithm>

#include "platform/instruction.hpp"

namespace frodosim::vp {

Core::Core(const std::string& unicorn_library, const Ram& ram, Meter& meter)
    : ram_(ram), meter_(meter), unicorn_(unicorn_library) {
  unicorn_.map(BOARD_RAM, BOARD_RAM_BYTES, ram.at(BOARD_RAM));
  unicorn_.hook_blocks(
      [](void*, std::uint64_t address, std::uint32_t bytes, void* self) noexcept {
        static_cast<Core*>(self)->on_block(static_cast<std::uint32_t>(address), bytes);
      },
      this);
  unicorn_.hook_pages(
      [](void*, std::uint64_t address, int kind, Unicorn::Page* page, void* self) noexcept {
        return static_cast<Core*>(self)->on_page(static_cast<std::uint32_t>(address), kind, *page);
      },
      this);
}

Core::Pause Core::run(std::int64_t limit) {
  limit_ = limit;
  do {
    if (!is_code(pc_)) return Pause::Unhandled;
    for (const std::uint32_t address : wanted_hooks_) {
      unicorn_.hook_instruction(
          address,
          [](void*, std::uint64_t at, std::uint32_t, void* self) noexcept {
            static_cast<Core*>(self)->on_instruction(static_cast<std::uint32_t>(at));
          },
          this);
    }
    if (!wanted_hooks_.empty()) unicorn_.forget_translations();
    wanted_hooks_.clear();

    paused_ = left_ram_ = false;
    block_begin_ = block_end_ = pc_;
    unicorn_.run(pc_);
    if (!paused_) {
      // Otherwise code changed with no fence.i, and Unicorn has skipped what it could not run.
      pc_ = unicorn_.get(Unicorn::kPc) - (left_ram_ ? 0 : 4);
      pause_ = Pause::Unhandled;
    }
    if (pc_ >= block_begin_ && pc_ < block_end_) instructions_ -= (block_end_ - pc_ + 3) / 4;
  } while (pause_ == Pause::Limit && !wanted_hooks_.empty());
  return pause_;
}

Core::Pause Core::step() {
  step_end_ = pc_ + 4;
  want_hook(step_end_);
  const Pause why = run(instructions_ + 1);
  step_end_ = 0;
  return why;
}

void Core::retire(std::uint32_t next_pc) {
  ++instructions_;
  pc_ = next_pc;
}

void Core::on_block(std::uint32_t address, std::uint32_t bytes) {
  block_begin_ = block_end_ = address;
  if (instructions_ >= limit_ || address % 4 != 0) return pause(address, Pause::Limit);
  Slot& here = slot(address);
  if (here.bytes != bytes + 1) {
    read_block(address, bytes);
    if (!wanted_hooks_.empty()) return pause(address, Pause::Limit);
  }
  if ((here.marks & (kEntry | kReturn)) != 0) {
    meter_.leave(address, unicorn_, instructions_);
    if ((here.marks & kEntry) != 0) {
      meter_.enter((here.marks & kEntry) - 1, unicorn_, instructions_);
      if (is_code(get(kRa))) slot(get(kRa)).marks |= kReturn;
    }
  }
  if (here.dip != 0) {
    meter_.reach(get(kSp) + here.dip);
    if (meter_.overflowed()) return pause(address, Pause::Limit);
  }
  here.operations |= meter_.operation_bit();
  instructions_ += (bytes + 3) / 4;
  block_end_ = address + bytes;
}

void Core::on_instruction(std::uint32_t address) {
  const Slot& here = slot(address);
  if ((here.marks & kAfterSpWrite) != 0) {
    meter_.place(get(kSp));
    meter_.reach(get(kSp) + here.dip);
  }
  if (address == step_end_ || meter_.overflowed()) {
    pause(address, Pause::Limit);
  } else if ((here.marks & kBreakpoint) != 0) {
    pause(address, Pause::Breakpoint);
  } else if ((here.marks & kSpecial) != 0) {
    pause(address, Pause::Unhandled);
  }
}

// Unicorn checks every store to an executable page for changed code, which is many times slower.
// So a page becomes executable only when code is first fetched from it.
bool Core::on_page(std::uint32_t address, int kind, Unicorn::Page& page) {
  left_ram_ = !Ram::holds(address, 1);
  if (left_ram_) return false;
  auto has_code = code_pages_[(address - BOARD_RAM) / 4096];
  if (kind == Unicorn::kFetch) has_code = true;
  page = {address, has_code ? Unicorn::kReadWriteExecute : Unicorn::kReadWrite};
  return true;
}

void Core::read_block(std::uint32_t address, std::uint32_t bytes) {
  if (slot(address).bytes == 0) blocks_.push_back(address);
  slot(address).bytes = static_cast<std::uint16_t>(bytes + 1);
  slot(address).dip = dip_from(address);
  // One word further than the block, whose size leaves out a last instruction that is all zeros.
  for (std::uint32_t at = address; at <= address + bytes && is_code(at); at += 4) {
    const Instruction instruction{ram_.word(at)};
    slot(at).marks &= ~kSpecial;
    if (sets_sp_outright(at)) {
      slot(at + 4).marks |= kAfterSpWrite;
      slot(at + 4).dip = dip_from(at + 4);
      want_hook(at + 4);
    }
    if (!instruction.is_plain()) {
      slot(at).marks |= kSpecial;
      want_hook(at);
    }
    if (!instruction.is_plain() || instruction.jumps()) break;
  }
}

// Any write but a step by a constant. `la sp, top` is two instructions and counts at the second.
bool Core::sets_sp_outright(std::uint32_t address) const {
  const Instruction instruction{ram_.word(address)};
  if (instruction.is_addi_sp()) return Instruction{ram_.word(address - 4)}.is_upper_sp();
  if (instruction.is_upper_sp()) return !Instruction{ram_.word(address + 4)}.is_addi_sp();
  return instruction.writes_sp();
}

std::int32_t Core::dip_from(std::uint32_t address) const {
  std::int32_t offset = 0, dip = 0;
  for (;; address += 4) {
    const Instruction instruction{ram_.word(address)};
    if (!instruction.is_plain() || instruction.jumps()) return dip;
    if (!instruction.writes_sp()) continue;
    if (!instruction.is_addi_sp() || sets_sp_outright(address)) return dip;
    offset += instruction.immediate();
    dip = std::min(dip, offset);
  }
}

void Core::want_hook(std::uint32_t address) {
  if (!is_code(address) || (slot(address).marks & kHooked) != 0) return;
  slot(address).marks |= kHooked;
  wanted_hooks_.push_back(address);
}

void Core::pause(std::uint32_t address, Pause why) {
  paused_ = true;
  pause_ = why;
  pc_ = address;
  unicorn_.stop();
}

void Core::mark_entry(std::uint32_t address, int operation) {
  if (is_code(address)) slot(address).marks = (slot(address).marks & ~kEntry) | (operation + 1);
}

bool Core::set_breakpoint(std::uint32_t address, bool on) {
  if (!is_code(address)) return false;
  slot(address).marks = (slot(address).marks & ~kBreakpoint) | (on ? kBreakpoint : 0);
  want_hook(address);
  return true;
}

void Core::code_changed() {
  for (const std::uint32_t address : blocks_) slot(address).bytes = UINT16_MAX;  // fits no block
  unicorn_.forget_translations();
}

std::vector<std::uint32_t> Core::blocks_of(int operation) const {
  std::vector<std::uint32_t> found;
  for (const std::uint32_t address : blocks_) {
    if ((slot(address).operations >> operation & 1) != 0) found.push_back(address);
  }
  return found;
}

}  // namespace frodosim::vp
