"""`frodosim regress`: holds equations or measured counts against the simulation."""

import argparse
import re
from collections import Counter

from frodosim import regress
from frodosim.cli.options import add_design, add_resolution, design_from, overrides_from
from frodosim.cli.printing import (
    print_heading,
    print_json,
    print_note,
    print_table,
    print_text,
)
from frodosim.design import ASSUMPTIONS
from frodosim.errors import InputError, counted, quoted
from frodosim.files import check_output, write_atomic
from frodosim.regress.junit import NOTHING_COMPARED
from frodosim.regress.verdicts import Comparison, Verdict

_ROWS_SHOWN = 40


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "With no MEASURED.csv and no --equations, it checks frodosim's own equations. "
        "With no MEASURED.csv and no --design, it runs over a grid of designs."
    )
    add = parser.add_argument
    add("measured", nargs="?", metavar="MEASURED.csv", help="your counts, one operation a row")
    add("--equations", metavar="FILE", help="your formulas for the phases, in TOML")
    add_design(parser, "--design")
    add("--parameter-set", action="append", default=[], metavar="SET", help="only this set")
    add("--operation", action="append", default=[], metavar="OP", help="only this operation")
    add("--tolerance", type=_percent, default=0, metavar="PERCENT", help="default: 0")
    add(
        "--offset",
        type=_offset,
        action="append",
        default=[],
        metavar="PHASE=CYCLES",
        help="cycles that your own hand-overs add to a phase; may be repeated",
    )
    add("--junit", metavar="FILE", help="also write the verdicts as JUnit XML")
    add_resolution(parser)


def execute(args: argparse.Namespace) -> int:
    if args.junit:
        check_output(args.junit, args.measured, args.equations, args.design)
    cases, notes = _cases(args)
    unread = [note for note in notes if note.startswith("Line")]  # these belong in the report
    for note in notes:
        if args.json or note not in unread:
            print_note(note)
    offsets = dict(args.offset)
    report = regress.check(cases, args.tolerance, offsets, args.resolution, progress=True)
    if args.junit:
        write_atomic(args.junit, regress.junit_xml(report, notes))
    if args.json:
        print_json(_document(report) | {"notes": notes})
    else:
        source = "measured" if args.measured else "formula" if args.equations else "equations"
        _print(report, source, unread)
    return 0 if report.passed else 1


def _percent(text: str) -> float:
    if not re.fullmatch(r"(\d{1,9}\.?\d*|\.\d+)(e-\d{1,2})? ?%?", text.strip()):
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a percentage such as 0.5")
    return float(text.strip(" %"))


def _offset(text: str) -> tuple[str, int]:
    if not (match := re.fullmatch(r"\s*([\w-]+)\s*=\s*([+-]?\d{1,12})\s*", text)):
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not like hash_pk=2")
    return match[1].lower().replace("-", "_"), int(match[2])


def _cases(args: argparse.Namespace) -> tuple[list[regress.Case], list[str]]:
    only = args.parameter_set, args.operation
    if args.measured is not None:
        if args.equations is not None:
            raise InputError("give measured counts or --equations, not both.")
        return regress.from_measured(args.measured, args.design, overrides_from(args), *only)
    designs = regress.grid(overrides_from(args)) if args.design is None else [design_from(args)]
    if args.equations is not None:
        return regress.from_formulas(args.equations, designs, *only), []
    return regress.from_equations(designs, *only), []


def _document(report: regress.Report) -> dict[str, object]:
    cases = [
        {
            "design": verdict.case.design.label,
            "parameter_set": verdict.case.parameter_set,
            "operation": verdict.case.operation,
            "line": verdict.case.line,
            "status": verdict.status,
            "reason": verdict.error or verdict.case.skipped,
            "assumptions": {note.knob: note.kind for note in verdict.case.assumptions},
            "comparisons": [
                each._asdict() | {"difference": each.difference} for each in verdict.comparisons
            ],
        }
        for verdict in report.verdicts
    ]
    return {
        "passed": report.passed,
        "tolerance_percent": report.tolerance_percent,
        "compared": len(report.comparisons),
        "differing": sum(not each.passed for each in report.comparisons),
        "cases": cases,
    }


def _print(report: regress.Report, source: str, unread: list[str]) -> None:
    print_heading(_headline(report))
    # Counts that differ within the tolerance are of interest only once none is outside it.
    rows = [
        _row(verdict, each)
        for verdict in report.verdicts
        for each in verdict.comparisons
        if each.difference and (report.passed or not each.passed)
    ]
    if rows:
        header = ["line", "design", "set", "operation", "phase", source, "model", "off by", "%"]
        first = 0 if rows[0][0] else 1
        print()
        print_table(header[first:], [row[first:] for row in rows[:_ROWS_SHOWN]])
    if len(rows) > _ROWS_SHOWN:
        phases = ", ".join(
            f"{name} {count:,}" for name, count in Counter(r[4] for r in rows).items()
        )
        print_text(f"\nThese are the first of {len(rows):,} ({phases}). --json has them all.")
    errors = dict.fromkeys(f"{v.case.design.label}: {v.error}" for v in report.verdicts if v.error)
    for error in list(errors)[:_ROWS_SHOWN]:
        print_text(error)
    for reason, count in Counter(v.case.skipped for v in report.having("skipped")).items():
        print_text(f"Skipped {counted(count, 'case')}: {reason}")
    if unread:
        print_text("\n" + "\n".join(unread))
    _print_assumptions(report)


def _print_assumptions(report: regress.Report) -> None:
    notes = [note for v in report.verdicts if v.comparisons for note in v.case.assumptions]
    if notes:
        print()
    for kind, heading in ASSUMPTIONS.items():
        if knobs := sorted({note.knob for note in notes if note.kind == kind}):
            texts = dict.fromkeys(f" {n.text}" for n in notes if n.kind == kind == "nonstandard")
            print_text(f"{heading} in the model: {', '.join(knobs)}.{''.join(texts)}")


def _headline(report: regress.Report) -> str:
    ran = [verdict for verdict in report.verdicts if verdict.status != "skipped"]
    if not ran:
        return f"FAILED. {NOTHING_COMPARED}"
    within = f"within {report.tolerance_percent:g}%" if report.tolerance_percent else "to the cycle"
    designs = counted(len({verdict.case.design for verdict in ran}), "design")
    scope = f"{counted(len(ran), 'case')} on {designs}"
    counts = counted(len(report.comparisons), "count")
    if report.passed:
        return f"Passed. The model agrees {within} in {scope} ({counts})."
    return (
        f"FAILED. The model does not agree {within} in {len(report.having('failed')):,} of {scope}."
    )


def _row(verdict: Verdict, each: Comparison) -> list[object]:
    case = verdict.case
    where = [case.line, case.design.label, case.parameter_set, case.operation, each.quantity]
    percent = None if each.percent is None else f"{each.percent:+,.3f}"
    counts = each.expected, each.simulated + each.offset
    return [*where, *(f"{count:,.12g}" for count in counts), f"{each.difference:+,.12g}", percent]
