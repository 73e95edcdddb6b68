"""The bill of an array: m stages of 8 × k lanes, and a path one word of k elements wide."""

import math

from frodosim.costs.components import (
    AES_ROUNDS,
    PORT,
    Component,
    Items,
    Path,
    added,
    folding,
    items_of,
)
from frodosim.design import Design

# Each module, without its `frodo_`, and the block of the bill that it belongs to.
BLOCKS = {
    **dict.fromkeys(("array_lanes", "array_product"), "matrix"),
    "array_mover": "mover",
    **dict.fromkeys(("array_sums", "array_secret"), "memory ports"),
    **dict.fromkeys(("array_sequencer", "array_top"), "control"),
    **dict.fromkeys(("array_keccak", "array_absorber", "array_sponge"), "shake"),
    **dict.fromkeys(("array_round", "array_generator"), "shake"),
    "array_aes": "aes",
    "array_bus": PORT,
}
IN_LUTS = ("strings",)  # on an FPGA, where the mover's price has them
_GATE_BITS = 8


def components(design: Design) -> list[Component]:
    hardware = design.hardware
    k, m, keccaks = hardware.word, hardware.stages, hardware.shake_cores
    on_dsps = design["matrix.multiplier"] == "dsp"
    kind, wide = "dsp" if on_dsps else "logic", {"base": 1, "element": k}
    lanes = items_of(
        "array_lanes",
        **{f"{kind}_ring_lane": 8 * k, f"{kind}_lane": 8 * k * m},
        rotator_element=k * m * (m > 1) * math.ceil(m / 4),  # a LUT picks one of four
    )
    gates = _GATE_BITS * design["clock.gating"]  # a clock gate is a latch and an AND
    control = items_of("array_sequencer", base=1) | items_of("array_top", **wide)
    # Only core 0 absorbs. A folded core has that share of a round.
    fold = design["shake.fold"]
    shake = added(
        items_of("array_keccak", core=keccaks, absorbing=1),
        items_of("array_absorber", base=1),
        items_of("array_sponge", base=1),
        items_of("array_generator", base=1, stage=m, element=k * m),
        items_of("array_round", round=keccaks / fold),
        folding(keccaks, 1 / fold),
    )
    cores = tuple(f"shake{i}" for i in range(keccaks))
    found = [
        Component("matrix", lanes | items_of("array_product", base=1, stage=m), ("matrix",)),
        Component("mover", items_of("array_mover", **wide), ("mover",)),
        Component("memory ports", _ports(design), ("matrix",)),
        Component("control", control | {"register_bit": gates, "mux_bit": gates}),
        Component("shake", shake, cores, "generator", reshaped=(1 - 1 / fold) / 2),
    ]
    if count := hardware.aes_cores:
        aes = items_of("aes_cores", base=1, core=count) | items_of("array_aes", base=1, stage=m)
        whole = "aes_cores", AES_ROUNDS, count
        found.append(Component("aes", aes, ("aes",), "generator", whole))
    return found


def port(design: Design) -> Items:
    """What `rtl --bus axi` puts around the engine."""
    k = design.hardware.word
    return items_of("array_bus", base=1, element=k, data_bit=max(design["bus.width_bits"], 16 * k))


def paths(design: Design) -> dict[str, Path]:
    """The longest is through a lane's adder, or else through AES's key schedule."""
    lanes = {"matrix": Path("array", math.log2(2 * design.hardware.stages))}
    return lanes | ({"aes": Path("array_aes", 1)} if design.hardware.aes_cores else {})


def _ports(design: Design) -> Items:
    k = design.hardware.word
    recodes = design["matrix.multiplier"] == "logic"  # an entry of S, into two digits
    sums = items_of("array_sums", element=k, element_squared=k * k)
    return sums | items_of("array_secret", element=k, recoder=k * recodes)
