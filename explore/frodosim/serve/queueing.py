"""How many engines other clocks would take, by a formula that is fitted to one simulated sizing.

A sweep asks this of every design at a thousand clocks, which is too many to simulate. The wait is
that of an M/G/c queue: Erlang's chance of waiting, and Cramér and Lundberg's exponential tail.
"""

import math
from collections.abc import Callable

import numpy as np

from frodosim import _core
from frodosim.serve.engines import Engines
from frodosim.serve.requests import Requests
from frodosim.serve.sizing import Sizing
from frodosim.serve.statistics import HIGHEST_SETTLED_LOAD

_LATE = 0.01
_SLOWEST, _FASTEST = 0.02, 50.0  # of the estimated clock: further than any range reaches
_HALVINGS = 16


def slowest_clocks(
    system: Engines, requests: Requests, p99_ms: float, sized: Sizing | None = None
) -> list[float]:
    """For 1 engine and up, the slowest clock that meets the target, as a share of the system's.

    It never rises with the engines, and ends where one more does not help. With `sized`, the
    system's own clock takes just those engines.
    """
    stretch = 1.0
    if sized and sized.engines and sized.p99_ms:
        at = np.array([sized.engines])

        def speed_for(latency_ms: float) -> float:
            return float(_slowest(system, requests, latency_ms * (1 + 1e-6), at)[0])

        # The run corrects the formula only by as much as its own error cannot explain.
        ends = sized.p99_ms + sized.p99_error_ms, sized.p99_ms - sized.p99_error_ms
        stretch = min(max(1.0, speed_for(ends[0])), speed_for(ends[1]))
    work = requests.rate_per_s / system.limits_per_s(requests, 1)["engines"]
    most = min(max(math.ceil(4 * work) + 8, (sized and sized.engines) or 0), _core.MOST_ENGINES)
    speeds = _slowest(system, requests, p99_ms, np.arange(1, most + 1)) / stretch
    if sized and sized.engines:
        speeds[: sized.engines - 1] = speeds[: sized.engines - 1].clip(min=1.001)
        speeds[sized.engines - 1] = min(speeds[sized.engines - 1], 1)
    speeds = np.minimum.accumulate(speeds).round(4)
    return [float(each) for each in speeds[: speeds.argmin() + 1]]


def engines_at(slowest: list[float], speeds: np.ndarray) -> np.ndarray:
    """The fewest for each share of the clock, and NaN where no number will do."""
    too_few = np.searchsorted(-np.array(slowest), -speeds)
    return np.where(too_few < len(slowest), too_few + 1, np.nan)


def _slowest(system: Engines, requests: Requests, p99_ms: float, engines: np.ndarray) -> np.ndarray:
    def meets(log_speed: np.ndarray) -> np.ndarray:
        return _share_late(system, requests, p99_ms, engines, np.exp(log_speed)) <= _LATE

    with np.errstate(all="ignore"):
        least = _least(meets, np.full(len(engines), np.log(_SLOWEST)), np.log(_FASTEST))
        return np.asarray(np.exp(least))


def _share_late(
    system: Engines, requests: Requests, p99_ms: float, engines: np.ndarray, speed: np.ndarray
) -> np.ndarray:
    """Arrays have a row for each number of engines, and a column for each kind of request."""
    per_ms, shares = system.cycles_per_ms * speed, requests.shares
    rate = requests.rate_per_s / 1000 / per_ms  # a cycle
    bus_load = rate * (shares @ system.bus_cycles) * (system.bus == "shared")
    # Engines take turns at a shared bus, so each transfer lasts as many times longer.
    sharers = 1 / (1 - bus_load * (engines - 1) / engines)
    bus_wait = np.outer(sharers - 1, system.bus_cycles)
    busy = np.maximum(system.occupying, system.bus_cycles) + bus_wait * (system.buffer_sets == 1)
    mean = busy @ shares
    load = rate * mean / engines

    def is_past_tail(decay: np.ndarray) -> np.ndarray:
        """`decay` is that of the wait's tail, in the time between two ends."""
        return np.asarray(load * (np.expm1(busy * (decay / mean)[:, None]) @ shares) >= decay)

    decay = _least(is_past_tail, np.zeros(len(engines)), 40.0) * engines / mean
    slack = (p99_ms * per_ms)[:, None] - system.service - bus_wait
    waits = _erlang_c(engines, load)[:, None] * np.exp(-decay[:, None] * slack)
    is_stable = (np.maximum(load, bus_load) < HIGHEST_SETTLED_LOAD) & (sharers > 0)
    return np.where(is_stable, np.where(slack < 0, 1, waits) @ shares, 1)


def _erlang_c(engines: np.ndarray, load: np.ndarray) -> np.ndarray:
    """The chance that a request finds every engine busy."""
    fewer = engines[:, None] - np.arange(engines.max())
    blocked = 1 / (
        1 + np.cumprod(fewer.clip(min=0) / (engines * load)[:, None], axis=1).sum(axis=1)
    )
    return np.asarray(blocked / (1 - load * (1 - blocked)))


def _least(holds: Callable[[np.ndarray], np.ndarray], low: np.ndarray, top: float) -> np.ndarray:
    """By bisection, for many conditions at once, each of which holds from some value up."""
    high = np.full(len(low), top)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        found = holds(middle)
        low, high = np.where(found, low, middle), np.where(found, middle, high)
    return high
