"""Each valid design's cost, activity and blocks, for whatever follows the tables."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from frodosim.costs import Cost, Energy, estimate, system_cost
from frodosim.design import Design
from frodosim.explorer.spec import Spec

_COSTS_KEPT = 4096  # each is tens of kilobytes, so a larger sweep prices the others again

_Names = tuple[str, ...]


class Bills:
    """By row of the designs table."""

    def __init__(self, spec: Spec, design: Callable[[int], Design]) -> None:
        self._spec, self.design = spec, design
        self.engines: dict[int, int] = {}  # of the designs that are sized for [service]
        self.slowest_clocks: dict[int, list[float]] = {}  # of the same: see serve/queueing.py
        # The blocks' names, and a row for each: its area, its BRAMs and its energy in µJ.
        self.blocks: dict[int, tuple[_Names, np.ndarray]] = {}
        self._costs: dict[int, Cost] = {}
        self._activities: dict[int, tuple[_Names, np.ndarray]] = {}
        self._names: dict[_Names, _Names] = {}  # so that designs share them

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle's costs may be another release's, so its designs are priced again."""
        self.__dict__ = {"slowest_clocks": {}} | state | {"_costs": {}}

    def add(
        self, index: int, cost: Cost, counted: Sequence[str], counts: np.ndarray
    ) -> Energy | None:
        """Keeps a design's mean activity, and returns the energy of it."""
        self._activities[index] = self._shared(counted), counts
        if len(self._costs) < _COSTS_KEPT:
            self._costs[index] = cost
        energy, size = cost.energy(self.activity(index)), cost.technology.size
        rows = [
            (size(b.area), b.area.get("bram", 0), energy.blocks[b.name].uj if energy else 0)
            for b in cost.blocks
        ]
        self.blocks[index] = self._shared([block.name for block in cost.blocks]), np.array(rows)
        return energy

    def cost(self, index: int) -> Cost:
        return self._costs.get(index) or estimate(self.design(index), self._spec.technology)

    def system(self, index: int, more: int = 0) -> Cost:
        """All its engines, and `more`, with their bus; or the one engine, with no [service]."""
        if not (service := self._spec.service):
            return self.cost(index)
        engines = self.engines[index] + more
        return system_cost(self.design(index), self._spec.technology, engines, service.bus)

    def activity(self, index: int) -> dict[str, float]:
        """The weighted mean for one operation."""
        names, counts = self._activities[index]
        return dict(zip(names, counts.tolist(), strict=True))

    def _shared(self, names: Sequence[str]) -> _Names:
        return self._names.setdefault(tuple(names), tuple(names))
