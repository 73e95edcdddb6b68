"""`frodosim reproduce`: prints the published tables beside ours, and can save them."""

import argparse
from pathlib import Path

from frodosim.cli.printing import print_heading, print_json, print_table, print_text
from frodosim.errors import InputError
from frodosim.papers.reproduce import PAPERS, SLOW_PAPERS, reproduce
from frodosim.papers.reproduce.report import Report

_VERDICTS = {True: "met", False: "MISSED", None: ""}


def configure(parser: argparse.ArgumentParser) -> None:
    slow = "".join(f"; {name} is slow, and runs only when named" for name in SLOW_PAPERS)
    parser.add_argument(
        "paper", nargs="?", metavar="PAPER", help=f"one of {', '.join(PAPERS)} (default: all){slow}"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="save the tables as CSV, and the figures"
    )
    parser.epilog = "The exit status is 1 if an error is over its bound, or a byte is wrong."


def execute(args: argparse.Namespace) -> int:
    if args.out and args.out.exists() and not args.out.is_dir():
        raise InputError(f"--out takes a folder, but {args.out} is a file.")
    reports = reproduce(args.paper)
    files = [path for report in reports for path in report.write(args.out)] if args.out else []
    passed = all(report.passed for report in reports)
    if args.json:
        papers = {report.paper: _document(report) for report in reports}
        print_json({"format": 1, "passed": passed, "papers": papers, "files": files})
    else:
        _print_reports(reports)
        saved = (
            f"Saved {len(files)} files in {args.out}." if files else "Add --out DIR to save this."
        )
        print_text(f"\n{_verdict(reports)} {saved}")
    return 0 if passed else 1


def _document(report: Report) -> dict[str, object]:
    tables = {
        table.name: {"title": table.title, "note": table.note, "rows": table.rows}
        for table in report.tables
    }
    return {"passed": report.passed, "findings": report.findings, "tables": tables}


def _verdict(reports: list[Report]) -> str:
    verdicts = [each.passed for report in reports for each in report.findings]
    missed, bounds = verdicts.count(False), len(verdicts) - verdicts.count(None)
    if missed:
        papers = ", ".join(report.paper.upper() for report in reports if not report.passed)
        return f"Bounds missed: {missed} of {bounds}, in {papers}."
    return f"Every run's bytes are right{f', and every bound is met ({bounds})' * bool(bounds)}."


def _print_reports(reports: list[Report]) -> None:
    print_heading(_verdict(reports))
    print()
    summary = [
        ("" if i else report.paper.upper(), *finding[:3], _VERDICTS[finding.passed])
        for report in reports
        for i, finding in enumerate(report.findings)
    ]
    print_table(["paper", "what", "ours against theirs", "bound", ""], summary)
    for report in reports:
        for table in report.tables:
            print()
            print_heading(f"{report.paper.upper()} · {table.title}")
            print_text(table.note)
            print()
            print_table(table.header, table.lines)
