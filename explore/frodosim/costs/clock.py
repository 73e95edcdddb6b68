"""The shortest period of each block that may limit the clock.

The nanoseconds are those of a technology's own results. Open synthesis gives only the ratios: how
a delay follows the depth of an adder or of Keccak, and the width of the matrix unit.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from frodosim.costs.curve import Curve
from frodosim.costs.structure import adder_depth, aes_rounds_a_stage, keccak_unrolls

if TYPE_CHECKING:
    from frodosim.costs.technology import Technology
    from frodosim.design import Design

# In ns under OpenSTA, from the osu018 rows of configs/synthesis/trials.csv. A Keccak core adds its
# register and its absorption to those rounds: 0.6 to 0.8 ns, as ABC buffers them.
OPEN_ADDER_NS, OPEN_LEVEL_NS = 0.56, 0.51
OPEN_KECCAK_NS, OPEN_ROUND_NS = 0.8, 1.29
# In DLS26's own matrix unit under OpenSTA, the path through the operand selects and a multiplier
# takes 1.50, 1.54 and 1.60 ns at 16, 32 and 64 lanes. It is the longest but for the last.
_FLOOR_GROWTH = 0.033  # for each doubling of the lanes


class Clock:
    def __init__(self, technology: Technology) -> None:
        self._technology = technology
        self._shake_ns = Curve((at, core.period_ns) for at, core in technology.shake_cores.items())
        self._unit_ns = {
            bits: Curve((lanes, unit.period_ns) for lanes, unit in units.items())
            for bits, units in technology.matrix_units.items()
        }
        measured = technology.accelerators
        self._measured_ns = Curve(
            (math.log2(each.lanes), each.period_ns - self._wider_ns(each.design))
            for each in measured
        )
        self._narrowest = measured[0].lanes

    def periods_ns(self, design: Design) -> dict[str, float]:
        """By block."""
        periods = {name: self.shake_ns(unroll) for name, unroll in keccak_unrolls(design).items()}
        periods["matrix"] = self.matrix_ns(design, adder_depth(design))
        if design.hardware.aes_cores:
            rounds = aes_rounds_a_stage(design) / math.ceil(10 / self._technology.aes_stages)
            periods["aes"] = self._technology.aes_core.period_ns * max(1, rounds)
        return {block: ns / self._technology.borrowed.clock for block, ns in periods.items()}

    def shake_ns(self, unroll: int) -> float:
        """Past the measured cores, each round adds no less than its share of the open delay."""
        deepest = max(self._technology.shake_cores)
        growth = (OPEN_KECCAK_NS + unroll * OPEN_ROUND_NS) / (
            OPEN_KECCAK_NS + deepest * OPEN_ROUND_NS
        )
        by_trend = self._shake_ns.extended(unroll)
        return max(by_trend, growth * self._shake_ns.held(unroll)) if unroll > deepest else by_trend

    def matrix_ns(self, design: Design, depth: int) -> float:
        """With that many adders between two registers, but never under the floor."""
        lanes = design["matrix.lanes"]
        measured_ns = self._measured_ns.extended(math.log2(max(lanes, self._narrowest)))
        ours, plain = (
            OPEN_ADDER_NS + each * OPEN_LEVEL_NS
            for each in (depth, self.measured_depth(max(lanes, self._narrowest)))
        )
        adder_ns = measured_ns * ours / plain
        return max(adder_ns, min(self._floor_ns(lanes), measured_ns)) + self._wider_ns(design)

    def measured_depth(self, lanes: int) -> int:
        """The depth of the nearest measured design's adder, had it that many lanes."""
        measured = self._technology.accelerators
        nearest = min(measured, key=lambda each: abs(math.log(each.lanes / lanes))).design
        levels = lanes - 1 if nearest["matrix.adder"] == "cascade" else (lanes - 1).bit_length()
        return math.ceil((levels + 1) / (int(nearest["matrix.adder_stages"]) + 1))

    def _floor_ns(self, lanes: int) -> float:
        """From the RAMs through the operand selects and a multiplier, which no stage shortens.

        It is taken to set the clock of the narrowest measured design, as it does in DLS26's.
        """
        growth = (1 + _FLOOR_GROWTH) ** math.log2(lanes / self._narrowest)
        return float(self._measured_ns.held(0) * growth)

    def _wider_ns(self, design: Design) -> float:
        """What the design's multipliers add to the period of the narrowest ones."""
        lanes, units = design["matrix.lanes"], self._unit_ns
        ours = units.get(design["matrix.multiplier_bits"]) or units[max(units)]
        return max(0.0, ours.held(lanes) - units[min(units)].held(lanes))
