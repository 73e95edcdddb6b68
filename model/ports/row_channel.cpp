#include "ports/row_channel.hpp"

#include <algorithm>

#include "sim/fault.hpp"

namespace frodosim {

RowChannel::RowChannel(const Hardware& hardware, Tracks& tracks) : fifo_(hardware.row_fifo) {
  for (const Memory& memory : hardware.memories) {
    if (memory.id < Mem::RowBuffer) continue;
    Track& fill = tracks.record(memory.name + ".fill");
    Track& valid = tracks.signal(memory.name + ".valid");
    Track& read = tracks.record(memory.name + ".read");
    const std::size_t first = slots_.size();
    slots_.insert(slots_.end(), fifo_ ? kFifoWords : 1,
                  {0, false, false, 0, &memory, 0, &fill, &valid, &read});
    valid.waiting = [this, first, end = slots_.size()](Cycle now) {
      return std::any_of(slots_.data() + first, slots_.data() + end,
                         [now](const Slot& slot) { return slot.offered && slot.since <= now; });
    };
  }
}

void RowChannel::restart(const Shape& shape) {
  piece_elements_ = fifo_ ? shape.lanes : shape.stride;
  pieces_per_row_ = shape.stride / piece_elements_;
  int piece = 0;
  for (Slot& slot : slots_) {
    slot.offset = fifo_ ? piece * piece_elements_ : 0;
    slot.piece = piece++;
    slot.full = slot.offered = false;
    slot.since = 0;
  }
}

void RowEnd::fail(Cycle now, bool overwritten) const {
  throw SimulationError(slot_->memory->name, now,
                        overwritten ? "a row was overwritten before it was used"
                                    : "a read of a row that is not yet written");
}

void RowWriter::commit(int row, Cycle began, Cycle ended, Cycle usable, int pieces) {
  slot_->fill->mark(began, ended, row);
  slot_->full = slot_->offered = true;
  slot_->since = usable;
  step(pieces);
}

void RowReader::accept(Cycle now) {
  slot_->valid->mark(slot_->since, now + 1);
  slot_->offered = false;
  accepted_ = now;
}

void RowReader::release(int row, Cycle ended) {
  slot_->read->mark(accepted_, ended, row);
  slot_->piece += slots();
  slot_->full = false;
  slot_->since = ended;
  step(1);
}

}  // namespace frodosim
