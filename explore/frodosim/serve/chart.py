"""The picture of latency against load, for one number of engines."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from frodosim.files import StrPath
from frodosim.files.arguments import as_path
from frodosim.files.plotting import COLORS, INK, MUTED, literal, save, styled_figure
from frodosim.serve.engines import Engines
from frodosim.serve.requests import USUAL_REQUESTS, Requests
from frodosim.serve.statistics import percentile, percentile_error

if TYPE_CHECKING:
    from frodosim.serve.report import Service

_LOADS = (0.05, 0.2, 0.35, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9)  # of the capacity
_CURVES = {99: "99th percentile", 50: "median"}


def draw(service: Service, system: Engines, requests: Requests, path: StrPath) -> None:
    capacity, rate = service.capacity_per_s, service.rate_per_s
    rates = [load * capacity for load in _LOADS]
    if requests.seed is not None and not service.overloaded:
        rates = sorted([*rates, rate])
    latencies = [
        service.latencies_ms
        if each == rate and requests.seed is not None
        else system.run(requests.at_rate(each, USUAL_REQUESTS), service.engines).latency
        / system.cycles_per_ms
        for each in rates
    ]
    with styled_figure() as figure:
        axes = figure.subplots()
        for (percent, label), color in zip(_CURVES.items(), COLORS, strict=False):
            middle = np.array([percentile(each, percent) for each in latencies])
            error = np.array([percentile_error(each, percent) or 0 for each in latencies])
            axes.plot(rates, middle, "o-", color=color, label=label)
            axes.fill_between(rates, middle - error, middle + error, color=color, alpha=0.15, lw=0)
        limit = f"capacity: {capacity:,.0f}/s, set by the {service.saturates_first}"
        axes.axvline(capacity, color=MUTED, linestyle="--", label=limit)
        if service.target_p99_ms:
            label = f"target: {service.target_p99_ms:g} ms"
            axes.axhline(service.target_p99_ms, color=INK, linestyle=":", label=label)
        right = 1.05 * capacity
        if rate <= 2 * capacity and service.p99_ms is None:
            axes.axvline(rate, color=COLORS[3], label=f"this run: {rate:,.0f}/s, an overload")
            right = 1.05 * rate
        elif rate <= 2 * capacity and service.p99_ms is not None:
            label = "this run" if requests.seed is not None else "your arrivals, at their mean rate"
            axes.plot([rate], [service.p99_ms], "*", color=INK, markersize=13, label=label)
            right = 1.05 * max(rate, capacity)
        engines = f"{service.engines} × {service.design.name}"
        work = str(requests.kinds[0]) if len(requests.kinds) == 1 else "a mix of requests"
        axes.set_title(literal(f"{engines}, {service.bus} bus: {work}"))
        axes.set(xlim=(0, right), ylim=(0, None), ylabel="latency (ms)")
        axes.set_xlabel("requests a second, arriving at random; the bands are 95% sampling errors")
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
        axes.legend(loc="upper left")
        save(figure, as_path(path))
