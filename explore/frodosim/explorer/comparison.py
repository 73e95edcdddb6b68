"""Designs side by side on one parameter set: what differs, and what it buys and costs."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from frodosim import _core
from frodosim.costs import Technology, assumptions, estimate, load_technology
from frodosim.design import Design, load_design, names
from frodosim.errors import InputError
from frodosim.explain import bottleneck
from frodosim.explain.caveats import masking_caveat
from frodosim.files import StrPath
from frodosim.simulation.checked import is_standard, run_checked
from frodosim.simulation.transfer import transfer_cycles

Row = dict[str, Any]


def compare(
    designs: Sequence[Design | StrPath],
    parameter_set: str = "FrodoKEM-640-SHAKE",
    operations: Sequence[str] = _core.OPERATIONS,
    technology: Technology | StrPath = "zynq-ultrascale",
) -> list[Row]:
    """A row for each design, measured against the first. Time and energy are means by operation."""
    if isinstance(designs, str) or not operations:
        raise InputError("compare needs a list of designs, and at least one operation.")
    loaded = [load_design(each) for each in designs]
    chosen, priced_in = names.parameter_set(parameter_set), load_technology(technology)
    rows = [_figures(design, chosen, operations, priced_in) for design in loaded]
    repeated = Counter(design.name for design in loaded)
    for place, (row, design) in enumerate(zip(rows, loaded, strict=True)):
        first, area = rows[0], priced_in.area_column
        slower, faster = sorted((row, first), key=lambda each: -each["time_ms"])
        row |= {
            "design": design.name + (f" #{place + 1}" if repeated[design.name] > 1 else ""),
            "differs": {k: v for k, v in design.knobs.items() if v != loaded[0][k]},
            "speed_ratio": first["time_ms"] / row["time_ms"],
            "area_ratio": row[area] / first[area],
            "energy_ratio": row["energy_uj"] and row["energy_uj"] / first["energy_uj"],
            "same_assumptions": row["assumptions"] == first["assumptions"],
            "time_overlaps": slower["time_ms"] * (1 - slower["frequency_error"])
            <= faster["time_ms"] * (1 + faster["frequency_error"]),
        }
    return rows


def _figures(
    design: Design,
    parameter_set: _core.ParameterSet,
    operations: Sequence[str],
    technology: Technology,
) -> Row:
    results = run_checked(design, parameter_set, operations)
    cost = estimate(design, technology)
    cycles = fmean(result.cycles for result in results.values())
    transfers = {
        name: transfer_cycles(design, parameter_set, name, r) for name, r in results.items()
    }
    time_ms = cycles / cost.frequency_mhz / 1e3
    energies = [cost.energy_uj(result) for result in results.values()]
    longest = max(results.values(), key=lambda result: result.cycles)
    return {
        "design": design.name,
        "description": design.description,
        "cycles": {name: result.cycles for name, result in results.items()},
        "transfer_cycles": transfers,
        "time_ms": time_ms,
        "ops_per_s": 1e3 / time_ms,
        "sustained_ops_per_s": 1e6 * cost.frequency_mhz / (cycles + fmean(transfers.values())),
        "energy_uj": None if None in energies else fmean(filter(None, energies)),
        "circuit": cost.circuit,
        "bottleneck": bottleneck(design, parameter_set, longest).reason,
        **cost.columns(),
        "assumptions": assumptions(design),
        "masking": masking_caveat(design),
        "standard": is_standard(design),
        "notes": [note._asdict() for note in design.notes(parameter_set)],
    }
