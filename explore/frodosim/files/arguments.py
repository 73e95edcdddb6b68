"""Checks what callers pass to the public functions, so that a slip gets an error that names it."""

import os
from pathlib import Path
from typing import Any

from frodosim.errors import InputError, quoted

StrPath = str | os.PathLike[str]


def as_whole(value: Any, name: str, minimum: int = 0, maximum: int | None = None) -> int:
    """A whole number within bounds. It may be numpy's, or a float such as 1e6."""
    number = value.tolist() if hasattr(value, "tolist") else value
    is_whole = isinstance(number, int | float) and not isinstance(number, bool) and number % 1 == 0
    if is_whole and minimum <= number and (maximum is None or number <= maximum):
        return int(number)
    bounds = f"of {minimum:,} or more" if maximum is None else f"from {minimum:,} to {maximum:,}"
    raise InputError(f"{name} must be a whole number {bounds}, not {quoted(value)}.")


def as_bytes(value: Any, name: str) -> bytes:
    """The content of any buffer. `bytes()` alone would take the number 5 for five zeros."""
    try:
        return value if type(value) is bytes else bytes(memoryview(value))
    except TypeError:
        hint = " For hex, use bytes.fromhex." if isinstance(value, str) else ""
        raise InputError(f"{name} must be bytes, not {type(value).__name__}.{hint}") from None


def as_path(value: object) -> Path:
    """With `~` expanded. A name such as `~old.csv`, which is no user's home, stays as it is."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text or "\0" in text:
        raise InputError(f"{quoted(value)} is not the name of a file or a folder.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser would raise)
