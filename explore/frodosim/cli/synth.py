"""`frodosim synth`: open synthesis of a design's RTL, beside the estimate."""

import argparse
import os
from typing import Any

from frodosim import costs
from frodosim.characterize.energy import Switched, measure_energy
from frodosim.characterize.switching import CLOCK_TREE, WIRES
from frodosim.characterize.synthesis import Block, Synthesis, synthesise
from frodosim.characterize.targets import FAMILIES
from frodosim.characterize.whole import Whole, synthesise_whole
from frodosim.cli.options import USUAL_SET, add_design, design_from, whole_number
from frodosim.cli.printing import print_heading, print_json, print_note, print_table, print_text
from frodosim.costs.technology_file import technology_names
from frodosim.design import Design, names
from frodosim.errors import InputError

_HEADINGS = {"lut": "LUTs", "ff": "FFs", "dsp": "DSPs", "bram": "BRAMs", "area_um2": "µm²"}
_HEADINGS |= {"leakage_w": "leakage, W", "delay_ns": "longest path, ns"}
_TECHNOLOGIES = {"xcup": "ultrascale-yosys", "xc7": "artix7", "sky130hd_tt": "sky130"}
_TECHNOLOGIES |= {"osu018": "osu018", "ecp5": "ecp5"}
_PATHS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    parser.add_argument(
        "--technology",
        metavar="T",
        help="for the estimate (default: the bundled one of that family or library, if any)",
    )
    add_target(parser, required=False)
    parser.add_argument("--whole", action="store_true", help="flatten the design, in one slow run")
    parser.add_argument(
        "--timing",
        action="store_true",
        help="each block's longest path, or with --whole and --liberty the design's worst paths",
    )
    parser.add_argument("--route", action="store_true", help="place and route, with --family ecp5")
    parser.add_argument(
        "--seed", metavar="N", type=whole_number(0, 2**31 - 1), help="the placer's (default: 1)"
    )
    energy = parser.add_argument_group("energy", "From toggles of the gates. It needs --liberty.")
    energy.add_argument("--energy", action="store_true", help="also the logic's, in one operation")
    energy.add_argument("--parameter-set", metavar="SET", help=USUAL_SET)
    energy.add_argument("--operation", metavar="OP", help="default: encaps")


def add_target(parser: argparse.ArgumentParser, *, required: bool) -> None:
    """--family or --liberty, --dont-use and --jobs."""
    target = parser.add_mutually_exclusive_group(required=required)
    families = ", ".join(f"{name} ({meaning})" for name, meaning in FAMILIES.items())
    target.add_argument("--family", metavar="F", type=str.lower, help=f"an FPGA's: {families}")
    target.add_argument(
        "--liberty",
        metavar="FILE",
        nargs="+",
        action="extend",
        help="a standard-cell library's files, which may be compressed with gzip",
    )
    parser.add_argument(
        "--dont-use",
        metavar="PATTERN",
        action="append",
        default=[],
        help="cells to leave out, such as '*_dly*'; may be repeated",
    )
    parser.add_argument(
        "--jobs",
        metavar="N",
        type=whole_number(1, 1024),
        default=len(os.sched_getaffinity(0)),
        help="blocks to synthesise at once (default: one for each core)",
    )


def execute(args: argparse.Namespace) -> int:
    design = design_from(args)
    technology = costs.load_technology(args.technology) if args.technology else None
    _refuse_conflicts(args, technology)
    run = design.choose_set(args.parameter_set).name, args.operation or "encaps"
    names.operation(run[1])
    family = args.family or (technology and technology.family) or "xcup"
    flow: dict[str, Any] = {"liberty": args.liberty, "dont_use": args.dont_use}
    flow |= {"timing": args.timing, "progress": True}
    synthesis: Synthesis | Whole
    if args.whole or args.route:
        seed = 1 if args.seed is None else args.seed
        synthesis = synthesise_whole(design, family, route=args.route, seed=seed, **flow)
    else:
        synthesis = synthesise(design, family, jobs=args.jobs, **flow)
    energy = None
    if args.energy:
        print_note("Running the RTL under Verilator, and counting the gates' toggles.")
        (energy,) = measure_energy(
            design, args.liberty, [run], dont_use=args.dont_use, whole=args.whole
        )
    if technology is None and _TECHNOLOGIES.get(synthesis.target) in technology_names():
        technology = costs.load_technology(_TECHNOLOGIES[synthesis.target])
    (_as_json if args.json else _as_text)(design, synthesis, energy, technology)
    return 0


def _refuse_conflicts(args: argparse.Namespace, technology: costs.Technology | None) -> None:
    if technology and (technology.kind == "fpga") == bool(args.liberty):
        advice = "Leave out --liberty" if args.liberty else "Add --liberty FILE, with its cells"
        raise InputError(f"{technology.name} is an {technology.kind.upper()} technology. {advice}.")
    needs = {"seed": "route", "energy": "liberty", "parameter_set": "energy", "operation": "energy"}
    for option, other in needs.items():
        given = getattr(args, option)
        if given is not None and given is not False and not getattr(args, other):
            raise InputError(f"--{option.replace('_', '-')} goes with --{other}.")


