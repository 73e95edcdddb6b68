// Runs plain instructions on Unicorn, counts their cycles, and stops exactly at any other: one that
// changes the CPU's own state, reaches a device or a watched page, or faults.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "platform/bus.hpp"
#include "platform/engine/block.hpp"
#include "platform/engine/unicorn.hpp"
#include "platform/measure/meter.hpp"

namespace frodosim::vp {

class Core {
 public:
  enum class Pause {
    Limit,
    Breakpoint,
    Unhandled  // the instruction at pc() is for the caller
  };

  const Isa& isa;
  Meter& meter;
  bool fpu_ready = false;  // until then, each floating-point instruction is Unhandled

  Core(const std::string& unicorn_library, const Isa& set, const Bus& bus, Meter& measuring);

  // Starts no instruction at `deadline` or later, and no block at `roughly` or later. To stop
  // within a block is slow, since the block is translated anew.
  Pause run(Cycle roughly, Cycle deadline);
  Pause step();

  // For the instruction at pc() when it is Unhandled. A device sees an access in its last cycle.
  void hand_over();  // tells the meter of it
  Instruction fetch() const;
  void spend_all_but_last_cycle(const Instruction& instruction);
  void retire(const Instruction& instruction, Word next_pc);
  // Takes back the jump that led to pc(), if one did.
  void undo_jump();

  Cycle now() const { return now_; }
  void spend(Cycles cycles) { now_ += cycles; }
  std::int64_t instructions() const { return instructions_; }
  const Instruction& previous() const { return *previous_; }
  Word pc() const { return pc_; }
  void divert(Word pc);  // by a trap or a debugger, which empties the pipeline
  Word get(int index) const { return index == kNoRegister ? 0 : unicorn_.get(index); }
  void set(int index, Word value) { unicorn_.set(index, value); }
  int it_state() const { return unicorn_.it_state(); }

  bool is_code(Word address) const;
  void set_breakpoint(Word address, bool on);
  void code_changed();
  void hand_over_divisions(bool on);
  void watches_changed() { unicorn_.forget_pages(); }

  // The start of each block that ran within a call of this operation.
  std::vector<Word> blocks_of(int operation) const;

 private:
  static constexpr std::size_t kRecentBlocks = 1 << 14;
  static constexpr std::size_t kMostSteps = 1 << 19;  // a wild jump can run through all of memory

  Pause run_engine();
  void on_block(Word address, Word bytes);
  void on_instruction(Word address);
  bool on_page(Word address, int kind, Unicorn::Page& page);
  Block* find_block(Word address, Word bytes);
  void forget_steps();
  void add_wanted_hooks();
  void pass_marks(const Block& block);
  bool is_due(Cycle start, int further_instructions) const {
    return start >= deadline_ || instructions_ + further_instructions >= most_instructions_;
  }
  bool may_run(const Block& block, bool aligned);
  bool are_aligned(Word registers) const;
  void arrive(const Block& block);
  void profile_block(Word until);
  void leave_block(Word next);
  void abandon_block(Word at);
  void follow_sp(SpWrite write, std::int32_t dip);
  void remember(const Instruction& instruction);
  void pause(Word address, std::optional<Pause> why);

  const Bus& bus_;
  Unicorn unicorn_;
  BlockReader reader_;
  std::unordered_map<Word, Block> blocks_;
  std::vector<Block*> recent_ = std::vector<Block*>(kRecentBlocks);  // by low address bits
  std::set<Word> hooks_, code_pages_;
  std::vector<Word> wanted_hooks_;
  std::size_t steps_kept_ = 0;

  Word pc_ = 0;
  Cycle now_ = 0;
  std::int64_t instructions_ = 0;
  Block* block_ = nullptr;  // that is being run, and is already counted whole
  Cycle block_start_ = 0;
  int first_cycles_ = 1;          // of its first step
  const Step* hooked_ = nullptr;  // its last step whose hook was called
  Instruction remembered_;
  const Instruction* previous_ = &remembered_;
  Word link_before_jump_ = 0;

  Cycle roughly_ = 0, deadline_ = 0, careful_from_ = 0;
  std::int64_t most_instructions_ = kNever;
  std::optional<Word> cut_;     // where the engine's next run must end
  bool stopped_ = false;        // by a hook
  bool refused_ = false;        // a page
  std::optional<Pause> pause_;  // empty if the engine is only to be started again
};

}  // namespace frodosim::vp
