"""The fewest engines that keep 99% of requests within a latency."""

import math
from dataclasses import dataclass

from frodosim import _core
from frodosim.design import Design
from frodosim.serve.engines import Engines
from frodosim.serve.requests import USUAL_REQUESTS, Mix, Requests, kind_on, poisson, positive
from frodosim.serve.statistics import percentile, rank

_SUSTAINED = 100  # service times. Arrivals that end sooner are a batch, and no overload.


@dataclass(frozen=True)
class Sizing:
    engines: int | None
    p99_ms: float | None
    reason: str = ""  # why no number of engines meets the target


def fewest_engines(
    design: Design,
    mix: Mix,
    frequency_mhz: float,
    rate_per_s: float,
    p99_ms: float,
    bus: str = "shared",
) -> Sizing:
    """As `serve` finds them with its default seed and length, but with no report and no price."""
    weights = [(kind_on(design, *name), weight) for name, weight in mix.items()]
    requests = poisson(weights, rate_per_s, USUAL_REQUESTS, seed=0)
    system = Engines(design, requests.kinds, positive(frequency_mhz, "frequency_mhz"), bus)
    return search(system, requests, positive(p99_ms, "p99_ms"))


def is_sustained(system: Engines, requests: Requests) -> bool:
    """Whether the requests stand for a rate that goes on, which can be an overload."""
    service_ms = float(requests.shares @ system.service) / system.cycles_per_ms
    return requests.seed is not None or bool(requests.times_ms[-1] >= _SUSTAINED * service_ms)


def search(system: Engines, requests: Requests, p99_ms: float) -> Sizing:
    """Counts upwards, since on a shared bus one more engine can also make things worse."""
    per_ms = system.cycles_per_ms
    unloaded_ms = percentile(system.service[requests.kind_of], 99) / per_ms
    if unloaded_ms > p99_ms:
        return _unmet(f"a request takes {unloaded_ms:.4g} ms on an idle engine")
    rate = requests.rate_per_s if is_sustained(system, requests) else 0
    limits = system.limits_per_s(requests, 1)
    if system.bus == "shared" and rate >= limits["bus"]:
        return _unmet(
            f"the shared bus carries at most {limits['bus']:,.0f} requests a second. "
            "Raise bus.width_bits, or use private buses"
        )
    each = limits["engines"] if system.bus == "shared" else min(limits.values())
    deadline = math.floor(min(p99_ms * per_ms, _core.NEVER))
    give_up = deadline, len(requests) - rank(len(requests), 99)
    fewest = math.floor(min(rate / each, _core.MOST_ENGINES)) + 1
    for engines in range(fewest, _core.MOST_ENGINES + 1):
        run = system.run(requests, engines, give_up=give_up)
        if run.finished and (reached := percentile(run.latency, 99)) <= deadline:
            if rate < system.capacity_per_s(requests, engines):
                return Sizing(engines, reached / per_ms)
        elif run.served["engine"].max() < engines - 1:  # the last was never needed
            if system.bus == "private":  # a miss without a queue: each engine's first key
                return _unmet("too many requests find no key held, and wait for it")
            return _unmet(
                "requests wait too long for the shared bus, even with an engine each. "
                "Raise bus.width_bits, or use private buses"
            )
    return _unmet(f"it would take more than the limit of {_core.MOST_ENGINES} engines")


def _unmet(why: str) -> Sizing:
    return Sizing(None, None, f"{why}.")
