"""Many designs' figures at many plausible prices, with each price drawn once for them all."""

import zlib
from collections.abc import Container, Sequence
from functools import cached_property

import numpy as np

from frodosim.costs.cost import Cost, area_columns, share_of
from frodosim.costs.energy import Activity
from frodosim.costs.trust import Spreads

_LEAST_SHARE = 0.01  # a range of 100% must not reach zero, which would win every contest
_COUNTED = ("dsp", "bram", "io_bram")  # whole blocks, which no price moves


class Plausible:
    """Costs in one technology, each with the activity of its workload.

    A draw gives each of `prices` a place in its range, from -1 (cheap) to 1 (dear).
    """

    def __init__(self, costs: Sequence[Cost], activities: Sequence[Activity]) -> None:
        self._costs, self._activities = costs, activities
        self._technology = costs[0].technology
        named = [cost.area_trust.spreads for cost in costs]
        named += [cost.power_trust.spreads for cost in costs]
        named += [spreads for cost in costs for _, spreads in cost.paths]
        named += [of for c in costs for b in c.blocks for of in (b.spreads, b.drain.spreads)]
        self.prices = sorted(set[str]().union(*named))
        self._area_spreads = self._matrix([cost.area_trust.spreads for cost in costs])
        areas = [area_columns(self._technology, cost.blocks, exact=True) for cost in costs]
        self._areas = {name: np.array([each[name] for each in areas]) for name in areas[0]}
        # A design with fewer paths than another repeats its last, which changes no maximum.
        most = max(len(cost.paths) for cost in costs)
        ranks = [[c.paths[min(i, len(c.paths) - 1)] for c in costs] for i in range(most)]
        self._paths = [
            (np.array([ns for ns, _ in rank]), self._matrix([spreads for _, spreads in rank]))
            for rank in ranks
        ]
        self._fastest_mhz = np.array([cost.max_frequency_mhz for cost in costs])
        self._mhz = np.array([cost.frequency_mhz for cost in costs])
        self._is_given = np.array([bool(cost.given_mhz) for cost in costs])
        self._cycles = np.array([counts["cycles"] for counts in activities])

    @cached_property
    def _power(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each design's figure, its spreads, and the share of it that is leakage."""
        watts = np.array([cost.power_w for cost in self._costs], float)
        leaked = [sum(b.drain.leakage_w for b in c.blocks if b.power_w) for c in self._costs]
        return watts, self._matrix([c.power_trust.spreads for c in self._costs]), leaked / watts

    @cached_property
    def _energy(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        pairs = zip(self._costs, self._activities, strict=True)
        energies = [cost.energy(counts) for cost, counts in pairs]
        uj, leaked = np.array([(e.uj, e.leakage_uj) if e else (np.nan, 0) for e in energies]).T
        return uj, self._matrix([each.spreads if each else {} for each in energies]), leaked / uj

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

        def factor(spreads: np.ndarray) -> np.ndarray:
            return np.asarray(np.maximum(1 + draws @ spreads, _LEAST_SHARE))

        period_ns = np.maximum.reduce([ns * factor(spreads) for ns, spreads in self._paths])
        fastest = self._fastest_mhz / (period_ns / np.maximum.reduce([ns for ns, _ in self._paths]))
        mhz = np.where(self._is_given, self._mhz, fastest)
        figures = self._area_figures(factor(self._area_spreads))
        figures["fits"] = (figures["device_share"] <= 1) & (mhz <= fastest)
        figures |= {"frequency_mhz": mhz, "max_frequency_mhz": fastest}
        figures["time_ms"] = self._cycles / mhz / 1000
        figures["time_area"] = figures["time_ms"] * figures[self._technology.area_column]
        slowdown = self._mhz / mhz
        if "power_w" in wanted:
            watts, spreads, leaked = self._power
            figures["power_w"] = watts * factor(spreads) * (leaked + (1 - leaked) / slowdown)
        if "energy_uj" in wanted:
            uj, spreads, leaked = self._energy
            figures["energy_uj"] = uj * factor(spreads) * (1 + leaked * (slowdown - 1))
        return figures

    def _area_figures(self, growth: np.ndarray) -> dict[str, np.ndarray]:
        areas = self._areas
        figures = {
            name: np.broadcast_to(area, growth.shape) if name in _COUNTED else area * growth
            for name, area in areas.items()
        }
        if self._technology.kind == "fpga":
            figures["equivalent_lut"] = areas["equivalent_lut"] - areas["lut"] + figures["lut"]
            needed = figures | {"bram": figures["bram"] + figures["io_bram"]}
        else:
            needed = figures | {"memory_mm2": figures["memory_mm2"] + figures["io_mm2"]}
        shares = (share_of(needed[name], most) for name, most in self._technology.capacity.items())
        return figures | {"device_share": np.maximum.reduce([0 * growth, *shares])}
