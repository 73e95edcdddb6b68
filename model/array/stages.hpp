// The array itself: m stages of 8 x k lanes, each with its own row of a group.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "array/feeds.hpp"
#include "array/sponge.hpp"
#include "ports/multiplier.hpp"

namespace frodosim::array {

class Stages final : public Multiplier {
 public:
  Stages(const sc_core::sc_module_name& name, const Setting& setting, Tracks& tracks,
         Signals& signals, const Registers& registers, Sponge& sponge);

  void reset() override;
  const std::vector<Interval>& activity() const override { return activity_; }
  Cycles row_cycles() const override { return use_cycles_; }
  Cycles row_make_cycles() const { return make_cycles_; }
  std::vector<Element> take_matrix_a() override { return std::exchange(matrix_a_, {}); }

 private:
  struct Stage {
    const Element* row = nullptr;
    // In S'A, the row's column of S' in every lane. Otherwise the lanes' sums.
    std::array<Element, std::size_t{kNbar} * kWidestWord> tile{};
  };

  void start(const Task& task) override;
  Cycle ready_at() const override { return std::max(at_, feed_->offered_at()); }
  void act(Cycle now, Cycles most) override;

  void open_group(Cycle now);
  void multiply(Beats beats);
  void close_group();
  Cycle write_columns();
  void spend(Activity activity, Cycle from, Cycle until);

  const Registers& registers_;
  Sponge& sponge_;
  Track& busy_;
  std::optional<KeccakFeed> keccak_;
  std::optional<AesFeed> aes_;
  MatrixFeed x_rows_;
  int k_, m_;

  Product product_ = Product::SA;
  WordFeed* feed_ = nullptr;
  Tiles secret_, sums_;
  int rows_ = 0, group_rows_ = 0;  // in the product, and in a whole group
  int row_ = 0, word_ = 0;         // the group's first row, and its next word
  Cycle first_beat_ = 0;
  std::vector<Stage> stages_;  // those that have a row

  Cycles make_cycles_ = 0, use_cycles_ = 0;
  std::vector<Interval> activity_;
  std::vector<Element> matrix_a_;
};

}  // namespace frodosim::array
