"""What a user may ask of a trace: its format and its window. Imports nothing that is slow."""

import re
from collections.abc import Collection
from pathlib import Path

from frodosim import _core
from frodosim.errors import InputError, quoted, suggest
from frodosim.files import StrPath
from frodosim.simulation.result import Result

SIGNAL_FORMATS = {"vcd": "waveforms", "json": "Perfetto", "png": "timeline", "svg": "timeline"}
FORMATS = SIGNAL_FORMATS | {"csv": "write log"}  # which is of one operation

_CYCLE = r"(\d[\d,_]{0,18})?"


def trace_format(path: StrPath, formats: Collection[str] = FORMATS) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in formats:
        *others, last = (f".{each}" for each in formats)
        raise InputError(f"{path}: a trace's name must end in {', '.join(others)} or {last}.")
    return suffix


def parse_window(text: str | None, result: Result) -> tuple[int, int] | None:
    """The cycles from BEGIN up to END, either of which may be left out, or those of a phase."""
    if text is None:
        return None
    word = text.strip().lower()
    if word in _core.PHASES:
        spans = [span for span in result.outcome.phase_spans if span[2] == word]
        if not spans:
            raise InputError(f"--window {word}: this {result.operation} has no such phase.")
        return spans[0][0], spans[-1][1]
    match = re.fullmatch(rf"{_CYCLE}\s*(?::|-|\.\.)\s*{_CYCLE}", word)
    if not match:
        raise InputError(
            f"--window takes BEGIN:END, such as 3000:5000, or a phase, not {quoted(text)}."
            + suggest(word, _core.PHASES)
        )
    first, last = (int(re.sub(r"\D", "", part)) if part else None for part in match.groups())
    begin, end = first or 0, result.cycles if last is None else min(last, result.cycles)
    if begin >= end:
        raise InputError(f"--window {word} holds none of the run's cycles, 0:{result.cycles}.")
    return begin, end
