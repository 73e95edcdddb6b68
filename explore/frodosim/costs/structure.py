"""What a design builds: its RAMs, its cores, and the parts that the reference RTL does not have."""

from __future__ import annotations

import math
from collections import Counter
from typing import TYPE_CHECKING

from frodosim.costs.technology import ELEMENT_BITS

if TYPE_CHECKING:
    from frodosim._core import Memory
    from frodosim.design import Design

PARTS = ("register_bit", "mux_bit", "adder_bit", "sequencer", "trivium_core")
AES_ROUNDS = 10
Parts = Counter[str]

_GATED_BLOCKS = 8
_COUNT_BITS = 9  # of the elements in a distributor
_PLAIN_BUS_BITS = _ADDRESS_BITS = 32
_OCTET = 8


def adder_depth(design: Design) -> int:
    """The adders between two registers, with the accumulator that follows the tree."""
    levels = design.hardware.adder_levels if "adder" in design.hardware.units else 0
    return math.ceil((levels + 1) / (int(design["matrix.adder_stages"]) + 1))


def aes_rounds_a_stage(design: Design) -> int:
    """A core with fewer rounds than ten takes a cycle for each pass through them, at least."""
    built = design["aes.unroll"]
    return int(min(built, math.ceil(AES_ROUNDS / design["aes.latency_cycles"])))


def keccak_unrolls(design: Design) -> dict[str, int]:
    """By block: the cores that make A, and the one that hashes if that is another."""
    own = design["shake.hash_unroll"]
    unrolls = {"shake": design["shake.unroll"]}
    if design["shake.hash_core"] == "separate":
        apart = "hash core" if design.hardware.shake_cores > 1 else "shake"
        unrolls[apart] = design["shake.unroll"] if own == "auto" else own
    return unrolls


def built_memories(design: Design) -> list[Memory]:
    """The design's memories, without `e` where nothing reads it.

    As published it is written and never read, so synthesis drops it: Table 4's BRAM has no room
    for it. It is read where the errors join their sums late, or where it holds a fetched key.
    """
    overlaps = design["schedule.overlap_sampling"] and not any(
        (note.knob, note.kind) == ("schedule.overlap_sampling", "unused") for note in design.notes()
    )
    holds_key = design["memory.io"] == "external" and "decaps" in design["supports.operations"]
    is_read = overlaps or holds_key or design["schedule.s_rows_per_pass"] < 8
    return [memory for memory in design.hardware.memories if is_read or memory.name != "e"]


def housed_memories(
    design: Design, *, second_port_is_free: bool
) -> list[tuple[Memory, tuple[str, ...]]]:
    """Each RAM that is built, with the names of the memories that live in it.

    A block RAM in its widest shape has one port to read and one to write. In a single pass, B′ can
    take the place of `e` word by word. With several, a step reads both in one cycle.
    """
    memories = built_memories(design)
    ports = {memory.name: memory.ports for memory in memories}
    takes_turns = design["schedule.s_rows_per_pass"] == 8 and design["memory.io"] != "external"
    if second_port_is_free and takes_turns and "e" in ports and ports.get("b_prime") == 1:
        shared = {"b_prime": ("b_prime", "e")}
        return [
            (each, shared.get(each.name, (each.name,))) for each in memories if each.name != "e"
        ]
    return [(each, (each.name,)) for each in memories]


def working_units(design: Design) -> dict[str, tuple[str, ...]]:
    """For each block of logic, the counts of a run's activity that say when it is busy."""
    hardware = design.hardware
    makers = hardware.shake_cores - ("hash core" in keccak_unrolls(design))
    return {
        "matrix": ("matrix",),
        "distributors": tuple(f"distributor{i}" for i in range(len(hardware.distributor_bits))),
        "sampler": ("sampler",),
        "hash input": ("hashing",),
        "memory ports": ("matrix",),
        "control": ("cycles",),
        "shake": tuple(f"shake{i}" for i in range(makers)),
        "hash core": ("hash_core",),
        "aes": ("aes",),
        "trivium": ("trivium",),
    }


def count_parts(design: Design) -> dict[str, Parts]:
    """By block, what the design has more of than the reference RTL, or less."""
    return {
        "matrix": _matrix_unit(design),
        "distributors": _feed(design),
        "memory ports": _memory_ports(design),
        "control": _control(design),
    }


def _matrix_unit(design: Design) -> Parts:
    lanes = design["matrix.lanes"]
    by_operation = (design[f"matrix.{name}_lanes"] for name in ("keygen", "encaps", "decaps"))
    widths = {lanes if count == "auto" else min(lanes, count) for count in by_operation}
    parts = Parts(mux_bit=ELEMENT_BITS * lanes * (len(widths) - 1))
    units = design.hardware.units
    if "adder" not in units:  # nor the register that gathers its sums
        parts.update(adder_bit=-ELEMENT_BITS * (lanes - 1), register_bit=-ELEMENT_BITS * lanes)
    if "masking" in units:
        # A source of masks, and for each lane a subtraction, a held share and its select.
        bits = ELEMENT_BITS * design.hardware.small_product_lanes
        parts.update(trivium_core=1, adder_bit=bits, register_bit=bits, mux_bit=bits)
    return parts


def _feed(design: Design) -> Parts:
    """To load and emit in one cycle takes a second count and its comparison, and no data path."""
    streams = design.hardware.aes_cores and design["aes.feed"] == "streaming"
    loads_meanwhile = bool(streams) + (design["distributor.mode"] == "continuous")
    return Parts(adder_bit=2 * _COUNT_BITS * (loads_meanwhile - 1))


def _memory_ports(design: Design) -> Parts:
    """Selects among row buffers' writers and between twin RAMs, and registers for a longer read."""
    memories = [memory for memory in built_memories(design) if memory.role != "io"]
    row_bits = sum(memory.width_bits for memory in memories if memory.role == "rows")
    read_bits = sum(memory.width_bits for memory in memories)
    # Row i goes from core i mod cores to buffer i mod buffers.
    buffers = max(design["rows.buffers"], 1)
    cores = min(design["shake.cores"], design.hardware.shake_cores, buffers)
    second_set = (each for each in design.hardware.memories if each.name.endswith("_next"))
    swapped_bits = sum(memory.width_bits for memory in second_set)
    return Parts(
        mux_bit=row_bits * (cores // math.gcd(cores, buffers) - 1) + swapped_bits,
        register_bit=read_bits * (design["memory.read_latency"] - 1),
    )


def _control(design: Design) -> Parts:
    """A state machine for each thing that runs beside the main one, and a wider DMA data path."""
    sequencers = bool(design["schedule.overlap_sampling"]) + (
        design["schedule.s_rows_per_pass"] < 8
    )
    bits = 2 * (design["bus.width_bits"] - _PLAIN_BUS_BITS)
    bits += _GATED_BLOCKS * design["clock.gating"]  # a clock gate is a latch and an AND
    parts = Parts(sequencer=sequencers, register_bit=bits, mux_bit=bits)
    if (
        "dma" in design.hardware.units
    ):  # it counts addresses, and gears the bus's words to the lanes
        geared = 2 * ELEMENT_BITS * _OCTET
        parts.update(sequencer=1, adder_bit=_ADDRESS_BITS, register_bit=geared, mux_bit=4 * geared)
    return parts
