"""The sensitivity of one design: each knob one step down and up, simulated and priced."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from frodosim import _core
from frodosim.costs import Cost, Technology, assumptions, estimate, load_technology
from frodosim.costs.draws import Plausible
from frodosim.costs.energy import Activity
from frodosim.design import Design, load_design
from frodosim.design.knobs import KNOBS, KnobValue
from frodosim.errors import CheckError, DesignError, InputError
from frodosim.explain.workload import own_sets
from frodosim.explorer.journal import Journal
from frodosim.explorer.measure import Points, activities, point_name
from frodosim.explorer.simulation import workers
from frodosim.files import StrPath

FIGURES = ("time_ms", "area", "energy_uj", "time_area")
_DRAWS = 1000
_LARGEST_COUNT = 64  # a knob that starts at 0 or ends by here steps by 1, and any other doubles


@dataclass(frozen=True)
class Step:
    """The design with one knob changed. Its figures are by those of `FIGURES` that it has."""

    value: KnobValue | None
    cycles: float  # a mean over the workload, as time and energy are
    figures: dict[str, float]
    ratios: dict[str, float]  # to the design as it is
    ranges: dict[str, tuple[float, float]]  # of each ratio, at 95% of plausible prices
    fits: bool
    is_priced: bool  # if not, the step changes an assumption, and is not like for like


@dataclass(frozen=True)
class KnobSteps:
    """A step is None where the knob is at its end, or the design cannot have that value."""

    knob: str
    value: KnobValue
    down: Step | None
    up: Step | None

    @property
    def steps(self) -> list[Step]:
        return [step for step in (self.down, self.up) if step]

    @property
    def swing(self) -> float:
        """How far its steps move time × area or energy, whichever is further, as a share."""
        ranked = self.steps[0].ratios.keys() & FIGURES[2:]
        spans = ([1, *(step.ratios[name] for step in self.steps)] for name in ranked)
        return max(max(ratios) - min(ratios) for ratios in spans)


@dataclass(frozen=True)
class Sensitivity:
    design: str
    technology: str
    area_column: str  # what "area" is
    parameter_set: str | None  # None if there are several
    operations: list[str]
    base: Step
    knobs: list[KnobSteps]  # the one that matters most comes first
    parameter_sets: tuple[str, ...] = ()

    @property
    def workload(self) -> str:
        sets = self.parameter_set or f"{len(self.parameter_sets)} parameter sets"
        return f"{', '.join(self.operations)} on {sets}"


def sensitivity(
    design: Design | StrPath,
    technology: Technology | StrPath = "zynq-ultrascale",
    parameter_set: str | None = None,
    operations: Iterable[str] | None = None,
    *,
    progress: bool = False,
) -> Sensitivity:
    """By default on a sweep's workload: the design's own sets, and all its operations."""
    design, technology = load_design(design), load_technology(technology)
    sets = own_sets(design) if parameter_set is None else [design.choose_set(parameter_set).name]
    wanted = list(dict.fromkeys(design.choose_operations(operations)))
    if not wanted:
        raise InputError("sensitivity needs at least one operation.")

    changed = dict(_neighbours(design, estimate(design, technology)))
    designs, workload = (
        [design, *changed.values()],
        [point_name(s, o) for s in sets for o in wanted],
    )
    with (
        workers(Journal(), None, None, progress) as staff,
        staff.simulating(lambda: ((each, workload) for each in designs), "steps") as points,
    ):
        counts = [_mean_activity(points(each), workload) for each in designs]
    base, *steps = _priced(designs, [estimate(each, technology) for each in designs], counts)
    found = {
        (knob, way): replace(step, value=each[knob])
        for ((knob, way), each), step in zip(changed.items(), steps, strict=True)
    }
    knobs = [
        KnobSteps(knob, design[knob], found.get((knob, "down")), found.get((knob, "up")))
        for knob in dict.fromkeys(knob for knob, _ in found)
    ]
    knobs.sort(key=lambda each: -each.swing)
    area, only = technology.area_column, sets[0] if len(sets) == 1 else None
    return Sensitivity(design.label, technology.name, area, only, wanted, base, knobs, tuple(sets))


def _neighbours(design: Design, cost: Cost) -> Iterator[tuple[tuple[str, str], Design]]:
    for name, knob in KNOBS.items():
        if isinstance(design[name], list):
            continue
        down, up = _around(knob, _in_effect(design, name, cost))
        if name.endswith("_lanes") or name == "sampler.lanes":  # each is T at most
            up = min(up, design["matrix.lanes"]) if isinstance(up, int) else None
        if name == "clock.mhz" and design[name] == "auto":  # which is the fastest already
            up = None
        for way, value in (("down", down), ("up", up)):
            if value is not None and value != _in_effect(design, name, cost):
                try:
                    yield (name, way), design.replace({name: value})
                except DesignError:
                    continue


def _in_effect(design: Design, knob: str, cost: Cost) -> KnobValue:
    """The number that `auto`, or a count of lanes above T, stands for."""
    value: KnobValue = design[knob]
    if knob.endswith("lanes"):
        lanes: int = design["matrix.lanes"]
        return min(value, lanes) if isinstance(value, int) else lanes
    automatic: dict[str, KnobValue] = {
        "shake.block_cycles": design.hardware.block_cycles,
        "shake.hash_unroll": design["shake.unroll"],
        "clock.mhz": int(cost.max_frequency_mhz),
    }
    return automatic.get(knob, value) if value == "auto" else value


def _around(knob: _core.Knob, value: KnobValue) -> tuple[KnobValue | None, KnobValue | None]:
    """The values one step down and up. Words have no order, so their ends are neighbours."""
    if isinstance(value, bool):
        return (False, None) if value else (None, True)
    if knob.choices:
        is_ordered = isinstance(value, int)
        numbers = sorted(each for each in knob.choices if isinstance(each, int))
        choices: Sequence[int | str] = numbers if is_ordered else knob.choices
        ends = [None, None] if is_ordered or len(choices) == 2 else [choices[-1], choices[0]]
        padded = [ends[0], *choices, ends[1]]
        place = choices.index(value)
        return padded[place], padded[place + 2]
    if not isinstance(value, int):
        return None, None
    is_count = knob.minimum == 0 or knob.maximum <= _LARGEST_COUNT
    down, up = (value - 1, value + 1) if is_count else (value // 2, value * 2)
    return (down if down >= knob.minimum else None), (up if up <= knob.maximum else None)


def _mean_activity(points: Points, workload: list[str]) -> Activity:
    if failures := [reason for name in workload if isinstance(reason := points[name], str)]:
        raise CheckError(failures[0])
    names, counts = activities(points, workload)
    return dict(zip(names, np.mean(counts, axis=0).tolist(), strict=True))


def _priced(designs: list[Design], costs: list[Cost], counts: list[Activity]) -> list[Step]:
    plausible = Plausible(costs, counts)
    draws = np.vstack([np.zeros(len(plausible.prices)), plausible.draw(_DRAWS)])
    drawn = plausible.figures(draws)
    drawn["area"] = drawn[costs[0].technology.area_column]
    known = [name for name in FIGURES if name != "energy_uj" or costs[0].technology.has_energy]
    ratios = {name: drawn[name] / drawn[name][:, :1] for name in known}
    ends = {name: np.percentile(each[1:], [2.5, 97.5], axis=0) for name, each in ratios.items()}

    def plain(value: float) -> float:
        return float(f"{value:.6g}")

    return [
        Step(
            None,
            counts[i]["cycles"],
            {name: plain(drawn[name][0, i]) for name in known},
            {name: plain(ratios[name][0, i]) for name in known},
            {name: (plain(ends[name][0, i]), plain(ends[name][1, i])) for name in known},
            fits=not costs[i].overflows,
            is_priced=assumptions(design) == assumptions(designs[0]),
        )
        for i, design in enumerate(designs)
    ]
