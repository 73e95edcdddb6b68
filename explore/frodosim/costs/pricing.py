"""Prices a design block by block, from curves fitted through a technology's measurements."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from frodosim.costs.clock import Clock
from frodosim.costs.cost import Block, area_of
from frodosim.costs.curve import Curve
from frodosim.costs.energy import Drain
from frodosim.costs.memory import BlockRam
from frodosim.costs.power import Power
from frodosim.costs.structure import GENERATORS, Parts, count_parts, housed_memories, working_units
from frodosim.costs.technology import LOGIC, MEMORY, Area, Synthesis, Technology, scaled, total

if TYPE_CHECKING:
    from frodosim.design import Design


class BlockCurves:
    """A block's area against its one size."""

    def __init__(self, results: Mapping[int, Synthesis]) -> None:
        resources = {name: None for result in results.values() for name in result.area}
        self._areas = {
            name: Curve((size, result.area.get(name, 0)) for size, result in results.items())
            for name in resources
        }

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
        self.clock = Clock(technology)
        self._power = Power(technology)

    def blocks(self, design: Design) -> tuple[Block, ...]:
        """The whole bill, with each block's area, clock and power."""
        lanes, periods_ns = design["matrix.lanes"], self.clock.periods_ns(design)
        given = design["clock.mhz"]
        mhz = 1000 / max(periods_ns.values()) if given == "auto" else given
        blocks = []
        for block in self._corrected(self._structure(design), self._memory_ratio.held(lanes)):
            area = block.area
            if block.name == "control":
                area = total([area, self.control_area(lanes)])
            own_mhz = 1000 / periods_ns[block.name] if block.name in periods_ns else None
            blocks.append(
                self.powered(design, replace(block, area=area, frequency_mhz=own_mhz), mhz)
            )
        if static_w := self.technology.static_power_w:
            blocks.append(Block("static", "core", {}, None, static_w, drain=Drain(0, 0, static_w)))
        return tuple(blocks)

    def powered(self, design: Design, block: Block, mhz: float) -> Block:
        """The block with what it draws."""
        drain = self._power.drain(design, block)
        power_w = 0.0 if block.group == "io" else drain.leakage_w + mhz * drain.busy_uj
        return replace(block, power_w=power_w, drain=drain)

    def price(self, parts: Parts) -> Area:
        prices = self.technology.part_prices
        return total(scaled(prices[part], count) for part, count in parts.items() if count)

    def assumed_areas(self, design: Design) -> dict[str, Area]:
        """By block, the area that rests on assumed prices."""
        counted = count_parts(design, self.technology.aes_stages)
        return {block: self.price(parts) for block, parts in counted.items()}

    def control_area(self, lanes: int) -> dict[str, float]:
        """What the measured designs have beyond their priced blocks."""
        return {name: curve.extended(lanes) for name, curve in self._control.items()}

    def matrix_unit(self, design: Design) -> BlockCurves:
        """For the design's multipliers. A width that was not measured is priced as the other."""
        bits = design["matrix.multiplier_bits"]
        return self._matrix.get(bits) or self._matrix[max(self._matrix)]

    def _structure(self, design: Design) -> tuple[Block, ...]:
        """The blocks as their structure prices them, before any correction."""
        hardware, logic = design.hardware, self.assumed_areas(design)
        unit = self.matrix_unit(design).area(design["matrix.lanes"])
        cores = {
            "matrix": unit,
            "shake": scaled(self.shake.area(design["shake.unroll"]), hardware.shake_cores),
            "aes": scaled(self.technology.aes_core.area, hardware.aes_cores),
        }
        units = working_units(design)
        blocks = [
            Block(
                name,
                "generator" if name in GENERATORS else "core",
                _no_less_than_nothing(total([cores.get(name, {}), logic.get(name, {})])),
                units=units[name],
            )
            for name in units
        ]
        second_port_is_free = self.technology.kind == "fpga"
        blocks += [
            Block(
                memory.name,
                "io" if memory.role == "io" else "core",
                self.technology.memory.area(memory.width_bits, memory.depth, memory.ports),
                memories=held,
                ports=memory.ports,
            )
            for memory, held in housed_memories(design, second_port_is_free=second_port_is_free)
        ]
        return tuple(blocks)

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


def _no_less_than_nothing(area: Area) -> dict[str, float]:
    """A shallower AES core gives back registers, which a technology may not have counted."""
    return {resource: max(0.0, amount) for resource, amount in area.items()}
