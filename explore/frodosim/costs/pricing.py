"""Prices a design block by block, from curves fitted through a technology's measurements."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING

from frodosim.costs.cost import Block, area_of, slowest
from frodosim.costs.curve import Curve
from frodosim.costs.memory import BlockRam
from frodosim.costs.structure import built_memories, count_parts, levels_between_registers
from frodosim.costs.technology import LOGIC, MEMORY, Area, Synthesis, Technology, scaled, total

if TYPE_CHECKING:
    from frodosim.design import Design


class BlockCurves:
    """A block's area and clock period against its one size."""

    def __init__(self, results: Mapping[int, Synthesis]) -> None:
        resources = {name: None for result in results.values() for name in result.area}
        self._areas = {
            name: Curve((size, result.area.get(name, 0)) for size, result in results.items())
            for name in resources
        }
        self.period_ns = Curve((size, result.period_ns) for size, result in results.items())

    def area(self, size: int) -> dict[str, float]:
        return {name: curve.extended(size) for name, curve in self._areas.items()}


class Pricing:
    """One technology, calibrated so that each of its measured designs comes out as measured.

    What a measured design has beyond its priced blocks becomes control logic, a correction to
    its memories and a power density, each a curve in the number of lanes.
    """

    def __init__(self, technology: Technology) -> None:
        self.technology = technology
        self.shake = BlockCurves(technology.shake_cores)
        self._matrix = {bits: BlockCurves(units) for bits, units in technology.matrix_units.items()}
        measured = technology.accelerators
        priced = [(each, area_of(self._structure(each.design), "core")) for each in measured]
        self._control = {
            name: Curve(
                (each.lanes, each.area.get(name, 0) - area.get(name, 0)) for each, area in priced
            )
            for name in LOGIC[technology.kind]
        }
        memory = MEMORY[technology.kind]
        self._memory_ratio = Curve(
            (each.lanes, each.area[memory] / area[memory] if area.get(memory) else 1.0)
            for each, area in priced
        )
        self._adder_ns = Curve(
            (
                levels_between_registers(each.design),
                each.period_ns - self.multiplier_ns(each.design),
            )
            for each in measured
        )
        # However steep a trend is, no path gets shorter than the shortest that was measured.
        self._fastest_ns = min(
            *(core.period_ns for core in technology.shake_cores.values()),
            *(self._adder_ns.held(levels_between_registers(each.design)) for each in measured),
        )
        self._densities = {supply: self._power_densities(supply) for supply in technology.supplies}
        self._density = {name: Curve(points) for name, points in self._densities.items()}

    def blocks(self, design: Design) -> tuple[Block, ...]:
        """The whole bill, with each block's area, clock and power."""
        lanes = design["matrix.lanes"]
        blocks = []
        for block in self._corrected(self._structure(design), self._memory_ratio.held(lanes)):
            if block.name == "matrix":
                period_ns = self.adder_ns(design) + self.multiplier_ns(design)
                blocks.append(replace(block, frequency_mhz=1000 / period_ns))
            elif block.name == "control":
                blocks.append(replace(block, area=total([block.area, self.control_area(lanes)])))
            else:
                blocks.append(block)
        mhz, _ = slowest(tuple(blocks))
        powered = [replace(each, power_w=mhz * self._watts_per_mhz(each, lanes)) for each in blocks]
        if self.technology.static_power_w:
            powered.append(Block("static", "core", {}, power_w=self.technology.static_power_w))
        return tuple(powered)

    def assumed_areas(self, design: Design) -> dict[str, Area]:
        """By block, the area that rests on assumed prices."""
        prices = self.technology.part_prices
        return {
            block: total(scaled(prices[part], count) for part, count in parts.items() if count)
            for block, parts in count_parts(design).items()
        }

    def control_area(self, lanes: int) -> dict[str, float]:
        """What the measured designs have beyond their priced blocks."""
        return {name: curve.extended(lanes) for name, curve in self._control.items()}

    def matrix_unit(self, design: Design) -> BlockCurves:
        """For the design's multipliers. A width that was not measured is priced as the other."""
        bits = design["matrix.multiplier_bits"]
        return self._matrix.get(bits) or self._matrix[max(self._matrix)]

    def adder_ns(self, design: Design) -> float:
        """The matrix unit's period, had it the narrowest multipliers."""
        return max(self._fastest_ns, self._adder_ns.extended(levels_between_registers(design)))

    def multiplier_ns(self, design: Design) -> float:
        """What the design's multipliers add to the period of the narrowest ones."""
        lanes = design["matrix.lanes"]
        narrowest = self._matrix[min(self._matrix)]
        ours = self.matrix_unit(design)
        return max(0.0, ours.period_ns.held(lanes) - narrowest.period_ns.held(lanes))

    def _structure(self, design: Design) -> tuple[Block, ...]:
        """The blocks as their structure prices them, before any correction."""
        logic = self.assumed_areas(design)
        trivium = logic.pop("trivium")
        unit = self.matrix_unit(design).area(design["matrix.lanes"])
        logic["matrix"] = total([unit, logic["matrix"]])
        memories = [
            Block(
                memory.name,
                "io" if memory.role == "io" else "core",
                self.technology.memory.area(memory.width_bits, memory.depth, memory.ports),
            )
            for memory in built_memories(design, second_port_is_free=self.technology.kind == "fpga")
        ]
        generators = [self._shake_cores(design)]
        if design.hardware.aes_cores:
            generators.append(self._aes_cores(design))
        if trivium:
            generators.append(Block("trivium", "generator", trivium))
        return (
            *(Block(name, "core", area) for name, area in logic.items()),
            *generators,
            *memories,
        )

    def _shake_cores(self, design: Design) -> Block:
        unroll = design["shake.unroll"]
        area = scaled(self.shake.area(unroll), design.hardware.shake_cores)
        return Block("shake", "generator", area, 1000 / self.shake.period_ns.extended(unroll))

    def _aes_cores(self, design: Design) -> Block:
        """A shallower pipeline than the measured one is slower, and a deeper one is larger."""
        core, measured = self.technology.aes_core, self.technology.aes_stages
        stages = design["aes.latency_cycles"]
        state_and_key_bits = 256 * max(0, stages - measured)
        registers = scaled(self.technology.part_prices["register_bit"], state_and_key_bits)
        area = scaled(total([core.area, registers]), design.hardware.aes_cores)
        rounds_a_stage = -(-measured // stages)
        return Block("aes", "generator", area, 1000 / (core.period_ns * rounds_a_stage))

    def _corrected(self, blocks: tuple[Block, ...], ratio: float) -> tuple[Block, ...]:
        """The core's memories times `ratio`. Block RAMs stay whole: control takes the rest."""
        memory = self.technology.memory
        if isinstance(memory, BlockRam):
            rest = (ratio - 1) * area_of(blocks, "core").get("bram", 0)
            extra = {"bram": round(rest / memory.bram_each) * memory.bram_each}
            return tuple(
                replace(each, area=total([each.area, extra])) if each.name == "control" else each
                for each in blocks
            )
        return tuple(
            replace(each, area=scaled(each.area, ratio))
            if each.group == "core" and "memory_mm2" in each.area
            else each
            for each in blocks
        )

    def _load(self, supply: str, area: Area) -> float:
        weights = self.technology.supplies[supply]
        return sum(weight * area.get(name, 0) for name, weight in weights.items())

    def _power_densities(self, supply: str) -> list[tuple[int, float]]:
        """Watts for each MHz and unit of load, by lanes."""
        static_w = self.technology.static_power_w
        return [
            (
                each.lanes,
                (each.power_w[supply] - static_w)
                * each.period_ns
                / (1000 * self._load(supply, each.area)),
            )
            for each in self.technology.accelerators
        ]

    def _watts_per_mhz(self, block: Block, lanes: int) -> float:
        """The generators were not measured, so they get the mean density. Buffers lie idle."""
        if block.group == "io":
            return 0.0
        return sum(
            self._load(supply, block.area)
            * (
                self._density[supply].held(lanes)
                if block.group == "core"
                else fmean(density for _, density in points)
            )
            for supply, points in self._densities.items()
        )
