"""The model beside the Verilated reference RTL, on the same operation and the same bytes."""

import os
from functools import partial
from statistics import median

from frodosim.bench.yardstick import Figure, timed
from frodosim.errors import CheckError
from frodosim.rtl import cases, sources, verilator
from frodosim.simulation.accelerator import Accelerator

_DESIGN = "ref-t16"
_SETS = ("FrodoKEM-640-SHAKE", "FrodoKEM-640-AES")
_ROUNDS, _MODEL_RUNS_A_ROUND = 3, 15


def speed_up() -> list[Figure]:
    """In processor time. Verilator's is without its build, and with no write log."""
    figures = []
    for name in _SETS:
        trial = cases.known_trial(_DESIGN, name, "encaps", record=0)
        run = verilator.Run(
            verilator.build(sources.design_sources(trial.design), optimised=True), trial
        )
        inputs = trial.inputs["pk"], trial.inputs["randomness"]
        model = {
            r: partial(Accelerator(_DESIGN, name, r).encaps, *inputs) for r in ("burst", "cycle")
        }
        seconds: dict[str, list[float]] = {"rtl": [], "burst": [], "cycle": []}
        for _ in range(_ROUNDS):  # they take turns, so that a busy machine slows all
            seconds["rtl"].append(timed(run.without_log, _children_seconds))
            if run.failure:
                raise CheckError(f"{trial.title}: the testbench says: {run.failure}")
            for resolution, encapsulate in model.items():
                seconds[resolution] += [timed(encapsulate) for _ in range(_MODEL_RUNS_A_ROUND)]
        rtl, what = median(seconds["rtl"]), f"{_DESIGN}, {name} encapsulation"
        rate = trial.result.cycles / rtl / 1e3
        figures.append(Figure(f"{what}, Verilator", rate, "k cycles/s", None, rtl))
        for resolution, target in (("burst", 300), ("cycle", None)):
            ours = median(seconds[resolution])
            unit = "times as fast"
            figures.append(Figure(f"{what}, {resolution}", rtl / ours, unit, None, ours, target))
    return figures


def _children_seconds() -> float:
    return os.times().children_user + os.times().children_system
