// A run of instructions that Unicorn has translated as one, read once so that counting its cycles
// and following its stack cost little for each block and nothing for each instruction.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "platform/engine/instruction.hpp"

namespace frodosim::vp {

// A write to the stack pointer whose value is known only when it runs.
enum class SpWrite : std::uint8_t {
  None,
  Move,    // computed from the stack pointer, so on the same stack
  Switch,  // to any stack
};

struct Step {
  Instruction instruction;
  int cycles = 1;                 // after the step before it, and if its condition fails
  SpWrite after = SpWrite::None;  // what came just before it
  std::int32_t dip = 0;           // with `after`: how far sp falls from here to the next such write
  Word aligned = 0;    // registers that must be multiples of 4 here, for transfers from here on
  bool leads = false;  // its own base can be looked at only if a block begins with it
  int function = 0;    // these two for the profile
  Cycles* spent = nullptr;

  bool needs_hook() const {
    return after != SpWrite::None || aligned != 0 || instruction.link != 0 ||
           (instruction.conditional && instruction.cycles > 1);
  }
};

struct Block {
  enum class Ending : std::uint8_t {
    Open,        // the engine runs on into the next block
    Hook,        // at an instruction for the platform, where a hook stops the engine
    Cut,         // the same in an IT block, where only a cut can
    Breakpoint,  // also needs a cut
  };

  Word address = 0;
  Word bytes = 0;  // as translated; the steps may end sooner
  Word end = 0;    // of the steps
  int count = 0;
  int later_cycles = 0;  // of all but the first step, whose own depend on what came before
  std::int32_t dip = 0;  // how far sp falls from the start to the first SpWrite
  int function = 0;      // of its start, as the profile numbers them
  Word aligned = 0;      // as a step's, at the start
  std::optional<std::int32_t> leaves_at;  // sp, from its value at the start, just before a Switch
  Ending ending = Ending::Open;
  SpWrite last_write = SpWrite::None;  // one that no step follows
  bool irregular = false;              // it cannot always be run whole
  std::uint8_t marks = 0;              // the meter's
  std::uint8_t operations = 0;         // a bit for each crypto_kem_* call that has run it
  std::vector<Step> steps;
  std::vector<int> hooked;  // indices of steps
};

class BlockReader {
 public:
  std::set<Word> breakpoints;
  bool hands_over_divisions = false;

  BlockReader(const Isa& isa, const Memory& memory) : isa_(isa), memory_(memory) {}

  Block read(Span translated, int it_state);

 private:
  void read_steps(Block& block, int it_state) const;
  void follow_stack(Block& block);
  void follow_alignment(Block& block) const;

  const Isa& isa_;
  const Memory& memory_;
  // The other registers that hold a value computed from sp, at the addresses where any do. A block
  // may begin at any of them, after an interrupt or at the edge of a page.
  std::unordered_map<Word, Word> from_sp_;
};

}  // namespace frodosim::vp
