"""A run's first requests in the Trace Event Format that Perfetto opens, in real time."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from frodosim import _core
from frodosim.serve.engines import TRACED_REQUESTS, Engines, Run
from frodosim.serve.requests import Requests

_OPERATIONS = (*_core.OPERATIONS, "load key")
_STAGES = ("fetch", "compute", "store")
_DISPATCHER = 1  # a process, and then one for each engine


def render(system: Engines, requests: Requests, run: Run) -> str:
    events = (json.dumps(each, separators=(",", ":")) for each in _events(system, requests, run))
    shown = min(len(requests), TRACED_REQUESTS)
    about = {"title": system.design.label, "requests": f"the first {shown:,} of {len(requests):,}"}
    return f'{{"otherData":{json.dumps(about)},"traceEvents":[\n' + ",\n".join(events) + "\n]}\n"


def _events(system: Engines, requests: Requests, run: Run) -> Iterator[dict[str, object]]:
    """A counter for the queue, and for each engine a track for each stage."""

    def microseconds(cycle: int) -> float:
        return round(1000 * cycle / system.cycles_per_ms, 3)

    for pid, name in enumerate(["dispatcher", *(f"engine {i}" for i in range(run.engines))], 1):
        yield {"ph": "M", "pid": pid, "name": "process_name", "args": {"name": name}}
        yield {"ph": "M", "pid": pid, "name": "process_sort_index", "args": {"sort_index": pid}}
        for stage, title in enumerate(_STAGES if pid != _DISPATCHER else ()):
            yield {"ph": "M", **_track(pid, stage), "name": "thread_name", "args": {"name": title}}

    starts = run.served["start"][:TRACED_REQUESTS].tolist()
    last = run.arrival[len(starts) - 1] if len(starts) < len(requests) else starts[-1]
    changes = Counter(run.arrival[run.arrival <= last].tolist())
    changes.subtract(starts)
    cycles = sorted(cycle for cycle in changes if cycle <= last)
    for cycle, waiting in zip(cycles, accumulate(changes[each] for each in cycles), strict=True):
        where = {"pid": _DISPATCHER, "ts": microseconds(cycle)}
        yield {"ph": "C", **where, "name": "queue", "args": {"requests": waiting}}

    latency = run.latency
    for request, operation, stage, begin, length in run.spans:
        yield {
            "ph": "X",
            **_track(_DISPATCHER + 1 + int(run.served["engine"][request]), stage),
            "ts": microseconds(begin),
            "dur": round(microseconds(begin + length) - microseconds(begin), 3),
            "name": f"{_STAGES[stage]} {_OPERATIONS[operation]}",
            "args": {
                "request": request,
                "kind": str(requests.kinds[requests.kind_of[request]]),
                "cycles": length,
                "latency_ms": int(latency[request]) / system.cycles_per_ms,
            },
        }


def _track(pid: int, stage: int) -> dict[str, int]:
    return {"pid": pid, "tid": 1000 + len(_STAGES) * pid + stage}
