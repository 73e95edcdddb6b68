"""Tries the remedies for a run's largest limits, and advises only what really saves time."""

from functools import cache
from typing import NamedTuple

from frodosim import _core, costs, equations
from frodosim.design import Design
from frodosim.design.buildable import is_buildable, obstacles
from frodosim.errors import DesignError
from frodosim.explain.limits import Bottleneck, limits, remedies_for
from frodosim.explain.remedies import Changes, spell
from frodosim.explain.workload import own_sets
from frodosim.simulation.checked import run_checked
from frodosim.simulation.result import Result

_LIMITS_TRIED = 3
_NOTICED = 0.005  # a loss that prints as 1%


class Harm(NamedTuple):
    """Of the design's other sets, the one that a change slows the most."""

    parameter_set: str
    time_ratio: float


class Option(NamedTuple):
    """A change of knobs, simulated and priced."""

    reason: str  # of the limit that it relieves
    changes: Changes
    cycles: int
    cost: costs.Cost
    harm: Harm | None = None  # looked for only if it saves time on this set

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
    remedies = remedies_for(design, parameter_set, result)

    def helps(option: Option) -> bool:
        return option.time_ms < now.time_ms and (option.fits or not now.fits)

    @cache
    def cycles_on(each: Design, name: str) -> int:
        try:
            return equations.cycles(each, name, result.operation)  # exact, and far quicker
        except equations.NoClosedFormError:
            return run_checked(each, name, [result.operation])[result.operation].cycles

    def harm(option: Option, remedy: Changes) -> Harm | None:
        slowdown = now.cost.frequency_mhz / option.cost.frequency_mhz
        if slowdown <= 1 and not _may_add_cycles(design, remedy, option.changes):
            return None
        changed = design.replace(option.changes)
        harms = (
            Harm(name, slowdown * cycles_on(changed, name) / cycles_on(design, name))
            for name in own_sets(design)
            if name != parameter_set.name
        )
        worst = max(harms, key=lambda each: each.time_ratio, default=None)
        return worst if worst and worst.time_ratio >= 1 + _NOTICED else None

    def best_for(limit: Bottleneck) -> Option | None:
        """The first remedy that helps, since they come cheapest first; or else the first tried."""
        tried = []
        for remedy in [limit.changes, *remedies.others(limit.reason)]:
            if changes := _real(design, parameter_set, remedy):
                changed, operation = design.replace(changes), result.operation
                cycles = run_checked(changed, parameter_set, [operation])[operation].cycles
                cost = costs.estimate(changed, technology)
                if helps(option := Option(limit.reason, changes, cycles, cost)):
                    return option._replace(harm=harm(option, remedy))
                tried.append(option)
        return tried[0] if tried else None

    options: dict[str, Option] = {}  # one change may relieve several limits
    for limit in found:
        if len(options) < _LIMITS_TRIED and (option := best_for(limit)):
            options.setdefault(spell(option.changes), option)
    ranked = sorted(options.values(), key=lambda option: (not helps(option), option.time_ms))
    best = ranked[0] if ranked and helps(ranked[0]) else None
    return Advice(found[0], best, ranked, f"{found[0].cause} {_verdict(found[0], best, now)}")


def _may_add_cycles(design: Design, remedy: Changes, changes: Changes) -> bool:
    """A remedy only adds hardware, but for an AES feed that must wait for a lone buffer.

    What `_real` changes beside it may take some away.
    """
    return changes != remedy or ("aes.feed" in changes and design["rows.buffers"] <= 1)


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
    harm = ""
    if best.harm:
        harm = f" But {best.harm.parameter_set} would take {best.harm.time_ratio - 1:.0%} longer."
    if best.reason == limit.reason:
        return f"Setting {knobs} would relieve it, and save {share} of the time.{harm}"
    return f"More is gained on {best.reason}: setting {knobs} would save {share} of the time.{harm}"
