"""Lock-step: one operation on the model and on RTL, compared write by write."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from frodosim.design import DEFAULT_SET, Design
from frodosim.design.names import one_or_many
from frodosim.errors import CheckError, InputError
from frodosim.files import StrPath
from frodosim.files.arguments import as_path
from frodosim.rtl import verilator
from frodosim.rtl.cases import KNOWN, TAILS, case_trial, cases_of, known_trial
from frodosim.rtl.comparison import Comparison, Rules
from frodosim.rtl.log_reader import read_log, read_plain
from frodosim.rtl.sources import dataflow_of, design_sources
from frodosim.rtl.verdict import Verdict
from frodosim.simulation.trial import Trial

OWN_INPUTS = "own_inputs"  # in place of a case's name


def lockstep(
    design: Design | StrPath,
    log: StrPath | None = None,
    parameter_set: str = DEFAULT_SET,
    operation: str = "encaps",
    record: int = 0,
    *,
    rtl: StrPath | None = None,
    order_only: bool = False,
    ignore: Iterable[str] = (),
    mod_q: bool = False,
    case: str | None = None,
    map_file: StrPath | None = None,
) -> Verdict:
    """Holds a write log against the model's run on known answer number `record`.

    With no `log`, Verilator runs the reference RTL, or the copy of it in the folder `rtl`, on that
    answer and then on the directed cases. `case` picks one of them, for the RTL or for a log.
    `order_only` compares each memory's writes in order and not in time. `ignore` names memories to
    leave out, and `mod_q` compares only the bits of a lane that are below q. `map_file` says
    where the model's memories lie in the log's.
    """
    trial = known_trial(design, parameter_set, operation, record)
    rules = Rules(order_only, tuple(one_or_many(ignore)) if ignore else (), mod_q)
    return check_trial(trial, log, rtl=rtl, rules=rules, case=case, map_file=map_file)


def check_trial(
    trial: Trial,
    log: StrPath | None = None,
    *,
    rtl: StrPath | None = None,
    rules: Rules | None = None,
    case: str | None = None,
    map_file: StrPath | None = None,
    announce: Callable[[str], object] = len,
) -> Verdict:
    """As `lockstep`, on any inputs. It stops at the first case that differs."""
    if log is not None and rtl is not None:
        raise InputError("give a log or a folder of RTL to run, not both.")
    if log is None and map_file is not None:
        raise InputError("a map describes the memories in a log: give the log too.")
    trials = _trials(trial, case, every_case=log is None)
    if log is None:
        program = build_design(trial.design, rtl, announce)

    verdicts: dict[str, Verdict] = {}
    for name, each in trials.items():
        if log is None:
            verdict = check_program(program, each, rules)
        else:
            verdict = _check_log(each, log, rules or Rules(), map_file)
        if not verdict.agrees:
            return replace(verdict, case=name, agreeing_cases=list(verdicts))
        verdicts[name] = verdict
    name, first = next(iter(verdicts.items()))
    unchecked = first.unchecked + _not_reached(trials)
    return replace(first, case=name, agreeing_cases=list(verdicts), unchecked=unchecked)


def build_design(
    design: Design, rtl: StrPath | None, announce: Callable[[str], object], *, covered: bool = False
) -> Path:
    """The reference RTL's testbench as a program, or that of the copy in the folder `rtl`."""
    sources = design_sources(design) if rtl is None else as_path(rtl)
    testbench = dataflow_of(design).testbench
    return verilator.build(sources, announce, testbench=testbench, covered=covered)


def _check_log(trial: Trial, log: StrPath, rules: Rules, map_file: StrPath | None) -> Verdict:
    if map_file is not None:
        from frodosim.rtl.mapping import check_mapped  # pydantic is slow to import

        return check_mapped(trial, log, rules, map_file)
    comparison = Comparison(trial, rules)
    comparison.add(read_log(log, comparison.lanes, comparison.notes, comparison.messages))
    return comparison.verdict()


def check_program(
    program: Path, trial: Trial, rules: Rules | None = None, plusargs: Iterable[str] = ()
) -> Verdict:
    """One run of a testbench that Verilator has built."""
    return check_run(verilator.Run(program, trial, *plusargs), rules or Rules())


def check_run(run: verilator.Run, rules: Rules) -> Verdict:
    comparison, unread = Comparison(run.trial, rules), None
    with run.log() as stream:
        try:
            comparison.add(read_plain(stream, comparison.lanes))
        except InputError as error:
            unread = error
    if unread:
        said = f" The testbench says: {run.failure}" if run.failure else ""
        raise CheckError(f"{run.trial.title}: {unread}{said}")
    return comparison.verdict(self_checking=True, failure=run.failure)


def _trials(trial: Trial, case: str | None, *, every_case: bool) -> dict[str, Trial]:
    if trial.given:
        if case is not None:
            raise InputError("give a case or your own inputs, not both.")
        return {OWN_INPUTS: trial}
    usual = cases_of(trial.result.operation) if every_case else [KNOWN]
    chosen = usual if case is None else [case.strip().lower().replace("-", "_")]
    return {name: case_trial(trial, name) for name in chosen}


def _not_reached(trials: dict[str, Trial]) -> list[str]:
    """What none of these inputs could have shown."""
    decapsulations = [each for each in trials.values() if each.result.operation == "decaps"]
    rejected = {each.rejected for each in decapsulations}
    gaps = {
        "the rejection of a damaged ciphertext": True not in rejected,
        "the acceptance of a valid ciphertext": rejected == {True},
        "the sampler's rarest values": TAILS not in trials,
        "the other operations and parameter sets": True,
    }
    return [gap for gap, is_open in gaps.items() if is_open]
