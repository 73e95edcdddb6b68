#include "blocks/row_store.hpp"

#include "sim/fault.hpp"

namespace frodosim {

RowStore::RowStore(const Hardware& hardware, Tracks& tracks) : fifo_(hardware.row_fifo) {
  for (const Memory& memory : hardware.memories) {
    if (memory.id < Mem::RowBuffer) continue;
    const Slot slot{0,
                    false,
                    0,
                    &memory,
                    &tracks.signal(memory.name + ".fill"),
                    &tracks.signal(memory.name + ".valid"),
                    &tracks.signal(memory.name + ".read")};
    slots_.insert(slots_.end(), fifo_ ? kFifoWords : 1, slot);
  }
}

void RowStore::restart(const Shape& shape) {
  piece_elements_ = fifo_ ? shape.lanes : shape.stride;
  pieces_per_row_ = shape.stride / piece_elements_;
  int piece = 0;
  for (Slot& slot : slots_) {
    slot.piece = piece++;
    slot.full = false;
    slot.since = 0;
  }
}

void RowStore::fill(Place place, int row, Cycle began, Cycle ended, Cycle usable) {
  Slot& slot = slots_[place.slot];
  slot.fill->mark(began, ended, row);
  slot.full = true;
  slot.since = usable;
}

void RowStore::release(Place place, int row, Cycle began, Cycle ended) {
  Slot& slot = slots_[place.slot];
  slot.valid->mark(slot.since, began + 1);
  slot.read->mark(began, ended, row);
  slot.piece += static_cast<int>(slots_.size());
  slot.full = false;
  slot.since = ended;
}

void RowStore::fail(Place place, Cycle now, const char* what) const {
  throw SimulationError(slots_[place.slot].memory->name, now, what);
}

}  // namespace frodosim
