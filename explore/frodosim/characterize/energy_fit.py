"""Fits the energy of each block's busy and idle cycles to the toggles of whole operations."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from frodosim.characterize.fitting import Row, design_of
from frodosim.costs import activity
from frodosim.costs.bill import bill, block_of
from frodosim.costs.technology import Switching, Technology
from frodosim.simulation.checked import run_checked

# The allowance for wires and the clock tree is about this share of the energy, and is a guess.
_ALLOWANCE_ERROR = 0.3
_OWN_ROW = ("matrix", "shake", "aes")  # the others are also fitted together, as "rest"


class Run(NamedTuple):
    """One block in one operation."""

    mm2: float
    cycles: float
    busy_cycles: float
    pj: float
    clock_pj: float


def fit_switching(rows: Sequence[Row], leakage_w_per_mm2: float, ram_of: Technology) -> Switching:
    """The RAMs' energies are those of `ram_of`, scaled by what a busy Keccak takes in each."""
    runs = _runs(rows)
    blocks = {name: _fit(each, rests=name in _OWN_ROW) for name, each in runs.items()}
    assert ram_of.switching
    theirs = ram_of.switching.blocks["shake"]["busy"] * ram_of.shake_cores[1].area["logic_mm2"]
    factor = blocks["shake"]["busy"] * min(run.mm2 for run in runs["shake"]) / theirs
    ram = tuple(
        {key: factor * each if key.endswith("_pj") else each for key, each in row.items()}
        for row in ram_of.switching.ram[:1]  # the narrowest, as macros stand side by side
    )
    return Switching(_ALLOWANCE_ERROR, blocks, leakage_w_per_mm2, ram)


def leakage_w_per_mm2(blocks: Iterable[Row]) -> float:
    watts, um2 = zip(*((float(r["leakage_w"]), float(r["area_um2"])) for r in blocks), strict=True)
    return 1e6 * sum(watts) / sum(um2)


def _runs(rows: Sequence[Row]) -> dict[str, list[Run]]:
    by_run = defaultdict(list)
    for row in rows:
        by_run[design_of(row), row["parameter_set"], row["operation"]].append(row)
    runs = defaultdict(list)
    for (design, parameter_set, operation), own in by_run.items():
        counts = activity(run_checked(design, parameter_set, operation)[operation])
        busy = {b.name: sum(counts.get(n, 0) for n in b.busy) / len(b.busy) for b in bill(design)}
        for name, cycles in (busy | {"rest": busy["matrix"]}).items():
            names = busy.keys() - _OWN_ROW if name == "rest" else {name}
            parts = [row for row in own if block_of(design, row["block"]) in names]
            um2, uj, clock_uj = (
                sum(float(row[column]) for row in parts)
                for column in ("area_um2", "energy_uj", "clock_uj")
            )
            runs[name].append(Run(um2 / 1e6, counts["cycles"], cycles, uj * 1e6, clock_uj * 1e6))
    return runs


def _fit(runs: list[Run], *, rests: bool) -> dict[str, float]:
    """In pJ a cycle for each mm². The clock runs in every cycle.

    The data of a block that `rests` toggles only when it is busy. That of the others follows
    whatever passes their inputs.
    """
    clock = sum(run.clock_pj for run in runs) / sum(run.mm2 * run.cycles for run in runs)
    worked = sum(run.mm2 * (run.busy_cycles if rests else run.cycles) for run in runs)
    busy = clock + sum(run.pj - run.clock_pj for run in runs) / worked
    return {"busy": busy, "idle": clock if rests else busy}
