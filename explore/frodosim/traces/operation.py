"""Traces of one operation: runs it again, recording what each format needs."""

from collections.abc import Sequence
from pathlib import Path

from frodosim.accelerator import Recording
from frodosim.errors import InputError
from frodosim.files import StrPath
from frodosim.traces.request import trace_format
from frodosim.traces.signals import Trace
from frodosim.traces.writing import write_trace
from frodosim.trial import Trial

MAX_WAVEFORM_CYCLES = 2_000_000


def write_traces(
    trial: Trial, paths: Sequence[StrPath], window: tuple[int, int] | None = None
) -> list[Path]:
    """A picture has the whole run, with the window as its close-up. Others have only the window."""
    begin, end = window or (0, trial.result.cycles)
    if "vcd" in map(trace_format, paths) and end - begin > MAX_WAVEFORM_CYCLES:
        raise InputError(
            f"a waveform of {end - begin:,} cycles is over the limit of {MAX_WAVEFORM_CYCLES:,}. "
            "Choose a part, such as --window 0:100000."
        )
    for path in paths:
        waveform, picture = trace_format(path) == "vcd", trace_format(path) in ("png", "svg")
        kept = None if picture else window
        recording = Recording(tracks=True, accesses=waveform, window=kept)
        trace = Trace(trial.title, kept)
        trace.add_operation(trial.replay("cycle" if waveform else "burst", recording).outcome)
        write_trace(trace, path, window)
    return [Path(path) for path in paths]
