"""`frodosim lockstep`: RTL against the model, write by write, down to the first difference."""

import argparse
from dataclasses import asdict

from frodosim.cli.options import USUAL_SET, add_design, design_from, whole_number
from frodosim.cli.printing import print_heading, print_json, print_note, print_table, print_text
from frodosim.errors import InputError
from frodosim.files import check_output, junit, write_atomic
from frodosim.rtl.cases import CASES, KNOWN
from frodosim.rtl.checking import check_trial
from frodosim.rtl.comparison import Rules
from frodosim.rtl.coverage import WIDEST_BITS
from frodosim.rtl.suite import SuiteVerdict, lockstep_suite
from frodosim.rtl.verdict import Difference, Verdict, Write
from frodosim.simulation.drbg import RECORDS
from frodosim.simulation.inputs import read_request
from frodosim.simulation.trial import Trial, run_trial

_FILES = ("pk", "sk", "ct", "randomness")
_LANES_SHOWN = 8


def configure(parser: argparse.ArgumentParser) -> None:
    add_design(parser)
    parser.add_argument(
        "log",
        metavar="LOG",
        nargs="?",
        help="a write log from your own RTL; without one, Verilator runs the reference RTL",
    )
    parser.add_argument("--rtl", metavar="DIR", help="run your edited copy from `frodosim rtl`")
    parser.add_argument("--map", metavar="FILE.toml", help="where the log has the model's memories")

    suite = parser.add_argument_group(
        "the suite", "--parameter-set, --operation and --case keep only a part of it."
    )
    suite.add_argument(
        "--suite", action="store_true", help="every set and operation, and all directed cases"
    )
    suite.add_argument("--junit", metavar="FILE", help="also write its verdicts as JUnit XML")
    suite.add_argument("--no-coverage", action="store_true", help="count none, which is faster")

    run = parser.add_argument_group("the run", "It must be the one that made the log.")
    run.add_argument("--parameter-set", metavar="SET", help=USUAL_SET)
    run.add_argument("--operation", metavar="OP", help="default: encaps, or decaps with --ct")
    run.add_argument(
        "--record",
        metavar="N",
        type=whole_number(0, RECORDS - 1),
        default=0,
        help="take the inputs from known answer N (default: 0)",
    )
    run.add_argument(
        "--case",
        metavar="CASE",
        help=f"one of {', '.join(CASES)}; default: all that apply, or {KNOWN} for a log",
    )
    for name in _FILES:
        run.add_argument(f"--{name}", metavar="FILE", help=f"your own {name}, raw or in hex")

    rules = parser.add_argument_group("what is compared")
    rules.add_argument(
        "--order-only",
        action="store_true",
        help="each memory's writes in order and not in time, for RTL with other latencies",
    )
    rules.add_argument(
        "--ignore",
        metavar="MEMORY",
        action="append",
        default=[],
        help="leave out a memory that only one side has; may be repeated",
    )
    rules.add_argument("--mod-q", action="store_true", help="leave out bit 15 where q is 2^15")


def execute(args: argparse.Namespace) -> int:
    rules = Rules(args.order_only, tuple(args.ignore), args.mod_q)
    if args.suite:
        return _suite(args, rules)
    if args.junit or args.no_coverage:
        raise InputError("--junit and --no-coverage need --suite.")
    trial = _trial(args)
    verdict = check_trial(
        trial,
        args.log,
        rtl=args.rtl,
        rules=rules,
        map_file=args.map,
        case=args.case,
        announce=print_note,
    )
    if args.json:
        print_json({"agrees": verdict.agrees} | asdict(verdict))
        return 0 if verdict.agrees else 1
    print_heading(trial.title)
    if verdict.first_difference:
        if verdict.case in CASES.keys() - {KNOWN}:
            print_text(f"The input is {CASES[verdict.case]} (--case {verdict.case}).")
        _print_difference(verdict, verdict.first_difference)
    else:
        _print_agreement(verdict)
    for note in verdict.notes:
        print_text(note)
    return 0 if verdict.agrees else 1


