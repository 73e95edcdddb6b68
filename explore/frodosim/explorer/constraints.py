"""Reads a sweep's constraints and objectives, and refuses any that cannot mean what was meant."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from frodosim import _core
from frodosim.costs import Technology
from frodosim.costs.trust import BASES
from frodosim.design.knobs import KNOBS
from frodosim.errors import InputError, quoted, suggest
from frodosim.explorer.columns import FIGURES, OF_SERVICE
from frodosim.explorer.directions import natural_direction, stated_direction
from frodosim.files.formula import Formula

MAX_FORMULAS = 100
_AREAS = ("lut", "mm2", "ff", "dsp", "bram")
_FLAGS = ("fits", "buildable")
_FREE_TEXT = ("assumptions", "supports.parameter_sets", "supports.operations")


class Objective(NamedTuple):
    formula: Formula | None  # None for a figure of the table
    maximise: bool


def read_constraints(
    texts: Sequence[str], columns: list[str], technology: Technology
) -> list[Formula]:
    """`columns` are those of designs.csv in this technology."""
    return _read("constraint", texts, columns, technology)


def read_objectives(
    texts: Sequence[str], columns: list[str], technology: Technology
) -> dict[str, Objective]:
    """By the name of its column."""
    if len(texts) > MAX_FORMULAS:
        raise InputError(f"there are more than the limit of {MAX_FORMULAS} objectives.")
    found: dict[str, Objective] = {}
    for written in texts:
        stated, text = stated_direction(" ".join(written.split()))
        column, formula = _objective(text, columns, technology)
        if stated is None:
            stated = natural_direction(formula) if formula else FIGURES[column].maximise
        if found.setdefault(column, Objective(formula, stated)).maximise != stated:
            raise InputError(f"the objective {quoted(text)} is given with both max and min.")
    return found


def _objective(text: str, columns: list[str], technology: Technology) -> tuple[str, Formula | None]:
    known = [name for name in columns if name in FIGURES]
    if (word := text.lower()) in known:
        _read("objective", [word], columns, technology)
        return word, None
    if word in KNOBS or word in columns:  # its column must not take the place of that one
        return f"({word})", _read("objective", [word], columns, technology)[0]
    if word in OF_SERVICE and "engines" not in columns:
        raise InputError(f"the objective {word} needs [service].")
    if word.isidentifier():
        raise InputError(
            f"unknown objective {quoted(word)}.{suggest(word, known)} In {technology.name} they "
            f"are {', '.join(known)}, or a formula such as time_ms * energy_uj."
        )
    return text, _read("objective", [text], columns, technology)[0]


def _read(
    kind: str, texts: Sequence[str], columns: list[str], technology: Technology
) -> list[Formula]:
    if len(texts) > MAX_FORMULAS:
        raise InputError(f"there are more than the limit of {MAX_FORMULAS} {kind}s.")
    formulas = [Formula(text, [*columns, *FIGURES, *KNOBS]) for text in texts]
    for formula in formulas:
        fault = _foreign(formula, columns, technology) or _misspelt(formula)
        if fault := fault or _wrong_type(formula, kind):
            raise InputError(f"the {kind} {quoted(formula.text)} {fault}")
    return formulas


def _foreign(formula: Formula, columns: list[str], technology: Technology) -> str:
    unbacked = sorted(name for name in formula.names if "energy" in name or "power" in name)
    if unbacked and not technology.has_energy:
        return f"names {unbacked[0]}. {technology.energy_source}"
    lacking = sorted(formula.names - {*columns, *KNOBS})
    if not lacking:
        return ""
    if lacking[0] in OF_SERVICE and "engines" not in columns:
        return f"names {lacking[0]}, which only a sweep with [service] has."
    areas = [name for name in columns if name in FIGURES and name.endswith(_AREAS)]
    return f"names {lacking[0]}, which {technology.name} does not have. It has {', '.join(areas)}."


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


def _wrong_type(formula: Formula, kind: str) -> str:
    def sample(name: str) -> object:
        if name in KNOBS:
            return 1 if KNOBS[name].kind == "integer" else KNOBS[name].default
        if name in _FREE_TEXT or _words(name):
            return "text"
        return name in _FLAGS or math.pi

    try:
        value = formula.evaluate({name: sample(name) for name in formula.names})
    except InputError:  # it may yet have a value at the real designs
        return ""
    if kind == "constraint":
        vague = "is neither true nor false. Write a comparison, such as time_ms <= 2."
        return "" if isinstance(value, bool) else vague
    if isinstance(value, bool | str):
        return "is not a number. A condition belongs under constraints."
    return "" if formula.names else "names no figure or knob, and so is the same for every design."
