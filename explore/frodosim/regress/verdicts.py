"""Simulates the cases, and judges each expected count against the model's."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from frodosim.design import Design
from frodosim.errors import CheckError, InputError, SimulationError, quoted, suggest
from frodosim.files.progress import track
from frodosim.regress.cases import QUANTITIES, TOTAL, Case
from frodosim.simulation.checked import run_checked

Status = Literal["passed", "failed", "skipped"]


class Comparison(NamedTuple):
    quantity: str  # a phase, or "cycles"
    expected: float
    simulated: int
    offset: int
    passed: bool

    @property
    def difference(self) -> float:
        return self.expected - self.simulated - self.offset

    @property
    def percent(self) -> float | None:
        """The difference as a share of the model's count, unless that is zero."""
        model = self.simulated + self.offset
        return 100 * self.difference / abs(model) if model else None


class Verdict(NamedTuple):
    case: Case
    comparisons: list[Comparison]
    error: str = ""  # where the simulation broke a guard or gave wrong bytes

    @property
    def status(self) -> Status:
        if self.error or not all(each.passed for each in self.comparisons):
            return "failed"
        return "passed" if self.comparisons else "skipped"


class Report(NamedTuple):
    verdicts: list[Verdict]
    tolerance_percent: float

    def having(self, status: Status) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.status == status]

    @property
    def comparisons(self) -> list[Comparison]:
        return [each for verdict in self.verdicts for each in verdict.comparisons]

    @property
    def passed(self) -> bool:
        """A run that compared nothing has not passed."""
        return bool(self.having("passed")) and not self.having("failed")


def check(
    cases: Sequence[Case],
    tolerance_percent: float = 0,
    offsets: Mapping[str, int] | None = None,
    resolution: str = "burst",
    *,
    progress: bool = False,
) -> Report:
    """Each count may be off by `tolerance_percent` of the model's.

    `offsets` are cycles to add to the model's phases, and so to its total, where an operation has
    the phase. One for "cycles" is added to the total alone.
    """
    offsets = offsets or {}
    if not (math.isfinite(tolerance_percent) and tolerance_percent >= 0):
        raise InputError(f"the tolerance must be 0 per cent or more, not {tolerance_percent}.")
    for name in offsets:
        if name not in QUANTITIES:
            hint = suggest(name, QUANTITIES) or f" Use {', '.join(QUANTITIES)}."
            raise InputError(f"an offset is given for {quoted(name)}, not a phase.{hint}")

    runs: dict[tuple[Design, str], list[int]] = {}
    for index, case in enumerate(cases):
        if case.expected:
            runs.setdefault((case.design, case.parameter_set), []).append(index)
    verdicts = [Verdict(case, []) for case in cases]
    tolerance = Fraction(str(tolerance_percent)) / 100
    for (design, set_name), indices in track(runs.items(), "regress", enabled=progress):
        try:
            results = run_checked(
                design, set_name, {cases[i].operation for i in indices}, resolution
            )
        except (CheckError, SimulationError) as error:
            for index in indices:
                verdicts[index] = Verdict(cases[index], [], str(error))
            continue
        for index in indices:
            result = results[cases[index].operation]
            counts = result.phases | {TOTAL: result.cycles}
            verdicts[index] = _judge(cases[index], counts, offsets, tolerance)
    return Report(verdicts, tolerance_percent)


def _judge(
    case: Case, counts: Mapping[str, int], offsets: Mapping[str, int], tolerance: Fraction
) -> Verdict:
    applied = {name: cycles for name, cycles in offsets.items() if counts.get(name)}
    applied[TOTAL] = sum(applied.values())
    comparisons = []
    for name, expected in case.expected.items():
        simulated, offset = counts.get(name, 0), applied.get(name, 0)
        model = simulated + offset
        passed = expected == model or abs(Fraction(expected) - model) <= tolerance * model
        comparisons.append(Comparison(name, expected, simulated, offset, passed))
    return Verdict(case, comparisons)
