// The hand-over of A from the distributors to the multiplier: which slot holds what, and since
// when.
//
// A slot holds a piece: a whole row in a row buffer, or one word in the FIFO. Pieces are numbered
// through the operation, and piece p goes to slot p mod slots. The data are in the slots' RAMs.
#pragma once

#include <string>
#include <vector>

#include "design/hardware.hpp"
#include "design/shape.hpp"
#include "sim/track.hpp"

namespace frodosim {

class RowStore {
 public:
  // A piece and its slot. Stepping it needs no division.
  struct Place {
    int piece = 0;
    int slot = 0;
  };

  RowStore(const Hardware& hardware, Tracks& tracks);
  void restart(const Shape& shape);

  bool is_fifo() const { return fifo_; }
  int piece_elements() const { return piece_elements_; }
  int pieces_per_row() const { return pieces_per_row_; }

  Place place(int piece) const { return {piece, piece % static_cast<int>(slots_.size())}; }
  Place after(Place place, int step = 1) const {
    const int slot = place.slot + step;
    const int slots = static_cast<int>(slots_.size());
    return {place.piece + step, slot < slots ? slot : slot - slots};
  }
  Mem ram(Place place) const { return Mem::RowBuffer + (fifo_ ? 0 : place.slot); }
  int offset(Place place) const { return fifo_ ? place.slot * piece_elements_ : 0; }

  Cycle writable_at(Place place) const {
    const Slot& slot = slots_[place.slot];
    return slot.piece == place.piece && !slot.full ? slot.since : kNever;
  }
  Cycle readable_at(Place place) const {
    const Slot& slot = slots_[place.slot];
    return slot.piece == place.piece && slot.full ? slot.since : kNever;
  }

  // Guards, for each run of accesses.
  void check_write(Place place, Cycle now) const {
    if (writable_at(place) > now) fail(place, now, kOverwritten);
  }
  void check_read(Place place, Cycle now) const {
    if (readable_at(place) <= now) return;
    const bool given_away = slots_[place.slot].piece > place.piece;
    fail(place, now, given_away ? kOverwritten : "a read of a row that is not yet written");
  }

  // The piece was written from `began` until `ended`, and can be read from `usable` on.
  void fill(Place place, int row, Cycle began, Cycle ended, Cycle usable);
  // The piece was read from `began` until `ended`.
  void release(Place place, int row, Cycle began, Cycle ended);

 private:
  static constexpr const char* kOverwritten = "a row was overwritten before it was used";

  struct Slot {
    int piece;  // the one that it holds, or waits for
    bool full;
    Cycle since;
    const Memory* memory;
    Track *fill, *valid, *read;
  };

  [[noreturn]] void fail(Place place, Cycle now, const char* what) const;

  std::vector<Slot> slots_;
  bool fifo_ = false;
  int piece_elements_ = 0;
  int pieces_per_row_ = 1;
};

}  // namespace frodosim
