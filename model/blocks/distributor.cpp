#include "blocks/distributor.hpp"

#include "blocks/shake_core.hpp"

namespace frodosim {
namespace {

// From a row's last word until the multiplier may take it and the next row is asked for. Measured
// on DLS26's published RTL.
constexpr Cycles kHandOverCycles = 3;

}  // namespace

Distributor::Distributor(const sc_core::sc_module_name& name, Fabric& fabric, Sampler& sampler)
    : Unit(name, fabric, Stall::Sampling),
      sampler_(sampler),
      ready_(fabric.tracks.signal(std::string(basename()) + ".ready")) {}

void Distributor::reset() {
  Unit::reset();
  making_ = computing_ = 0;
  rows_made_ = 0;
}

void Distributor::start(const Task& task) {
  rows_ = std::get_if<MakeRows>(&task);
  sample_ = std::get_if<Sample>(&task);
  if (sample_ != nullptr) {
    core_ = sample_->core;
    concurrent_ = false;
    requested_ = sample_->stream_elements == 0;
    load_from_ = emit_from_ = at_;
    part_ = 0;
    walk_ = Walk(sample_->parts[0].into, sample_->parts[0].word);
    return;
  }
  const int n = fabric_.shape.n;
  core_ = rows_->core;
  core_->rows().restart(fabric_.registers.read(Reg::SeedA, at_), n, rows_->row_step);
  concurrent_ =
      core_->row_feed().streams || fabric_.design.distributor == DistributorMode::Continuous;
  requested_ = false;
  row_ = rows_->first_row;
  place_ = fabric_.rows.place((rows_->pass * n + row_) * fabric_.rows.pieces_per_row());
  filled_ = 0;
  walk_ = Walk({Mem::None, 0, n, n, n}, fabric_.shape.lanes);
}

Cycle Distributor::ready_at() const {
  const Cycle open = rows_ != nullptr ? fabric_.rows.writable_at(place_) : 0;
  if (!requested_) {
    // A whole row is asked for only once it has a buffer.
    const bool waits =
        !fabric_.rows.is_fifo() && fabric_.design.distributor == DistributorMode::Alternating;
    return waits ? std::max(at_, open) : at_;
  }
  const bool has_word = held_ >= std::min(walk_.word(), walk_.left_in_row());
  return has_word ? std::max(emit_from_, open) : std::max(load_from_, core_->offered_at());
}

void Distributor::act(Cycle now, Cycles most) {
  if (!requested_) request(now);
  rows_ != nullptr ? fill_rows(now + most) : feed_sampler(now + most);
}

void Distributor::request(Cycle now) {
  requested_ = true;
  load_from_ = emit_from_ = row_began_ = now;
  if (sample_ != nullptr) {
    source_ = sample_->core->request_stream(sample_->domain, sample_->stream_elements, now);
    held_ = 0;
    return;
  }
  source_ = core_->rows().row(row_);
  if (row_ == rows_->first_row || !core_->row_feed().one_stream) {
    core_->request(core_->row_feed(), now);
    held_ = 0;
  }
}

// Loads and emits until the cycle `until`, or until `room` elements are out. Nothing is emitted
// before the cycle `open`.
Distributor::Cut Distributor::cut(Cycle until, Cycle open, int room, Track* sampling) {
  const int word = walk_.word();
  Cut out;
  while (out.elements < room) {
    const int left = room - out.elements;
    if (held_ < std::min(word, left)) {
      const Cycle now = std::max(load_from_, core_->offered_at());
      if (now >= until) break;
      held_ += core_->take(now);
      if (rows_ != nullptr) computing_ += core_->row_feed().period;
      ready_.mark(load_from_, now + 1);
      if (now >= emit_from_) busy_.mark(now, now + 1);  // else a word has already counted it
      load_from_ = emit_from_ = now + 1;
      continue;
    }
    const Cycle now = std::max(emit_from_, open);
    if (now >= until) break;
    const int in_hand = held_ >= left ? ceil_div(left, word) : held_ / word;
    const int words = static_cast<int>(std::min<Cycles>(in_hand, until - now));
    const int elements = std::min(words * word, left);
    if (out.words == 0) out.first = now;
    out.words += words;
    out.elements += elements;
    held_ -= elements;
    making_ -= now - emit_from_;
    emit_from_ = now + words;
    load_from_ = concurrent_ ? emit_from_ - 1 : emit_from_;
    busy_.mark(now, emit_from_);
    if (sampling != nullptr) sampling->mark(now, emit_from_);
  }
  return out;
}

void Distributor::fill_rows(Cycle until) {
  RowStore& store = fabric_.rows;
  const int space = store.piece_elements() - filled_;
  const int room = std::min(space, walk_.left_in_row());
  const Cut out = cut(until, store.writable_at(place_), room, nullptr);
  if (out.words == 0) return;

  const bool ends_piece = out.elements == room;
  const int padding = ends_piece ? space - room : 0;
  store.check_write(place_, out.first);
  Element* cells = rams_.write(store.ram(place_), store.offset(place_) + filled_,
                               out.elements + padding, {out.first, out.words});
  std::fill_n(std::copy_n(source_, out.elements, cells), padding, 0);
  if (filled_ == 0) piece_began_ = out.first;
  filled_ += out.elements;
  source_ += out.elements;
  walk_.advance(out.elements);
  if (!ends_piece) return;

  const bool continuous = fabric_.design.distributor == DistributorMode::Continuous;
  at_ = emit_from_ + (continuous ? 0 : kHandOverCycles);
  store.fill(place_, row_, piece_began_, emit_from_, store.is_fifo() ? emit_from_ : at_);
  place_ = store.after(place_, rows_->row_step);
  filled_ = 0;
  if (walk_.column() == 0) end_row();
}

void Distributor::end_row() {
  making_ += at_ - row_began_;
  ++rows_made_;
  row_ += rows_->row_step;
  if (row_ >= fabric_.shape.n) return finish(at_);

  requested_ = fabric_.design.distributor == DistributorMode::Continuous;
  if (!requested_) return;
  row_began_ = at_;
  source_ = core_->rows().row(row_);
  if (!core_->row_feed().one_stream) held_ = 0;
}

void Distributor::feed_sampler(Cycle until) {
  const Sample::Part& part = sample_->parts[part_];
  const bool kept = part.into.exists();
  const Cut out = cut(until, 0, walk_.left_in_row(), kept ? &sampler_.busy() : nullptr);
  if (out.words == 0) return;

  if (kept) sampler_.put(part, walk_, source_, out.elements, {out.first, out.words});
  source_ += out.elements;
  walk_.advance(out.elements);
  if (!walk_.done()) return;
  if (++part_ == sample_->parts.size()) return finish(emit_from_);
  walk_ = Walk(sample_->parts[part_].into, sample_->parts[part_].word);
}

}  // namespace frodosim
