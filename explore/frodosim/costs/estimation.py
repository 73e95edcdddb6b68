"""Estimates a design's cost, and gives each figure its basis and its named, uncertain prices."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from frodosim.costs.areas import AreaCurve
from frodosim.costs.clock import Clock
from frodosim.costs.cost import Block, Cost, area_of, power_of, power_spreads, slowest
from frodosim.costs.curve import doublings_outside
from frodosim.costs.pricing import Bill, Pricing
from frodosim.costs.structure import adder_depth, aes_rounds_a_stage, keccak_unrolls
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
    "hash core": "Keccak",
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


def left_out_errors(technology: Technology) -> dict[str, float]:
    """By figure, the worst miss on one of the technology's results, when it is not shown that."""
    errors: dict[str, float] = {}

    def note(figure: str, predicted: float, measured: float) -> None:
        errors[figure] = max(errors.get(figure, 0), abs(predicted / measured - 1))

    size, own = technology.size, technology.as_measured()
    for measured in own.accelerators:
        blocks = Pricing(own.without(lanes=measured.lanes)).bill(measured.design).blocks
        note("area", size(area_of(blocks, "core")), size(measured.area))
        note("clock", slowest(blocks)[0], 1000 / measured.period_ns)
        note("power", power_of(blocks, "core"), sum(measured.power_w.values()))
    for unroll, core in own.shake_cores.items():
        blind = own.without(unroll=unroll)
        areas = AreaCurve([(at, each.area) for at, each in blind.shake_cores.items()])
        period_ns = Clock(blind).shake_ns(unroll)
        note("shake area", size(areas(unroll)), size(core.area))
        note("shake clock", core.period_ns, period_ns)
        if unroll > min(own.shake_cores):  # a miss below the others says nothing of above them
            note("deeper shake clock", core.period_ns, period_ns)
    return errors


