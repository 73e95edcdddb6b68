"""Tiles a memory from a technology's block RAMs or macros, with the ports that it needs."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from frodosim._core import Memory
from frodosim.costs.curve import Curve


class Tiles(NamedTuple):
    item: str
    number: float
    area: dict[str, float]  # of one
    is_assumed: bool = False


def _needed(memory: Memory, width_bits: int, depth: int) -> int:
    return math.ceil(memory.width_bits / width_bits) * math.ceil(memory.depth / depth)


@dataclass(frozen=True)
class BlockRam:
    """An FPGA's RAM primitive. It has two ports, but only one of them reads in its widest shape."""

    shapes: tuple[tuple[int, int], ...]  # its settings, as (depth, width in bits)
    bram_each: float  # what one counts for
    lutram_depth: int  # up to this depth a memory takes a LUT for each bit of its width instead

    def tiles(self, memory: Memory) -> Tiles:
        if memory.depth <= self.lutram_depth:
            return Tiles("LUT RAM bit", memory.width_bits * memory.read_ports, {"lut": 1})
        widest = max(width for _, width in self.shapes)
        number, depth, width = min(
            (_needed(memory, width, depth) * memory.read_ports ** (width == widest), depth, width)
            for depth, width in self.shapes
        )
        return Tiles(f"block RAM, {width} × {depth}", number, {"bram": self.bram_each})

    def without(self, width_bits: int) -> "BlockRam":
        """The geometry comes from the data sheet, so there is no measurement to leave out."""
        del width_bits
        return self


@dataclass(frozen=True)
class Sram:
    """An ASIC's macros, each as (width in bits, depth, mm²)."""

    macros: tuple[tuple[int, int, float], ...]  # with one port
    dual_port_factor: float  # where there is no macro with two
    dual_port_macros: tuple[tuple[int, int, float], ...] = ()
    compiled: bool = True  # they are samples from a compiler, which makes any shape
    inherited: bool = False  # they may be of another process

    def tiles(self, memory: Memory) -> Tiles:
        factor = self.dual_port_factor if memory.ports > 1 else 1
        if self.compiled:
            item = f"macro, {memory.width_bits} × {memory.depth}"
            return Tiles(item, 1, {"memory_mm2": factor * self._compiled_mm2(memory)}, factor != 1)
        offered = [(*each, 1.0) for each in self.dual_port_macros]
        if memory.ports == 1 or not offered:
            offered += [(*each, factor) for each in self.macros]
        width, depth, mm2, factor = min(offered, key=lambda m: _needed(memory, *m[:2]) * m[2])
        number, area = _needed(memory, width, depth), {"memory_mm2": factor * mm2}
        return Tiles(f"macro, {width} × {depth}", number, area, factor != 1)

    @cached_property
    def _mm2_a_bit(self) -> Curve:
        return Curve((width, mm2 / (width * depth)) for width, depth, mm2 in self.macros)

    def _compiled_mm2(self, memory: Memory) -> float:
        """What a wide macro adds is in its columns, so depth past the samples' is only cells."""
        bits, cell_mm2 = memory.width_bits * memory.depth, self._mm2_a_bit.extended(0)
        sampled_bits = min(bits, max(width * depth for width, depth, _ in self.macros))
        columns_mm2 = self._mm2_a_bit.extended(memory.width_bits) - cell_mm2
        return bits * cell_mm2 + sampled_bits * columns_mm2

    def without(self, width_bits: int) -> "Sram":
        """The same, had the compiler not been sampled at that width."""
        others = tuple(macro for macro in self.macros if macro[0] != width_bits)
        return replace(self, macros=others) if others and self.compiled else self
