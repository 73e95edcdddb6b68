#include "blocks/products.hpp"

#include <algorithm>
#include <cstring>

#include "frodo/mac.hpp"
#include "frodo/vectors.hpp"

namespace frodosim {
namespace {

// Two result RAMs trade places after each row. Every n is even, so sums end where they began.
Mem sums_before_row(const Design& design, int row) {
  return Mem::Result0 + (design.result_ram == ResultRam::TwoSinglePort ? row % 2 : 0);
}

// A lane reads its old sum while its product is made, and writes the new one when that arrives.
class Accumulation {
 public:
  // A row of the product has `row_beats` beats, and `gap` cycles follow it.
  Accumulation(const Design& design, RamPorts& rams, int row, int row_beats, Cycles gap)
      : design_(design), rams_(rams), row_(row) {
    if (row == 0) return;
    if (design.result_ram == ResultRam::TwoSinglePort) {
      bypassed_ = design.read_latency - gap;  // the row before is still writing to this RAM
    } else if (accumulation_period(design) * row_beats + gap <= design.read_latency) {
      bypassed_ = row_beats;  // the sums are still in the pipeline
    }
  }

  // `beat` is the first one's place in the row. Sums from the bypass registers take no port.
  const Element* read(int offset, int count, Beats beats, int beat) const {
    if (beat >= bypassed_) {
      return rams_.read(sums_before_row(design_, row_), offset, count,
                        beats.after(Latency::kOperands));
    }
    const auto spared = static_cast<int>(std::min<Cycles>(bypassed_ - beat, beats.count));
    return rams_.read(sums_before_row(design_, row_), offset, count,
                      {beats.cycle + Latency::kOperands + spared, beats.count - spared});
  }

  // One port for both is reserved in the cycle after the read, however long that takes.
  Element* write(int offset, int count, Beats beats) const {
    const Cycles reserved = accumulation_period(design_) == 1 ? design_.read_latency : 1;
    return rams_.post(sums_before_row(design_, row_ + 1), offset, count,
                      beats.after(Latency::kOperands + reserved), design_.read_latency - reserved);
  }

 private:
  const Design& design_;
  RamPorts& rams_;
  int row_;
  Cycles bypassed_ = 0;  // of the row's first beats
};

// As scale_add. A small product's row is mostly one narrow vector, which is less work than a call.
void scale_add_few(Element* out, const Element* sums, const Element* row, Element scalar,
                   int count) {
  if (count != kNbar) return scale_add(out, sums, row, scalar, count);
  Vector<Element, kNbar * sizeof(Element)> sum;
  Vector<Element, kNbar * sizeof(Element)> entries;
  std::memcpy(&sum, sums, sizeof sum);
  std::memcpy(&entries, row, sizeof entries);
  sum += entries * scalar;
  std::memcpy(out, &sum, sizeof sum);
}

// Where a stretch lies in a matrix whose rows are laid out like those of S.
struct Extent {
  Extent(const Shape& shape, const RowReader& rows, const Stretch& stretch)
      : piece(rows.piece_elements()), stride(shape.stride) {
    const int last = stretch.column + stretch.products - 1;
    if (last >= piece) wraps = last / piece;
    offset = stretch.held_row * stride + stretch.first_column + stretch.column;
    count = stretch.products + wraps * (stride - piece);
  }

