"""`frodosim designs`: lists the presets."""

import argparse

from frodosim.cli.printing import print_json, print_table
from frodosim.design import load_design
from frodosim.design.design_files import preset_names


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`frodosim show DESIGN` prints one in full."


def execute(args: argparse.Namespace) -> int:
    designs = [load_design(name) for name in preset_names()]
    if args.json:
        print_json({"designs": [{"name": d.name, "description": d.description} for d in designs]})
    else:
        rows = [(d.name, d["matrix.lanes"], d.description) for d in designs]
        print_table(["design", "lanes", "description"], rows)
    return 0
