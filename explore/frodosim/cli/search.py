"""`frodosim search`: the best designs over every knob that a spec does not fix."""

import argparse

from frodosim.cli.options import whole_number
from frodosim.cli.sweep import add_spec, report
from frodosim.explorer.searching import MOST_DESIGNS, USUAL_DESIGNS, USUAL_SYSTEMS, run_search


def configure(parser: argparse.ArgumentParser) -> None:
    add_spec(parser)
    parser.add_argument(
        "--designs",
        type=whole_number(1, MOST_DESIGNS),
        metavar="N",
        help=f"the most to try (default: {USUAL_DESIGNS:,}, or {USUAL_SYSTEMS:,} with [service])",
    )


def execute(args: argparse.Namespace) -> int:
    return report(
        args,
        lambda: run_search(args.spec, args.out, args.jobs, args.designs, args.scheduler, True),
    )
