#include "platform/engine/block.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace frodosim::vp {

void BlockReader::read_steps(Block& block, int it_state) const {
  // This looks one instruction beyond the bytes, which leave out a last one that is all zeros.
  for (block.end = block.address;;) {
    Instruction next = isa_.decode(memory_, block.end, it_state);
    if (next.divides && hands_over_divisions) next.flow = Instruction::kSystem;
    const bool inside = block.end - block.address < block.bytes || block.steps.empty();
    if (inside && breakpoints.count(block.end) != 0) {
      block.ending = Block::Ending::Breakpoint;
    } else if (next.flow == Instruction::kSystem && !next.conditional) {
      block.ending = Block::Ending::Hook;
    } else if (next.flow == Instruction::kSystem && inside) {
      block.ending = Block::Ending::Cut;
    }
    if (!inside || block.ending != Block::Ending::Open) return;

    Step step{next};
    if (!block.steps.empty()) {
      if (isa_.cycles != nullptr) step.cycles = isa_.cycles(block.steps.back().instruction, next);
      block.later_cycles += step.cycles;
    }
    block.steps.push_back(step);
    block.end = next.end();
    if (next.flow != Instruction::kOnward) return;
  }
}

// Constant steps of sp are summed here. After any other write, sp is looked at by the next
// instruction that is sure to run.
void BlockReader::follow_stack(Block& block) {
  const Word sp = bit(isa_.sp);
  const auto known = from_sp_.find(block.address);
  Word from_sp = known != from_sp_.end() ? known->second : sp;
  std::int32_t offset = 0, *dip = &block.dip;
  SpWrite& unseen = block.last_write;
  for (Step& step : block.steps) {
    const Instruction& each = step.instruction;
    if (unseen != SpWrite::None && !each.conditional) {
      step.after = std::exchange(unseen, SpWrite::None);
      offset = 0;
      dip = &step.dip;
    }
    const bool derived = each.transfer.bytes == 0 && (each.reads & from_sp) != 0;
    from_sp = (derived ? from_sp | each.writes : from_sp & ~each.writes) | sp;
    if (each.stack == Instruction::kStepsSp && !each.conditional) {
      offset += each.step;
      *dip = std::min(*dip, offset);
    } else if (each.stack == Instruction::kSetsSp && !derived) {
      if (dip == &block.dip && unseen == SpWrite::None) block.leaves_at = offset;
      unseen = SpWrite::Switch;
      from_sp = sp;
    } else if (each.stack != Instruction::kKeepsSp && unseen == SpWrite::None) {
      unseen = SpWrite::Move;
    }
    if (from_sp != sp && each.flow == Instruction::kOnward) from_sp_[each.end()] = from_sp;
  }
}

// A transfer of whole words has its base looked at as early as it can be: a hook costs far more
// than a look at the block's start, and none can stop the engine within an IT block.
void BlockReader::follow_alignment(Block& block) const {
  constexpr int kUnknown = kNoRegister;
  const int sure = isa_.sp;
  std::array<int, 32> origins{};  // the register at the start that each is aligned as
  std::iota(origins.begin(), origins.end(), 0);
  Step* stoppable = nullptr;  // the last step outside an IT block
  Word changed = 0;           // since before that one
  for (Step& step : block.steps) {
    const Instruction& each = step.instruction;
    const int base = each.transfer.base;
    if (!each.conditional) stoppable = &step, changed = 0;
    if (each.transfer.whole_words && base != kNoRegister && origins[base] != sure) {
      if (origins[base] != kUnknown) {
        block.aligned |= bit(origins[base]);
      } else if (stoppable != nullptr && (changed & bit(base)) == 0) {
        stoppable->aligned |= bit(base);
      } else {
        step.leads = true;
      }
      origins[base] = sure;
    }
    const int origin = each.aligned_as != kNoRegister ? origins[each.aligned_as] : kUnknown;
    const bool skews = each.transfer.writeback % 4 != 0;
    const Word writes = (each.writes | (skews ? bit(base) : 0)) & ~bit(sure);
    for (Word left = writes; left != 0; left &= left - 1) {
      int& known = origins[__builtin_ctz(left)];
      known = each.conditional && known != origin ? kUnknown : origin;
    }
    changed |= writes;
  }
}

Block BlockReader::read(Span translated, int it_state) {
  Block block;
  block.address = translated.address;
  block.bytes = translated.bytes;
  read_steps(block, it_state);
  follow_stack(block);
  follow_alignment(block);
  block.count = static_cast<int>(block.steps.size());
  block.irregular = block.count == 0 || block.ending >= Block::Ending::Cut;
  for (int index = 0; index < block.count; ++index) {
    if (block.steps[index].needs_hook()) block.hooked.push_back(index);
    block.irregular |= block.steps[index].instruction.fpu || block.steps[index].leads;
  }
  return block;
}

}  // namespace frodosim::vp
