"""Each valid design's cost and the activity of its workload, for whatever follows the tables."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from frodosim.costs import Cost, estimate, system_cost
from frodosim.design import Design
from frodosim.explorer.spec import Spec

_COSTS_KEPT = 4096  # each is tens of kilobytes, so a larger sweep prices the others again


class Bills:
    """By row of the designs table."""

    def __init__(self, spec: Spec, design: Callable[[int], Design]) -> None:
        self._spec, self.design = spec, design
        self.engines: dict[int, int] = {}  # of the designs that are sized for [service]
        self._costs: dict[int, Cost] = {}
        self._activities: dict[int, tuple[tuple[str, ...], np.ndarray]] = {}
        self._names: dict[tuple[str, ...], tuple[str, ...]] = {}  # so that designs share them

    def add(
        self, index: int, cost: Cost, points: Sequence[Mapping[str, int]], shares: Sequence[float]
    ) -> None:
        names = tuple(sorted(set[str]().union(*points)))
        counts = np.array([[point.get(name, 0) for name in names] for point in points])
        self._activities[index] = self._names.setdefault(names, names), np.array(shares) @ counts
        if len(self._costs) < _COSTS_KEPT:
            self._costs[index] = cost

    def __contains__(self, index: int) -> bool:
        return index in self._activities

    def cost(self, index: int) -> Cost:
        return self._costs.get(index) or estimate(self.design(index), self._spec.technology)

    def system(self, index: int) -> Cost:
        """All its engines and their bus; or the one engine, if there is no [service]."""
        if not (service := self._spec.service):
            return self.cost(index)
        engines = self.engines[index]
        return system_cost(self.design(index), self._spec.technology, engines, service.bus)

    def activity(self, index: int) -> dict[str, float]:
        """The weighted mean for one operation."""
        names, counts = self._activities[index]
        return dict(zip(names, counts.tolist(), strict=True))
