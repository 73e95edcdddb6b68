#include "platform/engine/block.hpp"

#include <algorithm>
#include <utility>

namespace frodosim::vp {

void BlockReader::read_steps(Block& block, int it_state) const {
  // This looks one instruction beyond the bytes, which leave out a last one that is all zeros.
  for (block.end = block.address;;) {
    const Instruction next = isa_.decode(memory_, block.end, it_state);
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
      unseen = SpWrite::Switch;
      from_sp = sp;
    } else if (each.stack != Instruction::kKeepsSp && unseen == SpWrite::None) {
      unseen = SpWrite::Move;
    }
    if (from_sp != sp && each.flow == Instruction::kOnward) from_sp_[each.end()] = from_sp;
  }
}

Block BlockReader::read(Span translated, int it_state) {
  Block block;
  block.address = translated.address;
  block.bytes = translated.bytes;
  read_steps(block, it_state);
  follow_stack(block);
  block.count = static_cast<int>(block.steps.size());
  block.irregular = block.count == 0 || block.ending >= Block::Ending::Cut;
  for (int index = 0; index < block.count; ++index) {
    if (block.steps[index].needs_hook()) block.hooked.push_back(index);
    block.irregular |= block.steps[index].instruction.fpu;
  }
  return block;
}

}  // namespace frodosim::vp
