"""Shares a run's cycles out among what set their pace. The largest share is the bottleneck.

The product with A goes whole to the slower of its two sides, since speeding up the other gains
nothing. Every other cycle goes to the small products or to its stall's reason.
"""

from typing import NamedTuple

from frodosim import _core, names
from frodosim.design import Design
from frodosim.explain.remedies import Changes, Remedies
from frodosim.knobs import toml_value
from frodosim.result import Result

_ROW_STALLS = ("row_wait", "row_gap", "result_port")


class Bottleneck(NamedTuple):
    reason: str  # multiplier, small_products, or the reason of a stall
    cycles: int  # for which it sets the pace
    cause: str
    changes: Changes  # that would relieve it

    @property
    def knob(self) -> str:
        """The first of the knobs to change, or "" where none would help."""
        return next(iter(self.changes), "")

    @property
    def advice(self) -> str:
        return " with ".join(f"{knob} = {toml_value(to)}" for knob, to in self.changes.items())

    @property
    def sentence(self) -> str:
        relief = f"Setting {self.advice}" if self.changes else "No knob"
        return f"{self.cause} {relief} would relieve it."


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
    stalls, large = result.stalls, result.outcome.phase_mac_cycles["multiply_a"]
    found = [_large_product(remedies, result, large)]
    if small := result.mac_cycles - large:
        lanes = min(remedies.lanes, design["matrix.small_product_lanes"])
        cause = f"The small products take {small:,} cycles, on {lanes} of {remedies.lanes} lanes."
        found.append(Bottleneck("small_products", small, cause, remedies.small_products()))
    for reason, cycles in stalls.items():
        if cycles and reason not in _ROW_STALLS:
            cause = f"The multiplier stands idle for {cycles:,} cycles of {reason}."
            found.append(Bottleneck(reason, cycles, cause, remedies.stall(reason)))
    return sorted(found, key=lambda limit: -limit.cycles)


def _large_product(remedies: Remedies, result: Result, mac_cycles: int) -> Bottleneck:
    stalls = result.stalls
    shares = {reason: stalls[reason] for reason in _ROW_STALLS} | {"multiplier": mac_cycles}
    reason = max(shares, key=shares.__getitem__)
    # Every pass waits for its first row. Half a cycle more for each row is a steady wait.
    first_rows = remedies.passes * remedies.make
    if remedies.buffers > 1 and stalls["row_wait"] > first_rows + remedies.n * remedies.passes / 2:
        reason = "row_wait"

    busy = f"The multiplier is busy {result.utilization:.0%} of the time"
    at_once = f" ({remedies.makers} at once)" if remedies.makers > 1 else ""
    row = f"{remedies.make:,} cycles to make one{at_once}, {remedies.use:,} to use it"
    match reason:
        case "row_wait":
            cause, changes = _waiting(remedies, f"{busy}. It waits for rows of A: {row}.")
        case "multiplier":
            cause, changes = (
                f"{busy}, and sets the pace. Rows of A take {row}.",
                remedies.multiplier(),
            )
        case "result_port":
            cause = f"{busy}. Reads and writes of partial sums take turns at one port."
            changes = remedies.stall(reason)
        case _:
            cause, changes = f"{busy}. It pauses after each row of A.", remedies.stall(reason)
    return Bottleneck(reason, sum(shares.values()), cause, changes)


def _waiting(remedies: Remedies, symptom: str) -> tuple[str, Changes]:
    """Why rows of A come late. A calibrated knob is named before any more hardware."""
    design, make, use = remedies.design, remedies.make, remedies.use
    short_of_buffers = (make + use) / max(remedies.buffers, 1) > max(use, make / remedies.makers)
    slow_core = make > use * remedies.makers
    if slow_core and (knob := _calibrated_knob(remedies)):
        blame = f"{knob} = {toml_value(design[knob])}"
        lead = f"The bottleneck is a calibrated knob, {blame}, and not a lack of hardware."
        return f"{lead} {symptom}", remedies.generator(use)
    if slow_core and remedies.passes > 1:
        again = f"A is made {remedies.passes} times over."
        return f"{symptom} {again}", {"schedule.s_rows_per_pass": 8}
    if short_of_buffers and (remedies.buffers > 0 or not slow_core):
        return f"{symptom} Too few buffers keep the two from overlapping.", remedies.row_buffers()
    return symptom, remedies.generator(use)


def _calibrated_knob(remedies: Remedies) -> str:
    knob = {"aes": "aes.feed", "shake": "shake.block_cycles"}.get(remedies.maker, "")
    notes = remedies.design.notes()
    return knob if any(n.knob == knob and n.kind == "calibrated" for n in notes) else ""
