"""The bill of DLS26's dataflow, in which a word of A meets one row of S at a time."""

import math
from functools import lru_cache

from frodosim.costs.components import (
    AES_ROUNDS,
    AES_STAGE_BITS,
    Component,
    Items,
    Path,
    added,
    folding,
    items_of,
)
from frodosim.costs.yosys_ram import tiling
from frodosim.design import Design

# Each instance in the top module, and the block of the bill that it belongs to.
BLOCKS = {
    "matrix_unit": "matrix",
    "distributor": "distributors",
    "sampler": "sampler",
    **dict.fromkeys(("hasher", "absorber", "registers"), "hash input"),
    **dict.fromkeys(("row_store", "s", "e", "e_double_prime", "result0"), "memory ports"),
    **dict.fromkeys(("result1", "b_prime", "public_key", "secret_key"), "memory ports"),
    "ciphertext": "memory ports",
    **dict.fromkeys(("controller", "row_requester", "host_port", "top"), "control"),
    **dict.fromkeys(("mover", "codec", "comparator"), "control"),
    "shake_core": "shake",
    "aes_cores": "aes",
}

_ELEMENT_BITS, _OCTET = 16, 8
_GATED_BLOCKS = 8
_COUNT_BITS = 9  # of the elements in a distributor
_PLAIN_BUS_BITS = _ADDRESS_BITS = 32


def components(design: Design) -> list[Component]:
    hardware, lanes = design.hardware, design["matrix.lanes"]
    word_bytes = max(64, 2 << (lanes - 1).bit_length())  # of a word that is absorbed
    sampler = items_of("sampler", base=1, lane=lanes, sampler_lane=hardware.sampler_lanes)
    hash_input = (
        items_of("hasher", base=1, lane=lanes, word_byte=word_bytes)
        | items_of("absorber", base=1, rotator_byte=word_bytes * math.log2(word_bytes))
        | items_of("registers", base=1)
    )
    distributors = tuple(f"distributor{i}" for i in range(len(hardware.distributor_bits)))
    return [
        Component("matrix", _matrix_unit(design), ("matrix",), "core", ("matrix_unit", lanes, 1)),
        Component("distributors", _distributors(design), distributors),
        Component("sampler", sampler, ("sampler",)),
        Component("hash input", hash_input, ("hashing",)),
        Component("memory ports", _memory_ports(design), ("matrix",)),
        Component("control", _control(design)),
        *_generators(design),
    ]


def paths(design: Design) -> dict[str, Path]:
    hardware = design.hardware
    levels = hardware.adder_levels if "adder" in hardware.units else 0
    adders = math.ceil((levels + 1) / (design["matrix.adder_stages"] + 1))  # and the accumulator
    found = {
        "matrix": Path("adder", adders),
        "control": Path("control", math.log2(design["matrix.lanes"])),
        **{name: Path("keccak", math.ceil(rounds)) for name, rounds, _ in _keccaks(design)},
    }
    if hardware.aes_cores:
        rounds = math.ceil(AES_ROUNDS / design["aes.latency_cycles"])
        found["aes"] = Path("aes", min(design["aes.unroll"], rounds))
    return found


