"""Writes a trace in the format that the file's suffix names."""

from frodosim.files import StrPath, write_atomic
from frodosim.traces import perfetto, vcd
from frodosim.traces.request import trace_format
from frodosim.traces.signals import Trace


def write_trace(trace: Trace, path: StrPath, close_up: tuple[int, int] | None = None) -> None:
    """`close_up` is for a picture, which otherwise shows a few rows of A under the whole."""
    match trace_format(path):
        case "vcd":
            write_atomic(path, vcd.render(trace))
        case "json":
            write_atomic(path, perfetto.render(trace))
        case _:
            from frodosim.traces import timeline  # matplotlib is slow to import

            timeline.draw(trace, path, close_up)
