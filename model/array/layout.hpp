// Where things lie in the array's memories.
#pragma once

#include <algorithm>

#include "ports/array_tasks.hpp"
#include "ports/ram_ports.hpp"

namespace frodosim::array {

// The first byte of each string in `strings`.
enum String {
  kStringS = 0,
  kPkh = 32,
  kU = 64,
  kK = 96,
  kSeedSE = 128,
  kSalt = 192,
  kC2 = 256,
  kRejected = 384,
  kAccepted = 416,
  kSeedA = 448
};

// A matrix of 8 rows in `sums` or `s`. A RAM word is a tile: k columns of all the rows.
class Tiles {
 public:
  // Accesses of k elements, one a cycle.
  struct Run {
    int offset;
    int slots;
    Lanes lanes;
  };

  Tiles() = default;
  Tiles(const Hardware& hardware, Matrix::Place place, int n)
      : ram(place == Matrix::Place::S ? Mem::S0 : Mem::Sums),
        k_(hardware.word),
        first_(place == Matrix::Place::C ? kNbar * hardware.largest_n : 0),
        columns_(place == Matrix::Place::C ? kNbar : n) {}

  int tile(int word) const { return first_ + word * kNbar * k_; }

  // A column is one access, to a lane of each row.
  int column(int index) const { return tile(index / k_) + index % k_; }
  Lanes column_lanes() const { return {kNbar, k_, 0}; }

  // From that slot of a walk, `most` at most, and no further than its row or its column.
  Run walk(bool by_columns, int slot, int most) const {
    const int line_slots = (by_columns ? kNbar : columns_) / k_;
    const int line = slot / line_slots;
    const int along = slot % line_slots;
    const int slots = std::min(most, line_slots - along);
    if (by_columns) return {column(line) + along * k_ * k_, slots, {k_, k_, k_ * k_}};
    return {tile(along) + line * k_, slots, {k_, 1, kNbar * k_}};
  }

  Mem ram = Mem::None;

 private:
  int k_ = 1, first_ = 0, columns_ = kNbar;
};

inline void gather(const Element* cells, const Lanes& lanes, int beats, Element* into) {
  for (; beats > 0; --beats, cells += lanes.pitch) {
    for (int i = 0; i < lanes.count * lanes.step; i += lanes.step) *into++ = cells[i];
  }
}

inline void scatter(const Element* from, const Lanes& lanes, int beats, Element* cells) {
  for (; beats > 0; --beats, cells += lanes.pitch) {
    for (int i = 0; i < lanes.count * lanes.step; i += lanes.step) cells[i] = *from++;
  }
}

}  // namespace frodosim::array
