"""How far a figure can be trusted: its basis, its range, and the prices behind that range."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

BASES = ("measured", "interpolated", "extrapolated")  # from the strongest to the weakest

# By the name of an uncertain price: the share by which a figure grows if that price is at the dear
# end of its range. Designs that share a name share that error. For a clock it is of the period.
Spreads = Mapping[str, float]


class Trust(NamedTuple):
    """Where a figure comes from, and its range: the figure times 1 ± `error`."""

    basis: str
    error: float
    spreads: Spreads = {}  # noqa: RUF012

    @classmethod
    def of(cls, basis: str, spreads: Spreads) -> Trust:
        """The range is the worst case, with every price at an end. It stops at 100%."""
        error = sum(map(abs, spreads.values()))
        kept = {name: spread / max(1.0, error) for name, spread in spreads.items() if spread}
        return cls(basis, round(min(error, 1.0), 4), kept)


def weaker(*bases: str) -> str:
    """The least trustworthy of some bases."""
    return max(bases, key=BASES.index)


def mixed(parts: Iterable[tuple[float, Spreads]]) -> dict[str, float]:
    """The spreads of a sum, from each part's share of it and that part's own spreads."""
    result: dict[str, float] = {}
    for share, spreads in parts:
        for name, spread in spreads.items():
            result[name] = result.get(name, 0.0) + share * spread
    return result
