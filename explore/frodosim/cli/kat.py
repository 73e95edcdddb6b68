"""`frodosim kat`: makes the known-answer files on the model, or checks the user's file."""

import argparse

from frodosim import _core
from frodosim.cli.options import add_design, add_resolution, design_from, whole_number
from frodosim.cli.printing import print_heading, print_json, print_table, print_text
from frodosim.design import Design
from frodosim.errors import counted
from frodosim.files.progress import Progress
from frodosim.kat import Mismatch, check_file, make_file
from frodosim.simulation.drbg import RECORDS

_MISMATCHES_SHOWN = 12


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    parser.add_argument("--parameter-set", metavar="SET", help="default: all the design supports")
    parser.add_argument(
        "--count", type=whole_number(1), metavar="N", help="only the first N records of each set"
    )
    add_resolution(parser)
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--out", metavar="DIR", help="write the files, as DIR/SET.rsp")
    target.add_argument("--check", metavar="FILE", help="check this file instead of making any")


def execute(args: argparse.Namespace) -> int:
    design = design_from(args)
    return _make(design, args) if args.check is None else _check(design, args)


def _make(design: Design, args: argparse.Namespace) -> int:
    given = args.parameter_set
    sets = design["supports.parameter_sets"] if given is None else [given]
    count = args.count or RECORDS
    with Progress("kat", len(sets) * count) as progress:
        made = [
            make_file(design, each, count, args.out, args.resolution, progress.advance)
            for each in sets
        ]
    if args.json:
        print_json({"design": design.name, "passed": True, "files": made})
        return 0
    print_heading(f"{design.label} gives the known answers\n")
    verdict = "equals the official file's" if count == RECORDS else "each record matches"
    print_table(
        ["parameter set", "records", "rejections", "SHA-256", ""],
        [(m.parameter_set, m.records, m.rejections, f"{m.sha256[:16]}…", verdict) for m in made],
    )
    print()
    if made[0].rejections:
        print_text("Each damaged ciphertext gave its rejection secret, in a valid one's cycles.")
    _print_operations(design)
    if args.out is not None:
        print_text(f"Wrote {made[0].path if len(made) == 1 else f'the files in {args.out}'}.")
    return 0


def _check(design: Design, args: argparse.Namespace) -> int:
    checked = check_file(
        design, args.check, args.parameter_set, args.count, args.resolution, progress=True
    )
    if args.json:
        print_json({"design": design.name, "passed": checked.passed} | checked._asdict())
        return 0 if checked.passed else 1
    for name, total in checked.records.items():
        failed = {m.record for m in checked.mismatches if m.parameter_set == name}
        records = counted(total, "record")
        verdict = f"FAILED, {len(failed)} of {records} wrong" if failed else f"passed, {records}"
        print_heading(f"{name} on {design.label}: {verdict}")
    for mismatch in checked.mismatches[:_MISMATCHES_SHOWN]:
        print_text(_describe(mismatch, len(checked.records) > 1), indent="  ")
    if (more := len(checked.mismatches) - _MISMATCHES_SHOWN) > 0:
        print_text(f"and {more:,} more, which --json lists", indent="  ")
    for note in checked.notes:
        print_text(f"Note: {note}")
    _print_operations(design)
    return 0 if checked.passed else 1


def _print_operations(design: Design) -> None:
    if len(own := design.choose_operations()) < len(_core.OPERATIONS):
        print_text(f"It has only {' and '.join(own)}. The rest ran on a copy with every operation.")


def _describe(mismatch: Mismatch, with_set: bool) -> str:
    field = f"the digest of {mismatch.field}" if mismatch.digested else mismatch.field
    return (
        f"{f'{mismatch.parameter_set} ' * with_set}record {mismatch.record}: {field} differs first "
        f"at byte {mismatch.byte}: {mismatch.in_file:02X} in the file, "
        f"{mismatch.in_model:02X} from the model"
    )
