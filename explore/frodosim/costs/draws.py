"""Many designs' figures at many plausible prices, with each price drawn once for them all."""

import zlib
from collections.abc import Container, Sequence
from functools import cached_property

import numpy as np

from frodosim.costs.cost import ENERGY_PRICES, Cost
from frodosim.costs.energy import Activity
from frodosim.costs.trust import Spreads

_EXACT: Spreads = {}
_LEAST_SHARE = 0.01  # a range of 100% must not reach zero, which would win every contest


class Plausible:
    """Costs in one technology, each with the activity of its workload.

    A draw gives each of `prices` a place in its range, from -1 (cheap) to 1 (dear).
    """

    def __init__(self, costs: Sequence[Cost], activities: Sequence[Activity]) -> None:
        self._costs, self._activities = costs, activities
        paths = [cost.paths or ((1000 / cost.frequency_mhz, _EXACT),) for cost in costs]
        # A design with fewer paths than another repeats its last, which changes no maximum.
        ranks = [[own[min(i, len(own) - 1)] for own in paths] for i in range(max(map(len, paths)))]
        areas = [cost.area_trust.spreads for cost in costs]
        in_paths = (spreads for own in paths for _, spreads in own)
        in_blocks = (spreads for cost in costs for spreads in cost.drain_spreads.values())
        self.prices = sorted({*ENERGY_PRICES}.union(*areas, *in_paths, *in_blocks))
        self._area = np.array([cost.size for cost in costs]), self._matrix(areas)
        self._paths = [
            (np.array([ns for ns, _ in rank]), self._matrix([spreads for _, spreads in rank]))
            for rank in ranks
        ]
        self._mhz = np.array([cost.frequency_mhz for cost in costs])
        self._cycles = np.array([counts["cycles"] for counts in activities])

    @cached_property
    def _power(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each design's figure, its spreads, and the share of it that is leakage."""
        watts = np.array([cost.power_w for cost in self._costs])
        leaked = np.array([cost.leakage_w for cost in self._costs]) / watts
        return watts, self._matrix([cost.power_spreads for cost in self._costs]), leaked

    @cached_property
    def _energy(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        pairs = zip(self._costs, self._activities, strict=True)
        energies = [cost.energy(counts) for cost, counts in pairs]
        uj = np.array([energy.uj for energy in energies])
        leaked = np.array([energy.leakage_uj for energy in energies]) / uj
        return uj, self._matrix([energy.spreads for energy in energies]), leaked

    def _matrix(self, designs: Sequence[Spreads]) -> np.ndarray:
        rows = {name: row for row, name in enumerate(self.prices)}
        matrix = np.zeros((len(rows), len(designs)))
        for column, spreads in enumerate(designs):
            for name, spread in spreads.items():
                matrix[rows[name], column] = spread
        return matrix

    def draw(self, count: int, seed: int = 0) -> np.ndarray:
        """Uniform draws, one to a row. A price's own do not depend on which others there are."""
        draws = np.empty((count, len(self.prices)))
        for column, name in enumerate(self.prices):
            stream = np.random.default_rng([seed, zlib.crc32(name.encode())])
            draws[:, column] = stream.uniform(-1, 1, count)
        return draws

    def figures(
        self, draws: np.ndarray, wanted: Container[str] = ("power_w", "energy_uj")
    ) -> dict[str, np.ndarray]:
        """By column of the tables, a row for each draw and a column for each design.

        Power and energy take the longest, and are left out unless they are `wanted`.
        """

        def at_draws(nominal: np.ndarray, spreads: np.ndarray) -> np.ndarray:
            return np.asarray(nominal * np.maximum(1 + draws @ spreads, _LEAST_SHARE))

        period_ns = np.maximum.reduce([at_draws(*path) for path in self._paths])
        slowdown = period_ns / np.maximum.reduce([ns for ns, _ in self._paths])
        area, mhz = at_draws(*self._area), self._mhz / slowdown
        time_ms = self._cycles / mhz / 1000
        figures = {
            self._costs[0].technology.area_column: area,
            "frequency_mhz": mhz,
            "time_ms": time_ms,
            "time_area": time_ms * area,
        }
        if "power_w" in wanted:
            watts, spreads, leaked = self._power
            figures["power_w"] = at_draws(watts, spreads) * (leaked + (1 - leaked) / slowdown)
        if "energy_uj" in wanted:
            uj, spreads, leaked = self._energy
            figures["energy_uj"] = at_draws(uj, spreads) * (1 + leaked * (slowdown - 1))
        return figures
