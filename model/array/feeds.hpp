// What gives the array its words: a group of rows at a time, from Keccak, from AES, or from X.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "array/latency.hpp"
#include "array/layout.hpp"
#include "array/signals.hpp"
#include "frodo/keccak.hpp"
#include "frodo/matrix_a.hpp"
#include "ports/setting.hpp"

namespace frodosim::array {

class WordFeed {
 public:
  explicit WordFeed(const Setting& setting) : setting_(setting) {}
  virtual ~WordFeed() = default;

  // In a product's first cycle.
  virtual void start(const Bytes& seed_a, Cycle now) = 0;

  // Of each row, offered() words are on offer from offered_at() on.
  Cycle offered_at() const { return offered_at_; }
  int offered() const { return left_; }

  // Before a group's first beat: where that stage's row will be, as far as its words are taken.
  virtual const Element* open_row(int stage, int row) = 0;

  // Words on consecutive cycles, from that one of the row.
  virtual void take(int first_word, Beats beats, bool is_last_group) = 0;

  // The cycles to make a group, were its words ever so quickly taken.
  virtual Cycles group_cycles() const = 0;

 protected:
  int row_words() const { return setting_.set->n / setting_.hardware.word; }

  const Setting& setting_;
  Cycle offered_at_ = kNever;
  int left_ = 0;
};

// A feed of A, with a source of rows for each stage.
class GeneratorFeed : public WordFeed {
 public:
  GeneratorFeed(const Setting& setting, std::unique_ptr<RowSource> (&make)()) : WordFeed(setting) {
    for (int i = 0; i < setting.hardware.stages; ++i) rows_.push_back(make());
  }
  const Element* open_row(int stage, int row) final { return rows_[stage]->row(row); }

 protected:
  void seed(const Bytes& seed_a) {
    for (const auto& rows : rows_) rows->restart(seed_a, setting_.set->n, setting_.hardware.stages);
  }

 private:
  std::vector<std::unique_ptr<RowSource>> rows_;
};

// Core c does what core 0 does, c cycles later, which is when its stage needs the word.
class KeccakFeed final : public GeneratorFeed {
 public:
  KeccakFeed(const Setting& setting, Signals& signals)
      : GeneratorFeed(setting, make_shake_rows),
        signals_(signals),
        period_(setting.hardware.block_cycles),
        block_words_(keccak::kBlockElements / setting.hardware.word) {}

  void start(const Bytes& seed_a, Cycle now) override {
    seed(seed_a);
    permute(now + 1);
    load(done_at_, 0, false);
  }

  void take(int first_word, Beats beats, bool is_last_group) override {
    left_ -= beats.count;
    if (left_ > 0) return;
    const Cycle empty_from = beats.cycle + beats.count;
    const int next_word = (first_word + beats.count) % row_words();
    signals_.offered.cancel_from(empty_from);
    if (next_word > 0 || !is_last_group) {
      load(std::max(done_at_, empty_from), next_word, is_last_group);
    }
  }

  Cycles group_cycles() const override { return ceil_div(row_words(), block_words_) * period_ + 1; }

 private:
  // A row's next permutation starts in the cycle of the load. A new row is seeded in it.
  void load(Cycle cycle, int first_word, bool is_last_group) {
    offered_at_ = cycle + 1;
    left_ = std::min(block_words_, row_words() - first_word);
    signals_.offered.book(offered_at_, kNever);
    const bool ends_row = first_word + left_ == row_words();
    if (!ends_row || !is_last_group) permute(ends_row ? cycle + 1 : cycle);
  }

  void permute(Cycle first) {
    done_at_ = first + period_;
    for (Booking* core : signals_.keccak) {
      core->book(first, first + period_);
      ++first;
    }
  }

  Signals& signals_;
  Cycles period_;
  int block_words_;
  Cycle done_at_ = kNever;
};

// A core makes a block for each of its rows in turn. Those blocks then leave together.
class AesFeed final : public GeneratorFeed {
 public:
  AesFeed(const Setting& setting, Signals& signals)
      : GeneratorFeed(setting, make_aes_rows),
        busy_(*signals.aes),
        rows_a_core_(ceil_div(setting.hardware.stages, setting.hardware.aes_cores)),
        block_words_(kAesBlockElements / setting.hardware.word) {}

  void start(const Bytes& seed_a, Cycle now) override {
    seed(seed_a);
    offered_at_ = now + kFirstAesBeat;
    left_ = block_words_;
  }

  void take(int /*first_word*/, Beats beats, bool /*is_last_group*/) override {
    if (left_ == block_words_) {
      began_ = beats.cycle;
      busy_.book(began_, began_ + rows_a_core_);
    }
    left_ -= beats.count;
    if (left_ > 0) return;
    offered_at_ = began_ + rows_a_core_;
    left_ = block_words_;
  }

  Cycles group_cycles() const override { return Cycles{row_words()} / block_words_ * rows_a_core_; }

 private:
  Booking& busy_;
  int rows_a_core_, block_words_;
  Cycle began_ = 0;
};

// For B'S and S'B: the mover's first stages read X by rows, for the first stage of the array.
class MatrixFeed final : public WordFeed {
 public:
  MatrixFeed(const Setting& setting, Signals& signals, RamPorts& rams)
      : WordFeed(setting), busy_(signals.mover), rams_(rams), row_(setting.hardware.largest_n) {}

  void start(const Bytes& /*seed_a*/, Cycle now) override {
    x_ = Tiles(setting_.hardware, Matrix::Place::X, setting_.set->n);
    offered_at_ = now + kUnpack;
    advanced_ = now + kReadOld;
    left_ = row_words();
    slot_ = 0;
    busy_.book(now, offered_at_);
  }

  const Element* open_row(int /*stage*/, int /*row*/) override { return row_.data(); }

  // A slot is read while the one before has its beat, and then waits in the path.
  void take(int first_word, Beats beats, bool /*is_last_group*/) override {
    read(first_word, {advanced_, 1});
    if (beats.count > 1) read(first_word + 1, {beats.cycle, beats.count - 1});
    advanced_ = beats.cycle + beats.count - 1;
    left_ = row_words() - (first_word + beats.count) % row_words();
    busy_.book(beats.cycle, beats.cycle + beats.count);
  }

  Cycles group_cycles() const override { return row_words(); }

 private:
  void read(int word, Beats beats) {
    const Tiles::Run run = x_.walk(/*by_columns=*/false, slot_, beats.count);
    gather(rams_.read(x_.ram, run.offset, run.lanes, beats), run.lanes, beats.count,
           &row_[static_cast<std::size_t>(word) * run.lanes.count]);
    slot_ += beats.count;
  }

  Booking& busy_;
  RamPorts& rams_;
  std::vector<Element> row_;
  Tiles x_;
  int slot_ = 0;
  Cycle advanced_ = 0;  // the last cycle in which the path moved on
};

}  // namespace frodosim::array
