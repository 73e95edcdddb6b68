"""`frodosim sensitivity`: each knob one step down and up."""

import argparse
from dataclasses import asdict
from pathlib import Path

from frodosim.cli.options import add_design, design_from
from frodosim.cli.printing import print_heading, print_json, print_table, print_text
from frodosim.design.knobs import as_typed
from frodosim.errors import InputError, quoted
from frodosim.explorer.columns import amount
from frodosim.explorer.sensitivity import KnobSteps, Sensitivity, Step, sensitivity
from frodosim.explorer.tornado import tornado
from frodosim.files.plotting import save
from frodosim.files.writing import check_output

_NOTICED = 0.0005  # a change that prints as 0.1%
_WORDS = {"time_ms": "time", "area": "area", "energy_uj": "energy", "time_area": "time × area"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    parser.add_argument(
        "--parameter-set", metavar="SET", help="default: the mean of the design's own sets"
    )
    parser.add_argument("--operation", metavar="OP", help="keygen, encaps or decaps (default: all)")
    parser.add_argument(
        "--technology", metavar="T", default="zynq-ultrascale", help="a name or a TOML file"
    )
    parser.add_argument("--out", metavar="FILE", help="draw the tornado chart, as .png or .svg")


def execute(args: argparse.Namespace) -> int:
    design = design_from(args)
    if args.out:
        if Path(args.out).suffix.lower() not in (".png", ".svg"):
            raise InputError(
                f"--out takes a file that ends in .png or .svg, not {quoted(args.out)}."
            )
        check_output(args.out)
    operations = args.operation and [args.operation]
    found = sensitivity(design, args.technology, args.parameter_set, operations, progress=True)
    if args.out:
        save(tornado(found), args.out)
    if args.json:
        print_json(asdict(found) | {"picture": args.out})
        return 0
    _print_report(found)
    print_text(f"Drew {args.out}." if args.out else "For the tornado chart, add --out FILE.png.")
    return 0


def _print_report(found: Sensitivity) -> None:
    base = found.base.figures
    energy = f", {base['energy_uj']:,.4g} µJ" if "energy_uj" in base else ""
    print_heading(f"{found.design} · {found.technology}")
    print_text(
        f"The mean of {found.workload}: {found.base.cycles:,.0f} cycles, "
        f"{base['time_ms']:.3g} ms, {amount(found.area_column, base['area'])}{energy}."
    )
    steps = [(knob, step) for knob in found.knobs for step in knob.steps if _moves(step)]
    priced = [(knob, step) for knob, step in steps if step.is_priced]
    for name in filter(base.__contains__, ("time_area", "energy_uj")):
        print_text(_best_step(priced, name, _WORDS[name]))
    _print_steps("Steps, with the knob that matters most first", priced)
    _print_steps(
        "Steps that change an assumption, and so are not like for like",
        [(knob, step) for knob, step in steps if not step.is_priced],
    )
    print()
    if idle := [knob.knob for knob in found.knobs if not any(map(_moves, knob.steps))]:
        print_text(f"Within 0.05% either way: {', '.join(idle)}.")
    print_text("A range holds 95% of plausible prices.")


def _moves(step: Step) -> bool:
    return any(abs(ratio - 1) >= _NOTICED for ratio in step.ratios.values())


def _best_step(steps: list[tuple[KnobSteps, Step]], name: str, words: str) -> str:
    better = [
        (knob, step) for knob, step in steps if step.fits and step.ratios[name] < 1 - _NOTICED
    ]
    if not better:
        return f"No one step that fits lowers {words}."
    knob, step = min(better, key=lambda each: each[1].ratios[name])
    change = f"{_percent(step.ratios[name])} ({_range(step, name)})"
    return f"The best step for {words} is {knob.knob} = {as_typed(step.value)}: {change}."


def _print_steps(heading: str, steps: list[tuple[KnobSteps, Step]]) -> None:
    if not steps:
        return
    print()
    print_heading(heading)
    rows = [
        [
            knob.knob,
            f"{as_typed(knob.value)} → {as_typed(step.value)}",
            *map(_percent, step.ratios.values()),
            _range(step, "time_area") if step.fits else "does not fit",
        ]
        for knob, step in steps
    ]
    print_table(["knob", "step", *(_WORDS[name] for name in steps[0][1].ratios), "its range"], rows)


def _percent(ratio: float) -> str:
    return f"{ratio - 1:+.1%}" if abs(ratio - 1) >= _NOTICED else "0"


def _range(step: Step, name: str) -> str:
    return " to ".join(map(_percent, step.ranges[name]))
