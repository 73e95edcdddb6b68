"""Seeded random designs over all knobs together, drawn from the knobs' own declarations."""

import random

import pytest

import frodosim
from frodosim import _core
from frodosim.design.knobs import KNOBS
from frodosim.simulation.checked import run_checked

SETS = [each.name for each in _core.parameter_sets()]
_NOT_DRAWN = ("supports.", "matrix.dataflow")


def seeds(quick, full):
    """The first few seeds for every run, and the rest for --full."""
    slow = (pytest.param(seed, marks=pytest.mark.full) for seed in range(quick, full))
    return [*range(quick), *slow]


def random_value(rng, knob):
    """Half are the default. Of the others, most are small and some are at an end of the range."""
    if rng.random() < 0.5 and knob.name != "matrix.lanes":
        return knob.default
    if knob.kind == "boolean":
        return not knob.default
    if knob.choices:
        return rng.choice([each for each in knob.choices if each != "streamed"])
    if rng.random() < 0.1:
        return rng.choice([knob.minimum, knob.maximum])
    return knob.minimum + round((knob.maximum - knob.minimum + 1) ** rng.random()) - 1


def random_design(seed, fixed=None, most_cycles=None):
    """A valid design with the `fixed` knobs and all three operations, and a set for it."""
    rng = random.Random(seed)
    set_name = rng.choice(SETS)
    while True:
        drawn = (
            knob
            for knob in _core.knobs()
            if not knob.name.startswith(_NOT_DRAWN) and knob.name != "matrix.multiplier"
        )
        knobs = {knob.name: random_value(rng, knob) for knob in drawn}
        if rng.random() < 0.3:
            knobs["supports.parameter_sets"] = [set_name, rng.choice(SETS)]
        changed = {name: v for name, v in knobs.items() if v != KNOBS[name].default}
        try:
            design = frodosim.load_design("dls26-t16", changed | (fixed or {}))
        except frodosim.DesignError:
            continue
        if not most_cycles or all(
            each.cycles <= most_cycles for each in run_checked(design, set_name).values()
        ):
            return design, set_name


def random_array(seed, most_cycles=None):
    """The same for the streaming array."""
    rng = random.Random(seed)
    while True:
        set_name, cores = rng.choice(SETS), rng.randint(1, 8)
        knobs = {
            "shake.cores": cores,
            "matrix.lanes": 8 * cores * rng.choice([1, 2, 4, 4]),
            "matrix.multiplier": rng.choice(["dsp", "logic"]),
            "shake.fold": rng.choice([1, 1, 1, 2, 4, 16]),
            "aes.cores": rng.randint(1, 4),
            "supports.parameter_sets": rng.choice(["all", [set_name, rng.choice(SETS)]]),
        }
        design = frodosim.load_design("array-t32", knobs)
        if not most_cycles or run_checked(design, set_name)["decaps"].cycles <= most_cycles:
            return design, set_name
