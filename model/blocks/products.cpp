#include "blocks/products.hpp"

#include <algorithm>
#include <cstring>

#include "frodo/mac.hpp"

namespace frodosim {
namespace {

// Two result RAMs trade places after each row. Every n is even, so sums end where they began.
Mem sums_before_row(const Design& design, int row) {
  return Mem::Result0 + (design.result_ram == ResultRam::TwoSinglePort ? row % 2 : 0);
}

// Where a stretch lies in a matrix whose rows are laid out like those of S.
struct Extent {
  Extent(const Fabric& fabric, const Stretch& stretch)
      : piece(fabric.rows.piece_elements()), stride(fabric.shape.stride) {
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
void for_each_row(Fabric& fabric, RamPorts& rams, const Stretch& stretch, const Extent& extent,
                  Each each) {
  const RowStore& store = fabric.rows;
  const Mem ram = store.ram(stretch.place);
  const int start = store.offset(stretch.place);
  store.check_read(stretch.place, stretch.beats.cycle);

  int count = std::min(stretch.products, extent.piece - stretch.column);
  each(0, 0, rams.read(ram, start + stretch.column, count, stretch.beats), count);
  if (extent.wraps == 0) return;

  const Element* piece = rams.read(ram, start, extent.piece, {stretch.beats.cycle, 0});
  for (int k = 1, left = stretch.products - count; left > 0; ++k, left -= count) {
    count = std::min(left, extent.piece);
    each(k, k * extent.stride - stretch.column, piece, count);
  }
}

}  // namespace

// Reads the words of E, or of an earlier pass's sums, that begin in this row of B.
void ProductAS::fetch(const MultiplyA& task, int row, Cycle now) {
  const Shape& shape = fabric_.shape;
  const int size = kNbar * shape.n;
  if (row == 0) {
    gathered_.assign(size, 0);
    fetched_ = stored_ = 0;
  }
  const int missing = kNbar * (row + 1) - fetched_;
  if (missing <= 0 || task.from_zero) return;
  const int words = ceil_div(missing, shape.lanes);
  const int count = std::min(words * shape.lanes, size - fetched_);
  std::copy_n(rams_.read(task.sums, fetched_, count, {now, words}), count, &gathered_[fetched_]);
  fetched_ += count;
}

void ProductAS::run(const MultiplyA& task, const Stretch& stretch) {
  const Extent extent(fabric_, stretch);
  const Element* secret = rams_.read(task.secret, extent.offset, extent.count, stretch.beats);
  Element* sums =
      &gathered_[kNbar * stretch.row + task.pass * fabric_.shape.held_rows + stretch.held_row];
  const int bits = fabric_.design.multiplier_bits;
  for_each_row(fabric_, rams_, stretch, extent, [&](int k, int at, const Element* a, int count) {
    sums[k] += dot(a, secret + at, bits, count);
  });
}

// Writes the words that end in this row of B, the last of them in the row's last beat.
void ProductAS::store(const MultiplyA& task, int row, Cycle now, Cycles drain) {
  const Shape& shape = fabric_.shape;
  const int ready = kNbar * (row + 1) - stored_;
  const int words = row + 1 == shape.n ? ceil_div(ready, shape.lanes) : ready / shape.lanes;
  if (words == 0) return;
  const int count = std::min(words * shape.lanes, ready);
  const Beats beats{now + 1 - words, words};
  std::copy_n(&gathered_[stored_], count, rams_.write(task.sums, stored_, count, beats));
  if (task.publish) {
    fabric_.finished_words.insert(fabric_.finished_words.end(), words, now + 1 + drain);
  }
  stored_ += count;
}

void run_sa(Fabric& fabric, RamPorts& rams, const MultiplyA& task, const Stretch& stretch) {
  const Design& design = fabric.design;
  const Extent extent(fabric, stretch);
  const Beats reads = stretch.beats;
  const Beats writes{reads.cycle + accumulation_period(design) - 1, reads.count};

  const Element* secret = rams.read(task.secret, stretch.held_row * extent.stride + stretch.row,
                                    extent.wraps * extent.stride + 1, reads);
  const bool from_zero = task.from_zero && stretch.row == 0;
  const Element* before = from_zero ? nullptr
                                    : rams.read(sums_before_row(design, stretch.row), extent.offset,
                                                extent.count, reads);
  Element* after =
      rams.write(sums_before_row(design, stretch.row + 1), extent.offset, extent.count, writes);

  for_each_row(fabric, rams, stretch, extent, [&](int k, int at, const Element* a, int count) {
    if (from_zero) std::fill_n(after + at, count, 0);
    const int entry = k * extent.stride;
    scale_add(after + at, (from_zero ? after : before) + at, a,
              narrow(secret[entry], design.multiplier_bits), count);
  });
}

int SmallProduct::start(const MultiplySmall& task) {
  const Shape& shape = fabric_.shape;
  task_ = &task;
  lanes_ = shape.lanes_for_shares(task.shares);
  width_ = task.shares * kNbar;
  sums_ = task.left.rows * width_;
  row_ = sum_ = 0;
  if (task.shares > 1) {
    Trivium::Seed key{};
    std::memcpy(key.data(), &fabric_.mask_seed, sizeof fabric_.mask_seed);
    masks_.emplace(key, Trivium::Seed{});
  }
  return ceil_div(shape.n * sums_, lanes_);
}

void SmallProduct::fetch_row(Beats beats) {
  if (task_->right == Mem::PublicKey) {
    std::copy_n(rams_.read(task_->right, kNbar * row_, kNbar, beats), kNbar, factors_.begin());
    return;
  }
  const int n = fabric_.shape.n;
  const Element* column = rams_.read(task_->right, row_, (kNbar - 1) * n + 1, beats);
  if (sum_ > 0) return;  // the shares of a row are drawn once
  for (int j = 0, at = 0; j < kNbar; ++j, at += n) {
    const auto mask = static_cast<Element>(masks_ && task_->shares > 1 ? masks_->next() : 0);
    factors_[j] = narrow(static_cast<Element>(column[at] - mask), fabric_.design.multiplier_bits);
    factors_[kNbar + j] = mask;
  }
}

void SmallProduct::run(Beats beats) {
  const Design& design = fabric_.design;
  const Region& left = task_->left;
  const Cycles period = accumulation_period(design);
  const int left_bits = task_->right == Mem::PublicKey ? design.multiplier_bits : kElementBits;
  const int products = beats.count * lanes_;

  for (int done = 0, booked = 0; done < products && row_ < fabric_.shape.n;) {
    const int count = std::min(products - done, sums_ - sum_);
    // A beat's accesses count under the row in which it begins.
    const Beats reads{beats.cycle + booked * period, ceil_div(done + count, lanes_) - booked};
    const int first = sum_ / width_;
    const int last = (sum_ + count - 1) / width_;

    fetch_row(reads);
    const Element* scalars = rams_.read(left.ram, left.offset + first * left.stride + row_,
                                        (last - first) * left.stride + 1, reads);
    const Element* before = rams_.read(sums_before_row(design, row_), sum_, count, reads);
    Element* after = rams_.write(sums_before_row(design, row_ + 1), sum_, count,
                                 {reads.cycle + period - 1, reads.count});
    for (int at = 0, j = sum_ - first * width_; at < count; j = 0, scalars += left.stride) {
      const int length = std::min(count - at, width_ - j);
      scale_add(after + at, before + at, &factors_[j], narrow(*scalars, left_bits), length);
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
