// The hand-over of A from the distributors to the multiplier. Each holds only its own end.
//
// A slot holds a piece: a whole row in a row buffer, or one word in the FIFO. Pieces are numbered
// through the operation, and piece p goes to slot p mod slots. The data are in the slots' RAMs.
#pragma once

#include <vector>

#include "design/hardware.hpp"
#include "design/shape.hpp"
#include "ports/ram_ports.hpp"
#include "sim/track.hpp"

namespace frodosim {

class RowChannel {
 public:
  RowChannel(const Hardware& hardware, Tracks& tracks);
  RowChannel(const RowChannel&) = delete;
  RowChannel& operator=(const RowChannel&) = delete;

  void restart(const Shape& shape);

 private:
  friend class RowEnd;

  struct Slot {
    int piece;  // the one that it holds, or waits for
    bool full;
    bool offered;  // full, and the multiplier has not begun on it
    Cycle since;
    const Memory* memory;
    int offset;
    Track *fill, *valid, *read;
  };

  std::vector<Slot> slots_;
  bool fifo_ = false;
  int piece_elements_ = 0;
  int pieces_per_row_ = 1;
};

// What the two ends share: the sizes, and a place at one piece.
class RowEnd {
 public:
  explicit RowEnd(RowChannel& channel) : channel_(channel) {}

  bool is_fifo() const { return channel_.fifo_; }
  int piece_elements() const { return channel_.piece_elements_; }
  int pieces_per_row() const { return channel_.pieces_per_row_; }

  // Goes to the start of a row. Rows are counted through all the passes.
  void seek(int row) {
    piece_ = row * pieces_per_row();
    slot_ = &channel_.slots_[piece_ % slots()];
  }

 protected:
  int slots() const { return static_cast<int>(channel_.slots_.size()); }
  Cycle when(bool full) const {
    return slot_->piece == piece_ && slot_->full == full ? slot_->since : kNever;
  }
  void step(int pieces) {
    piece_ += pieces;
    const auto index = slot_ - channel_.slots_.data() + pieces;
    slot_ = &channel_.slots_[index < slots() ? index : index - slots()];
  }
  [[noreturn]] void fail(Cycle now, bool overwritten) const;

  RowChannel& channel_;
  RowChannel::Slot* slot_ = nullptr;
  int piece_ = 0;
};

class RowWriter : public RowEnd {
 public:
  using RowEnd::RowEnd;

  Cycle open_at() const { return when(false); }

  Element* write(RamPorts& rams, int column, int count, Beats beats) const {
    if (open_at() > beats.cycle) fail(beats.cycle, true);
    return rams.write(slot_->memory->id, slot_->offset + column, count, beats);
  }

  // The piece was written from `began` until `ended`, and can be read from `usable` on. The writer
  // moves on by `pieces`.
  void commit(int row, Cycle began, Cycle ended, Cycle usable, int pieces);
};

class RowReader : public RowEnd {
 public:
  using RowEnd::RowEnd;

  Cycle ready_at() const { return when(true); }

  // Accepts the piece, in the cycle of its first beat.
  void accept(Cycle now);

  [[gnu::always_inline]] const Element* read(RamPorts& rams, int column, int count,
                                             Beats beats) const {
    if (ready_at() > beats.cycle) fail(beats.cycle, slot_->piece > piece_);
    return rams.read(slot_->memory->id, slot_->offset + column, count, beats);
  }

  // Frees the slot from `ended` on, and moves to the next piece.
  void release(int row, Cycle ended);

 private:
  Cycle accepted_ = 0;
};

}  // namespace frodosim
