"""Names the assumptions under which designs may be ranked against each other."""

from frodosim.design import Design, load_design
from frodosim.files import StrPath
from frodosim.knobs import KNOBS


def assumptions(design: Design | StrPath) -> str:
    """The design's settings that change its speed, or its standing, at no price in hardware.

    Designs with the same label can be ranked together. The label follows the knobs as they are
    set, and not whether they bite: packing changes nothing where T divides n, but a sweep over T
    must still be one contest.
    """
    design = load_design(design)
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
    return "; ".join(f"{knob}={design[knob]}" for knob, applies in shown.items() if applies)
