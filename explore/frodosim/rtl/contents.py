"""Compares what the memories hold at the ends of phases, whatever the order of the writes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from frodosim.errors import InputError
from frodosim.rtl.comparison import Comparison, Rules
from frodosim.rtl.log_reader import Batch, Rows
from frodosim.rtl.verdict import Difference, Verdict
from frodosim.simulation.trial import Trial
from frodosim.traces.write_log import WRITTEN

PHASE = "phase"  # in place of a memory's name: the last cycle of the phase numbered `address`

_MOST_INTERCHANGEABLE = 4


class PhaseComparison(Comparison):
    """It takes the whole log as one batch. Memories of one group may have changed places."""

    def __init__(
        self, trial: Trial, rules: Rules, bits: Mapping[str, int], groups: Sequence[Sequence[str]]
    ) -> None:
        super().__init__(trial, rules, bits)
        for group in groups:
            widths = {self.lanes[name] if name in self._model else 0 for name in group}
            if len(widths) > 1 or 0 in widths or len(group) > _MOST_INTERCHANGEABLE:
                raise InputError(
                    f"interchangeable takes up to {_MOST_INTERCHANGEABLE} memories of one width, "
                    f"from {', '.join(self._model)}; not {', '.join(group)}."
                )
        self._groups = [*groups, *([m] for m in self._model if not any(m in g for g in groups))]
        self._phases = [(end, name) for _, end, name in trial.result.outcome.phase_spans]
        self._rows: Batch = {}
        self._agreed: list[int] = []
        self.lanes[PHASE] = 1

    def _add(self, batch: Batch) -> None:
        self._rows = {name: batch.pop(name) for name in (*self._model, PHASE) if name in batch}
        super()._add(batch)
        for name, rows in self._rows.items():
            self._rows[name] = rows._replace(cycle=rows.cycle - (self._marks.start or 0))
            self._marks.check_order(name, self._rows[name])

    def add(self, batches: Iterable[Batch]) -> None:
        for batch in batches:
            self._add(batch)

    def verdict(self, *, self_checking: bool = False, failure: str | None = None) -> Verdict:
        verdict = super().verdict(self_checking=self_checking, failure=failure)
        unmarked = [n for i, (_, n) in enumerate(self._phases) if i not in self._agreed]
        gaps = ["the order of writes", "words that the model does not write"]
        if unmarked and verdict.agrees:
            gaps.append(f"the ends of {', '.join(unmarked)}, which have no `{PHASE}` row")
        agreed = [self._phases[number][1] for number in self._agreed]
        return replace(verdict, phases=agreed, unchecked=gaps + verdict.unchecked)

    def _ends(self) -> dict[int, int]:
        """By phase, the log's first cycle after it. The last phase takes in all that follows."""
        ends = {} if self._order_only else {i: end for i, (end, _) in enumerate(self._phases)}
        if marks := self._rows.get(PHASE):
            ends = dict(zip(marks.address.tolist(), (marks.cycle + 1).tolist(), strict=True))
            if max(ends) >= len(self._phases) or len(ends) < len(marks.line):
                listed = ", ".join(f"{i} {name}" for i, (_, name) in enumerate(self._phases))
                raise InputError(f"each `{PHASE}` row needs a phase of its own: {listed}.")
        return dict(sorted((ends | {len(self._phases) - 1: np.iinfo(np.int64).max}).items()))

    def _first_write(self) -> Difference | None:
        for number, end in self._ends().items():
            for group in self._groups:
                found = [
                    next(filter(None, (self._differ(*pair, number, end) for pair in pairs)), None)
                    for pairs in (zip(group, order, strict=True) for order in permutations(group))
                ]
                if all(found):
                    return found[0]
            self._agreed.append(number)
        return None

    def _differ(self, memory: str, logged: str, number: int, end: int) -> Difference | None:
        """Where the model's `memory` and the log's `logged` first differ, as a phase ends."""
        words, (model_end, phase) = self._model[memory], self._phases[number]
        depth = int(words.address.max(initial=-1)) + 1
        by_model = (words.lane_state == WRITTEN) & (words.cycle < model_end)[:, np.newaxis]
        ours, lanes = _last_rows(words.address, by_model, depth), np.arange(self.lanes[memory])
        wrong = ours >= 0
        if not wrong.any():
            return None
        expected, rows = words.data[ours, lanes], self._rows.get(logged)
        if rows:
            by_log = (~rows.unknown | rows.spoiled) & (rows.cycle < end)[:, np.newaxis]
            theirs = _last_rows(rows.address, by_log, depth)
            differs = (rows.data[theirs, lanes] ^ expected) & (1 << self._bits) - 1 != 0
            wrong &= differs | rows.spoiled[theirs, lanes] | (theirs < 0)
        if not wrong.any():
            return None
        address, lane = map(int, np.argwhere(wrong)[0])
        should = f"{expected[address, lane]:04x}"
        got, line = _held(rows, theirs[address, lane], lane) if rows else (None, None)
        text = (
            f"At the end of {phase}, lane {lane} of {memory}[{address}] should be {should}, and "
            + (f"is {got}.{self._why_wrong(should, got, memory)}" if got else "was never written.")
            + f" Words of {memory} that differ: {wrong.any(axis=1).sum():,}."
        )
        place = "contents", text, model_end - 1, phase, memory, address, lane
        return Difference(*place, should, got, line=line)


def _last_rows(
    address: NDArray[np.integer], written: NDArray[np.bool_], depth: int
) -> NDArray[np.intp]:
    """For each word and lane, the row that wrote it last, or -1."""
    last = np.full((depth, written.shape[1]), -1)
    for lane in range(written.shape[1]):
        rows = np.flatnonzero(written[:, lane] & (address < depth))
        np.maximum.at(last[:, lane], address[rows], rows)
    return last


def _held(rows: Rows, row: int, lane: int) -> tuple[str | None, int | None]:
    """What that row left in the lane, and its line."""
    if row < 0:
        return None, None
    return "????" if rows.spoiled[row, lane] else f"{rows.data[row, lane]:04x}", int(rows.line[row])
