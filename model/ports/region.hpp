// Where a matrix lies in a RAM, and a walk through it word by word.
#pragma once

#include <algorithm>

#include "design/hardware.hpp"
#include "sim/cycle.hpp"

namespace frodosim {

// No word spans two rows of a region, so a matrix that is packed across its rows is one long row.
struct Region {
  Mem ram = Mem::None;
  int offset = 0;
  int rows = 0;
  int columns = 0;
  int stride = 0;  // beyond `columns`, a row holds zeros

  bool exists() const { return ram != Mem::None; }
};

class Walk {
 public:
  struct Run {
    int words;
    int elements;
  };

  Walk() = default;
  Walk(const Region& shape, int word)
      : rows_(shape.rows),
        columns_(shape.columns),
        word_(word),
        reciprocal_((std::uint64_t{1} << 32) / std::max(word, 1) + 1) {}

  bool done() const { return row_ == rows_; }
  int row() const { return row_; }
  int column() const { return column_; }
  int word() const { return word_; }
  int left_in_row() const { return columns_ - column_; }

  // elements / word, by a multiplication. It is exact while elements x word is below 2^32.
  int whole_words(int elements) const { return static_cast<int>(elements * reciprocal_ >> 32); }

  // The next words of this row, `most` at most.
  Run run(Cycles most) const {
    const int words = static_cast<int>(std::min<Cycles>(most, ceil_div(left_in_row(), word_)));
    return {words, std::min(words * word_, left_in_row())};
  }

  // The walk's place in any region of its shape.
  int offset_in(const Region& region) const {
    return region.offset + row_ * region.stride + column_;
  }

  // The zeros that follow the next `elements`, if those end a row.
  int padding_in(const Region& region, int elements) const {
    return elements == left_in_row() ? region.stride - region.columns : 0;
  }

  void advance(int elements) {
    column_ += elements;
    if (column_ == columns_) {
      column_ = 0;
      ++row_;
    }
  }

 private:
  int rows_ = 0, columns_ = 0, word_ = 1;
  std::uint64_t reciprocal_ = 0;
  int row_ = 0, column_ = 0;
};

}  // namespace frodosim
