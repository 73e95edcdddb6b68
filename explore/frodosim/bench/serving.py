"""`frodosim serve` on sixteen engines: its time, how that grows, and its memory."""

import json

from frodosim.bench.processes import Usage, run_python
from frodosim.bench.yardstick import Figure, yardstick
from frodosim.errors import CheckError

_REQUESTS = 100_000
_SYSTEM = ("fast-t64", "--engines=16", "--rate=10000", "--parameter-set=FrodoKEM-976-AES")


def serve() -> list[Figure]:
    """Whole processes, on a shared bus that is busy half of the time."""
    before = yardstick(repeats=50)
    small, large = _serve(_REQUESTS), _serve(10 * _REQUESTS)
    unit = (before + yardstick(repeats=50)) / 2
    name = f"serve {_REQUESTS:,} requests on 16 engines"
    return [
        Figure(name, small.seconds / unit, "yardsticks", 5000, small.seconds),
        Figure("its process", small.peak_bytes / 1e6, "MB", 300),
        Figure(
            "ten times the requests", large.seconds / small.seconds, "× as long", 12, large.seconds
        ),
    ]


def _serve(requests: int) -> Usage:
    usage = run_python("-m", "frodosim", "serve", *_SYSTEM, f"--requests={requests}", "--json")
    report = json.loads(usage.output)
    if report["requests"] != requests or report["overloaded"]:
        raise CheckError(f"the benchmark's system did not keep up with {requests:,} requests.")
    return usage
