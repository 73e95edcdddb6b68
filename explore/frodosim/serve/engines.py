"""Copies of one design under load: the way into the SystemC model of model/system."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from frodosim import _core
from frodosim.design import Design, load_design
from frodosim.errors import CheckError, InputError, quoted
from frodosim.files.progress import Progress
from frodosim.serve.requests import Kind, Requests
from frodosim.simulation.checked import is_standard, run_checked
from frodosim.simulation.drbg import known_randomness

BUSES = ("shared", "private")
TRACED_REQUESTS = 2_000
_REAL_RECORDS = 8  # known answers that a run on real data takes in turn
_LAST_CYCLE = 2**53  # of an arrival, which is a float on its way here
_FAR_APART = 2**40  # cycles, in which any operation ends

# Served, of model/system/workload.hpp.
_SERVED = np.dtype(
    [
        (name, np.int64)
        for name in ("engine", "start", "end", "compute", "transfer", "bus_wait", "bus")
    ]
)

Cycles = NDArray[np.int64]


@dataclass(frozen=True)
class Run:
    """Every request's record, in cycles."""

    engines: int
    arrival: Cycles
    served: NDArray[Any]
    spans: list[tuple[int, int, int, int, int]]  # as in _core.SystemRun

    @property
    def finished(self) -> bool:
        return bool((self.served["end"] < _core.NEVER).all())

    @property
    def latency(self) -> Cycles:
        ends: Cycles = self.served["end"]
        return ends - self.arrival


class Engines:
    """Simulates each operation of the requests once, with its bytes checked, ready to replay it."""

    def __init__(
        self,
        design: Design,
        kinds: Sequence[Kind],
        frequency_mhz: float,
        bus: str = "shared",
        hold_keys: bool = False,
    ) -> None:
        if bus not in BUSES:
            raise InputError(f"the bus is shared or private, not {quoted(bus)}.")
        self.design, self.kinds, self.bus, self.hold_keys = design, kinds, bus, bool(hold_keys)
        self.cycles_per_ms = 1000 * frequency_mhz
        self.buffer_sets = 2 if design.in_effect["memory.io"] == "double" else 1

        # With held keys each goes twice: to bring its key in, and then to use it.
        turns = 1 + self.hold_keys
        steps = list({Kind(k.parameter_set, (op,)): None for k in kinds for op in k.operations})
        order = np.repeat(np.arange(len(steps)), turns)
        times = np.arange(len(order)) * _FAR_APART
        self._rehearsal = self._simulate(steps, times, order, records=1)
        served = np.frombuffer(self._rehearsal.served, _SERVED)

        def alone(column: str) -> Cycles:
            def first(kind: Kind, operation: str) -> int:
                return turns * steps.index(Kind(kind.parameter_set, (operation,)))

            def one(kind: Kind) -> int:
                held = self.hold_keys and "keygen" not in kind.operations
                return sum(int(served[column][first(kind, op) + held]) for op in kind.operations)

            return np.array([one(kind) for kind in kinds], np.int64)

        # For each kind, on an idle system.
        self.compute, self.bus_cycles = alone("compute"), alone("bus")
        self.service = self.compute + alone("transfer")
        # For which a request keeps the next from starting.
        self.occupying = self.compute if self.buffer_sets > 1 else self.service

    def run(
        self,
        requests: Requests,
        engines: int,
        *,
        real_data: bool = False,
        traced: int = 0,
        give_up: tuple[int, int] = (_core.NEVER, 0),
        progress: bool = False,
    ) -> Run:
        """`give_up` is a latency, and how many requests may exceed it before the run is dropped."""
        if not requests.times_ms[-1] * self.cycles_per_ms < _LAST_CYCLE:
            raise InputError(
                f"the last request arrives after {requests.times_ms[-1] / 1000:.3g} s, and the "
                f"simulation's clock ends at {_LAST_CYCLE / self.cycles_per_ms / 1000:.3g} s. "
                "Use a higher rate, or fewer requests."
            )
        arrival = np.rint(requests.times_ms * self.cycles_per_ms).astype(np.int64)
        options: dict[str, Any] = {"engines": engines, "traced": traced}
        options["deadline"], options["most_late"] = min(give_up[0], _core.NEVER), give_up[1]
        options["records"] = min(_REAL_RECORDS, len(requests)) if real_data else 0
        options["replay"] = None if real_data else self._rehearsal
        if progress:
            with Progress("serve", len(requests)) as bar:
                options["progress"] = lambda done: bar.advance(done - bar.n)
                done = self._simulate(self.kinds, arrival, requests.kind_of, **options)
        else:
            done = self._simulate(self.kinds, arrival, requests.kind_of, **options)
        return Run(engines, arrival, np.frombuffer(done.served, _SERVED), done.spans)

    def limits_per_s(self, requests: Requests, engines: int) -> dict[str, float]:
        """The rate that would keep the engines, or the bus, busy in every cycle."""
        buses = 1 if self.bus == "shared" else engines
        hertz = 1000 * self.cycles_per_ms
        return {
            "engines": engines * hertz / float(requests.shares @ self.occupying),
            "bus": buses * hertz / float(requests.shares @ self.bus_cycles),
        }

    def capacity_per_s(self, requests: Requests, engines: int) -> float:
        """The throughput under an endless queue: below both limits, where engines wait for the bus.

        Every set of buffers is then in use, so by Little's law it is their number over the mean
        time for which a request has one.
        """
        places = engines * self.buffer_sets
        flood = requests.at_once(max(400, 24 * places))
        steady = slice(2 * places, -2 * places)
        served = self.run(flood, engines).served[steady]
        # As a ratio to the same requests' own time, which takes out the luck of the mix.
        stretch = (served["end"] - served["start"]).sum() / self.service[
            flood.kind_of[steady]
        ].sum()
        measured = places * 1000 * self.cycles_per_ms / (stretch * (requests.shares @ self.service))
        return float(min(measured, *self.limits_per_s(requests, engines).values()))

    def _simulate(
        self, kinds: Sequence[Kind], times: Cycles, kind_of: Cycles, records: int, **options: Any
    ) -> _core.SystemRun:
        maker = self._maker()
        done = _core.run_system(
            self.design.core,
            [(k.parameter_set, [*map(_core.OPERATIONS.index, k.operations)]) for k in kinds],
            np.column_stack([times, kind_of]).astype(np.int64).tobytes(),
            exchanges={
                kind.parameter_set: [
                    _exchange(maker, kind.parameter_set, i) for i in range(records)
                ]
                for kind in kinds
            },
            hold_keys=self.hold_keys,
            shared_bus=self.bus == "shared",
            **options,
        )
        if done.failure:
            raise CheckError(f"{self.design.label}: {done.failure}")
        return done

    def _maker(self) -> Design | None:
        """Only a design outside the standard has to make its own keys."""
        if is_standard(self.design):
            return None
        return self.design.replace({"supports.operations": list(_core.OPERATIONS)})


@lru_cache(maxsize=128)
def _exchange(maker: Design | None, parameter_set: str, record: int) -> list[bytes]:
    """A known answer's bytes, as in Exchange of model/system/workload.hpp."""
    made = run_checked(maker or load_design("dls26-t64"), parameter_set, count=record)
    keys, sent = made["keygen"], made["encaps"]
    return [*known_randomness(parameter_set, record), keys.pk, keys.sk, sent.ct, sent.ss]
