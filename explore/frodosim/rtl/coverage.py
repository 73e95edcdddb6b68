"""The RTL's line and toggle coverage, from Verilator's counters."""

import re
from collections import Counter
from typing import NamedTuple

FILES = ("settling.dat", "coverage.dat")  # of the first instant, and of the rest of a run
WIDEST_BITS = 32  # Verilator tests each bit in each cycle, and wider signals are the datapath's
OPTIONS = ("--coverage-line", "--coverage-toggle", "--coverage-max-width", str(WIDEST_BITS))
# From a random start, a register that is stuck would seem to toggle as it took its one value.
ZERO_START = "+verilator+rand+reset+0"

_KINDS = {"v_line": "line", "v_branch": "line", "v_toggle": "toggle"}
_TESTBENCH = re.compile(r"(^|/)(tb|monitor)/|^coverage_recorder$")


def recorder(testbench: str) -> str:
    """Saves the counters, which Verilator 5.006 does not. They start anew once constants settle."""
    counters = "Verilated::threadContextp()->coveragep()"
    return f"""
`line 1 "coverage_recorder" 0
module frodo_coverage_recorder;
  initial #2 $c("{counters}->write(\\"{FILES[0]}\\"); {counters}->zero();");
  final $c("{counters}->write(\\"{FILES[1]}\\");");
endmodule
bind {testbench} frodo_coverage_recorder coverage_recorder ();
"""


class Point(NamedTuple):
    """A block or a branch, or a bit of a signal. All instances of a module share it."""

    kind: str
    file: str
    line: int
    column: int
    name: str


class Share(NamedTuple):
    covered: int
    points: int
    missed: list[str]


class Coverage:
    """`add` each run's counts. The testbench's own points are left out."""

    def __init__(self) -> None:
        self._counts: Counter[Point] = Counter()

    def add(self, settling: str, rest: str) -> None:
        """Verilator counts the body of an `always_comb` only once, as it settles."""
        self._counts.update({p: n for p, n in _read(settling).items() if p.name == "block"})
        self._counts.update(_read(rest))

    def shares(self) -> dict[str, Share]:
        """By kind. It is empty if nothing was counted."""
        shares = {}
        for kind, points in sorted(Counter(point.kind for point in self._counts).items()):
            missed = sorted(p for p, count in self._counts.items() if p.kind == kind and not count)
            places = [f"{point.file}:{point.line} {point.name}" for point in missed]
            shares[kind] = Share(points - len(missed), points, places)
        return shares


def _read(text: str) -> Counter[Point]:
    counts: Counter[Point] = Counter()
    for key, count in re.findall(r"^C '(.*)' (\d+)$", text, re.MULTILINE):
        field = dict(re.findall("\x01(\\w+)\x02([^\x01]*)", key))
        kind = _KINDS.get(field["page"].partition("/")[0])
        if kind and not _TESTBENCH.search(field["f"]):
            place = field["f"], int(field["l"]), int(field.get("n", 0))
            counts[Point(kind, *place, field["o"])] += int(count)
    return counts
