"""A design's RTL synthesised whole: flattened, in one run of Yosys's own FPGA script.

It is slower than block by block and shares nothing between designs, but optimises across ports.
"""

import json
import sys
from collections.abc import Collection, Mapping
from typing import NamedTuple

from frodosim.characterize.mapper import Mapper, Module, elaboration
from frodosim.characterize.synthesis import IO_BLOCKS
from frodosim.characterize.targets import Figures, Fpga
from frodosim.design import Design, load_design
from frodosim.files import StrPath, write_own
from frodosim.rtl.buildable import parameters
from frodosim.rtl.sources import TOP, Texts, bundled
from frodosim.rtl.tools import cache_path


class Whole(NamedTuple):
    target: str
    tools: str
    total: Figures  # lut, ff, dsp, bram and io_bram, as the cost columns mean them
    latches: int


def synthesise_whole(
    design: Design | StrPath, family: str = "xcup", *, progress: bool = False
) -> Whole:
    """Maps the design to an FPGA family, "xcup" or "xc7". The result is cached."""
    top, target = Module(TOP, parameters(load_design(design))), Fpga(family)
    if progress:
        print("Synthesising in one run, which takes minutes unless it is cached.", file=sys.stderr)
    total, buffers = map_whole(bundled(testbench=False), top, target, IO_BLOCKS)
    latches = round(total.pop("latches"))
    brams = {"bram": total["bram"] - buffers["bram"], "io_bram": buffers["bram"]}
    return Whole(target.name, target.tools, total | brams, latches)


def map_whole(
    sources: Texts, top: Module, target: Fpga, instances: Collection[str]
) -> tuple[Figures, Figures]:
    """What it all takes, and of that the cells that are still named for those instances."""
    mapper = Mapper(sources, target)
    texts = mapper.sources_of(top)
    script = [
        *elaboration(top, texts),
        # Yosys 0.70 aborts as it extracts state machines from the flattened design.
        'setattr -set fsm_encoding "none" w:*',
        target.synthesis(top.name),
        "tee -q -o all.json stat -json",
        "tee -q -o part.json stat -json " + " ".join(f"{top.name}/c:{n}.*" for n in instances),
    ]
    record = cache_path("yosys", target.key, target.tools, script, texts).with_suffix(".json")
    if not record.exists():
        with mapper.run_yosys(top, script, texts) as folder:
            reports = [json.loads((folder / f"{n}.json").read_text()) for n in ("all", "part")]
            write_own(record, json.dumps(reports))
    everything, part = json.loads(record.read_text())
    kept = {name.removeprefix("\\") for name in everything["modules"]} | {"$scopeinfo"}

    def figures(cells: Mapping[str, int]) -> Figures:
        return target.figures({cell: n for cell, n in cells.items() if cell not in kept})

    own = part["modules"].get(f"\\{top.name}", {}).get("num_cells_by_type", {})
    return figures(everything["design"]["num_cells_by_type"]), figures(own)
