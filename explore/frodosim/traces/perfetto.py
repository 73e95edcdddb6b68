"""A trace in the Trace Event Format that Perfetto opens. One microsecond stands for one cycle."""

import json
from collections.abc import Iterator

from frodosim.traces.signals import Trace


def render(trace: Trace) -> str:
    events = ",\n".join(json.dumps(event, separators=(",", ":")) for event in _events(trace))
    about = json.dumps({"title": trace.title, "time": "One microsecond is one cycle."})
    return f'{{"otherData":{about},"traceEvents":[\n{events}\n]}}\n'


def _events(trace: Trace) -> Iterator[dict[str, object]]:
    """One process, with a thread for each signal and a slice for each span."""
    yield {"ph": "M", "pid": 1, "name": "process_name", "args": {"name": trace.title}}
    shown = [(n, s) for n, s in trace.signals().items() if len(s.spans) and not s.waveform_only]
    for thread, (name, signal) in enumerate(shown, start=2):
        where = {"pid": 1, "tid": thread}
        plain = signal.width == 1 and not signal.labels
        name = name.removesuffix(".busy")
        yield {"ph": "M", **where, "name": "thread_name", "args": {"name": name}}
        yield {"ph": "M", **where, "name": "thread_sort_index", "args": {"sort_index": thread}}
        for begin, end, value in signal.spans.tolist():
            label = name if plain else signal.name_of(value)
            yield {"ph": "X", **where, "ts": begin, "dur": end - begin, "name": label}
