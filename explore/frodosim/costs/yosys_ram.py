"""The reference RTL's RAMs, and the block RAM that Yosys makes of each.

Yosys weighs block RAMs against the multiplexers between them, and keeps a write strobe's bits in
whole bytes of 9. So it needs more than the best tiling that `memory.BlockRam` gives.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from frodosim.design import names

if TYPE_CHECKING:
    from frodosim._core import Memory
    from frodosim.design import Design

_OCTET = 8  # lanes that the RTL writes together, and the rows of a matrix
_BYTE_BITS, _ELEMENT_BITS = 9, 16
_WIDTHS = (1, 2, 4, 9, 18, 36, 72)  # each has half the depth of the one before
# By BRAMs that a primitive counts for: its depth at a width of 1, and its weight in Yosys's choice.
_PRIMITIVES = {0.5: (16384, 129), 1.0: (32768, 257)}
_MUX_WEIGHT = 0.5


class Ram(NamedTuple):
    """A memory as the reference RTL builds it: `banks` equal RAMs side by side."""

    banks: int
    width_bits: int  # of one bank, as the strobes are
    depth: int
    strobes: int
    read_ports: int
    read_bits: int = _ELEMENT_BITS  # the low ones of each element, where the rest is never used


class Tiling(NamedTuple):
    bram: float
    mux_bits: int  # 2-to-1 multiplexers, where the depth takes several primitives


def reference_rams(design: Design, memories: list[Memory]) -> dict[str, Ram]:
    """By memory. rtl/rows/frodo_accelerator.sv has the instances that this follows."""
    lanes, hardware = design["matrix.lanes"], design.hardware
    grain = math.gcd(hardware.sampler_lanes, _OCTET)
    banks = max(1, min(_OCTET, hardware.small_product_lanes // _OCTET))
    row_words = -(-_largest_n(tuple(design["supports.parameter_sets"])) // max(lanes, _OCTET))
    rams = {}
    for memory in memories:
        name, depth = memory.name.removesuffix("_next"), memory.depth
        split = {"s": banks, "ciphertext": banks, "secret_key": _OCTET}.get(name, 1)
        if name in ("secret_key", "ciphertext"):  # each row starts a word, and C has its own
            depth = _OCTET * (row_words + (name == "ciphertext"))
        has_second_reader = name == "b_prime" and memory.ports > 1
        elements = memory.width_bits // memory.element_bits
        if name in ("s", "e", "e_double_prime", "result0", "secret_key") or has_second_reader:
            together = grain  # the sampler writes these
        else:
            together = elements if memory.role == "rows" or name == "b_prime" else _OCTET
        strobes = -(-elements // max(together, split))
        width_bits = -(-memory.width_bits // split)
        read_bits = design["matrix.multiplier_bits"] if name == "s" else _ELEMENT_BITS
        rams[memory.name] = Ram(split, width_bits, depth, strobes, 1 + has_second_reader, read_bits)
    return rams


@lru_cache(maxsize=64)
def _largest_n(parameter_sets: tuple[str, ...]) -> int:
    return max(names.parameter_set(name).n for name in parameter_sets)


@lru_cache(maxsize=4096)
def tiling(ram: Ram) -> Tiling:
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
    return Tiling(ram.banks * bram, ram.banks * mux_bits)


def _primitives_read(ram: Ram, width: int, stacked: int) -> int:
    """Bits fill them in order. Flattening removes one that holds no bit that is read."""
    byte, together = min(width, _BYTE_BITS), math.ceil(ram.width_bits / ram.strobes)
    padded = byte * math.ceil(together / byte)
    starts = range(0, stacked * ram.strobes * padded, padded)
    read = [bit for bit in range(together) if bit % _ELEMENT_BITS < ram.read_bits]
    return len({(start + bit) // width for start in starts for bit in read})
