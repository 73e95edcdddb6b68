"""The row law as a recurrence, for designs that no one formula covers.

Each hand-over's time is a maximum of earlier ones plus a constant. Such a max-plus recurrence soon
repeats itself, so only the rows before and after its steady state are worked out one by one.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from frodosim.equations.sheet import Sheet

_FIFO_WORDS = 2


class Pass(NamedTuple):
    first: int  # the multiplier's first beat
    ends: list[int]  # for each row, the cycle after its last beat
    made: list[int]  # for each core, when it has handed over its last row
    period: int  # the cycles of the steady state, which may be several rows long
    repeats: int  # how many periods were not worked out


class _Maker(NamedTuple):
    """A core and its distributor: the cycles from which each can next act."""

    request: int
    offer: int
    load: int
    emit: int
    held: int = 0  # elements

    def later(self, cycles: int) -> "_Maker":
        request, offer, load, emit = (time + cycles for time in self[:4])
        return _Maker(request, offer, load, emit, self.held)


class Rows:
    """A's way from the cores to the multiplier. The row store is carried from pass to pass."""

    def __init__(self, s: Sheet, source: str) -> None:
        self._n, self._lanes, self._gap = s["n"], s["T"], s["gap"]
        self._block, self._first_offer, self._period = s["b"], s["f"], s["p"]
        self._source, self._fifo = source, s["rows.buffers"] == 0
        self._continuous = s["distributor.mode"] == "continuous"
        self._use = s["beat * r"] if self._fifo else s["U"]  # of what a slot holds
        self._slots = deque([0] * (s["rows.buffers"] or _FIFO_WORDS))  # when each is free, in turn
        self._multiplier = 0
        self._starts: list[int] = []

    def one_pass(self, requests: Sequence[int], multiplier: int, rows_left: int) -> Pass:
        """From when each core may be asked for a row, and when the multiplier may start."""
        makers = [_Maker(*[request] * 4) for request in requests]
        self._multiplier, self._starts = multiplier, []
        ends: list[int] = []
        seen: dict[object, int] = {}
        period = repeats = 0
        while (row := len(ends)) < self._n:
            turn = (row - rows_left) % len(makers)  # so that core 0 is the first to be done
            makers[turn] = self._row(makers[turn], is_first=row < len(makers))
            ends.append(now := self._multiplier)
            self._multiplier += self._gap
            if period or row + 1 < len(makers):
                continue
            state = (turn, *(m.later(-now) for m in makers), *(t - now for t in self._slots))
            if rows := row - seen.setdefault(state, row):
                period, repeats = now - ends[row - rows], (self._n - 1 - row) // rows
                for _ in range(repeats * rows):
                    ends.append(ends[-rows] + period)
                skipped = repeats * period
                makers = [maker.later(skipped) for maker in makers]
                self._slots = deque(free + skipped for free in self._slots)
                self._multiplier += skipped
        return Pass(self._starts[0], ends, [maker.request for maker in makers], period, repeats)

    def _row(self, maker: _Maker, *, is_first: bool) -> _Maker:
        request, offer, load, emit, held = maker
        one_stream = self._source == "trivium"
        if is_first or not self._continuous:
            if not self._continuous and not self._fifo:
                request = max(request, self._slots[0])
            load = emit = request
            if is_first or not one_stream:
                offer = request + self._first_offer
        held = held if one_stream else 0
        loads_beside_words = self._continuous or self._source == "streaming"
        left = self._n
        while left:
            if held < min(self._lanes, left):
                load = max(load, offer)
                offer = max(
                    (load if self._source == "blocking" else offer) + self._period, load + 1
                )
                held, load, emit = held + self._block, load + 1, load + 1
                continue
            in_hand = -(-left // self._lanes) if held >= left else held // self._lanes
            words = 1 if self._fifo else in_hand
            emit = max(emit, self._slots[0]) + words
            load = emit - loads_beside_words
            elements = min(words * self._lanes, left)
            held, left = held - elements, left - elements
            if self._fifo:
                self._multiply(emit)
        request = emit + (0 if self._continuous else 3)
        if not self._fifo:
            self._multiply(request)
        return _Maker(request, offer, load, emit, held)

    def _multiply(self, usable: int) -> None:
        self._starts.append(max(self._multiplier, usable))
        self._multiplier = self._starts[-1] + self._use
        self._slots.popleft()
        self._slots.append(self._multiplier)


def write_span(s: Sheet, done: Pass, suffix: str = "") -> None:
    """Writes `span`: the cycles from the first beat to the end of the last row, less U."""
    rest = done.ends[-1] - s["U"] - done.first - done.repeats * done.period
    s.found(f"period{suffix}", "the recurrence's", done.period, "of the rows' steady state")
    s.found(f"repeats{suffix}", "the recurrence's", done.repeats, "how often that repeats")
    s.found(f"rest{suffix}", "the recurrence's", rest, "the rows before and after it")
    formula = f"repeats{suffix} * period{suffix} + rest{suffix}"
    s.let(f"span{suffix}", formula, "from first row to last")
