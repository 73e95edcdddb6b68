#include "array/stages.hpp"

#include <cstring>
#include <limits>
#include <numeric>

#include "frodo/vectors.hpp"

namespace frodosim::array {
namespace {

using Octet = Vector<Element, kNbar * sizeof(Element)>;

Octet load(const Element* elements) {
  Octet octet;
  std::memcpy(&octet, elements, sizeof octet);
  return octet;
}

// A word of A as the lanes see it: the same for every row of S.
template <class Word>
Octet spread(const Element* elements) {
  Word word;
  std::memcpy(&word, elements, sizeof word);
  return reinterpret_cast<Octet>(Vector<Word, sizeof(Octet)>{} + word);
}

// For each word of the row, and each lane of a tile: sums += secret x word. One of the two tiles is
// held in the stage, and the other is a new RAM word in each beat.
template <class Word, bool kHoldsSums>
void beats_of(Element* sums, const Element* secret, const Element* row, int beats) {
  constexpr int kWord = std::numeric_limits<Word>::digits / std::numeric_limits<Element>::digits;
  constexpr int kTile = kNbar * kWord;
  std::array<Octet, kWord> held;
  std::memcpy(held.data(), kHoldsSums ? sums : secret, sizeof held);
  for (; beats > 0; --beats, row += kWord) {
    const Octet word = spread<Word>(row);
#pragma GCC unroll 4
    for (int lane = 0; lane < kTile; lane += kNbar) {
      if constexpr (kHoldsSums) {
        held[lane / kNbar] += load(secret + lane) * word;
      } else {
        const Octet sum = load(sums + lane) + held[lane / kNbar] * word;
        std::memcpy(sums + lane, &sum, sizeof sum);
      }
    }
    if constexpr (kHoldsSums) {
      secret += kTile;
    } else {
      sums += kTile;
    }
  }
  if constexpr (kHoldsSums) std::memcpy(sums, held.data(), sizeof held);
}

template <bool kHoldsSums>
auto lanes_for(int k) {
  if (k == 1) return beats_of<std::uint16_t, kHoldsSums>;
  return k == 2 ? beats_of<std::uint32_t, kHoldsSums> : beats_of<std::uint64_t, kHoldsSums>;
}

}  // namespace

Stages::Stages(const sc_core::sc_module_name& name, const Setting& setting, Tracks& tracks,
               Signals& signals, const Registers& registers, Sponge& sponge)
    : Multiplier(name, setting, Stall::RowWait),
      registers_(registers),
      sponge_(sponge),
      busy_(tracks.block(basename())),
      x_rows_(setting, signals, rams_),
      k_(setting.hardware.word),
      m_(setting.hardware.stages) {
  if (setting.hardware.shake_rows) keccak_.emplace(setting, signals);
  if (setting.hardware.aes_cores > 0) aes_.emplace(setting, signals);
}

void Stages::reset() {
  Unit::reset();
  stages_.clear();
  activity_.clear();
  matrix_a_.clear();
}

void Stages::start(const Task& task) {
  const ParameterSet& set = *setting_.set;
  product_ = std::get<Product>(task);
  const bool small = product_ == Product::Small;
  secret_ = Tiles(setting_.hardware, Matrix::Place::S, set.n);
  sums_ = Tiles(setting_.hardware, small ? Matrix::Place::C : Matrix::Place::X, set.n);
  rows_ = small ? kNbar : set.n;
  group_rows_ = small ? 1 : m_;
  row_ = word_ = 0;
  if (small) {
    feed_ = &x_rows_;
    feed_->start({}, at_);
    return spend(Activity::Draining, at_, feed_->offered_at());
  }
  if (!set.uses_aes) sponge_.clear(at_);
  feed_ = set.uses_aes ? static_cast<WordFeed*>(&aes_.value()) : &keccak_.value();
  feed_->start(registers_.read(Reg::SeedA, at_), at_);
  make_cycles_ = feed_->group_cycles();
  use_cycles_ = set.n / k_ + (product_ == Product::AS ? m_ - 1 : 0);
}

void Stages::act(Cycle now, Cycles most) {
  if (word_ == 0) open_group(now);
  const Beats beats{now, static_cast<int>(std::min<Cycles>(most, feed_->offered()))};
  feed_->take(word_, beats, row_ + group_rows_ >= rows_);
  multiply(beats);
  spend(Activity::Multiplying, now, now + beats.count);
  busy_.mark(now, at_);
  word_ += beats.count;
  if (word_ * k_ == setting_.set->n) close_group();
}

// Each stage reads a column as the first beat reaches it: of S', or of the errors to start from.
void Stages::open_group(Cycle now) {
  first_beat_ = now;
  stages_.assign(std::min(group_rows_, rows_ - row_), {});
  for (int i = 0; i < static_cast<int>(stages_.size()); ++i) {
    Stage& stage = stages_[i];
    stage.row = feed_->open_row(i, row_ + i);
    if (product_ == Product::Small) continue;
    if (setting_.golden) matrix_a_.insert(matrix_a_.end(), stage.row, stage.row + rows_);
    const Tiles& held = product_ == Product::SA ? secret_ : sums_;
    const Element* column = rams_.read(held.ram, held.column(row_ + i), held.column_lanes(),
                                       {now + kReadOperand + i, 1});
    for (int lane = 0; lane < kNbar * k_; lane += k_) {
      std::fill_n(&stage.tile.at(lane), product_ == Product::SA ? k_ : 1, column[lane]);
    }
  }
}

void Stages::multiply(Beats beats) {
  const int count = beats.count * kNbar * k_;
  const int column = word_ * k_;
  if (product_ == Product::SA) {
    rams_.read(sums_.ram, sums_.tile(word_), count, beats.after(kReadOperand));
    Element* sums = rams_.write(sums_.ram, sums_.tile(word_), count, beats.after(m_ + kWriteSums));
    for (Stage& stage : stages_) {
      lanes_for<false>(k_)(sums, stage.tile.data(), stage.row + column, beats.count);
    }
    return;
  }
  const Element* secret =
      rams_.read(secret_.ram, secret_.tile(word_), count, beats.after(kReadOperand));
  for (Stage& stage : stages_) {
    lanes_for<true>(k_)(stage.tile.data(), secret, stage.row + column, beats.count);
  }
}

void Stages::close_group() {
  const Cycle last_beat = at_ - 1;
  const Cycle last_write = product_ == Product::SA ? last_beat + m_ + kWriteSums : write_columns();
  word_ = 0;
  row_ += group_rows_;
  if (row_ >= rows_) {
    spend(Activity::Draining, at_, last_write + 1);
    finish(at_);
  } else if (product_ != Product::SA) {
    spend(Activity::RowGap, at_, last_beat + m_);
  }
}

// The sums leave the ring after whole laps, a stage's a cycle, through a tree over the k lanes of
// each row. Returns the cycle of the last write.
Cycle Stages::write_columns() {
  const Cycles laps = ceil_div(static_cast<int>(at_ - first_beat_), m_);
  const Cycles tree_levels = __builtin_ctz(k_);
  Cycle cycle = first_beat_ + laps * m_ + kWriteSums + tree_levels;
  int row = row_;
  for (const Stage& stage : stages_) {
    Element* column =
        rams_.write(sums_.ram, sums_.column(row++), sums_.column_lanes(), {cycle++, 1});
    for (int lane = 0; lane < kNbar * k_; lane += k_) {
      const Element* terms = &stage.tile.at(lane);
      column[lane] = static_cast<Element>(std::accumulate(terms, terms + k_, 0U));
    }
  }
  return cycle - 1;
}

void Stages::spend(Activity activity, Cycle from, Cycle until) {
  at_ = until;
  append(activity_, {from, until, static_cast<int>(activity)});
}

}  // namespace frodosim::array
