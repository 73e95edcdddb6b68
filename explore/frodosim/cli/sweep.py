"""`frodosim sweep`: simulates and prices many designs, and says which to build."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from frodosim.cli.options import whole_number
from frodosim.cli.printing import (
    print_heading,
    print_json,
    print_note,
    print_table,
    print_text,
)
from frodosim.explorer import folder, verdicts
from frodosim.explorer.columns import figure, percent
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.pool import MAX_JOBS
from frodosim.explorer.ranking import Contest
from frodosim.explorer.spec import MAX_POINTS, load_spec
from frodosim.explorer.sweeping import run_sweep

_CONTESTS_SHOWN = 4
_SHORTLIST_SHOWN = _KNOBS_SHOWN = 10


def add_spec(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", metavar="SPEC.toml", help="a spec, or the name of a bundled one")
    parser.add_argument(
        "--out",
        metavar="DIR",
        required=True,
        help="the folder for the tables and the report; work in it goes on from where it was",
    )
    parser.add_argument(
        "--jobs",
        type=whole_number(1, MAX_JOBS),
        metavar="N",
        help="local processes (default: one a core)",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")


def configure(parser: argparse.ArgumentParser) -> None:
    add_spec(parser)
    parser.add_argument(
        "--max-points",
        type=whole_number(1),
        default=MAX_POINTS,
        metavar="N",
        help=f"lift the limit of {MAX_POINTS:,} on designs × sets × operations",
    )


def execute(args: argparse.Namespace) -> int:
    spec = load_spec(args.spec, args.max_points)
    return report(args, lambda: run_sweep(spec, args.out, args.jobs, args.scheduler, progress=True))


def report(args: argparse.Namespace, work: Callable[[], Exploration]) -> int:
    try:
        found = work()
    except KeyboardInterrupt:
        print_note("Finished points are kept, and the same command goes on from them.")
        raise
    files = [folder.REPORT, folder.DESIGNS, folder.POINTS] + [folder.BEST] * bool(found.recommended)
    paths = [str(Path(args.out, name)) for name in files]
    if args.json:
        print_json(_document(found) | {"files": paths})
    else:
        _print(found, paths)
    if found.failures:
        print_note(f"frodosim: {len(found.failures):,} points failed: {found.failures[0]}")
    return 1 if found.failures else 0


def _document(found: Exploration) -> dict[str, Any]:
    def row(index: int | None) -> Any:
        return None if index is None else found.row(index)

    contests = [
        {
            "assumptions": contest.assumptions,
            "caveats": contest.caveats,
            "picks": [
                {
                    "by": pick.column,
                    "direction": found.spec.figure(pick.column).direction,
                    "winner": row(pick.winner),
                    "runner_up": row(pick.runner_up),
                    "overlaps": pick.overlaps,
                    "ties": pick.ties,
                    "lead": pick.lead,
                }
                for pick in contest.picks
            ],
            "shortlist": [row(index) for index in (contest.odds.shortlist if contest.odds else [])],
            "chance_allowed": contest.odds and contest.odds.chance_allowed,
            "risks": [
                risk._replace(design=None if risk.design is None else risk.design + 1)
                for risk in (contest.odds.risks if contest.odds else [])
            ],
            "slowest_clock_mhz": _slowest_clock(found, contest),
            "upsets": [
                upset._replace(design=upset.design + 1)
                for upset in (contest.odds.upsets if contest.odds else [])
            ],
        }
        for contest in found.contests
    ]
    return found.counts() | {
        "objectives": found.spec.as_json()["directions"],
        "simulated": found.simulated,
        "reused": found.reused,
        "failures": found.failures,
        "nonstandard": verdicts.nonstandard(found) or None,
        "recommended": row(found.recommended.winner) if found.recommended else None,
        "nearest_miss": row(verdicts.nearest_miss(found)),
        "contests": contests,
        "sensitivity": found.sensitivity.to_dict(),
    }


def _slowest_clock(found: Exploration, contest: Contest) -> float | None:
    """At which the winner's engines still meet the [service]."""
    if not (found.spec.service and contest.picks):
        return None
    winner, bills = contest.picks[0].winner, found.bills
    share = bills.slowest_clocks[winner][bills.engines[winner] - 1]
    return round(float(share * found.row(winner)["frequency_mhz"]), 1)


def _print(found: Exploration, paths: list[str]) -> None:
    contests = [contest for contest in found.contests if contest.picks]
    print_text(verdicts.goals(found) + "\n")
    if not contests:
        print_text(verdicts.why_none(found) + "\n")
    for place, contest in enumerate(contests[:_CONTESTS_SHOWN]):
        _print_contest(found, contest, "Under other assumptions" if place else "Recommended")
    if len(contests) > _CONTESTS_SHOWN:
        print_text(f"{len(contests) - _CONTESTS_SHOWN} more sets of assumptions are in the report.")
    if len(shares := found.sensitivity) > 1 and shares.any(axis=None):
        print_heading("Each knob's share of the variation")
        rows = [[axis, *map(percent, each)] for axis, *each in shares[:_KNOBS_SHOWN].itertuples()]
        print_table(["knob", *(figure(name).label for name in shares.columns)], rows, "  ")
        print()
    print_text(verdicts.census(found))
    if contests and found.counts()["invalid"]:
        print_text(verdicts.first_invalid(found))
    for warning in verdicts.warnings(found):
        print_text(warning)
    if found.outdated:
        print_text("The folder was made by another build of frodosim, so nothing was reused.")
    if found.reused:
        print_text(f"{found.reused:,} simulations were reused, and {found.simulated:,} are new.")
    print_text(f"Wrote {', '.join(paths)}.")


def _print_contest(found: Exploration, contest: Contest, heading: str) -> None:
    first, differs = contest.picks[0], verdicts.differences
    print_heading(f"{heading}: design {first.winner + 1}")
    if setting := found.setting_text(first.winner):
        print_text(setting, "  ")
    for sentence in verdicts.case_for(found, contest):
        print_text(sentence, "  ")
    if contest.odds and (listed := contest.odds.shortlist) != [first.winner]:
        print_text(f"\nShortlist. {verdicts.coverage(contest.odds, first.winner)}", "  ")
        shown = ((i, found.row(i)) for i in listed[:_SHORTLIST_SHOWN])
        rows = [
            [i + 1, percent(row["chance_best"]), row[first.column], differs(found, i, first.winner)]
            for i, row in shown
        ]
        print_table(["design", "chance_best", first.column, "differs in"], rows, "  ")
        if len(listed) > _SHORTLIST_SHOWN:
            print_text(f"{len(listed) - _SHORTLIST_SHOWN} more are in the report.", "  ")
    print()
    columns = ["design", *found.headline_columns()]
    rows = [
        [
            f"{found.spec.figure(pick.column).direction} {figure(pick.column).label}",
            *map(found.row(pick.winner).get, columns),
            verdicts.margin(pick),
        ]
        for pick in contest.picks
    ]
    print_table(["best by", *columns, "lead"], rows, "  ")
    cost = found.bills.cost(first.winner)
    basis = f"{cost.basis}, and of {cost.circuit}"
    print_text(f"\nThe winner's costs are {basis}. All assume {contest.assumptions}.", "  ")
    for caveat in contest.caveats:
        print_text(caveat, "  ")
    print()
