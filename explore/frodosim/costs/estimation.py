"""Estimates a design's cost, and gives each figure its basis and its range of error."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING

from frodosim.costs.cost import Block, Cost, Trust, area_of, power_of, slowest, weaker
from frodosim.costs.curve import doublings_outside
from frodosim.costs.pricing import Pricing
from frodosim.costs.technology_file import load_technology
from frodosim.design import Design, load_design

if TYPE_CHECKING:
    from frodosim.costs.technology import Technology
    from frodosim.files import StrPath


def estimate(design: Design | StrPath, technology: Technology | StrPath) -> Cost:
    """The area, clock and power of a design."""
    return estimator(load_technology(technology)).estimate(load_design(design))


@lru_cache(maxsize=8)
def estimator(technology: Technology) -> Estimator:
    """A technology's estimator, which is fitted once."""
    return Estimator(technology)


class Estimator:
    """A pricing, with the worst errors that it makes on a measurement that it was not shown."""

    def __init__(self, technology: Technology) -> None:
        self.technology = technology
        self.pricing = Pricing(technology)
        self.errors = dict.fromkeys(("area", "clock", "power", "shake area", "shake clock"), 0.0)
        self._references: dict[int, Design] = {}
        size = technology.size
        for measured in technology.accelerators:
            blocks = Pricing(technology.without(lanes=measured.lanes)).blocks(measured.design)
            self._note("area", size(area_of(blocks, "core")), size(measured.area))
            self._note("clock", slowest(blocks)[0], 1000 / measured.period_ns)
            self._note("power", power_of(blocks, "core"), sum(measured.power_w.values()))
        for unroll, core in technology.shake_cores.items():
            shake = Pricing(technology.without(unroll=unroll)).shake
            self._note("shake area", size(shake.area(unroll)), size(core.area))
            self._note("shake clock", core.period_ns, shake.period_ns.extended(unroll))

    def _note(self, figure: str, predicted: float, measured: float) -> None:
        self.errors[figure] = max(self.errors[figure], abs(predicted / measured - 1))

    def estimate(self, design: Design) -> Cost:
        blocks = self.pricing.blocks(design)
        if any(design == each.design for each in self.technology.accelerators):
            area = clock = Trust("measured", 0.0)
            core_error = 0.0
        else:
            area, clock = self._area_trust(design, blocks), self._clock_trust(design, blocks)
            core_error = max(self._by_lanes(design, "power").error, area.error, clock.error)
        core_w, assumed_w = power_of(blocks, "core"), power_of(blocks, "generator")
        spread_w = core_error * core_w + max(core_error, self.technology.assumed_error) * assumed_w
        power = _trust(weaker(area.basis, clock.basis), spread_w / (core_w + assumed_w))
        return Cost(self.technology, blocks, area, clock, power)

    def _area_trust(self, design: Design, blocks: tuple[Block, ...]) -> Trust:
        size = self.technology.size
        lanes, unroll = self._by_lanes(design, "area"), self._by_unroll(design, "shake area")
        ours = self.pricing.assumed_areas(design)
        measured = self.pricing.assumed_areas(self._reference(design))
        assumed = sum(abs(size(ours[block]) - size(measured[block])) for block in ours)
        shake = next(block for block in blocks if block.name == "shake")
        spread = (
            lanes.error * size(area_of(blocks, "core", "io"))
            + unroll.error * size(shake.area)
            + self.technology.assumed_error * assumed
        )
        unmeasured = ours != measured or self._changes_aes(design) or self._adds_ports(design)
        basis = "extrapolated" if unmeasured else weaker(lanes.basis, unroll.basis)
        return _trust(basis, spread / size(area_of(blocks, "core", "generator", "io")))

    def _clock_trust(self, design: Design, blocks: tuple[Block, ...]) -> Trust:
        mhz, block = slowest(blocks)
        unroll = self._by_unroll(design, "shake clock")
        if block == "shake":
            return _trust(unroll.basis, max(unroll.error, self.errors["clock"]))
        adder = self._adder_trust(design, mhz)
        # Keccak may yet be the slowest, if the low end of its range is under this clock.
        shake_mhz = next(each.frequency_mhz for each in blocks if each.name == "shake")
        shortfall = 1 - (shake_mhz or mhz) * (1 - unroll.error) / mhz
        if shortfall > adder.error:
            return _trust(weaker(adder.basis, unroll.basis), shortfall)
        return adder

    def _adder_trust(self, design: Design, mhz: float) -> Trust:
        lanes = self._by_lanes(design, "clock")
        # No other adder was measured, so what another gains or loses is assumed.
        period_ns, measured_ns = 1000 / mhz, self._measured_adder_ns(design)
        if math.isclose(period_ns, measured_ns):
            return lanes
        assumed = self.technology.assumed_error * abs(period_ns - measured_ns) / period_ns
        return _trust("extrapolated", lanes.error + assumed)

    def _measured_adder_ns(self, design: Design) -> float:
        return self.pricing.adder_ns(self._reference(design)) + self.pricing.multiplier_ns(design)

    def _by_lanes(self, design: Design, figure: str) -> Trust:
        measured = [each.lanes for each in self.technology.accelerators]
        return self._widened(figure, doublings_outside(design["matrix.lanes"], measured))

    def _by_unroll(self, design: Design, figure: str) -> Trust:
        unroll = design["shake.unroll"]
        if unroll in self.technology.shake_cores:
            return Trust("interpolated", 0.0)
        return self._widened(figure, doublings_outside(unroll, self.technology.shake_cores))

    def _widened(self, figure: str, doublings: float) -> Trust:
        """Leaving out an end point tests one doubling. Each further one adds as much again."""
        basis = "extrapolated" if doublings else "interpolated"
        return _trust(basis, self.errors[figure] * max(1.0, doublings))

    def _reference(self, design: Design) -> Design:
        """The nearest measured design, with as many lanes as this one."""
        lanes = design["matrix.lanes"]
        if lanes not in self._references:
            accelerators = self.technology.accelerators
            nearest = min(accelerators, key=lambda each: abs(math.log(each.lanes / lanes))).design
            stages = min(nearest["matrix.adder_stages"], math.ceil(math.log2(lanes)))
            self._references[lanes] = nearest.replace(
                {"matrix.lanes": lanes, "matrix.adder_stages": stages}
            )
        return self._references[lanes]

    def _changes_aes(self, design: Design) -> bool:
        stages = design["aes.latency_cycles"]
        return design.hardware.aes_cores > 0 and stages != self.technology.aes_stages

    def _adds_ports(self, design: Design) -> bool:
        """Only single-port macros were measured; an FPGA's second port is in its data sheet."""
        memories = design.hardware.memories
        return self.technology.kind == "asic" and any(memory.ports > 1 for memory in memories)


def _trust(basis: str, error: float) -> Trust:
    return Trust(basis, round(min(error, 1.0), 4))
