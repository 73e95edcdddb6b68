"""`frodosim synth`: open synthesis of a design's RTL, beside the estimate."""

import argparse
import os

from frodosim import costs
from frodosim.characterize.synthesis import Block, Synthesis, synthesise
from frodosim.characterize.targets import FAMILIES
from frodosim.characterize.whole import Whole, synthesise_whole
from frodosim.cli.options import add_design, design_from, whole_number
from frodosim.cli.printing import print_heading, print_json, print_table, print_text
from frodosim.errors import InputError

_HEADINGS = {"lut": "LUTs", "ff": "FFs", "dsp": "DSPs", "bram": "BRAMs", "area_um2": "µm²"}
_HEADINGS["delay_ns"] = "longest path, ns"


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    parser.add_argument(
        "--technology",
        metavar="T",
        help="for the estimate (default: ultrascale-yosys, or else artix7 or nangate45)",
    )
    add_target(parser, required=False)
    method = parser.add_mutually_exclusive_group()
    method.add_argument("--timing", action="store_true", help="also each block's longest path")
    method.add_argument(
        "--whole", action="store_true", help="flatten an FPGA design, in one slow run of Yosys"
    )


def add_target(parser: argparse.ArgumentParser, *, required: bool) -> None:
    """--family or --liberty, and --jobs."""
    target = parser.add_mutually_exclusive_group(required=required)
    families = " or ".join(f"{name} ({meaning})" for name, meaning in FAMILIES.items())
    target.add_argument("--family", metavar="F", type=str.lower, help=f"an AMD FPGA's: {families}")
    target.add_argument("--liberty", metavar="FILE", help="a standard-cell library")
    parser.add_argument(
        "--jobs",
        metavar="N",
        type=whole_number(1, 1024),
        default=len(os.sched_getaffinity(0)),
        help="blocks to synthesise at once (default: one for each core)",
    )


def execute(args: argparse.Namespace) -> int:
    design = design_from(args)
    usual = (
        "nangate45" if args.liberty else "artix7" if args.family == "xc7" else "ultrascale-yosys"
    )
    technology = costs.load_technology(args.technology or usual)
    if (technology.kind == "fpga") == bool(args.liberty):
        advice = "Leave out --liberty" if args.liberty else "Add --liberty FILE, with its cells"
        raise InputError(f"{technology.name} is an {technology.kind.upper()} technology. {advice}.")
    family = args.family or technology.family or "xcup"
    if args.whole and args.liberty:
        raise InputError("--whole is for an FPGA, since a cell library has no RAMs. Leave it out.")
    if args.whole:
        synthesis: Synthesis | Whole = synthesise_whole(design, family, progress=True)
    else:
        synthesis = synthesise(
            design, family, liberty=args.liberty, timing=args.timing, jobs=args.jobs, progress=True
        )
    blocks = synthesis.blocks if isinstance(synthesis, Synthesis) else []
    estimate = costs.estimate(design, technology).columns()
    if args.json:
        listed = [{"name": b.name, "module": b.module} | b.figures for b in blocks]
        about = {"design": design.label, "target": synthesis.target, "tools": synthesis.tools}
        results = {"blocks": listed, "latches": synthesis.latches, "total": synthesis.total}
        print_json(about | results | {"technology": technology.name, "estimate": estimate})
        return 0

    print_heading(f"{design.label} · {synthesis.target} · {synthesis.tools}")
    if blocks:
        _print_blocks(blocks)
    rows = [
        [name, _shown(value), _shown(guess), f"{guess / value - 1:+z.1%}" if value else None]
        for name, value in synthesis.total.items()
        if not isinstance(guess := estimate[name], str)
    ]
    print_table(["", "synthesised", f"estimate, {technology.name}", "off by"], rows)
    cores = "The core figures leave out the Keccak and AES cores. " if blocks else ""
    print_text(f"\n{cores}Nothing is placed or routed.")
    if blocks and technology.synthesis and technology.synthesis.flattened:
        print_text("The estimate is of the flattened design, which is smaller: see --whole.")
    if args.liberty:
        print_text(
            "The RAMs are left out. The estimate is comparable only if its technology is of this "
            "library: `frodosim characterize` makes one."
        )
    if synthesis.latches:
        print_text(f"Yosys inferred {synthesis.latches:,} latches.")
    return 0


def _print_blocks(blocks: list[Block]) -> None:
    shown = [name for name in _HEADINGS if any(name in b.figures for b in blocks)]
    rows = [[b.name, *(_shown(b.figures.get(name)) for name in shown)] for b in blocks]
    print_table(["block", *(_HEADINGS[name] for name in shown)], rows)
    print()


def _shown(value: float | None) -> float | None:
    return int(value) if value is not None and value == int(value) else value
