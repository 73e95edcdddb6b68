"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from frodosim.errors import InputError, quoted, suggest
from frodosim.files import StrPath, read_text, write_atomic
from frodosim.files.reading import MIB

MAX_TABLE_BYTES = 16 * MIB
MAX_TABLE_ROWS = 200_000
MAX_TABLE_LINES = 1_000_000  # with comments and empty rows
MAX_TITLE_ROWS = 50
_DELIMITERS = ",;\t|"


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column; stripped, and "" where empty


class Table(NamedTuple):
    columns: list[str]  # in lower case, with _ for spaces and hyphens
    rows: list[Row]


def read_table(path: StrPath, required: Iterable[str] = ()) -> Table:
    """Reads the table under the first row that names every required column.

    Takes any usual delimiter, and passes over titles, # comments, empty rows and repeated headers.
    """
    text = _without_empty_end(read_text(path, MAX_TABLE_BYTES))
    if text.count("\n") > MAX_TABLE_LINES:
        raise InputError(f"{path} has more than the limit of {MAX_TABLE_LINES:,} lines.")
    try:
        delimiter, header_line, header = _find_header(text, list(required), path)
        columns = [name for name in header if name]
        if len(set(columns)) < len(columns):
            twice = next(name for i, name in enumerate(columns) if name in columns[:i])
            raise InputError(f"{path}, line {header_line}: two columns are named {quoted(twice)}.")
        rows: list[Row] = []
        for line, cells in _records(text, delimiter):
            if line <= header_line or _is_header(cells, header):
                continue
            if any(cell.count(delimiter) >= len(columns) and "\n" in cell for cell in cells):
                raise InputError(f"{path}: a quote that opens before line {line} swallows rows.")
            if any(cells[len(header) :]):
                raise InputError(
                    f"{path}, line {line}: {len(cells)} cells under {len(header)} columns. "
                    f"Put quotes around a value that holds {delimiter!r}."
                )
            if len(rows) == MAX_TABLE_ROWS:
                raise InputError(f"{path} has more than the limit of {MAX_TABLE_ROWS:,} rows.")
            named = {name: cell for name, cell in zip(header, cells, strict=False) if name}
            rows.append(Row(line, dict.fromkeys(columns, "") | named))
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV table: {error}.") from None
    return Table(columns, rows)


def parse_count(text: str) -> int:
    """A whole number as people write it: 208132, 208,132, 208 132, 208132.0 or 2.08132E+05."""
    digits = re.sub(r"(?<=\d)[\s'’_](?=\d{3}(?!\d))", "", text.strip().lstrip("'+"))
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
        raise InputError(f"{quoted(text)} is ambiguous. Write it without the point.")
    grouped = r"[1-9]\d{0,2}(?:(?:,\d{2})*(?:,\d{3})+(?:\.0+)?|(?:\.\d{3})+(?:,0+)?)"
    if re.fullmatch(grouped, digits):
        digits = re.sub(r"[.,]", "", re.sub(r"[.,]0{1,2}$", "", digits))
    if re.fullmatch(r"\d{1,18}([.,]\d{1,18})?([eE]\+?\d{1,2})?", digits):
        number = Decimal(digits.replace(",", "."))
        if int(number.as_tuple().exponent) > 0:
            raise InputError(f"{quoted(text)} has been rounded. Write all of its digits.")
        if number == int(number):
            return int(number)
    raise InputError(f"{quoted(text)} is not a whole number of 0 or more.")


def safe_cell(value: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def csv_text(rows: Iterable[Mapping[str, object]], columns: Sequence[str] | None = None) -> str:
    """Rows as CSV, with None as an empty cell. The columns default to every key, in order."""
    if columns is None:
        rows = list(rows)
        columns = list(dict.fromkeys(key for row in rows for key in row))
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_written, columns))
    writer.writerows([_written(row.get(column)) for column in columns] for row in rows)
    return out.getvalue()


def write_table(
    path: StrPath, rows: Iterable[Mapping[str, object]], columns: Sequence[str] | None = None
) -> None:
    write_atomic(path, csv_text(rows, columns))


def _written(value: object) -> object:
    # The csv module leaves a lone CR unquoted, where it would start a new row.
    return safe_cell(value.replace("\r", "\n")) if isinstance(value, str) else value


def _without_empty_end(text: str) -> str:
    """A spreadsheet may save a million empty rows under its table."""
    end = text.find("\n", len(text.rstrip(f"{_DELIMITERS} \n")))
    return text if end < 0 else text[: end + 1]


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.lower())


def _is_header(cells: list[str], header: list[str]) -> bool:
    return all(_column_name(cell) == name for cell, name in zip(cells, header, strict=False)) and (
        len(cells) >= len(header)
    )


def _records(text: str, delimiter: str) -> Iterable[tuple[int, list[str]]]:
    lines = ("\n" if line.lstrip().startswith("#") else line for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for record in reader:
        cells = [cell.replace("\u200b", "").strip() for cell in record]
        if any(cells):
            yield reader.line_num, cells


def _find_header(text: str, required: list[str], path: StrPath) -> tuple[str, int, list[str]]:
    candidates = [
        (delimiter, line, [_column_name(cell) for cell in cells])
        for delimiter in _DELIMITERS
        for line, cells in islice(_records(text, delimiter), MAX_TITLE_ROWS if required else 1)
    ]
    if not candidates:
        raise InputError(f"{path} is empty.")
    best = max(candidates, key=lambda each: (len({*required} & {*each[2]}), -each[1], len(each[2])))
    if missing := [name for name in required if name not in best[2]]:
        hints = {suggest(name, missing): name for name in best[2] if name not in required}
        hint = next((f" It has {quoted(name)}.{hint}" for hint, name in hints.items() if hint), "")
        raise InputError(
            f"{path} has no column {missing[0]}.{hint} It needs {', '.join(required)}."
        )
    return best
