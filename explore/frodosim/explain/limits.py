"""Shares a run's cycles out among what set their pace. The largest share is the bottleneck.

The product with A goes whole to one of its two sides: the one that would save more if it took no
time at all. Every other cycle goes to the small products or to its stall's reason.
"""

from typing import NamedTuple

from frodosim import _core
from frodosim.design import Design, names
from frodosim.design.knobs import toml_value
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
    """What sets the pace for most of the run. It simulates nothing, and so is cheap."""
    return limits(design, parameter_set, result)[0]


def limits(
    design: Design, parameter_set: str | _core.ParameterSet, result: Result
) -> list[Bottleneck]:
    """Everything that sets the pace of some of the run, the largest share first."""
    remedies = Remedies(design, names.parameter_set(parameter_set), result)
    calibrated = {note.knob for note in design.notes(parameter_set) if note.kind == "calibrated"}
    stalls, large = result.stalls, result.outcome.phase_mac_cycles["multiply_a"]
    found = [_large_product(remedies, result, large, calibrated)]
    if small := result.mac_cycles - large:
        lanes = min(remedies.lanes, design["matrix.small_product_lanes"])
        cause = f"The small products take {small:,} cycles, on {lanes} of {remedies.lanes} lanes."
        found.append(Bottleneck("small_products", small, cause, remedies.small_products()))
    for reason, cycles in stalls.items():
        if cycles and reason not in _ROW_STALLS:
            cause = f"The multiplier stands idle for {cycles:,} cycles of {reason}."
            found.append(Bottleneck(reason, cycles, cause, remedies.stall(reason)))
    found.sort(key=lambda limit: -limit.cycles)
    return [_calibration_first(limit, design, calibrated) for limit in found]


def _large_product(
    remedies: Remedies, result: Result, mac_cycles: int, calibrated: set[str]
) -> Bottleneck:
    stalls = result.stalls
    shares = {reason: stalls[reason] for reason in _ROW_STALLS} | {"multiplier": mac_cycles}
    own = max(("multiplier", "row_gap", "result_port"), key=shares.__getitem__)
    reason = "row_wait" if remedies.starved else own

    busy = f"The multiplier is busy {result.utilization:.0%} of the time"
    at_once = f" ({remedies.makers} at once)" if remedies.makers > 1 else ""
    make, use = f"{remedies.make:,} cycles to make", f"{remedies.use:,} to use"
    match reason:
        case "row_wait":
            row = f"{make} one{at_once}, {use} it"
            cause, changes = _waiting(
                remedies, f"{busy}. It waits for rows of A: {row}.", calibrated
            )
        case "multiplier":
            cause = f"{busy}, and sets the pace: a row of A takes {make}{at_once} and {use}."
            changes = remedies.multiplier()
        case "result_port":
            cause = f"{busy}. Reads and writes of partial sums take turns at one port."
            changes = remedies.stall(reason)
        case _:
            cause, changes = f"{busy}. It pauses after each row of A.", remedies.row_gap()
    return Bottleneck(reason, sum(shares.values()), cause, changes)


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
