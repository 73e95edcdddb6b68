"""Counts what each module of the reference RTL is made of. Synthesis gives each count a price."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from functools import lru_cache
from typing import TYPE_CHECKING

from frodosim.costs.technology import ELEMENT_BITS
from frodosim.costs.yosys_ram import reference_rams, tiling

if TYPE_CHECKING:
    from frodosim.design import Design

Terms = dict[str, float]

_MEMORIES = ("s", "e", "e_double_prime", "result0", "result1", "b_prime")
_BUFFERS = ("public_key", "secret_key", "ciphertext")
# Each instance in rtl/rows/frodo_accelerator.sv, and the block of the bill that it belongs to.
BLOCKS = {
    "matrix_unit": "matrix",
    "distributor": "distributors",
    "sampler": "sampler",
    **dict.fromkeys(("hasher", "absorber", "registers"), "hash input"),
    **dict.fromkeys(("row_store", *_MEMORIES, *_BUFFERS), "memory ports"),
    **dict.fromkeys(("controller", "row_requester", "host_port", "top"), "control"),
    **dict.fromkeys(("mover", "codec", "comparator"), "control"),
    "shake_core": "shake",
    "aes_cores": "aes",
}


@lru_cache(maxsize=16)  # the measured designs are asked for again as each is left out
def count_terms(design: Design, multiplier_bits: int | None = None) -> dict[str, Terms]:
    """By instance. `base` is 1 for each copy, and a design that has none leaves it out."""
    hardware, lanes = design.hardware, design["matrix.lanes"]
    overlaps = design["schedule.overlap_hashing"]
    word_bytes = max(64, 2 << (lanes - 1).bit_length())  # of a word that is absorbed
    wide = {"base": 1, "lane": lanes}
    terms: dict[str, Terms] = {
        "matrix_unit": _matrix_unit(design, multiplier_bits or design["matrix.multiplier_bits"]),
        "distributor": _distributors(design),
        "sampler": wide | {"sampler_lane": hardware.sampler_lanes},
        "hasher": wide | {"word_byte": word_bytes},
        "absorber": {"base": 1, "rotator_byte": word_bytes * math.log2(word_bytes)},
        "registers": {"base": 1},
        "controller": {"base": 1, "overlap": overlaps},
        "row_requester": {"base": 1},
        "host_port": wide,
        "top": {"base": 1},
        "shake_core": keccak_terms(design["shake.unroll"]),
        **{unit: wide for unit in hardware.units if unit in BLOCKS},
        **_memory_ports(design),
    }
    if hardware.aes_cores:
        terms["aes_cores"] = {"base": 1, "core": hardware.aes_cores}
    return terms


def keccak_terms(unroll: int) -> Terms:
    """The rounds are mapped apart, but the logic around them comes out larger at some unrolls."""
    return {"base": 1, "round": unroll, **{f"at_{each}": unroll == each for each in (2, 4, 6)}}


def _pipeline_bits(design: Design) -> int:
    """Each stage of the adder registers every value that is alive where it cuts."""
    lanes, stages = design["matrix.lanes"], design["matrix.adder_stages"]
    levels = design.hardware.adder_levels
    cuts = (math.ceil(stage * (levels + 1) / (stages + 1)) for stage in range(1, stages + 1))
    tree = design["matrix.adder"] == "tree"
    return ELEMENT_BITS * sum(math.ceil(lanes / 2**cut) if tree else lanes - cut for cut in cuts)


def _matrix_unit(design: Design, multiplier_bits: int) -> Terms:
    lanes, small = design["matrix.lanes"], design.hardware.small_product_lanes
    two_rams = design["memory.result_ram"] == "two-single-port"
    # A register keeps a row's first sums, where the RAM cannot give them back in time.
    bypassed = small * (two_rams or (design["memory.result_ram"] == "dual-port" and small == 64))
    if two_rams and not design["matrix.row_gap_cycles"]:
        bypassed = lanes
    return {
        "base": 1,
        "lane": lanes,
        "wide_lane": lanes * (multiplier_bits == 16),
        "pipeline_bit": _pipeline_bits(design) if "adder" in design.hardware.units else 0,
        "bypass_lane": bypassed,
        "result_lane": lanes * (two_rams + design["schedule.overlap_hashing"]),
        "small_lane": small,
        "stage": design["matrix.adder_stages"],
    }


def _distributors(design: Design) -> Terms:
    """Each has a register for a block and a word, and a shifter that narrows stage by stage."""
    hardware, lanes = design.hardware, design["matrix.lanes"]
    grain = math.gcd(hardware.sampler_lanes, lanes, 4)
    terms: Counter[str] = Counter()
    for bits in hardware.distributor_bits:
        held = bits // ELEMENT_BITS
        shifts = (1 << i for i in range(grain.bit_length() - 1, (held - 1).bit_length()))
        selected = sum(min(lanes + shift - grain, held) for shift in shifts)
        terms.update(block_element=held - lanes, lane=lanes, shifter_element=selected)
    return {**terms, "aes_core": hardware.aes_cores}


def _memory_ports(design: Design) -> dict[str, Terms]:
    """The multiplexers and strobes around each RAM. A second copy counts with its first."""
    memories = design.hardware.memories
    terms: dict[str, Counter[str]] = defaultdict(Counter)
    for memory, ram in zip(memories, reference_rams(design, memories).values(), strict=True):
        name = "row_store" if memory.role == "rows" else memory.name.removesuffix("_next")
        lanes = math.ceil(memory.width_bits / ELEMENT_BITS)
        terms[name if name in BLOCKS else "public_key"].update(
            base=1,
            lane=lanes,
            strobe=ram.banks * ram.strobes,
            skewed_lane=lanes * (ram.banks > 1),
            skew_level=lanes * (ram.banks.bit_length() - 1),
            shared_lane=lanes * (memory.ports - 1),
            stacked_bit=tiling(ram).mux_bits,
        )
    return {name: dict(counts) for name, counts in terms.items()}
