#include "platform/engine/core.hpp"

#include <algorithm>
#include <utility>

namespace frodosim::vp {

Core::Core(const std::string& unicorn_library, const Isa& set, const Bus& bus, Meter& measuring)
    : isa(set),
      meter(measuring),
      bus_(bus),
      unicorn_(unicorn_library, set.architecture),
      reader_(set, bus.memory) {
  for (const Memory::Region& region : bus.memory.regions()) {
    unicorn_.map(region.span.address, region.span.bytes, &region.bytes[0]);
  }
  unicorn_.hook_blocks(
      [](void*, std::uint64_t address, Word bytes, void* self) noexcept {
        static_cast<Core*>(self)->on_block(static_cast<Word>(address), bytes);
      },
      this);
  unicorn_.hook_pages(
      [](void*, std::uint64_t address, int kind, Unicorn::Page* page, void* self) noexcept {
        return static_cast<Core*>(self)->on_page(static_cast<Word>(address), kind, *page);
      },
      this);
}

Core::Pause Core::run(Cycle roughly, Cycle deadline) {
  roughly_ = roughly;
  deadline_ = deadline;
  careful_from_ = std::min(roughly, deadline);
  most_instructions_ = kNever;
  return run_engine();
}

Core::Pause Core::step() {
  roughly_ = deadline_ = kNever;
  careful_from_ = 0;
  most_instructions_ = instructions_ + 1;
  return run_engine();
}

Core::Pause Core::run_engine() {
  for (pause_.reset(); !pause_;) {
    const std::optional<Word> cut = std::exchange(cut_, std::nullopt);
    if (!is_code(pc_)) return Pause::Unhandled;
    if (is_due(now_, 0)) return Pause::Limit;
    stopped_ = refused_ = false;
    const bool ran = unicorn_.run(pc_, cut);
    if (!stopped_) {
      pc_ = ran || refused_ ? unicorn_.get(Unicorn::kPc) : unicorn_.failed_at();
      if (!ran) pause_ = Pause::Unhandled;
    }
    if (block_ != nullptr) {
      pc_ - block_->address < block_->end - block_->address ? abandon_block(pc_) : leave_block(pc_);
    }
    add_wanted_hooks();
  }
  return *pause_;
}

void Core::on_block(Word address, Word bytes) {
  if (block_ != nullptr) leave_block(address);
  Block* block = recent_[address / 2 % kRecentBlocks];
  if (block == nullptr || block->address != address || block->bytes != bytes) {
    block = find_block(address, bytes);
    if (block == nullptr) return;
  }
  if (block->function != meter.profile.function()) arrive(*block);
  if (block->marks != 0) pass_marks(*block);
  if (isa.cycles != nullptr && block->count != 0) {
    first_cycles_ = isa.cycles(*previous_, block->steps.front().instruction);
  }
  const Cycle end = now_ + first_cycles_ + block->later_cycles;
  const bool aligned = are_aligned(block->aligned);
  if ((block->irregular || end >= careful_from_ || !aligned) && !may_run(*block, aligned)) return;
  if (block->leaves_at) meter.stacks.leave_at(get(isa.sp) + *block->leaves_at);
  if (block->dip != 0) follow_sp(SpWrite::None, block->dip);
  if (meter.stacks.overflowed()) return pause(address, Pause::Limit);
  block->operations |= meter.stacks.current().operation_bit;
  instructions_ += block->count;
  block_start_ = std::exchange(now_, end);
  block_ = block;
  hooked_ = nullptr;
}

void Core::on_instruction(Word address) {
  if (block_ == nullptr) return;
  if (address == block_->end && block_->ending == Block::Ending::Hook) {
    return pause(address, is_due(now_, 0) ? Pause::Limit : Pause::Unhandled);
  }
  for (const int index : block_->hooked) {
    const Step& step = block_->steps[index];
    if (step.instruction.address != address) continue;
    hooked_ = &step;
    if (step.instruction.conditional) now_ += step.instruction.cycles - 1;
    if (step.instruction.link != 0) link_before_jump_ = get(step.instruction.link);
    if (step.after != SpWrite::None) follow_sp(step.after, step.dip);
    if (meter.stacks.overflowed()) return pause(address, Pause::Limit);
    if (!are_aligned(step.aligned)) return pause(address, std::nullopt);  // a block begins here
  }
}

bool Core::are_aligned(Word registers) const {
  for (; registers != 0; registers &= registers - 1) {
    if (get(__builtin_ctz(registers)) % 4 != 0) return false;
  }
  return true;
}

void Core::arrive(const Block& block) {
  const Word sp = get(isa.sp);
  const bool diverted = previous_->bits == 0;
  const Arrival how = diverted                                                   ? Arrival::Diverted
                      : previous_->returns && previous_->jumps_to(block.address) ? Arrival::Returned
                                                                                 : Arrival::Led;
  meter.profile.arrive(block.function, block.address, how, {meter.stacks.current().id, sp}, now_);
  meter.stacks.see(sp);
}

// A block may run on from one function into the next.
void Core::profile_block(Word until) {
  Cycle start = block_start_;
  for (const Step& step : block_->steps) {
    const Word address = step.instruction.address;
    if (address >= until) break;
    if (step.function != meter.profile.function()) {
      meter.profile.arrive(step.function, address, Arrival::Led, {meter.stacks.current().id, 0},
                           start);
    }
    meter.profile.run(step.spent, start);
    start += &step == block_->steps.data() ? first_cycles_ : step.cycles;
  }
}

void Core::hand_over() {
  meter.stacks.leave_at(get(isa.sp));
  Profile& profile = meter.profile;
  if (!profile.is_on() || !is_code(pc_)) return;
  if (const int function = profile.function_at(pc_); function != profile.function()) {
    profile.arrive(function, pc_, Arrival::Led, {meter.stacks.current().id, get(isa.sp)}, now_);
  }
  profile.run(profile.spent_at(pc_), now_);
}

void Core::hand_over_divisions(bool on) {
  if (std::exchange(reader_.hands_over_divisions, on) != on) code_changed();
}

// Unicorn checks every store to an executable page for changed code, which is many times slower.
// So a page becomes executable only when code is first fetched from it.
bool Core::on_page(Word address, int kind, Unicorn::Page& page) {
  const Span span{address, unicorn_.page_bytes()};
  page = {address, 0};
  if (bus_.memory.at(address, 1) != nullptr) {
    if (kind == Unicorn::kFetch) code_pages_.insert(address);
    if (!bus_.guards(span, false)) page.permissions |= Unicorn::kMayRead;
    if (!bus_.guards(span, true)) page.permissions |= Unicorn::kMayWrite;
    if (code_pages_.count(address) != 0) page.permissions |= Unicorn::kMayExecute;
  }
  refused_ = (page.permissions & Unicorn::kMayRead << (kind - Unicorn::kRead)) == 0;
  if (!refused_ && kind != Unicorn::kFetch) unicorn_.resume_access();
  return !refused_;
}

// Null if the engine has been stopped instead.
Block* Core::find_block(Word address, Word bytes) {
  if (!is_code(address)) return pause(address, Pause::Unhandled), nullptr;
  Block& block = blocks_[address];
  recent_[address / 2 % kRecentBlocks] = &block;
  if (block.bytes == bytes && block.count != 0) return &block;

  remember(*previous_);  // it may lie in this block
  if (steps_kept_ > kMostSteps) forget_steps();
  steps_kept_ -= block.steps.size();
  const std::uint8_t operations = block.operations;
  block = reader_.read({address, bytes}, it_state());
  steps_kept_ += block.steps.size();
  block.operations = operations;
  block.marks = meter.marks(address);
  block.function = meter.profile.function_at(address);
  for (Step& step : block.steps) {
    step.function = meter.profile.function_at(step.instruction.address);
    step.spent = meter.profile.spent_at(step.instruction.address);
  }

  const auto want = [this](Word at) {
    if (is_code(at) && hooks_.insert(at).second) wanted_hooks_.push_back(at);
  };
  for (const int index : block.hooked) want(block.steps[index].instruction.address);
  if (block.ending == Block::Ending::Hook && block.count != 0) want(block.end);
  if (wanted_hooks_.empty()) return &block;
  return pause(address, std::nullopt), nullptr;
}

void Core::add_wanted_hooks() {
  for (const Word address : std::exchange(wanted_hooks_, {})) {
    unicorn_.hook_instruction(
        address,
        [](void*, std::uint64_t at, Word, void* self) noexcept {
          static_cast<Core*>(self)->on_instruction(static_cast<Word>(at));
        },
        this);
    unicorn_.forget_translations(pc_, address - pc_ + isa.alignment);
  }
}

void Core::pass_marks(const Block& block) {
  const Moment moment{instructions_, now_, get(isa.sp)};
  meter.leave(block.address, moment);
  if ((block.marks & Meter::kEntry) == 0) return;
  const Word back = get(isa.ra) & ~Word{1};
  meter.enter(block.marks, {get(isa.a0), get(isa.a0 + 1), get(isa.a0 + 2)}, back, moment);
  if (const auto found = blocks_.find(back); found != blocks_.end()) {
    found->second.marks = meter.marks(back);
  }
}

// Whether all of a block's steps may run now. If only some may, the engine is started again with a
// cut after them. Unless the block's bases are `aligned`, the CPU makes the transfers that care.
bool Core::may_run(const Block& block, bool aligned) {
  if (is_due(now_, 0) || now_ >= roughly_) return pause(block.address, Pause::Limit), false;
  int runnable = 0;
  Cycle start = now_;
  for (const Step& step : block.steps) {
    if (is_due(start, runnable) || (step.instruction.fpu && !fpu_ready)) break;
    if (step.leads || (step.instruction.transfer.whole_words && !aligned)) break;
    start += runnable++ == 0 ? first_cycles_ : step.cycles;
  }
  if (runnable == 0) {
    const bool breaks = block.count == 0 && block.ending == Block::Ending::Breakpoint;
    return pause(block.address, breaks ? Pause::Breakpoint : Pause::Unhandled), false;
  }
  if (runnable < block.count) {
    cut_ = block.steps[runnable].instruction.address;
  } else if (block.ending >= Block::Ending::Cut) {
    cut_ = block.end;
  }
  if (cut_) pause(block.address, std::nullopt);
  return !cut_;
}

void Core::leave_block(Word next) {
  if (meter.profile.is_on()) profile_block(block_->end);
  previous_ = &block_->steps.back().instruction;
  if (isa.cycles != nullptr && previous_->jumps_to(next)) now_ += previous_->refill;
  if (block_->last_write != SpWrite::None) follow_sp(block_->last_write, 0);
  block_ = nullptr;
}

// Takes back the count of the steps that did not run.
void Core::abandon_block(Word at) {
  if (meter.profile.is_on()) profile_block(at);
  for (const Step& step : block_->steps) {
    if (step.instruction.address < at) {
      previous_ = &step.instruction;
      continue;
    }
    --instructions_;
    now_ -= &step == block_->steps.data() ? first_cycles_ : step.cycles;
    if (&step == hooked_ && step.instruction.conditional) now_ -= step.instruction.cycles - 1;
  }
  block_ = nullptr;
}

void Core::follow_sp(SpWrite write, std::int32_t dip) {
  const Word sp = get(isa.sp);
  if (write == SpWrite::Switch) meter.stacks.switch_to(sp);
  if (write == SpWrite::Move) meter.stacks.move_to(sp);
  if (dip != 0) meter.stacks.use(sp, sp + dip);
}

void Core::remember(const Instruction& instruction) {
  remembered_ = instruction;
  previous_ = &remembered_;
}

void Core::pause(Word address, std::optional<Pause> why) {
  stopped_ = true;
  pause_ = why;
  pc_ = address;
  unicorn_.stop();
}

Instruction Core::fetch() const {
  int state = it_state();
  return isa.decode(bus_.memory, pc_, state);
}

void Core::spend_all_but_last_cycle(const Instruction& instruction) {
  if (isa.cycles == nullptr) return;
  now_ += isa.cycles(*previous_, instruction) - 1;
  if (instruction.conditional) now_ += instruction.cycles - 1;
}

void Core::retire(const Instruction& instruction, Word next_pc) {
  ++instructions_;
  now_ += 1 + (instruction.jumps_to(next_pc) ? instruction.refill : 0);
  pc_ = next_pc;
  remember(instruction);
  if (instruction.stack == Instruction::kStepsSp) follow_sp(SpWrite::Move, 0);
  if (instruction.stack == Instruction::kSetsSp) follow_sp(SpWrite::Switch, 0);
}

void Core::undo_jump() {
  if (!previous_->jumps_to(pc_)) return;
  if (previous_->link != 0) set(previous_->link, link_before_jump_);
  --instructions_;
  --now_;
  divert(previous_->address);
}

void Core::divert(Word pc) {
  pc_ = pc;
  remember({});
}

bool Core::is_code(Word address) const {
  return address % isa.alignment == 0 && bus_.memory.at(address, isa.alignment) != nullptr;
}

void Core::set_breakpoint(Word address, bool on) {
  on ? void(reader_.breakpoints.insert(address)) : void(reader_.breakpoints.erase(address));
  for (auto& [start, block] : blocks_) {
    if (address - start <= block.bytes) block.bytes = UINT32_MAX;  // fits none, so is read again
  }
}

void Core::forget_steps() {
  remember(*previous_);
  for (auto& [start, block] : blocks_) {
    block.bytes = UINT32_MAX;
    block.steps = std::vector<Step>();
  }
  steps_kept_ = 0;
}

void Core::code_changed() {
  forget_steps();
  unicorn_.forget_translations();
}

std::vector<Word> Core::blocks_of(int operation) const {
  std::vector<Word> found;
  for (const auto& [address, block] : blocks_) {
    if ((block.operations >> operation & 1) != 0) found.push_back(address);
  }
  return found;
}

}  // namespace frodosim::vp
