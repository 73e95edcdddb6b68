"""Traces of one operation: runs it again, recording what each format needs."""

from collections.abc import Sequence
from pathlib import Path

from frodosim.errors import InputError
from frodosim.files import StrPath, open_atomic
from frodosim.simulation.accelerator import Recording
from frodosim.simulation.trial import Trial
from frodosim.traces import write_log
from frodosim.traces.request import trace_format
from frodosim.traces.signals import Trace
from frodosim.traces.writing import write_trace

MAX_CYCLES = {"vcd": 2_000_000, "json": 4_000_000, "png": 4_000_000, "svg": 4_000_000}
MAX_CYCLES_WITH_READ_DATA = 100_000  # which triples a waveform's size


def write_traces(
    trial: Trial, paths: Sequence[StrPath], window: tuple[int, int] | None = None
) -> list[Path]:
    """Each holds the window. A picture has it as its close-up, under the whole run if that fits."""
    cycles = trial.result.cycles
    begin, end = window or (0, cycles)
    for path in paths:
        if end - begin > (most := MAX_CYCLES.get(trace_format(path), cycles)):
            raise InputError(
                f"{path}: a trace of {end - begin:,} cycles is over the limit of {most:,}. "
                "Choose a part, such as --window 0:100000."
            )
    private = trial.record is None or bool(trial.given)  # the data include S
    for path in paths:
        kind = trace_format(path)
        if kind == "csv":
            with open_atomic(path, private=private) as file:
                file.writelines(write_log.render(write_log.model_writes(trial), begin, end))
        elif kind == "vcd":
            write_trace(_waveforms(trial, begin, end), path, private=private)
        else:
            kept = None if kind in ("png", "svg") and cycles <= MAX_CYCLES[kind] else window
            trace = Trace(trial.title, kept)
            trace.add_operation(trial.replay("burst", Recording(tracks=True, window=kept)).outcome)
            write_trace(trace, path, window if kept is None else None)
    return [Path(path) for path in paths]


def _waveforms(trial: Trial, begin: int, end: int) -> Trace:
    latency = trial.design["memory.read_latency"]
    recorded = max(0, begin - latency), end  # with the reads whose data arrive in the window
    recording = Recording(tracks=True, accesses=True, words=True, window=recorded)
    outcome = trial.replay("cycle", recording).outcome
    trace = Trace(trial.title, (begin, end))
    trace.add_operation(outcome)
    for memory, log in outcome.write_log.items():
        trace.add_data(memory, "write", write_log.Words.of(log))
    if end - begin <= MAX_CYCLES_WITH_READ_DATA:
        for memory, log in outcome.read_log.items():
            trace.add_data(memory, "read", write_log.Words.of(log), latency)
    return trace
