#include "blocks/distributor.hpp"

#include <algorithm>
#include <typeinfo>

#include "blocks/feed.hpp"

namespace frodosim {
namespace {

// From a row's last word until the multiplier may take it and the next row is asked for. Measured
// on DLS26's published RTL.
constexpr Cycles kHandOverCycles = 3;

}  // namespace

Distributor::Distributor(const sc_core::sc_module_name& name, const Setting& setting,
                         Tracks& tracks, const Registers& registers, RowWriter rows,
                         Sampler& sampler)
    : Unit(name, setting, Stall::Sampling),
      registers_(registers),
      channel_(rows),
      sampler_(sampler),
      busy_(tracks.block(basename())),
      ready_(tracks.signal(std::string(basename()) + ".ready")) {
  ready_.waiting = [this](Cycle now) {
    return is_running() && requested_ && !has_word() && load_from_ <= now;
  };
}

void Distributor::reset() {
  Unit::reset();
  making_ = computing_ = 0;
  rows_made_ = 0;
  register_.clear();
  copied_ = false;
}

void Distributor::start(const Task& task) {
  rows_ = std::get_if<MakeRows>(&task);
  sample_ = std::get_if<Sample>(&task);
  if (sample_ != nullptr) {
    concurrent_ = asks_when_open_ = false;
    requested_ = sample_->stream_elements == 0;
    load_from_ = emit_from_ = at_;
    part_ = 0;
    walk_ = Walk(sample_->parts[0].into, sample_->parts[0].word);
    return;
  }
  const int n = setting_.shape.n;
  rows_->core->load_seed(registers_.read(Reg::SeedA, at_), rows_->row_step);
  concurrent_ =
      rows_->core->traits().streams || setting_.design.distributor == DistributorMode::Continuous;
  asks_when_open_ =
      !channel_.is_fifo() && setting_.design.distributor == DistributorMode::Alternating;
  requested_ = false;
  row_ = rows_->first_row;
  channel_.seek(rows_->pass * n + row_);
  filled_ = 0;
  walk_ = Walk({Mem::None, 0, n, n, n}, setting_.shape.lanes);
}

Cycle Distributor::ready_at() const {
  if (!requested_) return asks_when_open_ ? std::max(at_, channel_.open_at()) : at_;
  if (!has_word()) return std::max(load_from_, source_->offered_at());
  return rows_ != nullptr ? std::max(emit_from_, channel_.open_at()) : emit_from_;
}

void Distributor::act(Cycle now, Cycles most) {
  if (!requested_) request(now);
  rows_ != nullptr ? fill_rows(now + most) : feed_sampler(now + most);
}

void Distributor::request(Cycle now) {
  requested_ = true;
  load_from_ = emit_from_ = row_began_ = now;
  if (sample_ != nullptr) {
    Bytes message = registers_.read(Reg::SeedSE, now);
    message.insert(message.begin(), sample_->domain);
    source_ = &sample_->core->request_stream(message, sample_->stream_elements, now);
  } else if (rows_->core->traits().one_stream && row_ != rows_->first_row) {
    return;
  } else {
    const bool runs_on = rows_->core->traits().one_stream ||
                         setting_.design.distributor == DistributorMode::Continuous;
    const int rows_left = ceil_div(setting_.shape.n - row_, rows_->row_step);
    source_ = &rows_->core->request_rows(row_, runs_on ? rows_left : 1, now);
  }
  held_ = 0;
}

// Puts a block behind the elements that are `kept`: those held, and those that this cut has
// emitted.
inline void Distributor::load(Block block, int kept) {
  if (kept == 0 && source_->lends()) {
    head_ = block.elements;
    copied_ = false;
  } else if (copied_ || !source_->lends() || head_ + kept != block.elements) {
    copy_in(block, kept);
  }
}

void Distributor::copy_in(Block block, int kept) {
  if (copied_) {
    register_.erase(register_.begin(), register_.begin() + (head_ - register_.data()));
    register_.resize(kept);
  } else {
    register_.assign(head_, head_ + kept);
  }
  register_.insert(register_.end(), block.elements, block.elements + block.count);
  head_ = register_.data();
  copied_ = true;
}

// Loads and emits until the cycle `until`, or until `room` elements are out. Nothing is emitted
// before the cycle `open`. It runs once a block, so it keeps its state in locals and never divides.
template <class From>
Distributor::Cut Distributor::cut_from(From& source, Cycle until, Cycle open, int room,
                                       Track* sampling) {
  const int word = walk_.word();
  Cycle load_from = load_from_, emit_from = emit_from_;
  int held = held_, left = room, blocks = 0;
  Cut out;
  while (left > 0) {
    if (held < std::min(word, left)) {
      const Cycle now = std::max(load_from, source.offered_at());
      if (now >= until) break;
      const Block block = source.take(now);
      load(block, room - left + held);
      held += block.count;
      ++blocks;
      ready_.mark(load_from, now + 1);
      if (now >= emit_from) busy_.mark(now, now + 1);  // else a word has already counted it
      load_from = emit_from = now + 1;
      continue;
    }
    const Cycle now = std::max(emit_from, open);
    if (now >= until) break;
    const int in_hand = walk_.whole_words(held >= left ? left + word - 1 : held);
    const int words = static_cast<int>(std::min<Cycles>(in_hand, until - now));
    const int elements = std::min(words * word, left);
    if (out.words == 0) out.first = now;
    out.words += words;
    left -= elements;
    held -= elements;
    making_ -= now - emit_from;
    emit_from = now + words;
    load_from = concurrent_ ? emit_from - 1 : emit_from;
    busy_.mark(now, emit_from);
    if (sampling != nullptr) sampling->mark(now, emit_from);
  }
  load_from_ = load_from;
  emit_from_ = emit_from;
  held_ = held;
  if (rows_ != nullptr) computing_ += blocks * source.period();
  out.elements = room - left;
  return out;
}

// A built-in core is named by its own type, which spares a virtual call for each block.
Distributor::Cut Distributor::cut(Cycle until, Cycle open, int room, Track* sampling) {
  Source& source = *source_;
  return typeid(source) == typeid(Feed)
             ? cut_from(static_cast<Feed&>(source), until, open, room, sampling)
             : cut_from(source, until, open, room, sampling);
}

void Distributor::fill_rows(Cycle until) {
  const int space = channel_.piece_elements() - filled_;
  const int room = std::min(space, walk_.left_in_row());
  const Cut out = cut(until, channel_.open_at(), room, nullptr);
  if (out.words == 0) return;

  const bool ends_piece = out.elements == room;
  const int padding = ends_piece ? space - room : 0;
  Element* cells = channel_.write(rams_, filled_, out.elements + padding, {out.first, out.words});
  std::fill_n(std::copy_n(head_, out.elements, cells), padding, 0);
  if (filled_ == 0) piece_began_ = out.first;
  filled_ += out.elements;
  head_ += out.elements;
  walk_.advance(out.elements);
  if (!ends_piece) return;

  const bool continuous = setting_.design.distributor == DistributorMode::Continuous;
  at_ = emit_from_ + (continuous ? 0 : kHandOverCycles);
  channel_.commit(row_, piece_began_, emit_from_, channel_.is_fifo() ? emit_from_ : at_,
                  rows_->row_step);
  filled_ = 0;
  if (walk_.column() == 0) end_row();
}

void Distributor::end_row() {
  making_ += at_ - row_began_;
  ++rows_made_;
  row_ += rows_->row_step;
  if (row_ >= setting_.shape.n) return finish(at_);

  requested_ = setting_.design.distributor == DistributorMode::Continuous;
  if (!requested_) return;
  row_began_ = at_;
  if (!rows_->core->traits().one_stream) held_ = 0;
}

void Distributor::feed_sampler(Cycle until) {
  const Sample::Part& part = sample_->parts[part_];
  const bool kept = part.into.exists();
  const Cut out = cut(until, 0, walk_.left_in_row(), kept ? &sampler_.busy() : nullptr);
  if (out.words == 0) return;

  if (kept) sampler_.put(part, walk_, head_, out.elements, {out.first, out.words});
  head_ += out.elements;
  walk_.advance(out.elements);
  if (!walk_.done()) return;
  if (++part_ == sample_->parts.size()) return finish(emit_from_);
  walk_ = Walk(sample_->parts[part_].into, sample_->parts[part_].word);
}

}  // namespace frodosim
