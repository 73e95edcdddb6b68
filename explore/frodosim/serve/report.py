"""What a run under load showed: its figures, their errors, and what to beware of."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from frodosim.costs import Cost
from frodosim.files import StrPath, write_atomic
from frodosim.files.tables import write_table
from frodosim.serve import perfetto, statistics
from frodosim.serve.engines import Engines, Run
from frodosim.serve.requests import MOST_REQUESTS, Requests

# In a request's own times. A list that ends sooner is a batch, and a shorter queue is no overload.
_SUSTAINED, _BACKLOG = 100, 10


class Service:
    """The result of `serve`. An overload of random arrivals has None for its latencies."""

    def __init__(
        self,
        system: Engines,
        load: Requests,
        run: Run,
        cost: Cost,
        target_ms: float | None,
        real_data: bool,
        unsettled: int | None,
    ) -> None:
        self._system, self._load, self._run = system, load, run
        self.design, self.bus, self.hold_keys = system.design, system.bus, system.hold_keys
        self.engines, self.requests, self.rate_per_s = run.engines, len(load), load.rate_per_s
        self.cost, self.target_p99_ms, self.real_data = cost, target_ms, real_data
        self.unsettled_engines, self.span_ms = unsettled, float(load.times_ms[-1])

        self.limits_per_s = system.limits_per_s(load, run.engines)
        self.saturates_first = min(self.limits_per_s, key=self.limits_per_s.__getitem__)
        self.capacity_per_s = system.capacity_per_s(load, run.engines)
        is_listed = load.seed is None
        self.overloaded = (
            _falls_behind(run) if is_listed else self.rate_per_s >= self.capacity_per_s
        )

        served, per_ms = run.served, system.cycles_per_ms
        span = int(served["end"].max() - run.arrival[0])
        self.throughput_per_s = 1000 * per_ms * len(load) / span
        self.engine_utilization = _occupied_cycles(served) / (run.engines * span)
        buses = 1 if self.bus == "shared" else run.engines
        self.bus_utilization = float(served["bus"].sum()) / (buses * span)

        self.latencies_ms: NDArray[np.float64] = run.latency / per_ms
        self.compute_ms = float(served["compute"].mean()) / per_ms
        self.bus_wait_ms = float(served["bus_wait"].mean()) / per_ms
        self.transfer_ms = float(served["transfer"].mean()) / per_ms - self.bus_wait_ms
        waits = (run.latency - served["compute"] - served["transfer"]) / per_ms

        steady, ms = is_listed or not self.overloaded, self.latencies_ms
        self.queue_ms = float(waits.mean()) if steady else None
        self.mean_ms = float(ms.mean()) if steady else None
        self.p50_ms = statistics.percentile(ms, 50) if steady else None
        self.p99_ms = statistics.percentile(ms, 99) if steady else None
        self.max_ms = float(ms.max()) if steady else None
        sampled = steady and not is_listed  # the user's own arrivals are no sample
        self.queue_error_ms = statistics.mean_error(waits) if sampled else None
        self.mean_error_ms = statistics.mean_error(ms) if sampled else None
        self.p50_error_ms = statistics.percentile_error(ms, 50) if sampled else None
        self.p99_error_ms = statistics.percentile_error(ms, 99) if sampled else None

    def summary(self) -> dict[str, Any]:
        """All that `frodosim serve --json` prints."""
        load, system = self._load, self._system
        hidden = ("design", "cost", "latencies_ms")
        return {
            "design": self.design.label,
            "technology": self.cost.technology.name,
            "seed": load.seed,
            "kinds": [
                {
                    "parameter_set": kind.parameter_set,
                    "operation": "+".join(kind.operations),
                    "share": float(share),
                    "unloaded_ms": int(cycles) / system.cycles_per_ms,
                }
                for kind, share, cycles in zip(load.kinds, load.shares, system.service, strict=True)
            ],
            **{k: v for k, v in vars(self).items() if k[0] != "_" and k not in hidden},
            "cost": self.cost.columns(),
            "warnings": list(self._warnings()),
            "notes": [note._asdict() for note in self.design.notes()],
        }

    def plot(self, path: StrPath) -> None:
        """Latency against load, as .png or .svg. It simulates nine more loads."""
        from frodosim.serve.chart import draw  # a sweep's workers need no matplotlib

        draw(self, self._system, self._load, path)

    def write_trace(self, path: StrPath) -> None:
        """The first requests, for Perfetto."""
        write_atomic(path, perfetto.render(self._system, self._load, self._run))

    def write_log(self, path: StrPath) -> None:
        """A CSV row for each request. It also serves as an arrivals file."""
        kinds, per_ms, run = self._load.kinds, self._system.cycles_per_ms, self._run
        columns = [
            self._load.kind_of,
            run.served["engine"],
            run.arrival,
            run.served["start"],
            run.latency,
        ]
        rows = (
            {
                "time_ms": int(arrival) / per_ms,
                "parameter_set": kinds[kind].parameter_set,
                "operation": "+".join(kinds[kind].operations),
                "engine": int(engine),
                "start_ms": int(start) / per_ms,
                "latency_ms": int(latency) / per_ms,
            }
            for kind, engine, arrival, start, latency in zip(*columns, strict=True)
        )
        write_table(
            path,
            rows,
            ["time_ms", "parameter_set", "operation", "engine", "start_ms", "latency_ms"],
        )

    def __repr__(self) -> str:
        verdict = "overloaded" if self.p99_ms is None else f"p99 {self.p99_ms:.4g} ms"
        rate = f"{self.throughput_per_s:,.0f}/s"
        return f"<Service {self.engines} × {self.design.label}: {rate}, {verdict}>"

    def _warnings(self) -> Iterator[str]:
        yield from self._load.notes
        if self.overloaded or self._load.seed is None:
            return
        load = self.rate_per_s / self.capacity_per_s
        enough = statistics.requests_to_settle(load, self.engines)
        if self.requests < enough:
            rounded = float(f"{1.05 * enough:.2g}")
            advice = (
                f"Use {rounded:,.0f} requests or more."
                if rounded <= MOST_REQUESTS
                else "No run is long enough so near the capacity."
            )
            yield (
                f"At {load:.1%} of capacity, this run is too short to trust its latencies and "
                f"their errors. {advice}"
            )


def _falls_behind(run: Run) -> bool:
    """Whether a list goes on for long, and its queue grows from each quarter to the next."""
    served = run.served
    own = (served["compute"] + served["transfer"]).mean()
    if len(served) < 4 or run.arrival[-1] < _SUSTAINED * own:
        return False
    least = [each.min() for each in np.array_split(served["start"] - run.arrival, 4)]
    return bool((np.diff(least) > 0).all() and least[-1] > _BACKLOG * own)


def _occupied_cycles(served: NDArray[Any]) -> int:
    """The cycles in which an engine had a request, or two, summed over the engines."""
    total = 0
    for engine in range(int(served["engine"].max()) + 1):
        mine = served["engine"] == engine
        starts, ends = served["start"][mine], np.maximum.accumulate(served["end"][mine])
        total += int(ends[0] - starts[0] + (ends[1:] - np.maximum(starts[1:], ends[:-1])).sum())
    return total
