"""Steps that run side by side: when each ends, and which phase each cycle then belongs to."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from frodosim import _core
from frodosim.equations.sheet import Sheet


class _Step(NamedTuple):
    phase: str
    begin: int
    end: int
    trails: bool  # it leaves its cycles to any other step


def latest(ends: Iterable[str | None]) -> str:
    """The formula for the last of these times. None stands for a step that is not there."""
    given = [*dict.fromkeys(end for end in ends if end)] or ["0"]
    return given[0] if len(given) == 1 else f"max({', '.join(given)})"


class Timeline:
    def __init__(self, s: Sheet) -> None:
        self._s = s
        self._steps: list[_Step] = []
        self._symbols = {0: "0"}

    def step(self, name: str, phase: str, begin: str, lasts: str, meaning: str) -> str:
        """Writes when a step ends, and returns that symbol."""
        end = lasts if begin == "0" else f"{begin} + {lasts}"
        return self.until(name, phase, begin, end, meaning)

    def until(
        self, name: str, phase: str, begin: str, end: str, meaning: str, *, trails: bool = False
    ) -> str:
        """The same, for a step that waits for others while it runs."""
        s, symbol = self._s, f"t_{name}"
        s.let(symbol, end, f"end of {meaning}")
        self._steps.append(_Step(phase, s[begin], s[symbol], trails))
        return self.mark(symbol)

    def mark(self, symbol: str) -> str:
        """Names a time at which a step begins or ends."""
        self._symbols.setdefault(self._s[symbol], symbol)
        return symbol

    def write_phases(self) -> None:
        """A cycle goes to the running step that ends last. The last phase also raises done."""
        edges = sorted(self._symbols)
        spans = [(self._owner(begin, end), begin, end) for begin, end in pairwise(edges)]
        parts: dict[str, list[str]] = {}
        for phase, run in groupby(spans, lambda span: span[0]):
            joined = list(run)
            begin, end = self._symbols[joined[0][1]], self._symbols[joined[-1][2]]
            parts.setdefault(phase, []).append(end if begin == "0" else f"{end} - {begin}")
        parts[spans[-1][0]].append("1")
        for phase in _core.PHASES:
            if any(step.phase == phase for step in self._steps):
                self._s.let(phase, " + ".join(parts.get(phase, "0")), "the phase's own cycles")

    def _owner(self, begin: int, end: int) -> str:
        running = [step for step in self._steps if step.begin < end and step.end > begin]
        return max(reversed(running), key=lambda step: (not step.trails, step.end)).phase
