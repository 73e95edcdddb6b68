"""Everything that is known about one run, as the document that `frodosim run --json` prints."""

from typing import Any

from frodosim import costs
from frodosim.explain.limits import Bottleneck, limits
from frodosim.simulation.checked import run_checked
from frodosim.simulation.transfer import transfer_cycles
from frodosim.simulation.trial import Trial

_CHANGES_TRIED = 3


def summarise(trial: Trial, technology: costs.Technology) -> dict[str, Any]:
    design, parameter_set, result = trial.design, trial.parameter_set, trial.result
    outcome = result.outcome
    cost = costs.estimate(design, technology)
    time_ms = _milliseconds(result.cycles, cost)
    found = limits(design, parameter_set, result)
    advised: dict[str, Bottleneck] = {}  # one change may relieve several limits
    for limit in found:
        if limit.changes:
            advised.setdefault(limit.advice, limit)
    tried = list(advised.values())[:_CHANGES_TRIED]
    return {
        "design": design.label,
        "description": design.description,
        "parameter_set": parameter_set.name,
        "operation": result.operation,
        "cycles": result.cycles,
        "phases": result.phases,
        "mac_cycles": result.mac_cycles,
        "stalls": result.stalls,
        "utilization": result.utilization,
        "transfer_cycles": transfer_cycles(design, parameter_set, result.operation),
        "check": trial.check,
        "record": trial.record,
        "rejected": trial.rejected,
        "bottleneck": {
            name: getattr(found[0], name) for name in ("reason", "sentence", "knob", "changes")
        },
        "what_if": [_what_if(trial, limit, technology) for limit in tried],
        "notes": [
            {"knob": note.knob, "kind": note.kind, "text": note.text}
            for note in design.notes(parameter_set)
        ],
        "blocks": {
            name: {"busy_cycles": busy, "utilization": busy / result.cycles}
            for name, busy in outcome.busy.items()
        },
        "memories": _memories(trial),
        "technology": technology.name,
        "time_ms": time_ms,
        "ops_per_s": 1000 / time_ms,
        "energy_uj": 1000 * time_ms * cost.power_w,
        "cost": cost.columns(),
        "knobs": dict(design.knobs),
        **trial.outputs,
    }


def _milliseconds(cycles: int, cost: costs.Cost) -> float:
    return cycles / cost.frequency_mhz / 1000


def _what_if(trial: Trial, limit: Bottleneck, technology: costs.Technology) -> dict[str, Any]:
    """The advice, simulated and priced: fewer cycles may come with a slower clock."""
    design, operation = trial.design.replace(limit.changes), trial.result.operation
    cycles = run_checked(design, trial.parameter_set, [operation])[operation].cycles
    cost = costs.estimate(design, technology)
    return {
        "reason": limit.reason,
        "changes": limit.changes,
        "cycles": cycles,
        "time_ms": _milliseconds(cycles, cost),
        technology.area_column: cost.columns()[technology.area_column],
        "cost_basis": cost.basis,
    }


def _memories(trial: Trial) -> dict[str, dict[str, int]]:
    accesses = trial.result.outcome.accesses
    return {
        memory.name: {"width_bits": memory.width_bits, "depth": memory.depth, "ports": memory.ports}
        | dict(zip(("reads", "writes"), accesses.get(memory.name, (0, 0)), strict=True))
        for memory in trial.design.hardware.memories
    }
