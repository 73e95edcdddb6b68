"""The two sources of area: open synthesis as it is, or made to meet a technology's results."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from frodosim.costs.cost import Block, area_of
from frodosim.costs.curve import Curve
from frodosim.costs.memory import BlockRam
from frodosim.costs.structure import Parts, count_parts, housed_memories
from frodosim.costs.technology import LOGIC, MEMORY, Area, Technology, scaled, total
from frodosim.costs.yosys_ram import reference_rams, tiling

if TYPE_CHECKING:
    from frodosim._core import Memory
    from frodosim.design import Design

# These are the same circuits in DLS26's RTL and in ours. The other blocks of its totals are not.
_PRICED_OUTRIGHT = ("distributors", "sampler")


class Logic(NamedTuple):
    areas: dict[str, Area]  # by block, without the cores that make random bits
    assumed: dict[str, float]  # of each, the size that no result for this technology covers


class AreaCurve:
    """An area through measured ones, against a size or against what synthesis gives for it."""

    def __init__(self, points: list[tuple[float, Area]]) -> None:
        resources = {name: None for _, area in points for name in area}
        self._curves = {
            name: Curve((x, area.get(name, 0)) for x, area in points) for name in resources
        }

    def __call__(self, x: float) -> dict[str, float]:
        return {name: curve.extended(x) for name, curve in self._curves.items()}


class Synthesised:
    """Predicts the reference RTL under the open flow."""

    def __init__(self, technology: Technology) -> None:
        self.technology, self.flow = technology, technology.flow
        self.keccak: Callable[[int], Area] = self.flow.keccak
        self.keccak_round: Area = self.flow.price("shake_core", {"round": 1})
        self.aes: Callable[[int], Area] = self.flow.aes

    def price(self, parts: Parts) -> Area:
        prices = self.technology.part_prices
        return total(scaled(prices[part], count) for part, count in parts.items() if count)

    def logic(self, design: Design, memories: list[Block]) -> Logic:
        del memories
        added = {block: self.price(parts) for block, parts in count_parts(design).items()}
        areas: dict[str, Area] = {}
        for block, alone in self.flow.blocks(design).items():
            left = {name: n * self.flow.flattened.get(name, 1) for name, n in alone.items()}
            areas[block] = at_least_nothing(total([left, added.get(block, {})]))
        del added["distributors"]  # the RTL builds either feed, for less than the fit's scatter
        return Logic(areas, {b: self.technology.size(area) for b, area in added.items() if area})

    def memories(self, design: Design) -> list[Block]:
        memories = design.hardware.memories
        if self.technology.kind == "asic":
            return [self._ram(memory, (memory.name,)) for memory in memories]
        rams = reference_rams(design, memories)
        return [
            self._ram(memory, (memory.name,), {"bram": tiling(rams[memory.name]).bram})
            for memory in memories
        ]

    def _ram(self, memory: Memory, held: tuple[str, ...], area: Area | None = None) -> Block:
        area = area or self.technology.memory.area(memory.width_bits, memory.depth, memory.ports)
        group = "io" if memory.role == "io" else "core"
        return Block(memory.name, group, area, memories=held, ports=memory.ports)  # type: ignore[arg-type]


class Anchored(Synthesised):
    """Meets each of a technology's own results exactly.

    Synthesis prices the distributors, the sampler and whatever a design changes. What a measured
    design has beyond those and its matrix unit is shared out among the other blocks.
    """

    def __init__(self, technology: Technology) -> None:
        super().__init__(technology)
        cores = technology.shake_cores
        self.keccak = AreaCurve([(unroll, core.area) for unroll, core in cores.items()])
        self.aes = lambda count: scaled(technology.aes_core.area, count)
        self.keccak_round = total([self.keccak(2), scaled(self.keccak(1), -1)])
        self.matrix_units = {
            bits: AreaCurve([(lanes, unit.area) for lanes, unit in units.items()])
            for bits, units in technology.matrix_units.items()
        }
        # A LUT is a LUT, but one cell library's area must be turned into another's.
        self._scale = self.flow.scale_to(technology) if technology.kind == "asic" else 1.0
        self._references: dict[int, tuple[Design, Mapping[str, Area]]] = {}

        measured = technology.accelerators
        self._outright_share = dict.fromkeys(LOGIC[technology.kind], 1.0)
        for each in measured:
            blocks = self._reference(each.lanes)[1]
            outright = total(blocks[block] for block in _PRICED_OUTRIGHT)
            for name, room in self.room(each.design, each.area).items():
                if outright.get(name, 0) > max(room, 0):  # a smaller design than ours
                    share = min(self._outright_share[name], max(room, 0) / outright[name])
                    self._outright_share[name] = share
        self._rest = AreaCurve([self._rest_of(each.design, each.area) for each in measured])
        memory = MEMORY[technology.kind]
        built = [area_of(tuple(self._geometry(each.design)), "core") for each in measured]
        self._memory_ratio = Curve(
            (each.lanes, each.area[memory] / area[memory] if area.get(memory) else 1.0)
            for each, area in zip(measured, built, strict=True)
        )

    def room(self, design: Design, whole: Area) -> dict[str, float]:
        """The logic of a measured design, beyond its matrix unit and its memories."""
        known = total([self.matrix_unit(design), area_of(tuple(self._geometry(design)), "core")])
        return {n: whole.get(n, 0) - known.get(n, 0) for n in LOGIC[self.technology.kind]}

    def matrix_unit(self, design: Design) -> Area:
        """As measured alone. A width of multiplier that was not measured is priced as the other."""
        units = self.matrix_units
        return units.get(design["matrix.multiplier_bits"], units[max(units)])(
            design["matrix.lanes"]
        )

    def logic(self, design: Design, memories: list[Block]) -> Logic:
        size = self.technology.size
        reference, before = self._reference(design["matrix.lanes"])
        now = self._open(design, reference["matrix.multiplier_bits"])
        others = [block for block in before if block not in ("matrix", *_PRICED_OUTRIGHT)]
        shape = total(before[block] for block in others)
        rest = self._rest(size(shape))
        bases = {block: self._outright(before[block]) for block in _PRICED_OUTRIGHT}
        bases["matrix"] = self.matrix_unit(design)
        for block in others:
            bases[block] = {
                name: amount
                * (
                    before[block].get(name, 0) / shape[name]
                    if shape.get(name)
                    else block == "control"
                )
                for name, amount in rest.items()
            }
        bases["control"] = {**bases["control"], **self._spare_brams(design, memories)}
        areas: dict[str, Area] = {b: _changed(bases[b], before[b], now[b]) for b in before}
        changed = (block for block in before if areas[block] != bases[block])
        return Logic(areas, {block: size(areas[block]) - size(bases[block]) for block in changed})

    def memories(self, design: Design) -> list[Block]:
        """The core's macros are scaled to meet the measured totals."""
        blocks = self._geometry(design)
        if isinstance(self.technology.memory, BlockRam):
            return blocks
        ratio = self._memory_ratio.held(design["matrix.lanes"])
        return [replace(b, area=scaled(b.area, ratio)) if b.group == "core" else b for b in blocks]

    def _spare_brams(self, design: Design, memories: list[Block]) -> Area:
        """Block RAMs stay whole, so control takes what the measured totals have beyond them."""
        memory = self.technology.memory
        if not isinstance(memory, BlockRam):
            return {}
        built = area_of(tuple(memories), "core").get("bram", 0)
        rest = (self._memory_ratio.held(design["matrix.lanes"]) - 1) * built
        return {"bram": round(rest / memory.bram_each) * memory.bram_each}

    def _geometry(self, design: Design) -> list[Block]:
        housed = housed_memories(design, second_port_is_free=self.technology.kind == "fpga")
        return [self._ram(memory, held) for memory, held in housed]

    def _open(self, design: Design, multiplier_bits: int | None = None) -> dict[str, Area]:
        """Synthesis, in this technology's units, and the assumed parts."""
        blocks = {
            name: scaled(area, self._scale)
            for name, area in self.flow.blocks(design, multiplier_bits).items()
        }
        if "sampler_lane" in self.technology.part_prices:
            blocks["sampler"] = dict(self.price(Parts(sampler_lane=design.hardware.sampler_lanes)))
        added = count_parts(design)
        return {
            name: at_least_nothing(total([area, self.price(added.get(name, Parts()))]))
            for name, area in blocks.items()
        }

    def _outright(self, area: Area) -> Area:
        return {name: amount * self._outright_share[name] for name, amount in area.items()}

    def _rest_of(self, design: Design, whole: Area) -> tuple[float, Area]:
        """The size that synthesis gives the other blocks, and the area that is left for them."""
        blocks = dict(self._reference(design["matrix.lanes"])[1])
        outright = self._outright(total(blocks.pop(block) for block in _PRICED_OUTRIGHT))
        del blocks["matrix"]
        left = total([self.room(design, whole), scaled(outright, -1)])
        return self.technology.size(total(blocks.values())), at_least_nothing(left)

    def _reference(self, lanes: int) -> tuple[Design, Mapping[str, Area]]:
        if lanes not in self._references:
            measured = self.technology.accelerators
            nearest = min(measured, key=lambda each: abs(math.log(each.lanes / lanes))).design
            stages = min(nearest["matrix.adder_stages"], math.ceil(math.log2(lanes)))
            changes = {"matrix.lanes": lanes, "matrix.adder_stages": stages}
            design = nearest if nearest["matrix.lanes"] == lanes else nearest.replace(changes)
            self._references[lanes] = design, self._open(design)
        return self._references[lanes]


def _changed(base: Area, before: Area, now: Area) -> Area:
    """Errs on the dear side: what is added has its whole price, and what goes at most its share."""
    area = dict(base)
    for name in {**before, **now}:
        was, own = before.get(name, 0), base.get(name, 0)
        change = now.get(name, 0) - was
        if change:
            area[name] = max(0.0, own + (change if change > 0 else change * min(1, own / was)))
    return area


def at_least_nothing(area: Area) -> dict[str, float]:
    return {resource: max(0.0, amount) for resource, amount in area.items()}
