"""Tries the remedies for a run's largest limits, and advises only what really saves time."""

from typing import NamedTuple

from frodosim import _core, costs
from frodosim.design import Design
from frodosim.errors import DesignError
from frodosim.explain.limits import Bottleneck, limits
from frodosim.explain.remedies import Changes, Remedies, spell
from frodosim.rtl import is_buildable, obstacles
from frodosim.simulation.checked import run_checked
from frodosim.simulation.result import Result

_LIMITS_TRIED = 3


class Option(NamedTuple):
    """A change of knobs, simulated and priced."""

    reason: str  # of the limit that it relieves
    changes: Changes
    cycles: int
    cost: costs.Cost

    @property
    def time_ms(self) -> float:
        return self.cycles / self.cost.frequency_mhz / 1000

    @property
    def fits(self) -> bool:
        return not self.cost.overflows


class Advice(NamedTuple):
    bottleneck: Bottleneck
    best: Option | None  # the fastest that saves time and can be built
    options: list[Option]  # the best for each limit, whether or not it saves time
    sentence: str


def advise(
    design: Design, parameter_set: _core.ParameterSet, result: Result, technology: costs.Technology
) -> Advice:
    now = Option("", {}, result.cycles, costs.estimate(design, technology))
    found = limits(design, parameter_set, result)
    remedies = Remedies(design, parameter_set, result)

    def helps(option: Option) -> bool:
        return option.time_ms < now.time_ms and (option.fits or not now.fits)

    def best_for(limit: Bottleneck) -> Option | None:
        """The first remedy that helps, since they come cheapest first; or else the first tried."""
        tried = []
        for remedy in [limit.changes, *remedies.others(limit.reason)]:
            if changes := _real(design, parameter_set, remedy):
                changed, operation = design.replace(changes), result.operation
                cycles = run_checked(changed, parameter_set, [operation])[operation].cycles
                cost = costs.estimate(changed, technology)
                if helps(option := Option(limit.reason, changes, cycles, cost)):
                    return option
                tried.append(option)
        return tried[0] if tried else None

    options: dict[str, Option] = {}  # one change may relieve several limits
    for limit in found:
        if len(options) < _LIMITS_TRIED and (option := best_for(limit)):
            options.setdefault(spell(option.changes), option)
    ranked = sorted(options.values(), key=lambda option: (not helps(option), option.time_ms))
    best = ranked[0] if ranked and helps(ranked[0]) else None
    return Advice(found[0], best, ranked, f"{found[0].cause} {_verdict(found[0], best, now)}")


def _real(design: Design, parameter_set: _core.ParameterSet, changes: Changes) -> Changes:
    """The changes as hardware could have them, or none.

    They may idealise nothing more, and a design that the reference RTL builds must stay so.
    """

    def idealised(each: Design) -> set[str]:
        return {note.knob for note in each.notes(parameter_set) if note.kind == "idealised"}

    try:
        changed = design.replace(changes)
        if is_buildable(design):
            changed = changed.replace({each.knob: each.nearest for each in obstacles(changed)})
        if "matrix.packing" in idealised(changed) - idealised(design):
            changed = changed.replace({"matrix.packing": "padded"})
    except DesignError:
        return {}
    if idealised(changed) - idealised(design):
        return {}
    knobs = dict.fromkeys([*changes, *design.knobs])
    return {knob: changed[knob] for knob in knobs if changed[knob] != design[knob]}


def _verdict(limit: Bottleneck, best: Option | None, now: Option) -> str:
    if best is None:
        return "No change that was tried saves time and can be built."
    knobs, saved = spell(best.changes), 1 - best.time_ms / now.time_ms
    share = f"{saved:.0%}" if saved >= 0.01 else "under 1%"
    if best.reason == limit.reason:
        return f"Setting {knobs} would relieve it, and save {share} of the time."
    return f"More is gained on {best.reason}: setting {knobs} would save {share} of the time."
