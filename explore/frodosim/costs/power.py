"""What each block draws, from power densities that are calibrated on the measured designs."""

from __future__ import annotations

from statistics import fmean
from typing import TYPE_CHECKING

from frodosim.costs.curve import Curve
from frodosim.costs.energy import Drain

if TYPE_CHECKING:
    from frodosim.costs.cost import Block
    from frodosim.costs.technology import Area, Technology
    from frodosim.design import Design

# Of the mean access. By CACTI at 45 nm, a write takes 1.1 to 2.2 times the energy of a read.
_READ, _WRITE = 0.8, 1.2
_MOST_LEAKED = 0.5  # of a measured power, where an inherited leakage would be too much for it


class Power:
    """A measured power is leakage, and then every block at work in every cycle."""

    def __init__(self, technology: Technology) -> None:
        self._technology = technology
        measured = technology.accelerators
        self._leakage: dict[str, float] = {}  # watts for each unit of load
        self._density: dict[str, Curve] = {}  # µJ a cycle for each unit of load, by lanes
        self._mean: dict[str, float] = {}
        for supply in technology.supplies:
            per_load = [
                (each.power_w[supply] - technology.static_power_w) / self._load(supply, each.area)
                for each in measured
            ]
            leakage = min(technology.leakage.get(supply, 0), _MOST_LEAKED * min(per_load))
            points = [
                (each.lanes, (watts - leakage) * each.period_ns / 1000)
                for each, watts in zip(measured, per_load, strict=True)
            ]
            self._leakage[supply], self._density[supply] = leakage, Curve(points)
            self._mean[supply] = fmean(density for _, density in points)

    def _load(self, supply: str, area: Area) -> float:
        weights = self._technology.supplies[supply]
        return sum(weights.get(name, 0) * amount for name, amount in area.items())

    def drain(self, design: Design, block: Block) -> Drain:
        """The cores that make random bits were not measured, so they get the mean density."""
        lanes, busy_uj, leakage_w = design["matrix.lanes"], 0.0, 0.0
        for supply, density in self._density.items():
            load = self._load(supply, block.area) * self._technology.borrowed.power
            is_measured = block.group != "generator"
            busy_uj += load * (density.held(lanes) if is_measured else self._mean[supply])
            leakage_w += load * self._leakage[supply]
        if block.memories:
            # A block RAM has its second port anyway. An SRAM's area, and so its power, is for both.
            share = 1 / block.ports if self._technology.kind == "asic" else 1
            work = {f"{name}.reads": share * _READ for name in block.memories}
            work |= {f"{name}.writes": share * _WRITE for name in block.memories}
            return Drain(busy_uj, 0.0, leakage_w, work)
        idle_uj = 0.0 if design["clock.gating"] else busy_uj * self._technology.idle_share
        work = dict.fromkeys(block.units, 1 / len(block.units))
        return Drain(busy_uj, idle_uj, leakage_w, work)
