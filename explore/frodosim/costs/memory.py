"""What one memory of a given width, depth and number of ports takes, on an FPGA and on an ASIC."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from frodosim.costs.curve import Curve


@dataclass(frozen=True)
class BlockRam:
    """Memories tiled from an FPGA's RAM primitive, whose second port costs nothing."""

    shapes: tuple[tuple[int, int], ...]  # the primitive's settings, as (depth, width in bits)
    bram_each: float  # what one primitive counts for
    lutram_depth: int  # up to this depth a memory takes a LUT for each bit of its width instead

    def area(self, width_bits: int, depth: int, ports: int) -> dict[str, float]:
        del ports
        if depth <= self.lutram_depth:
            return {"lut": width_bits}
        return {"bram": _tiles(self.shapes, width_bits, depth) * self.bram_each}

    def without(self, width_bits: int) -> BlockRam:
        """The geometry comes from the data sheet, so there is no measurement to leave out."""
        del width_bits
        return self


@lru_cache(maxsize=4096)
def _tiles(shapes: tuple[tuple[int, int], ...], width_bits: int, depth: int) -> int:
    return min(math.ceil(depth / deep) * math.ceil(width_bits / wide) for deep, wide in shapes)


@dataclass(frozen=True)
class Sram:
    """Compiled macros, whose area for each bit depends on their width."""

    macros: tuple[tuple[int, int, float], ...]  # single-port: (width in bits, depth, mm²)
    dual_port_factor: float

    @cached_property
    def _mm2_per_bit(self) -> Curve:
        return Curve((width, mm2 / (width * depth)) for width, depth, mm2 in self.macros)

    def area(self, width_bits: int, depth: int, ports: int) -> dict[str, float]:
        # What a wide macro adds is in its columns, so depth past the measured size is only cells.
        bits, cell_mm2 = width_bits * depth, self._mm2_per_bit.extended(0)
        measured_bits = min(bits, max(wide * deep for wide, deep, _ in self.macros))
        columns_mm2 = measured_bits * (self._mm2_per_bit.extended(width_bits) - cell_mm2)
        single_port = bits * cell_mm2 + columns_mm2
        return {"memory_mm2": single_port * self.dual_port_factor ** (ports - 1)}

    def without(self, width_bits: int) -> Sram:
        """The same, had no macro of that width been measured."""
        others = tuple(macro for macro in self.macros if macro[0] != width_bits)
        return replace(self, macros=others or self.macros)
