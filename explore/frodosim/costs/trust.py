"""How far a figure can be trusted: its basis, its range, and the prices behind that range."""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from frodosim.costs.curve import doublings_outside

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
    def of(cls, basis: str, spreads: Spreads, most: float = 1.0) -> "Trust":
        """The range is the worst case, with every price at an end. It stops at `most`."""
        error = sum(map(abs, spreads.values()))
        kept = {name: spread / max(1.0, error / most) for name, spread in spreads.items() if spread}
        return cls(basis, round(min(error, most), 4), kept)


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


def widened(error: float, doublings: float) -> tuple[str, float]:
    """A basis and a range. Leaving out an end point tests one doubling; each more adds as much."""
    return "extrapolated" if doublings else "interpolated", error * max(1.0, doublings)


def by_lanes(figure: str, error: float, lanes: int, measured: Collection[int]) -> Trust:
    """One price for each power of two, so that designs of like widths err alike."""
    basis, error = widened(error, doublings_outside(lanes, measured))
    below = 1 << lanes.bit_length() - 1
    beyond = math.log2(lanes / below)
    shares = {below: 1 - beyond, 2 * below: beyond}
    return Trust.of(basis, {f"{figure} at {t} lanes": error * s for t, s in shares.items()})
