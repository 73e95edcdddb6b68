"""`frodosim bench`: the speed and memory figures in the docs."""

import argparse

from frodosim.bench import BENCHMARKS, Figure
from frodosim.bench.yardstick import yardstick
from frodosim.cli.printing import print_json, print_note, print_table, print_text
from frodosim.errors import InputError, quoted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; default: all"
    )
    parser.epilog = (
        "A missed target is marked, but the status stays 0: a busy machine can cause it."
    )


def execute(args: argparse.Namespace) -> int:
    if unknown := [name for name in args.names if name not in BENCHMARKS]:
        raise InputError(f"unknown benchmark {quoted(unknown[0])}. Use {', '.join(BENCHMARKS)}.")
    figures: list[Figure] = []
    for name in dict.fromkeys(args.names or BENCHMARKS):
        print_note(f"measuring {name}")
        try:
            figures += BENCHMARKS[name]()
        except InputError as error:  # an optional extra is missing
            if args.names:
                raise
            print_note(f"skipped {name}: {error}")
    unit = yardstick(repeats=50)
    if args.json:
        rows = [figure._asdict() | {"met": figure.met} for figure in figures]
        print_json({"yardstick_seconds": unit, "figures": rows})
        return 0
    print_table(["", "measured", "target", "unit", "time", ""], map(_row, figures))
    print_text(f"\nA yardstick is hashlib squeezing the 640 rows of A: {unit * 1e3:.2f} ms here.")
    return 0


def _row(figure: Figure) -> list[object]:
    time = None if figure.seconds is None else f"{figure.seconds * 1e3:,.2f} ms"
    verdict = {True: "met", False: "MISSED", None: ""}[figure.met]
    bounds = {"≤": figure.at_most, "≥": figure.at_least}
    target = " ".join(f"{sign} {bound:g}" for sign, bound in bounds.items() if bound is not None)
    return [figure.name, f"{figure.value:,.2f}", target, figure.unit, time, verdict]