def _matrix_unit(design: Design) -> Items:
    hardware, lanes = design.hardware, design["matrix.lanes"]
    small, stages = hardware.small_product_lanes, design["matrix.adder_stages"]
    ram, bits = design["memory.result_ram"], design["matrix.multiplier_bits"]
    two_rams, has_adder = ram == "two-single-port", "adder" in hardware.units
    # A register keeps a row's first sums, where the RAM cannot give them back in time.
    bypassed = small * (two_rams or (ram == "dual-port" and small == 64))
    if two_rams and not design["matrix.row_gap_cycles"]:
        bypassed = lanes
    # Each stage of the adder registers every value that is alive where it cuts.
    cuts = (math.ceil(i * (hardware.adder_levels + 1) / (stages + 1)) for i in range(1, stages + 1))
    is_tree = design["matrix.adder"] == "tree"
    alive = sum(math.ceil(lanes / 2**cut) if is_tree else lanes - cut for cut in cuts)
    unit = items_of(
        "matrix_unit",
        base=1,
        lane=lanes,
        wide_lane=lanes * (bits == _ELEMENT_BITS),
        pipeline_bit=_ELEMENT_BITS * alive * has_adder,
        bypass_lane=bypassed,
        result_lane=lanes * (two_rams + design["schedule.overlap_hashing"]),
        stage=stages,
    )
    by_operation = (design[f"matrix.{name}_lanes"] for name in ("keygen", "encaps", "decaps"))
    widths = {lanes if count == "auto" else min(lanes, count) for count in by_operation}
    parts: list[Items] = [{"mux_bit": _ELEMENT_BITS * lanes * (len(widths) - 1)}]
    if not has_adder:  # nor the register that gathers its sums
        gone = -_ELEMENT_BITS * lanes
        parts.append({"adder_bit": gone + _ELEMENT_BITS, "register_bit": gone})
    if "masking" in hardware.units:
        # A source of masks, and for each lane a subtraction, a held share and its select.
        each = dict.fromkeys(("adder_bit", "register_bit", "mux_bit"), _ELEMENT_BITS * small)
        parts.append({"trivium_core": 1, **each})
    if design["matrix.multiplier"] == "logic":  # only the low 16 bits of a product are kept
        product_bits = sum(_ELEMENT_BITS - shift for shift in range(bits))
        parts.append({"dsp_block": -lanes, "partial_product_bit": lanes * product_bits})
    return added(unit, *parts)


