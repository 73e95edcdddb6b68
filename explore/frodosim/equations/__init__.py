"""Closed forms for an operation's cycles: exact, or else refused with the reason.

They read a design's knobs as set and share nothing else with the model, which never calls them.
docs/timing.md and docs/array.md derive them.
"""

from frodosim import _core
from frodosim.design import Design, load_design, names
from frodosim.equations.array import write_array
from frodosim.equations.paper import PaperEquations, paper_equations
from frodosim.equations.schedule import write_schedule
from frodosim.equations.sheet import NoClosedFormError, Sheet, Term
from frodosim.equations.symbols import given
from frodosim.files import StrPath

__all__ = ["NoClosedFormError", "PaperEquations", "Term", "cycles", "paper", "phases", "terms"]

_Set = str | _core.ParameterSet


def terms(design: Design | StrPath, parameter_set: _Set, operation: str) -> list[Term]:
    """The derivation, in order: the symbols, the operation's phases, and lastly `cycles`."""
    loaded = load_design(design)
    sheet = _sheet(loaded, parameter_set, loaded.choose_operations(operation)[0])
    (write_array if loaded["matrix.dataflow"] == "array" else write_schedule)(sheet)
    return sheet.terms


def phases(design: Design | StrPath, parameter_set: _Set, operation: str) -> dict[str, int]:
    """What a result's `phases` will be. Raises NoClosedFormError where none is known."""
    values = {term.symbol: term.value for term in terms(design, parameter_set, operation)}
    return {phase: int(values.get(phase, 0)) for phase in _core.PHASES}


def cycles(design: Design | StrPath, parameter_set: _Set, operation: str) -> int:
    """What a result's `cycles` will be. Raises NoClosedFormError where none is known."""
    return sum(phases(design, parameter_set, operation).values())


def paper(design: Design | StrPath, parameter_set: _Set) -> PaperEquations:
    """DLS26's equations 1 to 3 as printed, at this design's lanes and unroll."""
    return paper_equations(_sheet(design, parameter_set, "keygen"))


def _sheet(design: Design | StrPath, parameter_set: _Set, operation: str) -> Sheet:
    return Sheet(given(load_design(design), parameter_set, names.operation(operation)))
