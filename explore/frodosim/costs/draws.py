"""Many designs' figures at many plausible prices, with each price drawn once for them all."""

import zlib
from collections.abc import Sequence

import numpy as np

from frodosim.costs.cost import Cost
from frodosim.costs.energy import Activity
from frodosim.costs.trust import Spreads

_EXACT: Spreads = {}
_LEAST_SHARE = 0.01  # a range of 100% must not reach zero, which would win every contest


class Plausible:
    """Costs in one technology, each with the activity of its workload.

    A draw gives each of `prices` a place in its range, from -1 (cheap) to 1 (dear).
    """

    def __init__(self, costs: Sequence[Cost], activities: Sequence[Activity]) -> None:
        energies = [cost.energy(each) for cost, each in zip(costs, activities, strict=True)]
        paths = [cost.paths or ((1000 / cost.frequency_mhz, _EXACT),) for cost in costs]
        # A design with fewer paths than another repeats its last, which changes no maximum.
        ranks = [[own[min(i, len(own) - 1)] for own in paths] for i in range(max(map(len, paths)))]
        areas = [cost.area_trust.spreads for cost in costs]
        powers = [cost.power_spreads for cost in costs]
        in_energy = [energy.spreads for energy in energies]
        in_paths = [spreads for own in paths for _, spreads in own]
        self.prices = sorted(set().union(*areas, *powers, *in_energy, *in_paths))

        self._area_column = costs[0].technology.area_column
        self._area = np.array([cost.size for cost in costs]), self._matrix(areas)
        self._power = np.array([cost.power_w for cost in costs]), self._matrix(powers)
        self._energy = np.array([energy.uj for energy in energies]), self._matrix(in_energy)
        self._paths = [
            (np.array([ns for ns, _ in rank]), self._matrix([spreads for _, spreads in rank]))
            for rank in ranks
        ]
        self._mhz = np.array([cost.frequency_mhz for cost in costs])
        self._cycles = np.array([counts["cycles"] for counts in activities])
        self._leaked_energy = np.array([each.leakage_uj / each.uj for each in energies])
        self._leaked_power = np.array([cost.leakage_w / cost.power_w for cost in costs])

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

    def figures(self, draws: np.ndarray) -> dict[str, np.ndarray]:
        """By column of the tables, a row for each draw and a column for each design."""

        def at_draws(nominal: np.ndarray, spreads: np.ndarray) -> np.ndarray:
            return np.asarray(nominal * np.maximum(1 + draws @ spreads, _LEAST_SHARE))

        period_ns = np.maximum.reduce([at_draws(*path) for path in self._paths])
        slowdown = period_ns / np.maximum.reduce([ns for ns, _ in self._paths])
        area, mhz = at_draws(*self._area), self._mhz / slowdown
        time_ms = self._cycles / mhz / 1000
        power_factor = self._leaked_power + (1 - self._leaked_power) / slowdown
        return {
            self._area_column: area,
            "frequency_mhz": mhz,
            "power_w": at_draws(*self._power) * power_factor,
            "time_ms": time_ms,
            "energy_uj": at_draws(*self._energy) * (1 + self._leaked_energy * (slowdown - 1)),
            "time_area": time_ms * area,
        }
