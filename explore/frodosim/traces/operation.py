"""Traces of one operation: runs it again, recording what each format needs."""

from collections.abc import Sequence
from pathlib import Path

from frodosim.errors import InputError
from frodosim.files import StrPath
from frodosim.simulation.accelerator import Recording
from frodosim.simulation.trial import Trial
from frodosim.traces.request import trace_format
from frodosim.traces.signals import Trace
from frodosim.traces.writing import write_trace

MAX_CYCLES = {"vcd": 2_000_000, "json": 4_000_000, "png": 4_000_000, "svg": 4_000_000}


def write_traces(
    trial: Trial, paths: Sequence[StrPath], window: tuple[int, int] | None = None
) -> list[Path]:
    """Each holds the window. A picture has it as its close-up, under the whole run if that fits."""
    cycles = trial.result.cycles
    begin, end = window or (0, cycles)
    for path in paths:
        if end - begin > (most := MAX_CYCLES[trace_format(path)]):
            raise InputError(
                f"{path}: a trace of {end - begin:,} cycles is over the limit of {most:,}. "
                "Choose a part, such as --window 0:100000."
            )
    for path in paths:
        kind = trace_format(path)
        kept = None if kind in ("png", "svg") and cycles <= MAX_CYCLES[kind] else window
        recording = Recording(tracks=True, accesses=kind == "vcd", window=kept)
        trace = Trace(trial.title, kept)
        trace.add_operation(trial.replay("cycle" if kind == "vcd" else "burst", recording).outcome)
        write_trace(trace, path, window if kept is None else None)
    return [Path(path) for path in paths]
