"""A write log's `start` and `done` rows, and the order in time that its rows must keep."""

import numpy as np

from frodosim.errors import InputError
from frodosim.rtl.log_reader import MARKS, Batch, Rows


class Marks:
    """`add` each batch before its rows are used. A log that contradicts itself is refused."""

    def __init__(self) -> None:
        self._cycles: dict[str, int] = {}  # by mark, as logged
        self._first_line: int | None = None
        self._latest: dict[str, int] = {}  # by memory, from the start

    @property
    def start(self) -> int | None:
        return self._cycles.get("start")

    @property
    def total(self) -> int | None:
        return self._cycles["done"] - (self.start or 0) if "done" in self._cycles else None

    @property
    def last_write(self) -> int:
        """The latest cycle that `check_order` has seen, or -1."""
        return max(self._latest.values(), default=-1)

    def add(self, batch: Batch) -> None:
        if batch and self._first_line is None:
            self._first_line = min(int(rows.line[0]) for rows in batch.values())
        found = sorted(
            (int(line), int(cycle), mark)
            for mark in MARKS
            if mark in batch
            for line, cycle in zip(batch[mark].line, batch[mark].cycle, strict=True)
        )
        for line, cycle, mark in found:
            if mark in self._cycles:
                raise _refusal(line, f"a second `{mark}` row. A log holds one operation.")
            if mark == "start" and "done" in self._cycles:
                raise _refusal(line, "a `start` row after the `done` row.")
            if mark == "start" and cycle and line != self._first_line:
                raise _refusal(line, "a `start` row that moves cycle 0 must be the first row.")
            self._cycles[mark] = cycle

    def check_order(self, memory: str, rows: Rows) -> None:
        backwards = np.diff(rows.cycle, prepend=self._latest.get(memory, 0)) < 0
        if backwards.any():
            fault = f"time runs backwards. The rows of {memory} must be in order, from the start."
            raise _refusal(int(rows.line[backwards.argmax()]), fault)
        self._latest[memory] = int(rows.cycle[-1])


def _refusal(line: int, fault: str) -> InputError:
    return InputError(f"line {line} of the write log: {fault}")
