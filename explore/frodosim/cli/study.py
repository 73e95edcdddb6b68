"""`frodosim study`: remakes the studies under results/."""

import argparse
from importlib import import_module

from frodosim.cli.options import whole_number
from frodosim.cli.printing import print_heading, print_json, print_text
from frodosim.errors import InputError, quoted, suggest
from frodosim.explorer.pool import MAX_JOBS
from frodosim.files import adopt, check_output
from frodosim.files.arguments import as_path
from frodosim.papers.studies import STUDIES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"{', '.join(STUDIES)} (default: all)"
    )
    parser.add_argument(
        "--out", metavar="DIR", default="results", help="each goes to DIR/NAME (default: results)"
    )
    parser.add_argument("--jobs", type=whole_number(1, MAX_JOBS), metavar="N", help="processes")


def execute(args: argparse.Namespace) -> int:
    names = list(dict.fromkeys(name.lower() for name in args.names)) or STUDIES
    folder = as_path(args.out)
    for name in names:
        if name not in STUDIES:
            hint = suggest(name, STUDIES) or f" Use {', '.join(STUDIES)}."
            raise InputError(f"unknown study {quoted(name)}.{hint}")
        page = folder / name / "README.md"
        if page.is_file() and f"`./run study {name}` remakes".encode() in page.read_bytes():
            adopt(page, [*page.parent.glob("*.csv"), page.with_name(f"{name}.png")])
        check_output(page)

    from frodosim.papers.studies.study import Run, write_study

    made = []
    for name in names:
        study = import_module(f"frodosim.papers.studies.{name}").conduct(Run(args.jobs))
        page = write_study(name, study, folder)
        made.append({"name": name, "title": study.title, "findings": study.findings, "page": page})
        if not args.json:
            print_heading(study.title)
            print_text("\n".join([*study.findings, f"Wrote {page}.", ""]), "  ")
    if args.json:
        print_json({"studies": made})
    return 0