  int piece, stride;
  int wraps = 0;  // how often it goes on to the next row of S
  int offset, count;
};

// Calls each(row of S, place in the extent, entries of A, count) for each row of S in a stretch.
template <class Each>
void for_each_row(const RowReader& rows, RamPorts& rams, const Stretch& stretch,
                  const Extent& extent, Each each) {
  const int head = std::min(stretch.products, extent.piece - stretch.column);
  const Element* first = rows.read(rams, stretch.column, head, stretch.beats);
  if (extent.wraps == 0) return each(0, 0, first, head);

  // Every other row of A goes backwards, to begin on the sums that are still in the host's cache.
  const Element* piece = rows.read(rams, 0, extent.piece, {stretch.beats.cycle, 0});
  for (int i = 0; i <= extent.wraps; ++i) {
    const int k = stretch.row % 2 == 0 ? i : extent.wraps - i;
    const int left = stretch.products - head - (k - 1) * extent.piece;
    k == 0 ? each(0, 0, first, head)
           : each(k, k * extent.stride - stretch.column, piece, std::min(left, extent.piece));
  }
}

}  // namespace

void ProductAS::start() {
  gathered_.assign(static_cast<std::size_t>(kNbar) * setting_.shape.n, 0);
  fetched_ = stored_ = 0;
}

void ProductAS::run(const MultiplyA& task, const Stretch& stretch) {
  if (!task.from_zero && fetched_ < kNbar * (stretch.row + 1)) fetch(task, stretch);
  const Extent extent(setting_.shape, rows_, stretch);
  const Element* secret = rams_.read(task.secret, extent.offset, extent.count, stretch.beats);
  Element* sums =
      &gathered_[kNbar * stretch.row + task.pass * setting_.shape.held_rows + stretch.held_row];
  const int bits = setting_.design.multiplier_bits;
  for_each_row(rows_, rams_, stretch, extent, [&](int k, int at, const Element* a, int count) {
    sums[k] += dot(a, secret + at, bits, count);
  });
  const int beats_after = stretch.row_beats - stretch.beat - stretch.beats.count;
  if (beats_after < kNbar) store(task, stretch, beats_after);
}

// Reads the words of E, or of an earlier pass's sums, that begin in this row of B: one with each of
// the row's first beats.
void ProductAS::fetch(const MultiplyA& task, const Stretch& stretch) {
  const Shape& shape = setting_.shape;
  const int missing = kNbar * (stretch.row + 1) - fetched_;
  const int words = std::min(ceil_div(missing, shape.lanes), stretch.beats.count);
  const int count = std::min(words * shape.lanes, kNbar * shape.n - fetched_);
  const Element* before = rams_.read(task.sums, fetched_, count, {stretch.beats.cycle, words});
  for (int i = 0; i < count; ++i) gathered_[fetched_++] += before[i];
}

// Writes the words that end in this row of B: one with each of the row's last beats. The word with
// this pass's last sum goes last, so that none is written before its sums are complete.
void ProductAS::store(const MultiplyA& task, const Stretch& stretch, int beats_after) {
  const Shape& shape = setting_.shape;
  const Cycles drain = setting_.latency.product;
  const int end = kNbar * (stretch.row + 1);
  const bool last_row = stretch.row + 1 == shape.n;
  const int words = last_row ? ceil_div(end - stored_, shape.lanes) : (end - stored_) / shape.lanes;
  if (words == 0) return;

  const int last_sum = end - kNbar + (task.pass + 1) * shape.held_rows - 1;
  const int last_word = std::min(words - 1, (last_sum - stored_) / shape.lanes);
  const Cycle last_beat = stretch.beats.cycle + stretch.beats.count - 1;
  // The last row may have a word more than its beats leave room for, and the port is free after it.
  const Cycles late = last_row ? 1 : 0;
  for (int k = std::min(words, beats_after + stretch.beats.count) - 1; k >= beats_after; --k) {
    const int offset = stored_ + (last_word - k + words) % words * shape.lanes;
    const int count = std::min(shape.lanes, end - offset);
    const Beats beat{last_beat - (k - beats_after) + late, 1};
    std::copy_n(&gathered_[offset], count,
                rams_.post(task.sums, offset, count, beat, drain - late));
  }
  if (beats_after > 0) return;
  stored_ += words * shape.lanes;
  if (task.publish) {
    finished_.insert(finished_.end(), words, last_beat + drain + 1);
  }
}

void run_sa(const Setting& setting, RamPorts& rams, const RowReader& rows, const MultiplyA& task,
            const Stretch& stretch) {
  const Design& design = setting.design;
  const Extent extent(setting.shape, rows, stretch);
  const Accumulation sums(design, rams, stretch.row, stretch.row_beats, design.row_gap_cycles);

  const Element* secret = rams.read(task.secret, stretch.held_row * extent.stride + stretch.row,
                                    extent.wraps * extent.stride + 1, stretch.beats);
  const bool from_zero = task.from_zero && stretch.row == 0;
  const Element* before =
      from_zero ? nullptr : sums.read(extent.offset, extent.count, stretch.beats, stretch.beat);
  Element* after = sums.write(extent.offset, extent.count, stretch.beats);

  for_each_row(rows, rams, stretch, extent, [&](int k, int at, const Element* a, int count) {
    if (from_zero) std::fill_n(after + at, count, 0);
    const int entry = k * extent.stride;
    scale_add(after + at, (from_zero ? after : before) + at, a,
              narrow(secret[entry], design.multiplier_bits), count);
  });
}

int SmallProduct::start(const MultiplySmall& task) {
  const Shape& shape = setting_.shape;
  task_ = &task;
  lanes_ = shape.lanes_for_shares(task.shares);
  width_ = task.shares * kNbar;
  sums_ = task.left.rows * width_;
  row_beats_ = ceil_div(sums_, lanes_);
  row_ = sum_ = 0;
  if (task.shares > 1) {
    Trivium::Seed key{};
    std::memcpy(key.data(), &setting_.mask_seed, sizeof setting_.mask_seed);
    masks_.emplace(key, Trivium::Seed{});
  }
  return ceil_div(task.left.columns * sums_, lanes_);
}

void SmallProduct::fetch_row(Beats beats) {
  if (!task_->transposed) {
    std::copy_n(rams_.read(task_->right, kNbar * row_, kNbar, beats), kNbar, factors_.begin());
    return;
  }
  const int n = setting_.shape.n;
  const Element* column = rams_.read(task_->right, row_, (kNbar - 1) * n + 1, beats);
  if (sum_ > 0) return;  // the shares of a row are drawn once
  for (int j = 0, at = 0; j < kNbar; ++j, at += n) {
    const auto mask = static_cast<Element>(masks_ && task_->shares > 1 ? masks_->next() : 0);
    factors_[j] = narrow(static_cast<Element>(column[at] - mask), setting_.design.multiplier_bits);
    factors_[kNbar + j] = mask;
  }
}

void SmallProduct::run(Beats beats) {
  const Design& design = setting_.design;
  const Region& left = task_->left;
  const Cycles period = accumulation_period(design);
  const int left_bits = task_->transposed ? kElementBits : design.multiplier_bits;
  const int products = beats.count * lanes_;

  for (int done = 0, booked = 0; done < products && row_ < left.columns;) {
    const int count = std::min(products - done, sums_ - sum_);
    // A beat's accesses count under the row in which it begins.
    const Beats reads{beats.cycle + std::min(booked, beats.count - 1) * period,
                      ceil_div(done + count, lanes_) - booked};
    const int first = sum_ / kNbar >> (task_->shares - 1);  // of the rows of `left`
    const int last = (sum_ + count - 1) / kNbar >> (task_->shares - 1);

    fetch_row(reads);
    const Element* scalars = rams_.read(left.ram, left.offset + first * left.stride + row_,
                                        (last - first) * left.stride + 1, reads);
    const Accumulation sums(design, rams_, row_, row_beats_, 0);
    const Element* before = sums.read(sum_, count, reads, (sum_ + booked * lanes_ - done) / lanes_);
    Element* after = sums.write(sum_, count, reads);
    for (int at = 0, j = sum_ - first * width_; at < count; j = 0, scalars += left.stride) {
      const int length = std::min(count - at, width_ - j);
      scale_add_few(after + at, before + at, &factors_[j], narrow(*scalars, left_bits), length);
      at += length;
    }

    done += count;
    booked += reads.count;
    sum_ += count;
    if (sum_ == sums_) {
      sum_ = 0;
      ++row_;
    }
  }
}

}  // namespace frodosim
