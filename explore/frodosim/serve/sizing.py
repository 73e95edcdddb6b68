"""The fewest engines that keep 99% of requests within a latency.

Random arrivals are a sample, so a system meets the target only once the sampling error is settled.
A user's own arrivals are judged by their own run.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from frodosim import _core
from frodosim.design import Design
from frodosim.serve import statistics
from frodosim.serve.engines import Cycles, Engines, Run
from frodosim.serve.requests import USUAL_REQUESTS, Mix, Requests, kind_on, poisson, positive

_CLEARLY_LATE = 3  # times the 1% that may be late: the run is then dropped
_MORE_THAN_FED = 4  # times the engines that fill the bus: any more only wait for it
_PATIENCE = 3  # further engines on a full bus, none of which lowers the percentile
_WIDEN = "Raise bus.width_bits, or use private buses"
_BUS_WAIT = f"requests wait too long for the shared bus, however many engines there are. {_WIDEN}"


@dataclass(frozen=True)
class Sizing:
    engines: int | None
    p99_ms: float | None
    reason: str = ""  # why no number of engines meets the target
    requests: int = 0  # in the run that settled it
    p99_error_ms: float = 0.0
    unsettled: int | None = None  # fewer engines, which even the longest run could not judge


class _Trial(NamedTuple):
    verdict: Literal["meets", "misses", "unsettled"]
    run: Run | None  # the last and longest


def fewest_engines(
    design: Design,
    mix: Mix,
    frequency_mhz: float,
    rate_per_s: float,
    p99_ms: float,
    bus: str = "shared",
) -> Sizing:
    """As `serve` finds them with its default seed and length, but with no report and no price."""
    return search(*loaded(design, mix, frequency_mhz, rate_per_s, bus), positive(p99_ms, "p99_ms"))


def loaded(
    design: Design, mix: Mix, frequency_mhz: float, rate_per_s: float, bus: str
) -> tuple[Engines, Requests]:
    weights = [(kind_on(design, *name), weight) for name, weight in mix.items()]
    requests = poisson(weights, rate_per_s, USUAL_REQUESTS, seed=0)
    return Engines(design, requests.kinds, positive(frequency_mhz, "frequency_mhz"), bus), requests


def search(system: Engines, requests: Requests, p99_ms: float) -> Sizing:
    """Counts upwards, since on a shared bus one more engine can also make things worse."""
    per_ms, is_shared = system.cycles_per_ms, system.bus == "shared"
    deadline = math.floor(min(p99_ms * per_ms, _core.NEVER))
    fewest = _lower_bound(system, requests, deadline)
    if isinstance(fewest, str):
        return _unmet(fewest)
    limits, unsettled = system.limits_per_s(requests, 1), None
    by_length = defaultdict[int, list[float]](list)  # the percentiles of runs that are alike
    for engines in range(fewest, _core.MOST_ENGINES + 1):
        verdict, run = _trial(system, requests, engines, deadline)
        if run and verdict == "meets":
            reached, error = _p99(run, requests)
            return Sizing(
                engines, reached / per_ms, "", len(run.arrival), error / per_ms, unsettled
            )
        if verdict == "unsettled":
            unsettled = engines
        has_spare = run and run.served["engine"].max() < engines - 1
        if has_spare and not is_shared:  # so none queued
            if system.hold_keys:
                return _unmet("too many requests find no key held, and wait for it")
            return _unmet("about 1% of requests take longer than that on an idle engine")
        fed = engines * limits["engines"] / limits["bus"]
        is_starved = fed > _MORE_THAN_FED
        if run and run.finished and requests.seed is not None and fed > 1:
            (alike := by_length[len(run.arrival)]).append(_p99(run, requests)[0])
            is_starved |= min(alike) in alike[:-_PATIENCE]
        if is_shared and (has_spare or is_starved):
            return _unmet(_BUS_WAIT)
    return _unmet(f"it would take more than the limit of {_core.MOST_ENGINES} engines")


def _lower_bound(system: Engines, requests: Requests, deadline: int) -> int | str:
    """The fewest engines that have time for the work, or why none have."""
    if (unloaded := statistics.percentile(system.service[requests.kind_of], 99)) > deadline:
        return f"a request takes {unloaded / system.cycles_per_ms:.4g} ms on an idle engine"
    if requests.seed is not None:
        limits = system.limits_per_s(requests, 1)
        if system.bus == "shared" and requests.rate_per_s >= limits["bus"]:
            return (
                f"the shared bus carries at most {limits['bus']:,.0f} requests a second. {_WIDEN}"
            )
        return math.floor(min(requests.rate_per_s / min(limits.values()), _core.MOST_ENGINES)) + 1

    def has_time(work: Cycles, servers: int) -> bool:
        """For all that arrive between any two requests, but the 1% that may be late."""
        each = work[requests.kind_of] / servers
        ahead = np.cumsum(each) - requests.times_ms * system.cycles_per_ms
        backlog = ahead - np.minimum.accumulate(ahead - each)
        return bool(backlog.max() - _may_be_late(requests) * each.max() <= deadline + 1)

    if system.bus == "shared" and not has_time(system.bus_cycles, 1):
        return _BUS_WAIT
    counts = range(1, _core.MOST_ENGINES + 1)
    return next((n for n in counts if has_time(system.occupying, n)), counts.stop)


def _trial(system: Engines, requests: Requests, engines: int, deadline: int) -> _Trial:
    if requests.seed is None:
        listed = system.run(requests, engines, give_up=(deadline, _may_be_late(requests)))
        meets = listed.finished and _p99(listed, requests)[0] <= deadline
        return _Trial("meets" if meets else "misses", listed)
    load = requests.rate_per_s / system.capacity_per_s(requests, engines)
    if load >= 1:
        return _Trial("misses", None)
    enough, run = statistics.requests_to_settle(load, engines), None
    for sample in _longer_and_longer(requests):
        late = max(_CLEARLY_LATE * _may_be_late(sample), USUAL_REQUESTS // 100)
        run = system.run(sample, engines, give_up=(deadline, late))
        if not run.finished:
            return _Trial("misses", run)
        reached, error = _p99(run, sample)
        if reached - error > deadline:
            return _Trial("misses", run)
        if statistics.is_settled_under(reached, error, deadline, len(sample) / enough):
            return _Trial("meets", run)
        if enough > max(statistics.LONGEST_RUN, len(requests)):
            break
    return _Trial("unsettled", run)


def _longer_and_longer(requests: Requests) -> Iterator[Requests]:
    count = max(len(requests), USUAL_REQUESTS)
    yield requests.at_rate(requests.rate_per_s, count)
    while count < statistics.LONGEST_RUN:
        count = min(4 * count, statistics.LONGEST_RUN)
        yield requests.at_rate(requests.rate_per_s, count)


def _p99(run: Run, requests: Requests) -> tuple[float, float]:
    """With its sampling error, in cycles."""
    error = None if requests.seed is None else statistics.percentile_error(run.latency, 99)
    return statistics.percentile(run.latency, 99), error or 0.0


def _may_be_late(requests: Requests) -> int:
    return len(requests) - statistics.rank(len(requests), 99)


def _unmet(why: str) -> Sizing:
    return Sizing(None, None, f"{why}.")