class Estimator:
    """A pricing, with the errors that it makes."""

    def __init__(self, technology: Technology) -> None:
        self.technology = technology
        self.pricing = Pricing(technology)
        self.errors = left_out_errors(technology)
        self._measured = [_hardware_knobs(each.design) for each in technology.accelerators]
        lanes = tuple(each.lanes for each in technology.accelerators)
        # The sizes at which each figure was measured.
        self._sizes = dict.fromkeys(("area", "clock", "power"), lanes)
        self._sizes |= dict.fromkeys(("shake area", "shake clock"), tuple(technology.shake_cores))
        if technology.area == "synthesis":
            flow = technology.flow
            self.errors |= {"area": flow.error, "shake area": flow.error}
            self._sizes |= {"area": flow.lanes, "shake area": flow.unroll}

    def estimate(self, design: Design, *, as_one_of_many: bool = False) -> Cost:
        """With `as_one_of_many`, even a measured design has the errors of its neighbours."""
        bill = self.pricing.bill(design)
        blocks = bill.blocks
        is_measured = not as_one_of_many and _hardware_knobs(design) in self._measured
        area, by_block = self._area(design, bill, is_measured=is_measured)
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

    def _area(
        self, design: Design, bill: Bill, *, is_measured: bool
    ) -> tuple[Trust, Mapping[str, Spreads]]:
        """The whole design's, and what of it belongs to single blocks."""
        technology, assumed = self.technology, self.technology.assumed_error
        device = _on_device("area", technology.borrowed.area_error)
        if is_measured and technology.area == "measured":
            return Trust.of("extrapolated" if device else "measured", device), {}
        sizes = {block.name: technology.size(block.area) for block in bill.blocks}
        unrolls = {name: self._by_unroll(u, "area") for name, u in keccak_unrolls(design).items()}
        by_block = {name: dict(trust.spreads) for name, trust in unrolls.items()}
        changes = dict(bill.assumed)
        if "aes" in changes:  # its logic too, since the rounds of a stage are mapped together
            stages = design["aes.latency_cycles"], technology.aes_stages
            changes["aes"] = abs(changes["aes"]) + sizes["aes"] * (1 - min(stages) / max(stages))
        for name, change in changes.items():
            if sizes[name]:
                share = max(-1.0, min(1.0, assumed * change / sizes[name]))
                by_block.setdefault(name, {})[f"area of {_named(name)}"] = share
        if technology.kind == "asic" and technology.area == "synthesis":  # a library has no RAMs
            by_block |= {b.name: {"area of the RAMs": assumed} for b in bill.blocks if b.memories}
        lanes, whole = self._by_lanes(design, "area"), sum(sizes.values())
        core = sum(sizes[block.name] for block in bill.blocks if block.group != "generator")
        shares = [(sizes[name] / whole, own) for name, own in by_block.items()]
        spreads = mixed([(core / whole, lanes.spreads), (1, device), *shares])
        bases = [lanes.basis, *(trust.basis for trust in unrolls.values())]
        unmeasured = bill.assumed or device or self._adds_ports(bill.blocks)
        return Trust.of("extrapolated" if unmeasured else weaker(*bases), spreads), by_block

    def _paths(
        self, design: Design, blocks: tuple[Block, ...], *, is_measured: bool
    ) -> list[tuple[float, Trust]]:
        """The period of each block that may limit the clock."""
        trusts = {name: self._by_unroll(u, "clock") for name, u in keccak_unrolls(design).items()}
        trusts |= {"matrix": self._matrix_clock(design), "aes": self._aes_clock(design)}
        if is_measured:
            trusts = dict.fromkeys(trusts, _EXACT)
        if device := _on_device("speed", self.technology.borrowed.error):
            trusts = {
                n: Trust.of("extrapolated", {**t.spreads, **device}) for n, t in trusts.items()
            }
        return [(1000 / b.frequency_mhz, trusts[b.name]) for b in blocks if b.frequency_mhz]

    def _matrix_clock(self, design: Design) -> Trust:
        """No other adder was measured here. A pipeline may gain nothing, or twice as much."""
        lanes, clock = self._by_lanes(design, "clock"), self.pricing.clock
        depths = adder_depth(design), clock.measured_depth(design["matrix.lanes"])
        if depths[0] == depths[1]:
            return lanes
        period_ns, measured_ns = (clock.matrix_ns(design, depth) for depth in depths)
        change = abs(period_ns - measured_ns) / period_ns
        if period_ns > measured_ns:
            adder = {"delay of a longer adder": self.technology.assumed_error * change}
        else:
            adder = {"gain of a pipelined adder": change}
        return Trust.of("extrapolated", {**lanes.spreads, **adder})

    def _aes_clock(self, design: Design) -> Trust:
        if aes_rounds_a_stage(design) <= math.ceil(10 / self.technology.aes_stages):
            return Trust("interpolated", 0.0)
        return Trust.of("extrapolated", {"clock of a shallow AES": self.technology.assumed_error})

    def _drain_spreads(
        self,
        design: Design,
        blocks: tuple[Block, ...],
        areas: Mapping[str, Spreads],
        *,
        is_measured: bool,
    ) -> dict[str, Spreads]:
        """A block's energy is as uncertain as its power density and its area."""
        lanes = _EXACT if is_measured else self._by_lanes(design, "power")
        assumed = max(self.technology.assumed_error, lanes.error)
        device = _on_device("power", self.technology.borrowed.error)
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
        basis, error = _widened(self.errors[figure], doublings_outside(lanes, self._sizes[figure]))
        below = 1 << lanes.bit_length() - 1
        beyond = math.log2(lanes / below)
        shares = {below: 1 - beyond, 2 * below: beyond}
        return Trust.of(basis, {f"{figure} at {t} lanes": error * s for t, s in shares.items()})

    def _by_unroll(self, unroll: int, figure: str) -> Trust:
        measured, error = self._sizes[f"shake {figure}"], self.errors[f"shake {figure}"]
        if unroll in measured:
            return Trust("interpolated", 0.0)
        if figure == "clock" and unroll > max(measured):
            error = self.errors["deeper shake clock"]
        basis, error = _widened(error, doublings_outside(unroll, measured))
        return Trust.of(basis, {f"{figure} of an unrolled Keccak": error})

    def _adds_ports(self, blocks: tuple[Block, ...]) -> bool:
        """Only single-port macros were measured; an FPGA's second port is in its data sheet."""
        return self.technology.kind == "asic" and any(block.ports > 1 for block in blocks)


def _widened(error: float, doublings: float) -> tuple[str, float]:
    """Leaving out an end point tests one doubling. Each further one adds as much again."""
    return "extrapolated" if doublings else "interpolated", error * max(1.0, doublings)


def _on_device(figure: str, error: float) -> Spreads:
    return {f"{figure} of this device": error} if error else {}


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
