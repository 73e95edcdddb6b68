"""What frodosim raises, and how a message quotes its cause and suggests a fix.

On the command line, bad input gives status 2 and a failed check 1.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import groupby

from frodosim._core import DesignError, InputError, SimulationError

__all__ = ["CheckError", "DesignError", "InputError", "SimulationError"]

_QUOTED_CHARACTERS = 60


class CheckError(RuntimeError):
    """A simulation finished, but its bytes are not the ones expected."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Puts `place`, such as a file and a line, before the message of bad input in the block."""
    try:
        yield
    except (DesignError, InputError) as error:
        error.args = (f"{place}: {error}",)
        raise


def cause(error: Exception) -> str:
    """The system's reason for an OSError, without its number and its path."""
    return str(getattr(error, "strerror", None) or error).lower()


def line_note(lines: list[int], remark: str) -> str:
    """A remark on some lines of a user's file: "Lines 3, 7 to 9: remark"."""
    runs = (
        [line for _, line in run] for _, run in groupby(enumerate(lines), lambda p: p[1] - p[0])
    )
    listed = ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"Line{'s' * (len(lines) > 1)} {listed}: {remark}"


def counted(number: float, thing: str) -> str:
    return f"{number:,.15g} {thing}{'s' * (number != 1)}"


def quoted(value: object) -> str:
    """A user's value as it should stand in a message: in quotes, escaped, and cut if long."""
    text = repr(value)
    return text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "…"


def suggest(word: str, options: Iterable[str]) -> str:
    """Returns " Did you mean X?" for the nearest option, or "" if none is near."""
    word = word[:_QUOTED_CHARACTERS].lower()
    spelled = {option.lower(): option for option in options}
    near = [option for option in spelled if option.endswith(f".{word}")]
    near = near or get_close_matches(word, spelled, n=1)
    return f" Did you mean {spelled[near[0]]}?" if near else ""
