"""Reads a user's own formulas for the phases, and works out what they expect of a design."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from frodosim import _core
from frodosim.design import Design, load_design, names
from frodosim.equations.symbols import given
from frodosim.errors import InputError, located, quoted, suggest
from frodosim.files import StrPath, read_toml
from frodosim.files.formula import Formula
from frodosim.regress.cases import QUANTITIES, Case, points

FORMAT = 1
MAX_DEFINITIONS = 200

_WHERE = "where"
_Formulas = dict[str, Formula]


def from_formulas(
    path: StrPath,
    designs: Iterable[Design],
    parameter_sets: Sequence[str] = (),
    operations: Sequence[str] = (),
) -> list[Case]:
    """What the file's formulas give. Cases outside its `where` are skipped."""
    definitions, by_operation = _read(path)
    cases = []
    for design, set_name, operation in points(designs, parameter_sets, operations):
        formulas = by_operation[operation]
        if formulas.keys() <= {_WHERE}:
            continue
        with located(f"{path}, for {design.label}, {set_name}, {operation}"):
            values = _Values(given(design, set_name, operation), definitions | formulas)
            if _WHERE in formulas and not values.number(_WHERE):
                reason = f"outside where = {quoted(formulas[_WHERE].text)}"
                cases.append(Case(design, set_name, operation, {}, skipped=reason))
            else:
                expected = {name: values.number(name) for name in QUANTITIES if name in formulas}
                cases.append(Case(design, set_name, operation, expected))
    return cases


class _Values:
    """Works out only what is asked for, so that `where` can guard against a division by zero."""

    def __init__(self, known: Mapping[str, object], formulas: _Formulas) -> None:
        self._known = {name: value for name, value in known.items() if name not in formulas}
        self._formulas = formulas

    def number(self, name: str) -> float:
        # A formula uses only those before it, so one pass backwards finds all that it needs.
        needed = {name}
        for each in reversed(self._formulas):
            if each in needed:
                needed |= self._formulas[each].names
        for each, formula in self._formulas.items():
            if each in needed and each not in self._known:
                self._known[each] = formula.evaluate(self._known)
        value = self._known[name]
        if not isinstance(value, int | float) or (isinstance(value, bool) and name != _WHERE):
            raise InputError(f"{name} gives {quoted(value)}, which is not a count of cycles.")
        if abs(value) >= 1 << 63:
            raise InputError(f"{name} gives a number too large to be a count of cycles.")
        return value


def _read(path: StrPath) -> tuple[_Formulas, dict[str, _Formulas]]:
    document = read_toml(path)
    with located(path):
        document = _lower_keys(document)
        if document.pop("format", FORMAT) != FORMAT:
            raise InputError(f"this version of frodosim reads only format = {FORMAT}.")
        definitions = _read_definitions(document.pop("define", {}))
        shared = {key: value for key, value in document.items() if not isinstance(value, dict)}
        tables: dict[str, dict[str, Any]] = {}
        for key in [key for key in document if key not in shared]:
            try:
                operation = names.operation(key)
            except InputError:
                raise InputError(
                    f"unknown table {quoted(key)}. Use define, keygen, encaps or decaps."
                ) from None
            if operation in tables:
                raise InputError(f"it has two tables for {operation}.")
            tables[operation] = _lower_keys(document[key])
        return definitions, {
            operation: _read_quantities(shared | tables.get(operation, {}), definitions)
            for operation in _core.OPERATIONS
        }


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    lowered = {key.lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise InputError("two of its keys differ only in letter case.")
    return lowered


def _given_names() -> list[str]:
    return list(given(load_design("dls26-t16"), "FrodoKEM-640-AES", "keygen"))


def _read_definitions(table: object) -> _Formulas:
    if not isinstance(table, dict) or len(table) > MAX_DEFINITIONS:
        raise InputError(f"define must be a table of at most {MAX_DEFINITIONS} formulas.")
    definitions: _Formulas = {}
    known = _given_names()
    for name, text in table.items():
        if name in (*QUANTITIES, _WHERE):
            raise InputError(f"{name} would not be checked under [define]. Move it above that.")
        if name in known or not name.isidentifier():
            fault = "already has a meaning" if name in known else "is not one word"
            raise InputError(f"under [define], {quoted(name)} {fault}. Use another name.")
        definitions[name] = _formula(name, text, [*known, *definitions])
    return definitions


def _read_quantities(table: dict[str, Any], definitions: _Formulas) -> _Formulas:
    keys = (_WHERE, *QUANTITIES)
    for key in table:
        if key not in keys:
            hint = suggest(key, keys) or " A symbol of your own goes under [define]."
            raise InputError(f"{quoted(key)} is not a phase, cycles or where.{hint}")
    formulas: _Formulas = {}
    known = [*_given_names(), *definitions]
    for key in filter(table.__contains__, keys):
        formulas[key] = _formula(key, table[key], [*known, *formulas])
    return formulas


def _formula(name: str, text: object, known: list[str]) -> Formula:
    with located(name):
        if not isinstance(text, str | int | float):
            raise InputError("give a number, or a formula in quotes.")
        return Formula(str(text), known)
