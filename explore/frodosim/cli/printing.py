"""How commands print: aligned tables, wrapped prose and JSON, with users' text kept inert."""

import json
import math
import re
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NUMERIC = re.compile(r"[-+−±<>≤≥~]?\s?\d[\d,.]*(\s?(%|×|x|k|M|ms|s|MHz|W|kB|MB))?\*?|[-–—]")
_PROSE_WIDTH = 100


def printable(text: str) -> str:
    """Text with the control characters that a terminal would obey spelled out."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]], indent: str = "") -> str:
    """Columns of numbers align right, and others left. An int gets commas, and None is empty."""
    body = [[_cell(value) for value in row] for row in rows]
    titles = [_cell(title) for title in header]
    columns = []
    for title, *cells in zip(titles, *body, strict=True):
        width = max(map(len, [title, *cells]))
        numeric = all(_NUMERIC.fullmatch(cell) for cell in cells if cell)
        column = [title, "─" * width, *cells] if any(titles) else cells
        columns.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in column])
    return "\n".join(indent + "  ".join(line).rstrip() for line in zip(*columns, strict=True))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], indent: str = "") -> None:
    print(format_table(header, rows, indent))


def print_text(text: str = "", indent: str = "") -> None:
    """Prints prose, wrapping each of its lines."""
    for line in printable(text).split("\n"):
        wrapped = textwrap.wrap(
            line, _PROSE_WIDTH - len(indent), break_long_words=False, break_on_hyphens=False
        )
        print("\n".join(indent + part for part in wrapped))


def print_knob_notes(notes: Iterable[Iterable[str]]) -> None:
    """Each is a knob, a kind and a text. Knobs of which the same is said share a line."""
    knobs: dict[tuple[str, str], list[str]] = {}
    for knob, kind, text in notes:
        knobs.setdefault((kind, text), []).append(knob)
    for (kind, text), names in knobs.items():
        print_text(f"{kind.capitalize()}: {', '.join(names)}. {text}")


def print_heading(text: str) -> None:
    print(f"\x1b[1m{printable(text)}\x1b[0m" if sys.stdout.isatty() else printable(text))


def print_note(text: str) -> None:
    """A remark on stderr, which leaves stdout to the result."""
    print(printable(text), file=sys.stderr)


def print_json(document: object) -> None:
    """Strict JSON: bytes become hex, paths text, and NaN null."""
    print(json.dumps(_plain(document), indent=2, allow_nan=False, default=str))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else re.sub(r"[\t\n]", " ", printable(str(value)))


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):  # from numpy or pandas
        value = value.tolist()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value.hex() if isinstance(value, bytes) else value
