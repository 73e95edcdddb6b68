"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from frodosim.errors import InputError, quoted
from frodosim.files import StrPath, read_text, write_atomic
from frodosim.files.reading import MIB, stream_lines
from frodosim.files.table_rows import DELIMITERS, TableReader
from frodosim.files.table_rows import Row as Row

MAX_TABLE_BYTES = 16 * MIB
MAX_TABLE_ROWS = 200_000
MAX_TABLE_LINES = 1_000_000  # with comments and empty rows


class Table(NamedTuple):
    columns: list[str]  # in lower case, with _ for spaces and hyphens
    rows: list[Row]
    notes: list[str]  # on lines that were skipped, or may have been misread


def read_table(path: StrPath, required: Iterable[str] = ()) -> Table:
    """Reads the table under the first row that names every required column.

    Takes any usual delimiter, and passes over titles, # comments, empty rows and repeated headers.
    """
    text = _without_empty_end(read_text(path, MAX_TABLE_BYTES))
    if text.count("\n") > MAX_TABLE_LINES:
        raise InputError(f"{path} has more than the limit of {MAX_TABLE_LINES:,} lines.")
    reader = TableReader(io.StringIO(text), required, path)
    rows = list(islice(reader.rows, MAX_TABLE_ROWS + 1))
    if len(rows) > MAX_TABLE_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_TABLE_ROWS:,} rows.")
    return Table(reader.columns, rows, reader.notes)


@contextmanager
def open_table(path: StrPath, required: Iterable[str] = ()) -> Iterator[TableReader]:
    """As `read_table`, but a row at a time, for a table of any size."""
    with closing(stream_lines(path)) as lines:
        yield TableReader(lines, required, path)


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
    end = text.find("\n", len(text.rstrip(f"{DELIMITERS} \n")))
    return text if end < 0 else text[: end + 1]