def _distributors(design: Design) -> Items:
    """Each has a register for a block and a word, and a shifter that narrows stage by stage."""
    hardware, lanes = design.hardware, design["matrix.lanes"]
    blocks = [bits // _ELEMENT_BITS - lanes for bits in hardware.distributor_bits]
    words = [[lanes] for _ in blocks]  # the sizes that each one emits
    samples_apart = hardware.hash_core or (design["schedule.overlap_sampling"] and len(blocks) > 1)
    if samples_apart and len(blocks) > hardware.shake_cores - bool(hardware.hash_core):
        words[-1] = [hardware.sampler_lanes]
    else:
        words[0].append(hardware.sampler_lanes)
    each = []
    for block, sizes in zip(blocks, words, strict=True):
        width, grain = max(sizes), math.gcd(*sizes, 4)
        shifts = (1 << i for i in range(grain.bit_length() - 1, (block + width - 1).bit_length()))
        selected = sum(min(width + shift - grain, block + width) for shift in shifts)
        each.append(
            items_of("distributor", block_element=block, lane=width, shifter_element=selected)
        )
    return added(*each, items_of("distributor", aes_core=hardware.aes_cores), _feed(design))


def _feed(design: Design) -> Items:
    """To load and emit in one cycle takes a second count and its comparison, and no data path."""
    streams = design.hardware.aes_cores and design["aes.feed"] == "streaming"
    counts = bool(streams) + (design["distributor.mode"] == "continuous")
    return {"distributor.count_bit": 2 * _COUNT_BITS * counts}


def _memory_ports(design: Design) -> Items:
    """The multiplexers and strobes around each RAM. A second copy counts with its first."""
    each: list[Items] = []
    row_bits = read_bits = swapped_bits = 0
    for memory in design.hardware.memories:
        name = "row_store" if memory.role == "rows" else memory.name.removesuffix("_next")
        bits, shape = memory.width_bits, (memory.banks, memory.strobes, memory.ports)
        each.append(_ports(name, bits, *shape, tiling(memory).mux_bits))
        row_bits += bits * (memory.role == "rows")
        read_bits += bits * (memory.role != "io" and memory.read_bits > 0)
        swapped_bits += bits * memory.name.endswith("_next")
    # Row i goes from core i mod cores to buffer i mod buffers.
    buffers = max(design["rows.buffers"], 1)
    cores = min(design["shake.cores"], design.hardware.shake_cores, buffers)
    parts = {
        "mux_bit": row_bits * (cores // math.gcd(cores, buffers) - 1) + swapped_bits,
        "register_bit": read_bits * (design["memory.read_latency"] - 1),
    }
    return added(*each, parts)


@lru_cache(maxsize=4096)
def _ports(name: str, bits: int, banks: int, strobes: int, ports: int, stacked_bits: int) -> Items:
    lanes = math.ceil(bits / _ELEMENT_BITS)
    return items_of(
        name if name in BLOCKS else "public_key",
        base=1,
        lane=lanes,
        strobe=banks * strobes,
        skewed_lane=lanes * (banks > 1),
        skew_level=lanes * (banks.bit_length() - 1),
        shared_lane=lanes * (ports - 1),
        stacked_bit=stacked_bits,
    )


def _control(design: Design) -> Items:
    """With a state machine for each thing that runs beside the main one, and a wider DMA port."""
    units, lanes = design.hardware.units, design["matrix.lanes"]
    wide = ["host_port", *(unit for unit in units if unit in BLOCKS)]
    beside = design["schedule.overlap_sampling"] + (design["schedule.s_rows_per_pass"] < _OCTET)
    bits = 2 * (design["bus.width_bits"] - _PLAIN_BUS_BITS)
    bits += _GATED_BLOCKS * design["clock.gating"]  # a clock gate is a latch and an AND
    geared = 2 * _ELEMENT_BITS * _OCTET  # a DMA gears the bus's words to the lanes
    dma = {"adder_bit": _ADDRESS_BITS, "register_bit": geared, "mux_bit": 4 * geared}
    return added(
        items_of("controller", base=1, overlap=design["schedule.overlap_hashing"]),
        items_of("row_requester", base=1),
        items_of("top", base=1),
        *(items_of(unit, base=1, lane=lanes) for unit in wide),
        {"sequencer": beside, "register_bit": bits, "mux_bit": bits},
        {"sequencer": 1, **dma} if "dma" in units else {},
    )


def _keccaks(design: Design) -> list[tuple[str, float, tuple[str, ...]]]:
    """Each kind of Keccak core: its block, the rounds that it has, and its cores in the model."""
    hardware, own = design.hardware, design["shake.hash_unroll"]
    rounds = design["shake.unroll"] / design["shake.fold"]
    hash_rounds = own if design["shake.hash_core"] == "separate" and own != "auto" else rounds
    if not hardware.hash_core:
        return [("shake", hash_rounds, tuple(f"shake{i}" for i in range(hardware.shake_cores)))]
    makers = tuple(f"shake{i}" for i in range(hardware.hash_core))
    return [("shake", rounds, makers), ("hash core", hash_rounds, ("hash_core",))]


def _generators(design: Design) -> list[Component]:
    found = []
    for name, rounds, cores in _keccaks(design):
        count = len(cores)
        # The rounds are mapped apart, but the logic around them comes out larger at some unrolls.
        odd = {f"at_{each}": count * (rounds == each) for each in (2, 4, 6)}
        items = items_of("shake_core", base=count, round=count * rounds, **odd)
        items |= folding(count, rounds)
        found.append(Component(name, items, cores, "generator", ("shake_core", rounds, count)))
    if count := design.hardware.aes_cores:
        # Another depth moves registers. With fewer rounds, a select feeds each block back.
        share = design["aes.unroll"] / AES_ROUNDS
        stages = max(design["aes.latency_cycles"], 1 / share) - AES_ROUNDS
        items = items_of("aes_cores", base=share, core=count * share)
        items["register_bit"] = round(AES_STAGE_BITS * stages * share * count)
        items["mux_bit"] = AES_STAGE_BITS * count * (share < 1)
        whole = "aes_cores", AES_ROUNDS, count * share
        depths = design["aes.latency_cycles"], AES_ROUNDS
        reshaped = 1 - share * min(depths) / max(depths)  # a stage's rounds are mapped together
        found.append(Component("aes", items, ("aes",), "generator", whole, reshaped))
    if count := design.hardware.trivium_cores:
        found.append(Component("trivium", {"trivium_core": count}, ("trivium",), "generator"))
    return found
