"""`frodosim characterize`: a technology file, from synthesis of the reference RTL's blocks."""

import argparse

from frodosim.characterize.characterisation import characterize, points
from frodosim.characterize.fitting import FEWEST_DESIGNS
from frodosim.cli.options import whole_number
from frodosim.cli.printing import print_json, print_text
from frodosim.cli.synth import add_target


def configure(parser: argparse.ArgumentParser) -> None:
    add_target(parser, required=True)
    parser.add_argument("--out", metavar="FILE.toml", required=True, help="the technology file")
    parser.add_argument("--measurements", metavar="FILE.csv", help="keep each block's figures too")
    parser.add_argument(
        "--designs",
        metavar="N",
        type=whole_number(FEWEST_DESIGNS, len(points())),
        help="synthesise only the first N designs: quicker, and less exact (default: all)",
    )
    parser.epilog = "Each block's result is cached, so a run that is stopped resumes where it was."


def execute(args: argparse.Namespace) -> int:
    rows = characterize(
        args.out,
        args.family,
        liberty=args.liberty,
        dont_use=args.dont_use,
        measurements=args.measurements,
        designs=args.designs,
        jobs=args.jobs,
        progress=True,
    )
    designs = len({row["point"] for row in rows})
    if args.json:
        print_json(
            {"file": args.out, "designs": designs, "tools": rows[0]["tools"], "blocks": rows}
        )
    else:
        print_text(f"Wrote {args.out}, from {designs} designs under {rows[0]['tools']}.")
        print_text("Use it with --technology.")
    return 0
