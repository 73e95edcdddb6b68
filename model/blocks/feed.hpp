// The output register of a built-in core: when each block is offered, and what it holds.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "frodo/matrix_a.hpp"
#include "ports/cores.hpp"
#include "sim/track.hpp"

namespace frodosim {

struct Pace {
  int block;                   // elements in the output register
  int yield;                   // elements that one step of the cipher makes
  Cycles latency;              // from a request to the first offer
  Cycles period;               // from then on
  bool one_in_flight = false;  // the period starts only when the block before is taken
  bool one_stream = false;     // a block may end one row and begin the next
};

class Feed final : public Source {
 public:
  Feed(std::unique_ptr<RowSource> rows, Track& busy, Track& valid);
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;

  void reset();
  void load_seed(const Bytes& seed_a, int n, int row_step);
  Source& start_rows(const Pace& pace, int first, int rows, Cycle now);
  Source& start_stream(const Pace& pace, const Element* stream, int length, Cycle now);

  Block take(Cycle now) override;

 private:
  Source& start(const Pace& pace, int blocks, Cycle now);
  void open_row();
  [[gnu::noinline]] Block join_rows(Block tail);
  bool works_in(Cycle now) const;

  std::unique_ptr<RowSource> rows_;
  Track& busy_;
  Track& valid_;

  Pace pace_{};
  int blocks_left_ = 0;
  Cycle started_ = 0, computed_ = 0;  // the work on the next block

  int n_ = 0, row_step_ = 1, next_row_ = 0;
  const Element* output_ = nullptr;  // the cipher's, for a row or for a whole stream
  int length_ = 0;
  int made_ = 0, given_ = 0;  // elements of it
  std::vector<Element> joined_;
};

// The core began the next block when it offered this one.
[[gnu::always_inline]] inline Block Feed::take(Cycle now) {
  busy_.mark(started_, computed_);
  valid_.mark(offered_, now + 1);
  started_ = pace_.one_in_flight ? now : offered_;
  computed_ = started_ + period_;
  offered_ = --blocks_left_ > 0 ? std::max(computed_, now + 1) : kNever;

  // A block begins where the cipher's step does, so a register of another size loses or repeats
  // data.
  if (given_ == length_) open_row();
  const int count = std::min(pace_.block, length_ - given_);
  const Block block{output_ + std::min(made_, length_ - count), count};
  made_ += pace_.yield;
  given_ += count;
  return pace_.one_stream && count < pace_.block && blocks_left_ > 0 ? join_rows(block) : block;
}

}  // namespace frodosim
