"""Estimates a design's cost, and gives each figure its basis and its named, uncertain prices."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING

from frodosim.costs.cost import Block, Cost, area_of, power_of, power_spreads, slowest
from frodosim.costs.curve import doublings_outside
from frodosim.costs.pricing import Pricing
from frodosim.costs.structure import levels_between_registers
from frodosim.costs.technology_file import load_technology
from frodosim.costs.trust import Spreads, Trust, mixed, weaker
from frodosim.design import Design, load_design

if TYPE_CHECKING:
    from frodosim.costs.technology import Technology
    from frodosim.files import StrPath

_EXACT = Trust("measured", 0.0)
_NAMES = {
    "matrix": "the matrix unit",
    "shake": "Keccak",
    "aes": "AES",
    "trivium": "Trivium",
    "control": "control",
}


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
        self._measured = [_hardware_knobs(each.design) for each in technology.accelerators]
        size, as_measured = technology.size, technology.as_measured()
        for measured in technology.accelerators:
            blocks = Pricing(as_measured.without(lanes=measured.lanes)).blocks(measured.design)
            self._note("area", size(area_of(blocks, "core")), size(measured.area))
            self._note("clock", slowest(blocks)[0], 1000 / measured.period_ns)
            self._note("power", power_of(blocks, "core"), sum(measured.power_w.values()))
        for unroll, core in technology.shake_cores.items():
            blind = Pricing(as_measured.without(unroll=unroll))
            self._note("shake area", size(blind.shake.area(unroll)), size(core.area))
            self._note("shake clock", core.period_ns, blind.clock.shake_ns.extended(unroll))

    def _note(self, figure: str, predicted: float, measured: float) -> None:
        self.errors[figure] = max(self.errors[figure], abs(predicted / measured - 1))

    def estimate(self, design: Design, *, as_one_of_many: bool = False) -> Cost:
        """With `as_one_of_many`, even a measured design has the errors of its neighbours."""
        blocks = self.pricing.blocks(design)
        is_measured = not as_one_of_many and _hardware_knobs(design) in self._measured
        area, by_block = (_EXACT, {}) if is_measured else self._area(design, blocks)
        paths = self._paths(design, blocks, is_measured=is_measured)
        clock = _clock(paths)
        given = None if design["clock.mhz"] == "auto" else design["clock.mhz"]
        if given:
            paths, clock = [], Trust(clock.basis, 0.0)
        drains = self._drain_spreads(design, blocks, by_block, is_measured=is_measured)
        basis = weaker(area.basis, clock.basis, "interpolated" if given else "measured")
        power = Trust.of(basis, {**power_spreads(blocks, drains), "clock": clock.error})
        periods = tuple((ns, trust.spreads) for ns, trust in paths)
        return Cost(self.technology, blocks, area, clock, power, given, periods, drains)

    def _area(self, design: Design, blocks: tuple[Block, ...]) -> tuple[Trust, dict[str, Spreads]]:
        """The whole design's, and what of it belongs to single blocks."""
        size, assumed = self.technology.size, self.technology.assumed_error
        sizes = {block.name: size(block.area) for block in blocks}
        ours = self.pricing.assumed_areas(design)
        measured = self.pricing.assumed_areas(self._reference(design))
        unroll = self._by_unroll(design, "area")
        by_block: dict[str, Spreads] = {"shake": unroll.spreads}
        for name in ours:
            if (change := size(ours[name]) - size(measured[name])) and sizes.get(name):
                by_block[name] = {f"area of {_named(name)}": assumed * change / sizes[name]}
        if changes_aes := self._changes_aes(design):
            stages = design["aes.latency_cycles"], self.technology.aes_stages
            by_block["aes"] = {"area of AES": assumed * (1 - min(stages) / max(stages))}
        lanes, whole = self._by_lanes(design, "area"), sum(sizes.values())
        spreads = mixed(
            [
                (size(area_of(blocks, "core", "io")) / whole, lanes.spreads),
                *((sizes[name] / whole, own) for name, own in by_block.items()),
            ]
        )
        unmeasured = ours != measured or changes_aes or self._adds_ports(design)
        basis = "extrapolated" if unmeasured else weaker(lanes.basis, unroll.basis)
        return Trust.of(basis, spreads), by_block

    def _paths(
        self, design: Design, blocks: tuple[Block, ...], *, is_measured: bool
    ) -> list[tuple[float, Trust]]:
        """The period of each block that may limit the clock."""
        trusts = {"matrix": _EXACT, "shake": _EXACT, "aes": _EXACT}
        if not is_measured:
            trusts = {
                "matrix": self._adder(design),
                "shake": self._by_unroll(design, "clock"),
                "aes": self._aes_clock(design),
            }
        if error := self.technology.borrowed.error:
            device = {"speed of this device": error}
            trusts = {
                k: Trust.of("extrapolated", {**t.spreads, **device}) for k, t in trusts.items()
            }
        return [(1000 / b.frequency_mhz, trusts[b.name]) for b in blocks if b.frequency_mhz]

    def _adder(self, design: Design) -> Trust:
        """No other adder was measured, so what another gains or loses is assumed."""
        lanes, matrix_ns = self._by_lanes(design, "clock"), self.pricing.clock.matrix_ns
        period_ns = matrix_ns(design, levels_between_registers(design))
        measured_ns = matrix_ns(design, levels_between_registers(self._reference(design)))
        if math.isclose(period_ns, measured_ns):
            return lanes
        name = "gain of a pipelined adder" if period_ns < measured_ns else "delay of a longer adder"
        spread = self.technology.assumed_error * abs(period_ns - measured_ns) / period_ns
        return Trust.of("extrapolated", {**lanes.spreads, name: spread})

    def _aes_clock(self, design: Design) -> Trust:
        if design["aes.latency_cycles"] >= self.technology.aes_stages:
            return Trust("interpolated", 0.0)
        return Trust.of("extrapolated", {"clock of a shallow AES": self.technology.assumed_error})

    def _drain_spreads(
        self,
        design: Design,
        blocks: tuple[Block, ...],
        areas: dict[str, Spreads],
        *,
        is_measured: bool,
    ) -> dict[str, Spreads]:
        """A block's energy is as uncertain as its power density and its area."""
        lanes = _EXACT if is_measured else self._by_lanes(design, "power")
        assumed = max(self.technology.assumed_error, lanes.error)
        error = self.technology.borrowed.error
        device = {"power of this device": error} if error else {}
        spreads: dict[str, Spreads] = {}
        for block in blocks:
            if block.group == "core":
                density = lanes.spreads
            else:
                of = "the buffers" if block.group == "io" else _named(block.name)
                density = {f"power of {of}": assumed}
            spreads[block.name] = {**density, **areas.get(block.name, {}), **device}
        return spreads

    def _by_lanes(self, design: Design, figure: str) -> Trust:
        """One price for each power of two, so that designs of like widths err alike."""
        lanes = design["matrix.lanes"]
        measured = [each.lanes for each in self.technology.accelerators]
        basis, error = self._widened(figure, doublings_outside(lanes, measured))
        below = 1 << lanes.bit_length() - 1
        beyond = math.log2(lanes / below)
        shares = {below: 1 - beyond, 2 * below: beyond}
        return Trust.of(basis, {f"{figure} at {t} lanes": error * s for t, s in shares.items()})

    def _by_unroll(self, design: Design, figure: str) -> Trust:
        unroll, measured = design["shake.unroll"], self.technology.shake_cores
        if unroll in measured:
            return Trust("interpolated", 0.0)
        basis, error = self._widened(f"shake {figure}", doublings_outside(unroll, measured))
        return Trust.of(basis, {f"{figure} of an unrolled Keccak": error})

    def _widened(self, figure: str, doublings: float) -> tuple[str, float]:
        """Leaving out an end point tests one doubling. Each further one adds as much again."""
        basis = "extrapolated" if doublings else "interpolated"
        return basis, self.errors[figure] * max(1.0, doublings)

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


def _hardware_knobs(design: Design) -> dict[str, object]:
    """The clock that a design is given does not change what is built."""
    return {**design.knobs, "clock.mhz": None}


def _named(block: str) -> str:
    return _NAMES.get(block, f"the {block}")


def _clock(paths: list[tuple[float, Trust]]) -> Trust:
    """The range reaches the slow end of every path, whether or not that one is the slowest."""
    period_ns, critical = max(paths, key=lambda path: path[0])
    slow_ns, doubtful = max(((ns * (1 + t.error), t) for ns, t in paths), key=lambda end: end[0])
    error = round(min(1.0, slow_ns / period_ns - 1), 4)
    return Trust(weaker(critical.basis, doubtful.basis), error, critical.spreads)
