"""`frodosim show`: prints a design in full, as TOML that loads again."""

import argparse
import io
import sys

from frodosim.cli.options import add_design, design_from
from frodosim.cli.printing import print_json, printable


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)


def execute(args: argparse.Namespace) -> int:
    design = design_from(args)
    notes = design.notes()
    if args.json:
        about = {"name": design.name, "description": design.description}
        print_json(about | {"knobs": design.knobs, "notes": notes})
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # TOML has no other encoding
    remarks = [design.label, *(f"{knob} ({kind}): {text}" for knob, kind, text in notes)]
    for remark in remarks:
        print("#", printable(" ".join(remark.split())))
    print(design.to_toml(), end="")
    return 0
