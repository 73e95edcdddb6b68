// A user's own AES cores as one Core. They take the blocks of a row in turn, each at its own pace,
// and their answers are loaded side by side once all are there.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <vector>

#include "blocks/adapter.hpp"
#include "frodo/aes.hpp"
#include "ports/setting.hpp"

namespace frodosim {

class AesAdapter final : public Core, public Adapter {
 public:
  AesAdapter(std::vector<std::unique_ptr<OwnAes>> modules, const sc_core::sc_clock& clock,
             const Shape& shape, Track& busy, Track& valid, Cycles patience)
      : Adapter(busy, valid, patience),
        shape_(shape),
        width_(static_cast<int>(modules.size()) * kElements),
        block_(width_) {
    traits_.streams = true;
    for (auto& module : modules) lanes_.emplace_back(std::move(module), clock);
  }

  void reset() override {
    forget();
    next_ = {};
    for (Lane& lane : lanes_) {
      lane.next = {};
      lane.owed = 0;
    }
  }

  void load_seed(const Bytes& seed_a, int row_step) override {
    for (Lane& lane : lanes_) lane.key.write(lane.link.bits_of(seed_a.data()));
    row_step_ = row_step;
  }

  Source& request_rows(int first, int rows, Cycle /*now*/) override {
    next_ = {first, 0, rows};
    int column = 0;
    for (Lane& lane : lanes_) {
      lane.next = {first, column, rows};
      column += kElements;
    }
    return *this;
  }

  Block take(Cycle /*now*/) override {
    taken_ = lanes_in_turn();
    for (int i = 0; i < taken_; ++i) {
      lanes_[i].link.take(&block_[i * kElements]);
      --lanes_[i].owed;
    }
    advance(next_);
    note_taken();
    return {block_.data(), taken_ * kElements};
  }

  void edge(Cycle now) override {
    for (Lane& lane : lanes_) {
      check_offer_held(lane.link, now);
      if (!lane.link.input_crosses()) continue;
      ++lane.owed;
      advance(lane.next);
      heard_ = now;
    }
  }

  void rest() override {
    for (Lane& lane : lanes_) lane.link.rest();
  }

 private:
  static constexpr int kElements = kAesBlockBytes / 2;

  struct Place {
    int row = 0, column = 0;
    int rows_left = 0;
  };

  struct Lane {
    Lane(std::unique_ptr<OwnAes> module, const sc_core::sc_clock& clock)
        : link(std::move(module), clock) {
      link.module->key(key);
    }

    Link<OwnAes> link;
    Wire<OwnAes::Bits> key{link.named("key").c_str()};
    Place next;  // to send
    int owed = 0;
  };

  void advance(Place& place) const {
    place.column += width_;
    if (place.column < shape_.n) return;
    place = {place.row + row_step_, place.column % width_, place.rows_left - 1};
  }

  // At the end of a row, some cores may have no block.
  int lanes_in_turn() const { return std::min(width_, shape_.n - next_.column) / kElements; }

  bool owes() const override { return next_.rows_left > 0; }

  bool offers(Cycle now) const override {
    for (const Lane& lane : lanes_) {
      if (lane.link.out_valid.read() && lane.owed == 0) fail(now, kUnasked);
    }
    return owes() && std::all_of(lanes_.begin(), lanes_.begin() + lanes_in_turn(),
                                 [](const Lane& lane) { return lane.link.out_valid.read(); });
  }

  void drive_signals(Cycle now) override {
    int index = 0;
    for (Lane& lane : lanes_) {
      lane.link.reset.write(now == 0);
      lane.link.in_valid.write(lane.next.rows_left > 0);
      lane.link.out_ready.write(took_ && index++ < taken_);
      if (lane.next.rows_left == 0) continue;
      const std::array<Element, kElements> counter{static_cast<Element>(lane.next.row),
                                                   static_cast<Element>(lane.next.column)};
      lane.link.in_block.write(lane.link.bits_of(counter.data()));
    }
  }

  const Shape& shape_;
  int width_;  // the elements of one block from each core
  std::deque<Lane> lanes_;
  int row_step_ = 1;
  Place next_;     // to take
  int taken_ = 0;  // lanes
  std::vector<Element> block_;
};

}  // namespace frodosim
