"""The shortest period of each block that may limit the clock."""

from __future__ import annotations

from typing import TYPE_CHECKING

from frodosim.costs.curve import Curve
from frodosim.costs.structure import levels_between_registers

if TYPE_CHECKING:
    from frodosim.costs.technology import Technology
    from frodosim.design import Design


class Clock:
    """Through the clocks of a technology's measured designs and cores."""

    def __init__(self, technology: Technology) -> None:
        self._technology = technology
        self.shake_ns = Curve((at, core.period_ns) for at, core in technology.shake_cores.items())
        self._unit_ns = {
            bits: Curve((lanes, unit.period_ns) for lanes, unit in units.items())
            for bits, units in technology.matrix_units.items()
        }
        measured = technology.accelerators
        self._adder_ns = Curve(
            (
                levels_between_registers(each.design),
                each.period_ns - self._multiplier_ns(each.design),
            )
            for each in measured
        )
        # However steep a trend is, no path gets shorter than the shortest that was measured.
        self._fastest_ns = min(
            *(core.period_ns for core in technology.shake_cores.values()),
            *(self._adder_ns.held(levels_between_registers(each.design)) for each in measured),
        )

    def periods_ns(self, design: Design) -> dict[str, float]:
        """By block."""
        periods = {
            "matrix": self.matrix_ns(design, levels_between_registers(design)),
            "shake": self.shake_ns.extended(design["shake.unroll"]),
        }
        if design.hardware.aes_cores:
            rounds_a_stage = -(-self._technology.aes_stages // design["aes.latency_cycles"])
            periods["aes"] = self._technology.aes_core.period_ns * rounds_a_stage
        return {block: ns / self._technology.borrowed.clock for block, ns in periods.items()}

    def matrix_ns(self, design: Design, levels: int) -> float:
        """With that many levels of adders between two registers."""
        return max(self._fastest_ns, self._adder_ns.extended(levels)) + self._multiplier_ns(design)

    def _multiplier_ns(self, design: Design) -> float:
        """What the design's multipliers add to the period of the narrowest ones."""
        lanes, units = design["matrix.lanes"], self._unit_ns
        ours = units.get(design["matrix.multiplier_bits"]) or units[max(units)]
        return max(0.0, ours.held(lanes) - units[min(units)].held(lanes))
