"""What arrives and when: Poisson arrivals from a seed, or the user's own."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from frodosim.design import Design
from frodosim.errors import InputError, located, quoted
from frodosim.files import StrPath
from frodosim.files.arguments import as_whole
from frodosim.files.tables import open_table

USUAL_REQUESTS = 10_000
MOST_REQUESTS = 10_000_000

_MS_IN = {"time_ms": Decimal(1), "time_s": Decimal(1000), "time_us": Decimal("0.001")}
_SPREADSHEET_ROUNDS = 10**6  # from here up, 1.76705E+12 is a longer number that was cut short
_TIMESTAMP_MS = 10**9  # from here up, a time is a date
_KEEP_DIGITS = "Export the log again, with every digit of its times."

Mix = Mapping[tuple[str, str], float]  # a weight for each parameter set and operation


class Kind(NamedTuple):
    """One engine does a request's operations, one after another."""

    parameter_set: str
    operations: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.parameter_set} {'+'.join(self.operations)}"


@dataclass(frozen=True)
class Requests:
    kinds: tuple[Kind, ...]
    shares: NDArray[np.float64]  # of each kind, in the long run
    times_ms: NDArray[np.float64]  # of each request
    kind_of: NDArray[np.int64]  # of each request: an index into `kinds`
    rate_per_s: float
    seed: int | None = None  # None for the user's own
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.times_ms)

    def at_rate(self, rate_per_s: float, count: int) -> Self:
        """Poisson arrivals of the same mix."""
        seed = self.seed or 0
        # One stream each, so that a longer run begins as a shorter one does.
        gaps, picks = (np.random.default_rng([seed, i]).random(count) for i in range(2))
        times = np.cumsum(-np.log1p(-gaps)) * 1000 / rate_per_s
        kind_of = np.searchsorted(np.cumsum(self.shares)[:-1], picks, side="right")
        return replace(self, times_ms=times, kind_of=kind_of, rate_per_s=rate_per_s, seed=seed)

    def at_once(self, count: int) -> Self:
        """The user's own keep their order, which decides how often a held key is replaced."""
        if self.seed is not None:
            return self.at_rate(math.inf, count)
        return replace(self, times_ms=np.zeros(count), kind_of=np.resize(self.kind_of, count))


def positive(value: object, name: str) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) < math.inf:
        return float(value)
    raise InputError(f"{name} must be a number above zero, not {quoted(value)}.")


def kind_on(design: Design, parameter_set: str | None, operation: str | None) -> Kind:
    """The kind of that name, such as "keygen+decaps", if the design supports it."""
    supported = design["supports.operations"]
    if operation is None:
        operation = "encaps" if "encaps" in supported else supported[0]
    steps = tuple(design.choose_operations(str(operation).split("+")))
    return Kind(design.choose_set(parameter_set).name, steps)


def poisson(
    weights: Iterable[tuple[Kind, float]], rate_per_s: float, count: int, seed: int
) -> Requests:
    totals: dict[Kind, float] = {}
    for kind, weight in weights:
        if weight != 0:
            totals[kind] = totals.get(kind, 0) + positive(weight, f"the weight of {kind}")
    if not totals:
        raise InputError("the mix has no kind of request with a weight above zero.")
    shares = np.array([*totals.values()]) / sum(totals.values())
    empty = Requests(
        tuple(totals), shares, np.empty(0), np.empty(0, np.int64), 0, as_whole(seed, "seed")
    )
    return empty.at_rate(
        positive(rate_per_s, "the rate"), as_whole(count, "requests", 1, MOST_REQUESTS)
    )


