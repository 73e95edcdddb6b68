"""One run from end to end: its inputs, its summary, and the files that were asked for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from frodosim import costs
from frodosim.design import Design
from frodosim.errors import InputError
from frodosim.explain.summary import summarise
from frodosim.files import StrPath, check_output
from frodosim.simulation.inputs import read_request
from frodosim.simulation.trial import Trial, run_trial
from frodosim.traces.request import parse_window, trace_format


class Wanted(NamedTuple):
    """The files to write."""

    traces: Sequence[StrPath] = ()
    window: str | None = None  # of the traces
    dump: StrPath | None = None  # the folder for golden data
    out: StrPath | None = None  # the folder for keys, ciphertext and secret


def explain_run(
    design: Design,
    technology: StrPath,
    inputs: Mapping[str, StrPath],
    wanted: Wanted,
    parameter_set: str | None = None,
    operation: str | None = None,
    known_answer: int | None = None,
    resolution: str = "burst",
) -> tuple[Trial, dict[str, Any]]:
    """Runs known answer 0, unless the user brings bytes or keeps them: then randomness is fresh."""
    priced_in = costs.load_technology(technology)
    formats = set(map(trace_format, wanted.traces))
    if wanted.window is not None and not formats:
        raise InputError("--window limits a trace, so it needs --trace FILE.")
    if known_answer is None and not inputs and wanted.out is None:
        known_answer = 0
    for path in wanted.traces:
        check_output(path, *inputs.values())
    request = read_request(design, inputs, parameter_set, operation)
    trial = run_trial(design, *request, known_answer, resolution)
    summary = summarise(trial, priced_in)
    summary["files"] = _write(trial, wanted, *inputs.values())
    needs_every_cycle = wanted.dump or formats & {"vcd", "csv"}
    summary["resolution"] = "cycle" if needs_every_cycle and resolution == "burst" else resolution
    return trial, summary


def _write(trial: Trial, wanted: Wanted, *inputs: StrPath) -> list[Path]:
    written: list[Path] = []
    window = parse_window(wanted.window, trial.result)
    if wanted.traces:
        from frodosim.traces.operation import write_traces

        written += write_traces(trial, wanted.traces, window)
    if wanted.dump:
        from frodosim.traces.golden import write_golden

        written.append(write_golden(trial, wanted.dump, *inputs))
    return written + (trial.save(wanted.out) if wanted.out else [])
