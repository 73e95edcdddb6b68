"""The block RAM that Yosys makes of one of the reference RTL's memories.

Yosys weighs block RAMs against the multiplexers between them, and keeps a write strobe's bits in
whole bytes of 9. So it needs more than the best tiling that `memory.BlockRam` gives.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from frodosim._core import Memory

_BYTE_BITS, _ELEMENT_BITS = 9, 16
_WIDTHS = (1, 2, 4, 9, 18, 36, 72)  # each has half the depth of the one before
# By BRAMs that a primitive counts for: its depth at a width of 1, and its weight in Yosys's choice.
_PRIMITIVES = {0.5: (16384, 129), 1.0: (32768, 257)}
_MUX_WEIGHT = 0.5


class _Bank(NamedTuple):
    width_bits: int
    depth: int
    strobes: int
    read_ports: int
    read_bits: int  # the low ones of each element, where the rest is never used


class Tiling(NamedTuple):
    bram: float
    mux_bits: int  # 2-to-1 multiplexers, where the depth takes several primitives


def tiling(memory: Memory) -> Tiling:
    """The RTL marks a memory that is never read to be kept."""
    banks, read_bits = memory.banks, memory.read_bits or _ELEMENT_BITS
    shape = -(-memory.width_bits // banks), memory.built_depth, memory.strobes
    bram, mux_bits = _tile(_Bank(*shape, memory.read_ports, read_bits))
    return Tiling(banks * bram, banks * mux_bits)


@lru_cache(maxsize=4096)
def _tile(ram: _Bank) -> Tiling:
    """The choice of Yosys's `memory_libmap` among the block RAM shapes of AMD's FPGAs."""
    options = []
    for each, (deepest, weight) in _PRIMITIVES.items():
        for step, width in enumerate(_WIDTHS[: 6 if each < 1 else 7]):
            # The widest shape has one read port, so a second reader needs a copy of the memory.
            copies = ram.read_ports if width == 72 * each else 1
            byte = min(width, _BYTE_BITS)
            bits = ram.strobes * byte * math.ceil(ram.width_bits / ram.strobes / byte)
            stacked = math.ceil(ram.depth / (deepest >> step))
            count = copies * math.ceil(stacked * bits / width)
            mux_bits = (stacked - 1) * ram.width_bits * ram.read_ports
            decoded = stacked * ram.strobes if stacked > 1 else 0
            score = weight * count + _MUX_WEIGHT * (mux_bits + decoded)
            options.append((score, count * each, mux_bits, each, width, stacked))
    _, bram, mux_bits, each, width, stacked = min(options)
    if ram.read_bits < _ELEMENT_BITS:
        bram = each * _primitives_read(ram, width, stacked)
    return Tiling(bram, mux_bits)


def _primitives_read(ram: _Bank, width: int, stacked: int) -> int:
    """Bits fill them in order. Flattening removes one that holds no bit that is read."""
    byte, together = min(width, _BYTE_BITS), math.ceil(ram.width_bits / ram.strobes)
    padded = byte * math.ceil(together / byte)
    starts = range(0, stacked * ram.strobes * padded, padded)
    read = [bit for bit in range(together) if bit % _ELEMENT_BITS < ram.read_bits]
    return len({(start + bit) // width for start in starts for bit in read})
