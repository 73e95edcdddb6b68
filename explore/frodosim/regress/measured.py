"""Reads a table of cycle counts measured on a user's own hardware or RTL."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from frodosim.design import Design, load_design
from frodosim.design.knobs import KNOBS, find_knob, parse_knob
from frodosim.errors import InputError, line_note, located, quoted, suggest
from frodosim.files import StrPath
from frodosim.files.arguments import as_path
from frodosim.files.tables import Row, parse_count, read_table
from frodosim.regress.cases import QUANTITIES, TOTAL, Case, selection

_KEYS = ("design", "parameter_set", "operation")
_NOT_MEASURED = ("", "-", "–", "—", "n/a", "na", "nan", "null", "none")
_SECTIONS = tuple({name.partition(".")[0] + "." for name in KNOBS})
# Databases and data frames often turn the dot of a column's name into an underscore.
_KNOB_COLUMNS = {spelling: name for name in KNOBS for spelling in (name, name.replace(".", "_"))}


class Measured(NamedTuple):
    cases: list[Case]
    notes: list[str]  # on whatever was given and not used; one on skipped lines starts with Line


def from_measured(
    path: StrPath,
    design: Design | StrPath | None = None,
    overrides: Mapping[str, object] | None = None,
    parameter_sets: Sequence[str] = (),
    operations: Sequence[str] = (),
) -> Measured:
    """A case for each row. `design` serves the rows that name none.

    `overrides` change every row's design, and the row's own knob columns change it after them.
    """
    table = read_table(path, [*(_KEYS if design is None else _KEYS[1:]), TOTAL])
    notes = _check_columns(table.columns, path)
    designs = {} if design is None else {"": load_design(design, overrides)}
    cases = []
    for row in table.rows:
        with located(f"{path}, line {row.line}"):
            name = row.cells.get("design", "")
            if name not in designs:
                designs[name] = load_design(_locate(name, path), overrides)
            cases.append(_case(row, designs[name]))
    if design is not None and cases and all(row.cells.get("design") for row in table.rows):
        notes.append(f"{designs[''].name} is not used, since every row names its own design.")
    wanted = set(selection(parameter_sets, operations))
    if left_out := [
        c.line for c in cases if c.line and (c.parameter_set, c.operation) not in wanted
    ]:
        notes.append(line_note(left_out, "skipped, as not of a set and operation asked for."))
    chosen = [case for case in cases if (case.parameter_set, case.operation) in wanted]
    return Measured(chosen, notes + table.notes)


def _check_columns(columns: list[str], path: StrPath) -> list[str]:
    notes, knobs = [], set()
    for column in columns:
        if column in _KNOB_COLUMNS or column.startswith(_SECTIONS):
            with located(f"{path}, in its header"):
                knob = find_knob(_KNOB_COLUMNS.get(column, column)).name
            if knob in knobs:
                raise InputError(f"{path} has two columns for {knob}.")
            knobs.add(knob)
        elif column not in (*_KEYS, *QUANTITIES):
            hint = suggest(column, [*QUANTITIES, *KNOBS])
            notes.append(f"The column {quoted(column)} is no knob or phase: not used.{hint}")
    return notes


def _locate(name: str, table: StrPath) -> StrPath:
    """A design's file is looked for beside the table first."""
    if not name:
        raise InputError("the design is empty. Name one, or give --design.")
    beside = as_path(table).parent / name.replace("\\", "/")
    return beside if name.lower().endswith(".toml") and beside.is_file() else name


def _knob_value(knob: str, cell: str) -> object:
    """A spreadsheet writes a knob's number as it does a count."""
    with suppress(InputError):
        cell = str(parse_count(cell))
    return parse_knob(knob, cell)


def _case(row: Row, design: Design) -> Case:
    cells = {name: cell for name, cell in row.cells.items() if cell.lower() not in _NOT_MEASURED}
    knobs = {
        knob: _knob_value(knob, cells[column])
        for column, knob in _KNOB_COLUMNS.items()
        if column in cells
    }
    design = load_design(design, knobs)
    set_name = design.choose_set(row.cells["parameter_set"]).name
    [operation] = design.choose_operations(row.cells["operation"])
    counts = {}
    for quantity in filter(cells.__contains__, QUANTITIES):
        with located(f"under {quantity}"):
            counts[quantity] = parse_count(cells[quantity])
    if not counts:
        raise InputError("it has no count, for the total or for any phase.")
    return Case(design, set_name, operation, counts, line=row.line)
