"""Everything that is known about one run, as the document that `frodosim run --json` prints."""

from typing import Any

from frodosim import costs
from frodosim.design.buildable import refusal
from frodosim.explain.advice import Option, advise
from frodosim.explain.caveats import in_own_rtl, masking_caveat
from frodosim.simulation.transfer import transfer_cycles
from frodosim.simulation.trial import Trial


def summarise(trial: Trial, technology: costs.Technology) -> dict[str, Any]:
    design, parameter_set, result = trial.design, trial.parameter_set, trial.result
    outcome = result.outcome
    cost = costs.estimate(design, technology)
    time_ms = result.cycles / cost.frequency_mhz / 1000
    energy = cost.energy(result)
    advice = advise(design, parameter_set, result, technology)
    changes = advice.best.changes if advice.best else {}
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
        "transfer_cycles": transfer_cycles(design, parameter_set, result.operation, result),
        "check": trial.check,
        "record": trial.record,
        "rejected": trial.rejected,
        "bottleneck": {
            "reason": advice.bottleneck.reason,
            "sentence": advice.sentence,
            "knob": next(iter(changes), ""),
            "changes": changes,
        },
        "what_if": [_what_if(option, technology.area_column) for option in advice.options],
        "buildable": refusal(design) is None,
        "not_buildable": refusal(design),
        "own_rtl": None if refusal(design) else in_own_rtl(design, technology),
        "circuit": cost.circuit,
        "notes": [note._asdict() for note in design.notes(parameter_set)],
        "masking": masking_caveat(design),
        "blocks": {
            name: {"busy_cycles": busy, "utilization": busy / result.cycles}
            for name, busy in outcome.busy.items()
        },
        "memories": _memories(trial),
        "technology": technology.name,
        "time_ms": time_ms,
        "ops_per_s": 1000 / time_ms,
        "energy_uj": energy and energy.uj,
        "energy_error": energy and energy.error,
        "energy_source": technology.energy_source,
        "energy": {k: v._asdict() for k, v in (energy.blocks if energy else {}).items()},
        "cost": cost.columns(),
        "overflows": list(cost.overflows),
        "knobs": dict(design.knobs),
        **trial.outputs,
    }


def _what_if(option: Option, area: str) -> dict[str, Any]:
    return {
        "reason": option.reason,
        "changes": option.changes,
        "cycles": option.cycles,
        "time_ms": option.time_ms,
        **{name: n for name, n in option.cost.columns().items() if name in (area, "lut")},
        "cost_basis": option.cost.basis,
        "fits": option.fits,
        "harm": option.harm and option.harm._asdict(),
    }


def _memories(trial: Trial) -> dict[str, dict[str, int]]:
    accesses = trial.result.outcome.accesses
    return {
        memory.name: {"width_bits": memory.width_bits, "depth": memory.depth, "ports": memory.ports}
        | dict(zip(("reads", "writes"), accesses.get(memory.name, (0, 0)), strict=True))
        for memory in trial.design.hardware.memories
    }
