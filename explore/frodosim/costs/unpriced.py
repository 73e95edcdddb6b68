"""Names the settings that change speed at no price. Only designs that share them are ranked."""

from functools import cache

from frodosim.design import Design, load_design
from frodosim.design.knobs import KNOBS
from frodosim.files import StrPath


def assumptions(design: Design | StrPath) -> str:
    """The design's settings that change its speed, or its standing, at no price in hardware.

    Designs with the same label can be ranked together. The label follows the knobs as they are
    set, and not whether they bite: packing changes nothing where T divides n, but a sweep over T
    must still be one contest. Only small products that cannot align are named where they bite.
    """
    design = load_design(design)
    if design["matrix.dataflow"] == "array":  # which idealises nothing, as the ref-* presets do
        return _of_reference(design["bus.latency_cycles"])
    standard = design["generator.kind"] == "standard"
    shown = {
        "matrix.packing": design["matrix.packing"] == "packed",
        "shake.absorb": design["shake.absorb"] == "ideal",
        "matrix.row_gap_cycles": True,
        "shake.block_cycles": design["shake.block_cycles"] != "auto",
        "aes.chunk_cycles": standard and design["aes.feed"] == "chunked",
        "generator.kind": not standard,
        "bus.latency_cycles": design["bus.latency_cycles"] != KNOBS["bus.latency_cycles"].default,
    }
    terms = [f"{knob}={design[knob]}" for knob, applies in shown.items() if applies]
    if design["matrix.packing"] == "padded" and _packs_small_products(design):
        terms.append("matrix.small_product_lanes=unaligned")
    return "; ".join(terms)


@cache
def _of_reference(latency: int) -> str:
    return assumptions(load_design("ref-t16", {"bus.latency_cycles": latency}))


def _packs_small_products(design: Design) -> bool:
    """Padding does not reach them, so on some numbers of lanes they still have packing's gain."""
    return any(note[:2] == ("matrix.small_product_lanes", "idealised") for note in design.notes())
