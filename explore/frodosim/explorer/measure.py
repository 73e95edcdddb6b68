"""What a worker does: simulate one design on real data, check its bytes, and keep its counts."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import frodosim
from frodosim import _core
from frodosim.costs import activity
from frodosim.design import Design, names
from frodosim.errors import CheckError, DesignError, InputError, SimulationError
from frodosim.explain import bottleneck_reason
from frodosim.serve import queueing, sizing
from frodosim.simulation.accelerator import Accelerator
from frodosim.simulation.checked import run_checked_on
from frodosim.simulation.result import Result
from frodosim.simulation.transfer import transfer_cycles

_SPARE_CLOCK = 0.02  # which a sizing by formula keeps, for its own error
_ROW_COLUMNS = ("row_make_cycles", "row_use_cycles")
STALL_COLUMNS = tuple(f"stall_{reason}" for reason in _core.STALLS)
# A point that ran is a list of these, then of its activity: the key of the counts' names, which a
# design's points share, and the counts. One that the design refuses is the reason, as text.
FIELDS = ("bottleneck", "cycles", "transfer_cycles", "mac_cycles", *_ROW_COLUMNS, *STALL_COLUMNS)

Measurement = list[Any] | str
# By "SET OPERATION".
Points = dict[str, Measurement]


class Task(NamedTuple):
    key: str
    model: str  # the fingerprint that the worker must have
    knobs: dict[str, Any]
    points: list[str]


class Finished(NamedTuple):
    key: str
    points: Points
    failures: dict[str, str]  # points whose bytes were wrong, or whose simulation broke


def point_name(parameter_set: str, operation: str) -> str:
    return f"{parameter_set} {operation}"


def sizing_name(mix: Sequence[tuple[str, str, float]], *arguments: float | str) -> str:
    """Of a point that is no operation, but the question that `fewest_engines` answers.

    Its measurement is the engines, their 99th percentile and `slowest_clocks`, or why it has none.
    """
    return json.dumps([mix, *arguments], separators=(",", ":"))


def activities(points: Points, wanted: Sequence[str]) -> tuple[list[str], list[list[int]]]:
    """The names of what was counted at those points, and each point's counts."""
    found: list[Sequence[Any]] = [points[point] for point in wanted]
    names = {key: list(points[key]) for key in {each[-2] for each in found}}
    if len(names) == 1:
        return names.popitem()[1], [each[-1] for each in found]
    counted = sorted(set[str]().union(*names.values()))  # a sweep that grew has several lists
    by_name = (dict(zip(names[each[-2]], each[-1], strict=True)) for each in found)
    return counted, [[counts.get(name, 0) for name in counted] for counts in by_name]


@cache
def fingerprint() -> str:
    """A digest of the C++ model and of this package: no count outlives a change to either."""
    digest = hashlib.sha256(_core.MODEL_DIGEST.encode())
    for source in sorted(Path(frodosim.__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:32]


def measure(task: Task) -> Finished:
    _core.keep_results(True)  # every design of a sweep expands the same few seeds
    design = Design("the design", "", task.knobs)
    finished, ran = Finished(task.key, {}, {}), dict[str, Result]()
    supported = design["supports.operations"]
    built = Accelerator(design, design.choose_set(), mask_seed=0)

    def batch(point: str) -> tuple[str, str]:
        """A set's operations run together, but one that the design lacks is refused alone."""
        head, _, operation = point.partition(" ")
        return head, "" if operation in supported else operation

    for (head, _), group in groupby(task.points, batch):
        points = list(group)
        try:
            if head.startswith("["):
                finished.points[head] = _size(design, *json.loads(head))
            else:
                operations = [point.partition(" ")[2] for point in points]
                results = run_checked_on(built.for_set(head), operations)
                ran.update(zip(points, results.values(), strict=True))
        except (DesignError, InputError) as error:
            finished.points.update(dict.fromkeys(points, str(error)))
        except (CheckError, SimulationError) as error:
            finished.failures.update(dict.fromkeys(points, str(error)))
    finished.points.update(_measurements(design, ran) if ran else {})
    return finished


def _size(
    design: Design,
    mix: list[tuple[str, str, float]],
    mhz: float,
    rate_per_s: float,
    p99_ms: float,
    bus: str,
    by_formula: bool,
) -> Measurement:
    weights = {(name, operation): share for name, operation, share in mix}
    system, requests = sizing.loaded(design, weights, mhz, rate_per_s, bus)
    if by_formula:
        slowest = queueing.slowest_clocks(system, requests, p99_ms)
        enough = (count for count, speed in enumerate(slowest, 1) if speed <= 1 - _SPARE_CLOCK)
        return [engines, p99_ms, []] if (engines := next(enough, 0)) else "it is too slow."
    sized = sizing.search(system, requests, p99_ms)
    if sized.reason:
        return sized.reason
    return [sized.engines, sized.p99_ms, queueing.slowest_clocks(system, requests, p99_ms, sized)]


def _measurements(design: Design, ran: dict[str, Result]) -> Points:
    busy = {point: activity(result) for point, result in ran.items()}
    counted = sorted(set[str]().union(*busy.values()))
    key = f"activity {hashlib.sha256(' '.join(counted).encode()).hexdigest()[:12]}"
    points: Points = {key: counted}
    for point, counts in busy.items():
        points[point] = [*_counts(design, ran[point]), key, [counts.get(n, 0) for n in counted]]
    return points


def _counts(design: Design, result: Result) -> list[Any]:
    parameter_set, stalls = names.parameter_set(result.parameter_set), result.stalls
    return [
        bottleneck_reason(design, parameter_set, result),
        result.cycles,
        transfer_cycles(design, parameter_set, result.operation, result),
        result.mac_cycles,
        result.outcome.row_make_cycles,
        result.outcome.row_use_cycles,
        *(stalls.get(reason, 0) for reason in _core.STALLS),
    ]
