"""RTL synthesised whole: flattened, so that it is optimised and timed across its blocks' ports."""

import gzip
import json
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from frodosim import costs
from frodosim.characterize import routing, yosys
from frodosim.characterize.mapper import Keep, Mapper
from frodosim.characterize.modules import Module, elaboration
from frodosim.characterize.synthesis import IO_BLOCKS, choose_target, reference
from frodosim.characterize.targets import Figures, Fpga, Liberty, LibertyPaths, Target
from frodosim.characterize.timing import TimedPath, longest_paths
from frodosim.costs.technology import scaled
from frodosim.costs.technology import total as summed
from frodosim.design import Design, load_design
from frodosim.errors import InputError
from frodosim.files import StrPath, write_own
from frodosim.files.arguments import as_whole
from frodosim.rtl.sources import Texts, bundled
from frodosim.rtl.tools import cache_path

_UNTIMED = "a whole design is timed with --liberty, or with --family ecp5 --route."


class Whole(NamedTuple):
    target: str
    tools: str
    total: Figures  # as the cost columns mean them; if timed, delay_ns; if routed, frequency_mhz
    latches: int
    paths: Sequence[TimedPath] = ()
    keccak_delay_ns: float | None = None  # of a core with one round a cycle, in the same flow


def synthesise_whole(
    design: Design | StrPath,
    family: str = "xcup",
    *,
    liberty: LibertyPaths | None = None,
    dont_use: Iterable[str] = (),
    timing: bool = False,
    route: bool = False,
    seed: int = 1,
    progress: bool = False,
) -> Whole:
    """Maps the design to an FPGA family, or else to the cells of one or more Liberty files.

    `timing` is for a cell library, and `route` for the family "ecp5". Every step is cached.
    """
    design = load_design(design)
    sources, top = reference(design)
    if route and (liberty is not None or family != "ecp5"):
        raise InputError("only an ECP5 can be placed and routed. Use --family ecp5.")
    if timing and not route and liberty is None:
        raise InputError(_UNTIMED)
    if route:  # what cannot fit even at the low end of its range is not worth a synthesis
        cost = costs.estimate(design, "ecp5")
        least = round(cost.area["lut"] * (1 - cost.area_trust.error), -3)
        routing.refuse_overflow(design.label, {"lut": least}, "would take at least")
    return measure_whole(
        sources,
        top,
        choose_target(family, liberty, dont_use),
        timing=timing or route,
        seed=seed,
        buffers=IO_BLOCKS,
        progress=progress,
    )


def measure_whole(
    sources: Texts,
    top: Module,
    target: Target,
    *,
    timing: bool = False,
    seed: int = 1,
    buffers: Collection[str] = (),
    progress: bool = False,
) -> Whole:
    """Of any RTL with one clock. The block RAMs in the instances `buffers` count as `io_bram`.

    `timing` takes a cell library through OpenSTA, and an ECP5 through place and route.
    """

    def announce(text: str) -> None:
        if progress:
            print(text, file=sys.stderr, flush=True)

    if timing and isinstance(target, Fpga) and target.key != "ecp5":
        raise InputError(_UNTIMED)
    announce("Synthesising in one run, which takes minutes unless it is cached.")
    if isinstance(target, Liberty):
        return _on_cells(Mapper(sources, target), top, timing, announce)
    if not timing:
        return _on_fpga(sources, top, target, buffers)[0]
    as_whole(seed, "seed", 0, 2**31 - 1)
    tools = f"{target.tools}; {routing.version()}"
    whole, netlist, ports = _on_fpga(sources, top, target, buffers)
    brams = whole.total["bram"] + whole.total["io_bram"]
    routing.refuse_overflow(top.name, whole.total | {"bram": brams})
    mhz, paths = routing.route(netlist, ports, seed, announce)
    return whole._replace(tools=tools, total=whole.total | {"frequency_mhz": mhz}, paths=paths)


def keccak_delay_ns(target: Liberty, unroll: int = 1) -> float:
    core = Module("shake_core", {"UNROLL": unroll})
    return longest_paths(Mapper(bundled(testbench=False), target), core, Keep.LEAVES)[0].delay_ns


def _on_cells(
    mapper: Mapper, top: Module, timing: bool, announce: Callable[[str], object]
) -> Whole:
    target, figures = mapper.target, mapper.total(top, Keep.LEAVES)
    assert isinstance(target, Liberty)
    total = {"logic_mm2": round(figures["area_um2"] / 1e6, 6), "ff": figures["ff"]}
    total["leakage_w"] = float(f"{figures['leakage_w']:.4g}")
    whole = Whole(target.name, target.tools, total, round(figures["latches"]))
    if not timing:
        return whole
    announce("Timing it, and a Keccak core.")
    paths = longest_paths(mapper, top, Keep.LEAVES)
    total["delay_ns"] = paths[0].delay_ns
    return whole._replace(paths=paths, keccak_delay_ns=keccak_delay_ns(target))


def _on_fpga(
    sources: Texts, top: Module, target: Fpga, buffers: Collection[str]
) -> tuple[Whole, Path, int]:
    """With the place of an ECP5's netlist, and the bits of its ports."""
    script, files = elaboration(top, sources)
    script += [
        # Yosys 0.70 aborts as it extracts state machines from the flattened design.
        'setattr -set fsm_encoding "none" w:*',
        target.synthesis(top.name),
        "tee -q -o all.json stat -json",
        *(f"tee -q -o part{n}.json stat -json {top.name}/c:{n}.*" for n in buffers),
    ]
    if routable := target.key == "ecp5":
        script += [
            "setattr -mod -unset keep_hierarchy; setattr -unset keep_hierarchy; flatten",
            "opt_clean; rename -wire t:TRELLIS_FF; blackbox =A:whitebox; write_json netlist.json",
        ]
    kept = cache_path("yosys", target.key, target.tools, script, files)
    record, netlist = kept.with_suffix(".json"), kept.with_suffix(".gz")
    if not record.exists() or (routable and not netlist.exists()):
        with yosys.run(top.name, script, files) as folder:
            if routable:
                write_own(netlist, gzip.compress((folder / "netlist.json").read_bytes(), 1))
            reports = [folder / "all.json", *folder.glob("part*.json")]
            write_own(record, json.dumps([json.loads(each.read_text()) for each in reports]))
    everything, *parts = json.loads(record.read_text())
    modules = {
        k.removeprefix("\\"): v["num_cells_by_type"] for k, v in everything["modules"].items()
    }
    modules["$scopeinfo"] = {}

    def figures(cells: Mapping[str, int]) -> Figures:
        """With those in the modules that kept their boundaries."""
        inside = (scaled(figures(modules[cell]), n) for cell, n in cells.items() if cell in modules)
        own = target.figures({cell: n for cell, n in cells.items() if cell not in modules})
        return summed([own, *inside])

    own = (part["modules"].get(f"\\{top.name}", {}).get("num_cells_by_type", {}) for part in parts)
    io_bram = sum(figures(cells)["bram"] for cells in own)
    total = figures(modules[top.name])
    latches = round(total.pop("latches"))
    total |= {"bram": total["bram"] - io_bram, "io_bram": io_bram}
    ports = everything["modules"][f"\\{top.name}"]["num_port_bits"]
    return Whole(target.name, target.tools, total, latches), netlist, ports
