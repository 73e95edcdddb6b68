"""Takes checked values out of one table of a technology file, and says where a bad one is."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from frodosim.errors import InputError, quoted, suggest

MAX_ROWS = 64
_SMALLEST, _LARGEST = 1e-9, 1e9


class Fields:
    """A TOML table that may hold only the given keys, in any letter case."""

    def __init__(self, table: object, place: str, keys: Sequence[str]) -> None:
        self._place = place
        if not isinstance(table, dict):
            raise InputError(f"{place} must be a table, with the keys {', '.join(keys)}.")
        self._values = {key.lower(): value for key, value in table.items()}
        if len(self._values) < len(table):
            raise self.error("two keys differ only in letter case.")
        for key in self._values:
            if key not in keys:
                hint = suggest(key, keys) or f" The keys here are {', '.join(keys)}."
                raise self.error(f"unknown key {quoted(key)}.{hint}")

    def error(self, message: str) -> InputError:
        return InputError(f"{self._place}: {message}")

    def value(self, key: str, default: object = None) -> Any:
        """Whatever stands under the key. Without a default, it must be there."""
        if key not in self._values and default is None:
            raise self.error(f"{key} is missing.")
        return self._values.get(key, default)

    def text(self, key: str, default: str | None = None) -> str:
        value = self.value(key, default)
        if not isinstance(value, str):
            raise self.error(f"{key} must be text in quotes, not {quoted(value)}.")
        return value

    def number(self, key: str, default: float | None = None, *, zero: bool = False) -> float:
        """A number above zero, or zero too if that is allowed."""
        value = self.value(key, default)
        if isinstance(value, str):
            with suppress(ValueError):
                value = float(value)
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if not is_number or not (_SMALLEST <= value <= _LARGEST or (zero and value == 0)):
            allowed = f"{'0 or ' * zero}a number from {_SMALLEST:g} to {_LARGEST:g}"
            raise self.error(f"{key} must be {allowed}, not {quoted(value)}.")
        return float(value)

    def count(self, key: str, default: int | None = None, *, zero: bool = False) -> int:
        value = self.number(key, default, zero=zero)
        if not value.is_integer():
            raise self.error(f"{key} must be a whole number, not {value:g}.")
        return int(value)

    def numbers(self) -> dict[str, float]:
        """Every value, each zero or more."""
        return {key: self.number(key, zero=True) for key in self._values}

    def table(self, key: str, keys: Sequence[str], *, optional: bool = False) -> Fields:
        return Fields(self.value(key, {} if optional else None), f"{self._place}: {key}", keys)

    def rows(self, key: str, keys: Sequence[str], fewest: int = 1) -> list[Fields]:
        rows = self.value(key)
        if not isinstance(rows, list) or not fewest <= len(rows) <= MAX_ROWS:
            raise self.error(f"{key} must be a list of {fewest} to {MAX_ROWS} tables.")
        return [Fields(row, f"{self._place}: {key} {i}", keys) for i, row in enumerate(rows, 1)]