def read_arrivals(
    path: StrPath, design: Design, parameter_set: str | None, operation: str | None
) -> Requests:
    """A table of times, in which `parameter_set` and `operation` override the arguments."""
    column = _time_column(path)
    spelled: dict[tuple[str | None, str | None], Kind] = {}
    lines: list[int] = []
    texts, kinds = [], []
    with open_table(path, [column]) as table:
        for line, cells in table.rows:
            if len(lines) == MOST_REQUESTS:
                raise InputError(f"{path} has more than the limit of {MOST_REQUESTS:,} requests.")
            name = cells.get("parameter_set") or parameter_set, cells.get("operation") or operation
            if name not in spelled:
                with located(f"{path}, line {line}"):
                    spelled[name] = kind_on(design, *name)
            lines.append(line)
            texts.append(cells[column])
            kinds.append(spelled[name])
        notes = [f"{path}: {note}" for note in table.notes]
        if unread := [c for c in table.columns if c not in (column, "parameter_set", "operation")]:
            notes.append(f"{path}: these columns are not used: {', '.join(unread)}.")
    if not lines:
        raise InputError(f"{path} has no requests under its header.")
    times = _times(texts, lines, path, column)
    tied = sum(map(Decimal.__eq__, times, times[1:])) / len(times)
    if tied >= 0.25 and times[0] >= _TIMESTAMP_MS:
        if all(time % 1000 == 0 for time in times):
            raise InputError(
                f"{path}: the times have lost their digits: they are whole seconds, and {tied:.0%} "
                f"repeat the one before. {_KEEP_DIGITS} For a real burst, count from 0."
            )
        notes.append(f"{path}: {tied:.0%} of the times repeat the one before, and so are bursts.")
    # From the first, exactly: a log's times may count from 1970.
    return _listed(np.array([float(time - times[0]) for time in times]), kinds, notes)


def _time_column(path: StrPath) -> str:
    for name in _MS_IN:
        with suppress(InputError), open_table(path, [name]):
            return name
    with open_table(path) as table:
        raise InputError(
            f"{path} has the columns {quoted(', '.join(table.columns))}, and needs one named "
            "time_ms, time_s or time_us."
        )


def given_arrivals(times_ms: Iterable[float], kind: Kind) -> Requests:
    try:
        times = np.array(list(times_ms), dtype=float, ndmin=1)
    except (TypeError, ValueError):
        times = np.empty(0)
    if times.ndim != 1 or not len(times) or not np.isfinite(times).all():
        raise InputError("arrivals must be a file, or one or more times in milliseconds.")
    if len(early := np.flatnonzero(np.diff(times) < 0)):
        raise InputError(f"arrivals[{early[0] + 1}] is before the arrival ahead of it. Sort them.")
    return _listed(times - times[0], [kind] * len(times), [])


def _listed(times_ms: NDArray[np.float64], kinds: list[Kind], notes: list[str]) -> Requests:
    numbers = {kind: number for number, kind in enumerate(dict.fromkeys(kinds))}
    kind_of = np.array([numbers[kind] for kind in kinds], np.int64)
    gaps, span = len(kinds) - 1, float(times_ms[-1])
    rate = 1000 * gaps / span if span else math.inf if gaps else 0
    shares = np.bincount(kind_of) / len(kinds)
    return Requests(tuple(numbers), shares, times_ms, kind_of, rate, None, tuple(notes))


def _times(texts: list[str], lines: list[int], path: StrPath, column: str) -> list[Decimal]:
    """In milliseconds."""
    grouped = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
    decimal_comma = any("," in text and not grouped.fullmatch(text) for text in texts)
    if not decimal_comma and not any("." in text or text.count(",") > 1 for text in texts):
        for line, text in zip(lines, texts, strict=True):
            if "," in text:
                raise InputError(
                    f"{path}, line {line}: {quoted(text)} is ambiguous. Write it with a decimal "
                    "point, or without the comma."
                )
    times: list[Decimal] = []
    for line, text in zip(lines, texts, strict=True):
        plain = re.sub(r"(?<=\d)[\s'’_](?=\d{3}(?!\d))", "", text)
        if decimal_comma and ("," in plain or re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", plain)):
            plain = plain.replace(".", "").replace(",", ".")
        plain = plain.replace(",", "")
        if not re.fullmatch(r"\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?", plain):
            raise InputError(
                f"{path}, line {line}: {column} is {quoted(text)}, not a time of 0 or more."
            )
        time = Decimal(plain)
        if time >= _SPREADSHEET_ROUNDS and int(time.as_tuple().exponent) > 0:
            raise InputError(
                f"{path}, line {line}: {quoted(text)} has been rounded, and has lost its digits. "
                + _KEEP_DIGITS
            )
        times.append(time * _MS_IN[column])
        if len(times) > 1 and times[-1] < times[-2]:
            raise InputError(
                f"{path}, line {line}: the times are out of order, as {quoted(text)} is before "
                f"the one above it. Sort the table by {column}."
            )
    return times
