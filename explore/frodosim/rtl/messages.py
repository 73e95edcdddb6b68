"""Tells a simulator's messages from a write log's rows, and finds one that reports a failure."""

import re
from collections.abc import Container, Iterable, Iterator

from frodosim.files.table_rows import DELIMITERS

_NUMBER = re.compile(r"[-+−']?\d[\d.,'’_\s]*(e[-+]?\d+)?|(0x|\d*'h)[\da-f]+")
# The word alone is not enough: in FrodoKEM an "error" is also a matrix. Nor is a count of none.
_FAILURE = re.compile(
    r"(?:\b(?:UVM_)?(?:FATAL|ERROR|FAIL(?:ED|URE)?)\b|(?:%|\*\* )(?:Fatal|Error)"
    r"|\b(?:[Ff]atal|[Ee]rror)(?=:|-\[)|\*[EF],|[Aa]ssertion.* failed)(?!\s*[:=]\s*0\s*$)"
)


def memory_name(cell: str) -> str:
    """Without any hierarchy before it, or the zeros with which Verilog pads a string."""
    return cell.lower().rpartition(".")[2].strip("\0 ")


class Messages:
    """What `blanked` has met so far. `failure` is the first such message, with its line."""

    def __init__(self) -> None:
        self.count = 0
        self.failure: tuple[int, str] | None = None

    def blanked(self, lines: Iterable[str], memories: Container[str]) -> Iterator[str]:
        """The lines, with an empty one for each message under the header.

        A line is a row, however malformed, if it has a number for a cycle or names a memory.
        """
        layout: tuple[str, int, int] | None = None
        in_quotes = False
        for number, line in enumerate(lines, start=1):
            if layout and (in_quotes or _is_row(line, *layout, memories)):
                in_quotes ^= line.count('"') % 2 == 1
                yield line
                continue
            if not self.failure and _FAILURE.search(line):
                self.failure = number, line.strip()
            header = _layout(line)
            is_message = layout and not header and line.strip(f"{DELIMITERS} \n")[:1] not in "#"
            layout = layout or header
            self.count += bool(is_message)
            yield "\n" if is_message else line


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip('" \t\n\u200b') for cell in line.lower().split(delimiter)]


def _layout(line: str) -> tuple[str, int, int] | None:
    """If this is the header: its delimiter, and the columns of the cycle and of the memory."""
    for delimiter in DELIMITERS:
        cells = _cells(line.lstrip("#"), delimiter)
        if "cycle" in cells and "memory" in cells:
            return delimiter, cells.index("cycle"), cells.index("memory")
    return None


def _is_row(line: str, delimiter: str, cycle: int, memory: int, known: Container[str]) -> bool:
    cells = _cells(line, delimiter)
    if memory < len(cells) and memory_name(cells[memory]) in known:
        return True
    return cycle < len(cells) and _NUMBER.fullmatch(cells[cycle]) is not None
