"""Reads a sweep's constraints, and refuses those that could never mean what was intended."""

import math
from collections.abc import Sequence

from frodosim import _core
from frodosim.costs.cost import BASES
from frodosim.design.knobs import KNOBS
from frodosim.errors import InputError, quoted, suggest
from frodosim.explorer.columns import FIGURES
from frodosim.files.formula import Formula

MAX_CONSTRAINTS = 100
_FREE_TEXT = ("assumptions", "supports.parameter_sets")


def read_constraints(texts: Sequence[str], columns: list[str], technology: str) -> list[Formula]:
    """`columns` are those of designs.csv in this technology."""
    if len(texts) > MAX_CONSTRAINTS:
        raise InputError(f"there are more than the limit of {MAX_CONSTRAINTS} constraints.")
    formulas = [Formula(text, [*columns, *FIGURES, *KNOBS]) for text in texts]
    for formula in formulas:
        if fault := _foreign(formula, columns, technology) or _misspelt(formula) or _vague(formula):
            raise InputError(f"the constraint {quoted(formula.text)} {fault}")
    return formulas


def _foreign(formula: Formula, columns: list[str], technology: str) -> str:
    lacking = sorted(formula.names - {*columns, *KNOBS})
    if not lacking:
        return ""
    areas = [name for name in columns if name in FIGURES and FIGURES[name].error == "area_error"]
    return f"names {lacking[0]}, which {technology} does not have. It has {', '.join(areas)}."


def _words(name: str) -> list[str]:
    """The texts that a column or knob can be, and none if it is a number."""
    if name in KNOBS:
        return [each for each in KNOBS[name].choices if isinstance(each, str)]
    if name == "bottleneck":
        return ["multiplier", "small_products", *_core.STALLS]
    return list(BASES) if name.endswith("basis") else []


def _misspelt(formula: Formula) -> str:
    """Such a comparison would quietly keep every design, or none."""
    for name, constant in formula.comparisons():
        is_auto = constant == "auto" and name in KNOBS and KNOBS[name].allows_auto
        words = _words(name)
        if name in _FREE_TEXT or is_auto or constant in words:
            continue
        if words:
            hint = suggest(str(constant), words) or f" It is one of {', '.join(words)}."
            return f"compares {name} with {quoted(constant)}, which it never is.{hint}"
        if isinstance(constant, str):
            return f"compares {name} with the text {quoted(constant)}. Leave out the quotes."
    return ""


def _vague(formula: Formula) -> str:
    sample = {name: KNOBS[name].default if name in KNOBS else math.pi for name in formula.names}
    try:
        value = formula.evaluate(sample | {"fits": True})
    except InputError:  # it may yet have a value at the real designs
        return ""
    if isinstance(value, bool):
        return ""
    return "is neither true nor false. Write a comparison, such as time_ms <= 2."
