"""Which way an objective is better: as the spec says, or as all of its figures agree."""

import ast
import re

import numpy as np

from frodosim.design.knobs import KNOBS
from frodosim.errors import InputError, quoted
from frodosim.explorer.columns import FIGURES, Figure
from frodosim.explorer.formula_arrays import as_array, over
from frodosim.files.formula import Formula

_STATED = re.compile(r"(max|min)(?:imi[sz]e)?(?:\s*:\s*|\s+|(?=\())(.+)", re.IGNORECASE)
_DIRECTED = FIGURES | {"clock.mhz": FIGURES["frequency_mhz"]}
_TRIALS = 4096


def stated_direction(text: str) -> tuple[bool | None, str]:
    """Whether the text asks for the most, if it says; and its formula."""
    if stated := _STATED.fullmatch(text):
        arguments = stated[2]
        while (inner := re.sub(r"(?<!^)\([^()]*\)", "", arguments)) != arguments:
            arguments = inner
        if "," not in arguments:  # or it is the function, as in max(lut, ff)
            return stated[1].lower() == "max", stated[2]
    return None, text


def natural_direction(formula: Formula) -> bool:
    """Whether more is better. Raises InputError unless every figure in it says the same.

    Each figure is made better in turn, at many values of the others. A knob has no better end, so
    a formula of knobs alone is minimised.
    """
    random = np.random.default_rng(0)
    trials = {name: _values(name, random) for name in sorted(formula.names)}
    before, ways = over(formula, trials), set[bool]()
    for name in formula.names & _DIRECTED.keys():
        after = over(formula, trials | {name: trials[name] * 0.5 ** _DIRECTED[name].sign})
        moved = ~np.isclose(after, before, rtol=1e-9, atol=0) & np.isfinite([before, after]).all(0)
        ways |= set((after > before)[moved].tolist())
    # A minus may have been written to turn the direction round.
    negated = ast.unparse(formula.tree).startswith("-")
    if len(ways) > 1 or (ways == {True} and negated):
        raise InputError(
            f"the objective {quoted(formula.text)} does not show which way is better. "
            f'Write "max {formula.text}" or "min {formula.text}".'
        )
    return ways == {True}


def _values(name: str, random: np.random.Generator) -> np.ndarray:
    """Over all that a column or a knob may be."""
    if name in KNOBS and KNOBS[name].choices:
        return as_array(random.choice(np.array(KNOBS[name].choices, object), _TRIALS))
    if name in ("fits", "buildable") or (name in KNOBS and KNOBS[name].kind == "boolean"):
        return as_array(random.integers(0, 2, _TRIALS))
    if name.endswith("_error"):
        return random.random(_TRIALS)
    is_fraction = FIGURES.get(name, Figure("")).unit or name in ("utilization", "device_share")
    return np.asarray(10 ** random.uniform(-4 if is_fraction else 0.4, 7, _TRIALS))
