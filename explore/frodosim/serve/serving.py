"""`serve`: checks what was asked, finds or takes the number of engines, and runs them."""

import os
from collections.abc import Iterable

from frodosim import _core
from frodosim.costs import Technology, estimate, system_cost
from frodosim.design import Design, load_design
from frodosim.errors import InputError
from frodosim.files import StrPath
from frodosim.files.arguments import as_whole
from frodosim.serve import requests as arriving
from frodosim.serve.engines import TRACED_REQUESTS, Engines
from frodosim.serve.report import Service
from frodosim.serve.sizing import search


def serve(
    design: Design | StrPath,
    rate_per_s: float | None = None,
    *,
    arrivals: StrPath | Iterable[float] | None = None,
    engines: int | None = None,
    p99_ms: float | None = None,
    parameter_set: str | None = None,
    operation: str | None = None,
    mix: arriving.Mix | None = None,
    bus: str = "shared",
    requests: int | None = None,
    seed: int | None = None,
    technology: Technology | StrPath = "zynq-ultrascale",
    hold_keys: bool = False,
    real_data: bool = False,
    progress: bool = False,
) -> Service:
    """Simulates `engines` copies of a design, or the fewest that meet `p99_ms`; by default, one.

    Requests come at random at `rate_per_s`, or as `arrivals` lists them: a CSV file, or times in
    milliseconds. Random ones may be a `mix`, such as {("FrodoKEM-976-AES", "keygen+decaps"): 3, …}.
    Raises InputError if no number of engines meets the target. An overload is a result.
    """
    design = load_design(design)
    if (rate_per_s is None) == (arrivals is None):
        raise InputError("give either a rate or arrivals.")
    if engines is not None and p99_ms is not None:
        raise InputError("give a number of engines, or a target that decides it, but not both.")
    if mix is not None and (parameter_set is not None or operation is not None):
        raise InputError("a mix names its own parameter sets and operations.")
    if arrivals is not None and any(each is not None for each in (requests, seed, mix)):
        raise InputError(
            "a number of requests, a seed and a mix go with a rate, not with arrivals."
        )
    count = as_whole(1 if engines is None else engines, "engines", 1, _core.MOST_ENGINES)
    target_ms = (
        None if p99_ms is None else arriving.positive(p99_ms, "the 99th percentile's target")
    )

    if isinstance(arrivals, str | os.PathLike):
        load = arriving.read_arrivals(arrivals, design, parameter_set, operation)
    elif arrivals is not None:
        load = arriving.given_arrivals(arrivals, arriving.kind_on(design, parameter_set, operation))
    else:
        named = [((parameter_set, operation), 1.0)] if mix is None else mix.items()
        load = arriving.poisson(
            [(arriving.kind_on(design, *name), weight) for name, weight in named],
            arriving.positive(rate_per_s, "the rate"),
            arriving.USUAL_REQUESTS if requests is None else requests,
            0 if seed is None else seed,
        )

    one = estimate(design, technology)
    system = Engines(design, load.kinds, one.frequency_mhz, bus, hold_keys)
    unsettled = None
    if target_ms is not None:
        sizing = search(system, load, target_ms)
        if sizing.engines is None:
            raise InputError(
                f"no number of {design.name} engines keeps 99% of requests within "
                f"{target_ms:g} ms: {sizing.reason}"
            )
        count, unsettled = sizing.engines, sizing.unsettled
        if load.seed is not None:
            load = load.at_rate(load.rate_per_s, sizing.requests)
    run = system.run(load, count, real_data=real_data, traced=TRACED_REQUESTS, progress=progress)
    cost = system_cost(design, one.technology, count, bus)
    return Service(system, load, run, cost, target_ms, bool(real_data), unsettled)
