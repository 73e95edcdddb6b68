"""Writes a trace in the format that the file's suffix names."""

from frodosim.files import StrPath, open_atomic, write_atomic
from frodosim.traces import perfetto, vcd
from frodosim.traces.request import SIGNAL_FORMATS, trace_format
from frodosim.traces.signals import Trace


def write_trace(
    trace: Trace, path: StrPath, close_up: tuple[int, int] | None = None, *, private: bool = False
) -> None:
    """`close_up` is for a picture, which otherwise shows a few rows of A under the whole.

    `private` is for a waveform whose data come from a real key.
    """
    match trace_format(path, SIGNAL_FORMATS):
        case "vcd":
            with open_atomic(path, private=private) as file:
                file.writelines(vcd.render(trace))
        case "json":
            write_atomic(path, perfetto.render(trace))
        case _:
            from frodosim.traces import timeline  # matplotlib is slow to import

            timeline.draw(trace, path, close_up)