def _as_json(
    design: Design,
    synthesis: Synthesis | Whole,
    energy: Switched | None,
    technology: costs.Technology | None,
) -> None:
    blocks = synthesis.blocks if isinstance(synthesis, Synthesis) else []
    report: dict[str, object] = {
        "design": design.label,
        "target": synthesis.target,
        "tools": synthesis.tools,
        "blocks": [{"name": b.name, "module": b.module} | b.figures for b in blocks],
        "latches": synthesis.latches,
        "total": synthesis.total | ({"energy_uj": energy.total_uj} if energy else {}),
        "technology": technology.name if technology else None,
        "estimate": costs.estimate(design, technology).columns() if technology else None,
    }
    if isinstance(synthesis, Whole) and synthesis.paths:
        report |= {"keccak_delay_ns": synthesis.keccak_delay_ns, "paths": synthesis.paths[:_PATHS]}
    print_json(report | ({"energy": energy} if energy else {}))


def _as_text(
    design: Design,
    synthesis: Synthesis | Whole,
    energy: Switched | None,
    technology: costs.Technology | None,
) -> None:
    print_heading(f"{design.label} · {synthesis.target} · {synthesis.tools}")
    if isinstance(synthesis, Synthesis):
        _print_blocks(synthesis.blocks)
    elif synthesis.paths:
        _print_paths(synthesis)
    _print_total(design, synthesis.total, technology)
    if energy:
        _print_energy(energy)

    notes = []
    if isinstance(synthesis, Synthesis):
        notes.append("The core figures leave out the Keccak and AES cores.")
    if "frequency_mhz" not in synthesis.total:
        notes.append("Nothing is placed or routed.")
    if "logic_mm2" in synthesis.total:
        notes.append("The RAMs are left out, and timed as flip-flops.")
    flattened = technology and technology.synthesis and technology.synthesis.flattened
    if flattened and isinstance(synthesis, Synthesis):
        notes.append("The estimate is of the flattened design, which is smaller: see --whole.")
    if not technology and "logic_mm2" in synthesis.total:
        notes.append("`frodosim characterize` makes a technology of this library, for estimates.")
    if synthesis.latches:
        notes.append(f"Yosys inferred {synthesis.latches:,} latches.")
    print_text("\n" + " ".join(notes))


def _print_blocks(blocks: list[Block]) -> None:
    shown = [name for name in _HEADINGS if any(name in b.figures for b in blocks)]
    rows = [[b.name, *(_shown(b.figures.get(name)) for name in shown)] for b in blocks]
    print_table(["block", *(_HEADINGS[name] for name in shown)], rows)
    print()


def _print_paths(whole: Whole) -> None:
    if keccak_ns := whole.keccak_delay_ns:
        ns = whole.total["delay_ns"]
        print_text(
            f"The longest path takes {ns:.2f} ns. That is {ns / keccak_ns:.2f} times the "
            f"{keccak_ns:.2f} ns of a Keccak core with one round a cycle, in the same flow.\n"
        )
    else:
        print_text(f"It routes at {whole.total['frequency_mhz']:.1f} MHz.\n")
    rows = [[f"{path.delay_ns:.2f}", path.start, path.end] for path in whole.paths[:_PATHS]]
    print_table(["ns", "from", "to"], rows)
    print()


def _print_total(
    design: Design, total: dict[str, float], technology: costs.Technology | None
) -> None:
    if technology is None:
        print_table(["", "synthesised"], [[name, _shown(value)] for name, value in total.items()])
        return
    estimate = costs.estimate(design, technology).columns()
    estimate["delay_ns"] = 1e3 / float(estimate["frequency_mhz"] or 0)
    rows = []
    for name, value in total.items():
        guess = each if isinstance(each := estimate.get(name), int | float) else None
        miss = f"{guess / value - 1:+z.1%}" if value and guess is not None else None
        rows.append([name, _shown(value), _shown(guess), miss])
    print_table(["", "synthesised", f"estimate, {technology.name}", "off by"], rows)


def _print_energy(energy: Switched) -> None:
    clock = sum(energy.clock_uj.values()) / energy.total_uj
    print_text(
        f"\n{energy.parameter_set} {energy.operation}: the logic takes {energy.total_uj:.4g} µJ in "
        f"{energy.cycles:,} cycles, {clock:.0%} of it for "
        f"the clock, which is never gated. Wires are allowed {WIRES:.0%} of the pins' capacitance, "
        f"and the clock tree {CLOCK_TREE:.0%} of the clock's. Glitches and leakage are left out."
    )
    if len(energy.energy_uj) > 1:
        blocks = sorted(energy.energy_uj.items(), key=lambda item: -item[1])
        print()
        print_table(["block", "µJ"], [[name, _shown(uj)] for name, uj in blocks])


def _shown(value: float | None) -> float | None:
    return int(value) if value is not None and value == int(value) else value
