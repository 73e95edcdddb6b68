"""Shares a run's cycles out among what set their pace. The largest share is the bottleneck.

The product with A goes whole to one of its two sides: the one that would save more if it took no
time at all. If it ends while the errors are still being sampled, it goes to sampling instead. Every
other cycle goes to the small products or to its stall's reason.
"""

from typing import NamedTuple

from frodosim import _core
from frodosim.design import Design, names
from frodosim.design.knobs import toml_value
from frodosim.explain.array_remedies import ArrayRemedies
from frodosim.explain.remedies import Changes, Remedies, spell
from frodosim.simulation.result import Result

_ROW_STALLS = ("row_wait", "row_gap", "result_port")


class Bottleneck(NamedTuple):
    reason: str  # multiplier, small_products, or the reason of a stall
    cycles: int  # for which it sets the pace
    cause: str
    changes: Changes  # that would save cycles; `advise` tells whether they save time

    @property
    def knob(self) -> str:
        """The first of the knobs to change, or "" where none would help."""
        return next(iter(self.changes), "")

    @property
    def advice(self) -> str:
        return spell(self.changes)

    @property
    def sentence(self) -> str:
        if not self.changes:
            return f"{self.cause} No knob of this block makes it faster."
        return f"{self.cause} Setting {self.advice} would relieve it."


def bottleneck(
    design: Design, parameter_set: str | _core.ParameterSet, result: Result
) -> Bottleneck:
    """What sets the pace for most of the run. It simulates nothing."""
    return limits(design, parameter_set, result)[0]


def bottleneck_reason(
    design: Design, parameter_set: str | _core.ParameterSet, result: Result
) -> str:
    """Its reason alone, which is cheap enough for every point of a sweep."""
    shares = _shares(remedies_for(design, parameter_set, result), result)
    return max(shares, key=shares.__getitem__)


def limits(
    design: Design, parameter_set: str | _core.ParameterSet, result: Result
) -> list[Bottleneck]:
    """Everything that sets the pace of some of the run, the largest share first."""
    remedies = remedies_for(design, parameter_set, result)
    calibrated = {note.knob for note in design.notes(parameter_set) if note.kind == "calibrated"}
    found = [
        Bottleneck(reason, cycles, *_explain(reason, cycles, remedies, result, calibrated))
        for reason, cycles in _shares(remedies, result).items()
    ]
    found.sort(key=lambda limit: -limit.cycles)
    return [_calibration_first(limit, design, calibrated) for limit in found]


def remedies_for(
    design: Design, parameter_set: str | _core.ParameterSet, result: Result
) -> Remedies | ArrayRemedies:
    kind = ArrayRemedies if design["matrix.dataflow"] == "array" else Remedies
    return kind(design, names.parameter_set(parameter_set), result)


def _shares(remedies: Remedies | ArrayRemedies, result: Result) -> dict[str, int]:
    stalls, large = result.stalls, result.outcome.phase_mac_cycles["multiply_a"]
    own = {"multiplier": large, "row_gap": stalls["row_gap"], "result_port": stalls["result_port"]}
    side = "row_wait" if remedies.starved else max(own, key=own.__getitem__)
    side = "sampling" if _sampling_outlasts_product(remedies.design, result) else side
    shares = {
        side: 0,
        "small_products": result.mac_cycles - large,
        **{reason: cycles for reason, cycles in stalls.items() if reason not in _ROW_STALLS},
    }
    shares[side] += sum(own.values()) + stalls["row_wait"]
    return {reason: cycles for reason, cycles in shares.items() if cycles}


def _sampling_outlasts_product(design: Design, result: Result) -> bool:
    if not design["schedule.overlap_sampling"]:
        return False
    ends = [(step.end, step.unit, step.phase) for step in result.outcome.steps]
    product = max(end for end, *what in ends if what == ["matrix", "multiply_a"])
    return any(end >= product for end, _, phase in ends if phase == "sample")


def _explain(
    reason: str,
    cycles: int,
    remedies: Remedies | ArrayRemedies,
    result: Result,
    calibrated: set[str],
) -> tuple[str, Changes]:
    if isinstance(remedies, ArrayRemedies):
        return remedies.explain(reason, cycles)
    busy = f"The multiplier is busy {result.utilization:.0%} of the time"
    at_once = f" ({remedies.makers} at once)" if remedies.makers > 1 else ""
    make, use = f"{remedies.make:,} cycles to make", f"{remedies.use:,} to use"
    match reason:
        case "row_wait":
            symptom = f"{busy}. It waits for rows of A: {make} one{at_once}, {use} it."
            return _waiting(remedies, symptom, calibrated)
        case "multiplier":
            cause = f"{busy}, and sets the pace: a row of A takes {make}{at_once} and {use}."
            return cause, remedies.multiplier()
        case "result_port":
            cause = f"{busy}. Reads and writes of partial sums take turns at one port."
            return cause, remedies.stall(reason)
        case "row_gap":
            return f"{busy}. It pauses after each row of A.", remedies.row_gap()
        case "sampling" if cycles > result.stalls["sampling"]:
            cause = f"Sampling takes {cycles:,} cycles, and the product with A ends before it does."
            return cause, remedies.stall(reason)
        case "small_products":
            lanes = min(remedies.lanes, remedies.design["matrix.small_product_lanes"])
            on = f"on {lanes} of {remedies.lanes} lanes"
            return f"The small products take {cycles:,} cycles, {on}.", remedies.small_products()
    return f"The multiplier stands idle for {cycles:,} cycles of {reason}.", remedies.stall(reason)


def _waiting(remedies: Remedies, symptom: str, calibrated: set[str]) -> tuple[str, Changes]:
    """Why rows of A come late. A calibrated knob comes before any more hardware."""
    faster = remedies.generator(remedies.use)
    if remedies.slow_core and calibrated & faster.keys():
        return symptom, faster
    if remedies.slow_core and remedies.passes > 1:
        again = f"A is made {remedies.passes} times over."
        return f"{symptom} {again}", {"schedule.s_rows_per_pass": 8}
    if remedies.few_buffers:
        return f"{symptom} Too few buffers keep the two from overlapping.", remedies.row_buffers()
    return symptom, faster


def _calibration_first(limit: Bottleneck, design: Design, calibrated: set[str]) -> Bottleneck:
    if limit.knob not in calibrated:
        return limit
    knob = f"{limit.knob} = {toml_value(design[limit.knob])}"
    return limit._replace(cause=f"The pace is set by a calibrated knob, {knob}. {limit.cause}")
