"""Holds one memory's rows of a log against the model's writes, and finds where they first part."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from frodosim.rtl.log_reader import Rows, joined
from frodosim.traces.write_log import KEPT, WRITTEN, Words

Kind = Literal["data", "address", "late", "early", "missing", "extra"]

_LOOK_AHEAD = 16  # rows among which a write that is not in its place is sought


class Mismatch(NamedTuple):
    kind: Kind
    cycle: int  # the model's, but the log's for a write that comes when the model has none
    expected: int | None  # the model's row
    got: Rows | None  # the log's one row
    lane: int | None = None


class Matcher:
    """Give it the memory's rows in order with `add`, then call `finish`."""

    def __init__(self, model: Words, *, order_only: bool, mask: int) -> None:
        self.matched = 0
        self.mismatch: Mismatch | None = None
        self.ran_out = False  # of the log's rows, before the model's
        self._model, self._order_only, self._mask = model, order_only, np.uint16(mask)
        self._held: Rows | None = None

    def add(self, rows: Rows) -> None:
        if self.mismatch:
            return
        if self._held:
            rows = joined([self._held, rows])
        self._match(rows, max(0, len(rows.line) - _LOOK_AHEAD))

    def finish(self, *, whole: bool) -> None:
        """In a log that was read to its end, a write that has not come is missing."""
        if self._held and not self.mismatch:
            self._match(self._held, len(self._held.line))
        if whole and not self.mismatch and self.matched < len(self._model.cycle):
            cycle = int(self._model.cycle[self.matched])
            self.mismatch, self.ran_out = Mismatch("missing", cycle, self.matched, None), True

    def _match(self, rows: Rows, count: int) -> None:
        """Judges the first `count` rows, and holds the others back."""
        rows = self._in_models_order(rows)
        paired = min(count, len(self._model.cycle) - self.matched)
        own, expected = rows.take(slice(paired)), slice(self.matched, self.matched + paired)
        wrong = ~self._same(own, expected)
        if not self._order_only:
            wrong |= own.cycle != self._model.cycle[expected]
        good = int(wrong.argmax()) if wrong.any() else paired
        self.matched += good
        self._held = rows.take(slice(good, None))
        if good < count:
            self.mismatch = self._explain(self._held.take(slice(_LOOK_AHEAD)))

    def _in_models_order(self, rows: Rows) -> Rows:
        """Two writes of one cycle may be logged in either order. The model's go by address."""
        cycles = self._model.cycle[self.matched : self.matched + len(rows.line)]
        if not (np.diff(cycles) == 0).any():
            return rows
        order = np.lexsort((rows.address[: len(cycles)], cycles))
        return rows.take(np.append(order, np.arange(len(cycles), len(rows.line))))

    def _same(self, rows: Rows, expected: slice | int) -> NDArray[np.bool_]:
        """Whether each row has the address and the data of the model's write."""
        at_address = rows.address == self._model.address[expected]
        same: NDArray[np.bool_] = at_address & ~self._wrong_lanes(rows, expected).any(axis=1)
        return same

    def _wrong_lanes(self, rows: Rows, expected: slice | int) -> NDArray[np.bool_]:
        """A lane that the write leaves alone may be x, and one never written may be anything."""
        state = self._model.lane_state[expected]
        differs = (rows.data ^ self._model.data[expected]) & self._mask != 0
        wrong: NDArray[np.bool_] = np.where(
            rows.unknown & ~rows.spoiled,
            state == WRITTEN,
            (differs | rows.spoiled) & (state >= KEPT),
        )
        return wrong

    def _explain(self, rows: Rows) -> Mismatch:
        """The first of these rows is not the model's next write."""
        model, at, first = self._model, self.matched, rows.take(slice(1))
        logged = int(first.cycle[0])
        if at == len(model.cycle):
            last = int(model.cycle[-1]) if at and self._order_only else logged
            return Mismatch("extra", last, None, first)
        cycle = int(model.cycle[at])
        found = np.flatnonzero(self._same(rows, at))[:1]
        is_next = at + 1 < len(model.cycle) and self._same(first, at + 1)[0]

        in_its_place = not is_next if self._order_only else logged == cycle
        if in_its_place and first.address[0] == model.address[at]:
            return Mismatch("data", cycle, at, first, int(self._wrong_lanes(first, at).argmax()))
        if not self._order_only and logged < cycle:
            is_early = self._same(first, at)[0]
            return Mismatch(
                "early" if is_early else "extra", logged, at if is_early else None, first
            )
        if len(found) and (is_next or (not self._order_only and rows.cycle[found[0]] > cycle)):
            return Mismatch("late", cycle, at, rows.take(found))
        if is_next or (not self._order_only and logged > cycle):
            return Mismatch("missing", cycle, at, None)
        if len(found):
            return Mismatch("extra", cycle, None, first)
        return Mismatch("address", cycle, at, first)
