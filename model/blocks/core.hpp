// A source of pseudorandom blocks, as its distributor sees it: an output register that offers one
// block while the next is computed, and that holds the core up until it is taken.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "frodo/matrix_a.hpp"
#include "sim/track.hpp"

namespace frodosim {

struct Feed {
  int block;                   // elements
  Cycles latency;              // from a request to the first offer
  Cycles period;               // from then on
  bool one_in_flight = false;  // the period starts only when the block before is taken
  bool streams = false;        // a block can be loaded in the cycle of a word, in any distributor
  bool one_stream = false;     // all of A is one stream, which runs on across rows
};

class Core {
 public:
  Core(const Feed& row_feed, std::unique_ptr<RowSource> rows, Track& busy, Track& valid)
      : row_feed_(row_feed),
        feed_(row_feed),
        rows_(std::move(rows)),
        working_(busy),
        valid_(valid) {}

  const Feed& row_feed() const { return row_feed_; }
  RowSource& rows() { return *rows_; }

  void request(const Feed& feed, Cycle now) {
    feed_ = feed;
    started_ = now;
    computed_ = offered_ = now + feed.latency;
  }

  Cycle offered_at() const { return offered_; }

  // Returns the elements in the block. Work on a block counts once it is taken, because the one
  // that a core begins after the last of a stream is dropped.
  int take(Cycle now) {
    working_.mark(started_, computed_);
    valid_.mark(offered_, now + 1);
    started_ = feed_.one_in_flight ? now : offered_;
    computed_ = started_ + feed_.period;
    offered_ = std::max(computed_, now + 1);
    return feed_.block;
  }

 private:
  Feed row_feed_;
  Feed feed_;
  std::unique_ptr<RowSource> rows_;
  Track& working_;
  Track& valid_;
  Cycle started_ = 0, computed_ = 0, offered_ = 0;
};

}  // namespace frodosim