def _suite(args: argparse.Namespace, rules: Rules) -> int:
    if any(getattr(args, name) for name in ("log", "map", *_FILES)):
        raise InputError("--suite runs the RTL on its own inputs: it takes no log, map or key.")
    if args.junit:
        check_output(args.junit, args.design)
    verdict = lockstep_suite(
        design_from(args),
        args.parameter_set,
        args.operation,
        args.record,
        rtl=args.rtl,
        case=args.case,
        coverage=not args.no_coverage,
        rules=rules,
        announce=print_note,
    )
    tests = [
        junit.Test(
            verdict.design,
            " ".join(case[:3]),
            None if case.agrees else "failure",
            case.failure or "",
        )
        for case in verdict.cases
    ]
    if args.junit:
        write_atomic(args.junit, junit.render("frodosim lockstep", tests, _coverage(verdict)))
    if args.json:
        print_json({"agrees": verdict.agrees} | asdict(verdict))
        return 0 if verdict.agrees else 1
    failed = [test for test in tests if test.outcome]
    found = f"differ in {len(failed)} of" if failed else "agree in all"
    print_heading(f"{verdict.design}: the RTL and the model {found} {len(tests)} cases.")
    for test in failed:
        print_text(test.name)
        print_text(test.message, "  ")
    for line in _coverage(verdict):
        print_text(line)
    return 0 if verdict.agrees else 1


def _coverage(verdict: SuiteVerdict) -> list[str]:
    points = {"line": "blocks and branches", "toggle": f"bits, in signals of up to {WIDEST_BITS}"}
    return [
        f"{kind.capitalize()} coverage: {share.covered / share.points:.1%}, "
        f"{share.covered:,} of {share.points:,} {points[kind]}."
        for kind, share in verdict.coverage.items()
    ]


def _trial(args: argparse.Namespace) -> Trial:
    design = design_from(args)
    paths = {name: path for name in _FILES if (path := getattr(args, name))}
    request = read_request(design, paths, args.parameter_set, args.operation)
    return run_trial(design, *request, args.record)


def _print_agreement(verdict: Verdict) -> None:
    writes = f"The RTL and the model agree on all {verdict.writes:,} writes"
    if verdict.phases:
        print_text(f"The memories agree at the end of {', '.join(verdict.phases)}.")
    elif verdict.order_only:
        theirs = f", and the RTL {verdict.rtl_cycles:,}" if verdict.rtl_cycles else ""
        print_text(f"{writes}, in order. The model takes {verdict.model_cycles:,} cycles{theirs}.")
    elif verdict.rtl_cycles is None:
        print_text(f"{writes}, to the cycle. The model takes {verdict.model_cycles:,} cycles.")
    else:
        print_text(f"{writes}, and on the total of {verdict.model_cycles:,} cycles.")
    if further := verdict.agreeing_cases[1:]:
        print_text(f"They also agree on {'; '.join(CASES[case] for case in further)}.")
    print_text(f"Not checked: {'; '.join(verdict.unchecked)}.")


def _print_difference(verdict: Verdict, found: Difference) -> None:
    whose = "the model's " if verdict.order_only else ""
    phase = f"in {found.phase}" if found.phase else "after the model is done"
    line = f" (line {found.line:,} of the log)" if found.line else ""
    print_text(f"First difference: {whose}cycle {found.cycle:,}, {phase}{line}.\n{found.text}")

    first = (found.lane or 0) // _LANES_SHOWN * _LANES_SHOWN
    sides: list[tuple[str, Write | None]] = [("both", write) for write in found.before]
    sides += [("model", found.model_write), ("RTL", found.rtl_write)]
    rows = [
        [side, write.cycle, write.memory, write.address, _lanes(write, first)]
        for side, write in sides
        if write
    ]
    if rows:
        print()
        lanes = f"lanes {first + _LANES_SHOWN - 1} to {first}"
        print_table(["", "cycle", "memory", "address", lanes], rows, "  ")
        print()
    if found.kind in ("late", "early") and not verdict.order_only:
        print_text("If your RTL has other latencies by design, compare with --order-only.")


def _lanes(write: Write, first: int) -> str:
    ends = range(len(write.data) - 4 * first, 0, -4)[:_LANES_SHOWN]
    return " ".join(write.data[end - 4 : end] for end in reversed(ends))
