#include "blocks/feed.hpp"

#include <utility>

namespace frodosim {

Feed::Feed(std::unique_ptr<RowSource> rows, Track& busy, Track& valid)
    : rows_(std::move(rows)), busy_(busy), valid_(valid) {
  busy.waiting = [this](Cycle now) { return works_in(now); };
  valid.waiting = [this](Cycle now) { return offered_ <= now; };
}

void Feed::reset() {
  blocks_left_ = 0;
  offered_ = kNever;
}

void Feed::load_seed(const Bytes& seed_a, int n, int row_step) {
  rows_->restart(seed_a, n, row_step);
  n_ = n;
  row_step_ = row_step;
}

Source& Feed::start_rows(const Pace& pace, int first, int rows, Cycle now) {
  next_row_ = first;
  open_row();
  return start(pace,
               pace.one_stream ? ceil_div(rows * n_, pace.block) : rows * ceil_div(n_, pace.block),
               now);
}

Source& Feed::start_stream(const Pace& pace, const Element* stream, int length, Cycle now) {
  output_ = stream;
  length_ = length;
  made_ = given_ = 0;
  return start(pace, ceil_div(length, pace.block), now);
}

Source& Feed::start(const Pace& pace, int blocks, Cycle now) {
  pace_ = pace;
  period_ = pace.period;
  lends_ = !pace.one_stream;
  blocks_left_ = blocks;
  started_ = now;
  computed_ = offered_ = now + pace.latency;
  return *this;
}

void Feed::open_row() {
  output_ = rows_->row(next_row_);
  next_row_ += row_step_;
  length_ = n_;
  made_ = given_ = 0;
}

Block Feed::join_rows(Block tail) {
  joined_.assign(tail.elements, tail.elements + tail.count);
  open_row();
  made_ = given_ = pace_.block - tail.count;
  joined_.insert(joined_.end(), output_, output_ + given_);
  return {joined_.data(), pace_.block};
}

// Work is marked only when its block is taken. This is the work that is still unmarked.
bool Feed::works_in(Cycle now) const {
  if (blocks_left_ == 0 || now < started_) return false;
  if (now < computed_) return true;
  return blocks_left_ > 1 && !pace_.one_in_flight && now >= offered_ && now < offered_ + period_;
}

}  // namespace frodosim
