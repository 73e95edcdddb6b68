"""Finds a CSV table's header and rows, and accounts for every line that could have held a row."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from frodosim.errors import InputError, line_note, quoted, suggest
from frodosim.files.arguments import StrPath

MAX_TITLE_ROWS = 50
DELIMITERS = ",;\t|"

# A spreadsheet's #N/A or #REF! is a cell, and starts no comment.
_COMMENT = re.compile(r"\s*#(?!(N/?[A-Z]|[^\sa-z,;|]+[!?])\s*[,;\t|])")
_NUMBER = re.compile(r"""["'+\s]*\d""")
_END = "\0"  # put after the last line; a cell takes it in only if its quote is still open


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column; stripped, and "" where empty


# A row of cells or a comment: its first line, its last, its cells, and whether it is a comment.
_Entry = tuple[int, int, list[str], bool]


class TableReader:
    """The table under the first row that names every required column. `rows` is read once."""

    def __init__(self, lines: Iterable[str], required: Iterable[str], path: StrPath) -> None:
        self._path, self._required = path, list(required)
        self._doubts: dict[str, list[int]] = {}
        rest = iter(lines)
        head = _head(rest)
        self._delimiter, self._header_line, self._header = self._find_header(head)
        self.columns = [name for name in self._header if name]  # in lower case, with _ for spaces
        if len(set(self.columns)) < len(self.columns):
            twice = next(name for name in self.columns if self.columns.count(name) > 1)
            raise self._error(self._header_line, f"two columns are named {quoted(twice)}.")
        self.rows = self._rows(chain(head, rest))

    @property
    def notes(self) -> list[str]:
        """The lines so far that were skipped, or may have been misread. A report must show them."""
        return [line_note(lines, doubt) for doubt, lines in self._doubts.items()]

    def _find_header(self, head: list[str]) -> tuple[str, int, list[str]]:
        candidates, stray_quote = [], None
        for delimiter in DELIMITERS:
            try:
                for line, _, cells, is_comment in self._entries(head, delimiter):
                    names = _column_names(cells)
                    merit = len({*self._required} & {*names}), not is_comment, -line, len(names)
                    candidates.append((merit, delimiter, line, names))
            except InputError as error:
                stray_quote = error
        if not candidates:
            raise stray_quote or InputError(f"{self._path} is empty.")
        (found, *_), delimiter, line, names = max(candidates, key=lambda each: each[0])
        if missing := [name for name in self._required if name not in names]:
            if not found and stray_quote:
                raise stray_quote
            if not found and len(names) < 2 and sum(map(_counts_as_row, head)) > MAX_TITLE_ROWS:
                fault = f"no header within the limit of {MAX_TITLE_ROWS} rows from its top."
            else:
                hints = (f" It has {quoted(n)}.{suggest(n, missing)}" for n in names)
                listed = f" Line {line} has {', '.join(map(quoted, names[:12]))}."
                fault = f"no column {missing[0]}.{next((h for h in hints if h[-1] == '?'), listed)}"
            raise InputError(f"{self._path} has {fault} It needs {', '.join(self._required)}.")
        return delimiter, line, names

    def _entries(self, lines: Iterable[str], delimiter: str) -> Iterator[_Entry]:
        numbered = enumerate(lines, start=1)
        for line, text in numbered:
            is_comment = "#" in text and _COMMENT.match(text) is not None
            if is_comment or '"' not in text:
                cells, last_line = text.split(delimiter), line
            else:
                onwards = chain([text], (more for _, more in numbered), [_END])
                reader = csv.reader(onwards, delimiter=delimiter, skipinitialspace=True)
                cells = [_END]
                with suppress(csv.Error):  # the cell has outgrown any that was meant
                    cells = next(reader)
                if cells[-1].endswith(_END):
                    raise self._error(line, "a quote is opened and never closed.")
                last_line = line + reader.line_num - 1
            if last_line > line or not text.isascii():
                cells = [cell.replace("\u200b", "") for cell in cells]
            cells = [*map(str.strip, cells)]
            if any(cells):
                yield line, last_line, cells, is_comment

    def _rows(self, lines: Iterable[str]) -> Iterator[Row]:
        header, last = self._header, self._header.index(self.columns[-1])
        even = len(header) if all(header) else None
        for line, last_line, cells, is_comment in self._entries(lines, self._delimiter):
            if last_line > line:
                self._check_quotes(line, last_line, cells)
            # Most rows are told from a repeated header by one cell.
            may_be_header = len(cells) > last and _column_name(cells[last]) == header[last]
            if line == self._header_line or (
                may_be_header and _column_names(cells)[: len(header)] == header
            ):
                continue
            if is_comment or line < self._header_line:
                filled = [cell for cell in cells if cell]
                if len(filled) >= max(len(self._required), 2) or any(map(_NUMBER.match, cells[1:])):
                    why = "a comment" if is_comment else "above the header"
                    self._doubt(f"skipped as {why}, though it looks like a row.", line)
            elif len(cells) == even:
                yield Row(line, dict(zip(header, cells, strict=True)))
            else:
                yield self._uneven_row(line, cells)

    def _check_quotes(self, line: int, last_line: int, cells: list[str]) -> None:
        """Two stray quotes make one cell of all that lies between them."""
        if max(cell.count(self._delimiter) for cell in cells) >= len(self.columns) - 1 > 0:
            raise self._error(line, f"a quote swallows the rows to line {last_line}.")
        lines = range(line, last_line + 1)
        self._doubt("read as one row, since a cell in quotes runs on.", *lines)

    def _uneven_row(self, line: int, cells: list[str]) -> Row:
        header, delimiter = self._header, self._delimiter
        if any(cells[len(header) :]):
            raise self._error(
                line,
                f"{len(cells)} cells under {len(header)} columns. "
                f"Put quotes around a value that holds {delimiter!r}.",
            )
        pairs = list(zip(header, cells, strict=False))
        named = dict.fromkeys(self.columns, "") | {name: cell for name, cell in pairs if name}
        if any(cell for name, cell in pairs[1:] if not name):  # the first is often an index
            self._doubt("a cell is skipped, since its column has no name.", line)
        joined = len(cells) < len(header) and any(delimiter in cell for cell in cells)
        if (joined or len(cells) > len(header)) and not all(named.values()):
            self._doubt("not as many cells as columns, so a value may have missed its own.", line)
        return Row(line, named)

    def _doubt(self, doubt: str, *lines: int) -> None:
        self._doubts.setdefault(doubt, []).extend(lines)

    def _error(self, line: int, fault: str) -> InputError:
        return InputError(f"{self._path}, line {line}: {fault}")


def _counts_as_row(line: str) -> bool:
    return bool(line.strip(f"{DELIMITERS} \n")) and not _COMMENT.match(line)


def _head(lines: Iterator[str]) -> list[str]:
    """The lines that may hold the header, and a row more."""
    head, rows = [], 0
    for line in lines:
        head.append(line)
        if (rows := rows + _counts_as_row(line)) > MAX_TITLE_ROWS:
            break
    return head


def _column_names(cells: list[str]) -> list[str]:
    """A header may be written as a comment, as numpy does."""
    first = re.sub(r"^#\s*(?=.)", "", cells[0])
    return [_column_name(cell) for cell in (first, *cells[1:])]


def _column_name(cell: str) -> str:
    return "_".join(cell.lower().strip('"').replace("-", " ").split()) or cell
