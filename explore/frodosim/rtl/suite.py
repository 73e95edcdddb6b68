"""Lock-step's whole suite: every set and operation, directed inputs, and awkward driving."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from frodosim.design import Design, load_design, names
from frodosim.errors import CheckError, InputError, quoted, suggest
from frodosim.files import StrPath
from frodosim.files.progress import track
from frodosim.rtl.cases import (
    DAMAGED_C,
    KNOWN,
    case_trial,
    cases_of,
    further_cases_of,
    key_with,
    known_trial,
)
from frodosim.rtl.checking import build_design, check_run
from frodosim.rtl.comparison import Rules
from frodosim.rtl.coverage import FILES, ZERO_START, Coverage, Share
from frodosim.rtl.verdict import Difference
from frodosim.rtl.verilator import Run

RESET, BACK_TO_BACK, STALLS = "reset", "back_to_back", "stalls"
# The entry of S. The first is just too wide, and the second has low bits that would do.
REFUSED = {"refused_key": 13, "refused_top_bit": -(1 << 15)}


class Case(NamedTuple):
    parameter_set: str
    operation: str
    name: str


class Outcome(NamedTuple):
    parameter_set: str
    operation: str
    case: str
    agrees: bool
    failure: str | None  # in a sentence
    first_difference: Difference | None


@dataclass(frozen=True)
class SuiteVerdict:
    design: str
    cases: list[Outcome]
    coverage: dict[str, Share]  # `line` and `toggle`, over the cases that agree

    @property
    def agrees(self) -> bool:
        return all(case.agrees for case in self.cases)


def lockstep_suite(
    design: Design | StrPath,
    parameter_set: str | None = None,
    operation: str | None = None,
    record: int = 0,
    *,
    rtl: StrPath | None = None,
    case: str | None = None,
    coverage: bool = True,
    rules: Rules | None = None,
    announce: Callable[[str], object] | None = None,
) -> SuiteVerdict:
    """Runs every case on the reference RTL, or on the copy of it in the folder `rtl`.

    `parameter_set`, `operation` and `case` keep only those. `announce` also turns progress on.
    """
    design = load_design(design)
    chosen = plan(design, parameter_set, operation, case)
    program = build_design(design, rtl, announce or len, covered=coverage)
    counted = Coverage() if coverage else None
    outcomes = [
        run_case(program, design, each, record, rules, counted)
        for each in track(chosen, "lockstep", enabled=announce is not None)
    ]
    return SuiteVerdict(design.label, outcomes, counted.shares() if counted else {})


def plan(
    design: Design,
    parameter_set: str | None = None,
    operation: str | None = None,
    case: str | None = None,
) -> list[Case]:
    sets = design["supports.parameter_sets"]
    if parameter_set is not None:
        sets = [design.choose_set(parameter_set).name]
    cases = list(_cases(design, sets, design.choose_operations(operation)))
    if case is None:
        return cases
    name, known = case.strip().lower().replace("-", "_"), dict.fromkeys(c.name for c in cases)
    if name not in known:
        hint = suggest(name, known) or f" It has {', '.join(known)}."
        raise InputError(f"this suite has no case {quoted(case)}.{hint}")
    return [each for each in cases if each.name == name]


def _cases(design: Design, sets: Iterable[str], operations: list[str]) -> Iterator[Case]:
    """Further inputs run on the first set of each n, and driving on that of each generator."""
    streams = design["matrix.dataflow"] == "array"
    sizes_seen, generators_seen = set(), set()
    for sizes in map(names.parameter_set, sets):
        for operation in operations:
            cases, decaps = cases_of(operation), operation == "decaps"
            if sizes.n not in sizes_seen:
                cases += further_cases_of(operation) + [*REFUSED] * (streams and decaps)
            if sizes.uses_aes not in generators_seen:
                cases += [STALLS] * streams + [RESET, BACK_TO_BACK] * decaps
            yield from (Case(sizes.name, operation, name) for name in cases)
        sizes_seen.add(sizes.n)
        generators_seen.add(sizes.uses_aes)


def run_case(
    program: Path,
    design: Design,
    case: Case,
    record: int = 0,
    rules: Rules | None = None,
    coverage: Coverage | None = None,
) -> Outcome:
    """Known answers always start from random bits, and so add nothing to the `coverage`."""
    counts = coverage is not None and case.name != KNOWN
    run, rules = _run(program, design, case, record, [ZERO_START] * counts), rules or Rules()
    found = failure = None
    if case.name in REFUSED:  # the model refuses it too, and so has no writes
        run.without_log()
        failure = run.failure and f"The testbench says: {run.failure}"
    else:
        try:
            loosened = rules._replace(order_only=rules.order_only or case.name == STALLS)
            found = check_run(run, loosened).first_difference
            if found:
                failure = f"Cycle {found.cycle:,}, in {found.phase or 'no phase'}. {found.text}"
        except CheckError as error:
            failure = str(error)
    if coverage and counts and not failure and len(run.counts) == len(FILES):
        coverage.add(*run.counts)
    return Outcome(*case, not failure, failure, found)


def _run(program: Path, design: Design, case: Case, record: int, plusargs: list[str]) -> Run:
    known = known_trial(design, case.parameter_set, case.operation, record)
    if case.name in REFUSED:
        inputs = known.inputs | {"sk": key_with(known, [REFUSED[case.name]])}
        return Run(program, known._replace(inputs=inputs), *plusargs, "+refused")
    if case.name == STALLS:
        return Run(program, known, *plusargs, f"+stalls={record + 1}")
    if case.name == RESET:
        return Run(program, known, *plusargs, f"+reset_at={known.result.cycles // 2}")
    if case.name == BACK_TO_BACK:
        return Run(program, case_trial(known, DAMAGED_C), *plusargs, then=known)
    return Run(program, case_trial(known, case.name), *plusargs)
