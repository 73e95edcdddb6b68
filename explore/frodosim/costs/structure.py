"""Counts the parts of a design that no synthesis result covers. A technology prices them."""

from __future__ import annotations

import math
from collections import Counter
from typing import TYPE_CHECKING

from frodosim.costs.technology import ELEMENT_BITS

if TYPE_CHECKING:
    from frodosim._core import Memory
    from frodosim.design import Design

PARTS = ("register_bit", "mux_bit", "adder_bit", "sampler_lane", "sequencer", "trivium_core")
GENERATORS = ("shake", "aes", "trivium")
Parts = Counter[str]

_AES_STAGE_BITS = 256  # a state and a round key
_GATED_BLOCKS = 8


def levels_between_registers(design: Design) -> int:
    """The adder levels on the longest path."""
    return math.ceil(design.hardware.adder_levels / (int(design["matrix.adder_stages"]) + 1))


def built_memories(design: Design) -> list[Memory]:
    """The design's memories, without `e` where nothing reads it.

    As published it is written and never read, so synthesis drops it: Table 4's BRAM has no room
    for it. It is read where the errors join their sums late.
    """
    overlaps = design["schedule.overlap_sampling"] and not any(
        (note.knob, note.kind) == ("schedule.overlap_sampling", "unused") for note in design.notes()
    )
    is_read = overlaps or design["schedule.s_rows_per_pass"] < 8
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
    is_one_pass = design["schedule.s_rows_per_pass"] == 8
    if second_port_is_free and is_one_pass and "e" in ports and ports.get("b_prime") == 1:
        shared = {"b_prime": ("b_prime", "e")}
        return [
            (each, shared.get(each.name, (each.name,))) for each in memories if each.name != "e"
        ]
    return [(each, (each.name,)) for each in memories]


def working_units(design: Design) -> dict[str, tuple[str, ...]]:
    """The blocks of logic, each with the model's blocks whose busy cycles are its own."""
    hardware = design.hardware
    is_apart = design["shake.hash_core"] == "separate" and hardware.shake_cores > 1
    apart = ["hash_core"] * is_apart
    units = {
        "matrix": ("matrix",),
        "distributors": tuple(f"distributor{i}" for i in range(len(hardware.distributor_bits))),
        "sampler": ("sampler",),
        "memory ports": ("matrix",),
        "control": ("cycles",),
        "shake": (*(f"shake{i}" for i in range(hardware.shake_cores - len(apart))), *apart),
        "aes": ("aes",) if hardware.aes_cores else (),
        "trivium": ("trivium",) if hardware.trivium_cores else (),
    }
    return {name: own for name, own in units.items() if own}


def count_parts(design: Design, aes_stages: int) -> dict[str, Parts]:
    """By block. The AES core that was measured has `aes_stages`."""
    hardware = design.hardware
    more_stages = design["aes.latency_cycles"] - aes_stages
    return {
        "matrix": _adder_pipeline(design) + _operand_paths(design) + _masking(design),
        "distributors": _distributors(design),
        "sampler": Parts(sampler_lane=hardware.sampler_lanes),
        "memory ports": _memory_ports(design),
        "control": _control(design),
        "aes": Parts(register_bit=_AES_STAGE_BITS * more_stages * hardware.aes_cores),
        "trivium": Parts(trivium_core=hardware.trivium_cores),
    }


def _adder_pipeline(design: Design) -> Parts:
    """Each stage registers every value that is alive where it cuts the adder."""
    lanes, stages = design["matrix.lanes"], design["matrix.adder_stages"]
    cuts = (stage * design.hardware.adder_levels // (stages + 1) for stage in range(1, stages + 1))
    tree = design["matrix.adder"] == "tree"
    alive = sum(math.ceil(lanes / 2**cut) if tree else lanes - cut for cut in cuts)
    return Parts(register_bit=ELEMENT_BITS * alive)


def _operand_paths(design: Design) -> Parts:
    """A lane that serves the small products selects both its operands and its sum."""
    lanes = design["matrix.lanes"]
    by_operation = (design[f"matrix.{name}_lanes"] for name in ("keygen", "encaps", "decaps"))
    widths = {lanes if count == "auto" else min(lanes, count) for count in by_operation}
    selects = 3 * design.hardware.small_product_lanes + lanes * (len(widths) - 1)
    return Parts(mux_bit=ELEMENT_BITS * selects)


def _masking(design: Design) -> Parts:
    """A source of masks, and for each lane a subtraction, a held share and its select."""
    if not design["matrix.masked_decrypt"]:
        return Parts()
    bits = ELEMENT_BITS * design.hardware.small_product_lanes
    return Parts(trivium_core=1, adder_bit=bits, register_bit=bits, mux_bit=bits)


def _distributors(design: Design) -> Parts:
    """A shift register, behind a shifter that puts each block after the leftover elements."""
    hardware = design.hardware
    shifter_levels = 1 + math.ceil(math.log2(design["matrix.lanes"]))
    bits = sum(hardware.distributor_bits)
    # To load and emit in one cycle takes one more level, which moves the old bits down meanwhile.
    concurrent = 0
    if design["distributor.mode"] == "continuous":
        concurrent = bits
    elif hardware.aes_cores and design["aes.feed"] == "streaming":
        concurrent = max(hardware.distributor_bits)
    return Parts(register_bit=bits, mux_bit=bits * shifter_levels + concurrent)


def _memory_ports(design: Design) -> Parts:
    """Selects among the row buffers and their writers, and registers for a longer read."""
    memories = [memory for memory in built_memories(design) if memory.role != "io"]
    row_bits = sum(memory.width_bits for memory in memories if memory.role == "rows")
    read_bits = sum(memory.width_bits for memory in memories)
    # Row i goes from core i mod cores to buffer i mod buffers.
    buffers = max(design["rows.buffers"], 1)
    cores = min(design["shake.cores"], design.hardware.shake_cores, buffers)
    return Parts(
        mux_bit=row_bits * cores // math.gcd(cores, buffers),
        register_bit=read_bits * (design["memory.read_latency"] - 1),
    )


def _control(design: Design) -> Parts:
    """A state machine for each thing that runs beside the main one, and the DMA's data path."""
    sequencers = (
        bool(design["schedule.overlap_sampling"])
        + bool(design["schedule.overlap_hashing"])
        + (design["schedule.s_rows_per_pass"] < 8)
    )
    bus_bits = design["bus.width_bits"]
    bits = 2 * bus_bits + _GATED_BLOCKS * design["clock.gating"]  # a clock gate: a latch and an AND
    return Parts(sequencer=sequencers, register_bit=bits, mux_bit=bits)
