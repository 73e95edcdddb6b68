// A move either waits at its first stage, for a word of the hash, or stands still as a whole, for
// room in the hash. It never does both. In the first kind nothing delays a slot once it is issued,
// so all its stages are done at once, each with its own cycle.
#include "array/mover.hpp"

#include <algorithm>
#include <cstring>

#include "array/latency.hpp"

namespace frodosim::array {
namespace {

// Calls use(word, slot, count) for each run of words whose slots are consecutive.
template <class SlotOf, class Use>
void in_runs(int word, int end, SlotOf slot_of, Use use) {
  for (int count = 0; word < end; word += count) {
    const int slot = slot_of(word);
    for (count = 1; word + count < end && slot_of(word + count) == slot + count;) ++count;
    use(word, slot, count);
  }
}

}  // namespace

Mover::Mover(const sc_core::sc_module_name& name, const Setting& setting, Signals& signals,
             Registers& registers, Sponge& sponge, Streams& streams)
    : Unit(name, setting, Stall::Copying),
      signals_(signals),
      registers_(registers),
      sponge_(sponge),
      streams_(streams),
      k_(setting.hardware.word) {}

void Mover::reset() {
  Unit::reset();
  differences_ = 0;
}

void Mover::start(const Task& task) {
  move_ = &std::get<Move>(task);
  in_ = Gearbox(*setting_.set, move_->takes);
  out_ = Gearbox(*setting_.set, move_->gives);
  tiles_ = Tiles(setting_.hardware, move_->matrix.place, setting_.set->n);
  slots_ = move_->elements / k_;
  depth_ = move_->gives_bytes() ? kGive : kWrite;
  tick_ = 0;
  ticks_ = slots_ + (move_->to_hash ? depth_ : 0);
  for (Bytes* bytes : {&taken_, &packed_})
    bytes->assign(2 * move_->elements + Gearbox::kSpareBytes, 0);
  for (auto* elements : {&values_, &old_}) elements->assign(move_->elements, 0);

  if (move_->begins_hash) sponge_.clear(at_);
  if (move_->domain) sponge_.prefix(*move_->domain);
  if (move_->squeezed_bytes > 0) sponge_.pad(at_, move_->squeezed_bytes);
}

Cycle Mover::ready_at() const {
  if (move_->source == Move::Source::Hash) return std::max(at_, sponge_.offered_at());
  return ticks_until_held(at_) > 0 ? at_ : sponge_.open_at();
}

int Mover::ticks_until_held(Cycle now) const {
  if (move_->source == Move::Source::Hash) return sponge_.offered();
  if (!move_->to_hash) return ticks_;
  const int room = now < sponge_.open_at() ? 0 : sponge_.room();
  return out_.giver(out_.given_before(std::max(tick_ - kGive, 0)) + room) + kGive - tick_;
}

Mover::Slots Mover::at_stage(int stage, int ticks, Cycle now) const {
  if (!move_->to_hash) return {tick_, tick_ + ticks, now + stage};
  const int first = std::clamp(tick_ - stage, 0, slots_);
  return {first, std::clamp(tick_ + ticks - stage, 0, slots_), now + first + stage - tick_};
}

void Mover::act(Cycle now, Cycles most) {
  const auto ticks =
      static_cast<int>(std::min<Cycles>({most, ticks_ - tick_, ticks_until_held(now)}));
  if (move_->source != Move::Source::None) issue(at_stage(0, ticks, now));
  if (move_->result != Move::Result::New || move_->tests) read_old(at_stage(kReadOld, ticks, now));
  combine(at_stage(kWrite, ticks, now));
  if (move_->gives_bytes()) give(at_stage(kGive, ticks, now));

  tick_ += ticks;
  at_ = now + ticks;
  const Cycle drained = at_ + (move_->to_hash ? 0 : depth_);
  signals_.mover.book(now, drained);
  if (move_->takes == Coding::Sampled) signals_.sampler.book(now + kUnpack, at_ + kUnpack);
  if (tick_ < ticks_) return;
  if (move_->to_seed_a) {
    registers_.write(Reg::SeedA, Bytes(packed_.begin(), packed_.begin() + kSeedABytes), drained);
  }
  finish(drained);
}

void Mover::issue(Slots slots) {
  const auto take = [&](int word, int slot, int words) {
    const Beats beats{slots.cycle_of(slot), words};
    const void* bytes = nullptr;
    if (move_->source == Move::Source::Input) {
      bytes = streams_.receive(move_->input, word, beats);
    } else if (move_->source == Move::Source::Hash) {
      bytes = sponge_.take(words, beats.cycle);
    } else {
      bytes = rams_.read(Mem::Strings, move_->from_string / 2 + word * k_, words * k_, beats);
    }
    std::memcpy(&taken_[sizeof(Element) * k_ * word], bytes, sizeof(Element) * k_ * words);
  };
  in_runs(
      in_.taken_before(slots.first), in_.taken_before(slots.end),
      [this](int word) { return in_.taker(word); }, take);
  in_.unpack(taken_.data(), slots.first * k_, slots.end * k_, values_.data());
}

template <class Access>
void Mover::walk(Slots slots, Access access) {
  for (int slot = slots.first; slot < slots.end;) {
    const Tiles::Run run = tiles_.walk(move_->matrix.by_columns, slot, slots.end - slot);
    access(run, Beats{slots.cycle_of(slot), run.slots}, slot * k_);
    slot += run.slots;
  }
}

void Mover::read_old(Slots slots) {
  walk(slots, [this](const Tiles::Run& run, Beats beats, int element) {
    gather(rams_.read(tiles_.ram, run.offset, run.lanes, beats), run.lanes, run.slots,
           &old_[element]);
  });
}

void Mover::combine(Slots slots) {
  using Result = Move::Result;
  for (int i = slots.first * k_; i < slots.end * k_; ++i) {
    if (move_->tests) differences_ |= old_[i] & setting_.set->mask();
    if (move_->result == Result::Sum) {
      values_[i] += old_[i];
    } else if (move_->result == Result::NewMinusOld) {
      values_[i] -= old_[i];
    } else if (move_->result == Result::Old ||
               (move_->result == Result::OldUnlessRejected && differences_ == 0)) {
      values_[i] = old_[i];
    }
  }
  if (!move_->writes) return;
  walk(slots, [this](const Tiles::Run& run, Beats beats, int element) {
    scatter(&values_[element], run.lanes, run.slots,
            rams_.write(tiles_.ram, run.offset, run.lanes, beats));
  });
}

void Mover::give(Slots slots) {
  const auto deliver = [&](int word, int slot, int words) {
    const Beats beats{slots.cycle_of(slot), words};
    const std::uint8_t* bytes = &packed_[sizeof(Element) * k_ * word];
    const std::size_t size = sizeof(Element) * k_ * words;
    if (move_->to_hash) sponge_.give(bytes, words, beats.cycle);
    if (move_->to_output)
      std::memcpy(streams_.send(rams_, *move_->to_output, word, beats), bytes, size);
    if (move_->to_string) {
      std::memcpy(rams_.write(Mem::Strings, *move_->to_string / 2 + word * k_, words * k_, beats),
                  bytes, size);
    }
  };
  out_.pack(values_.data(), slots.first * k_, slots.end * k_, packed_.data());
  in_runs(
      out_.given_before(slots.first), out_.given_before(slots.end),
      [this](int word) { return out_.giver(word); }, deliver);
}

}  // namespace frodosim::array
