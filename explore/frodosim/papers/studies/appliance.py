"""A server's load: few wide engines or many narrow ones, and on which device."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from frodosim.design import Design
from frodosim.explorer.columns import percent
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.ranking import in_order
from frodosim.files.plotting import COLORS, INK, MARKERS, styled_figure
from frodosim.papers.studies.study import LANES, Run, Study, Table, claim
from frodosim.serve import Service, fewest_engines, serve

_SPECS = {"AES": "appliance-aes", "SHAKE": "appliance-shake"}
_AREA, _IO = "system_lut", "memory.io"
_LONG_RUN = {"requests": 200_000, "seed": 1}


def conduct(run: Run) -> Study:
    sweeps = {variant: run(spec) for variant, spec in _SPECS.items()}
    findings = [
        "The brief: 20,000 FrodoKEM-976 encapsulations a second, arriving at random, each to a new "
        "key, and 99% of them done within 1 ms. Each design gets the fewest engines that meet it "
        "on one 256-bit bus, and is priced whole. The engines only encapsulate, and idealise "
        "nothing. None was synthesised, so every cost is an estimate, with nothing for routing "
        "a large device. A range in brackets holds 95% of plausible prices.",
    ]
    rows, widths, files = [], [], {}
    for variant, found in sweeps.items():
        ranked = _ranked(found)
        winner, second = ranked.index[:2]
        file = f"{variant.lower()}.toml"
        files[file] = found.design(winner).to_toml()
        by_width = ranked.drop_duplicates(LANES).sort_values(LANES)
        findings += [
            f"**{variant}:** {_answer(found, winner, file)} {_runner_up(found, winner, second)}",
            f"**{variant}, wide or narrow:** {_wide_or_narrow(found, by_width, winner)}",
            f"**{variant}, margins:** {_margins(found, winner)}",
        ]
        rows += [_row(variant, found, index) for index in ranked.index]
        widths += [_row(variant, found, index) for index in by_width.index]
    tables = [
        Table("widths", "The cheapest system for each width of engine.", pd.DataFrame(widths)),
        Table("systems", "Every system that meets the brief.", pd.DataFrame(rows), on_page=False),
    ]
    title = "An appliance: 20,000 encapsulations a second"
    return Study(title, [*_SPECS.values()], findings, _figure(sweeps), tables, files)


def _ranked(found: Exploration) -> pd.DataFrame:
    """The fewest LUTs first, and of equals the fewest BRAMs."""
    serving = found.designs[found.designs["status"] == "ok"]
    return in_order(found.spec, serving, [_AREA, "io_bram"])


def _system(found: Exploration, index: int) -> str:
    row = found.row(index)
    return f"{row['engines']:.0f} engines of {row[LANES]} lanes"


def _brams(found: Exploration, index: int) -> float:
    columns = found.bills.system(index).columns()
    return float(columns["bram"]) + float(columns["io_bram"])


def _answer(found: Exploration, winner: int, file: str) -> str:
    row, devices = found.row(winner), found.bills.system(winner).devices
    return claim(
        devices,
        f"[{_system(found, winner)}]({file}) ({found.setting_text(winner)}) take "
        f"{row[_AREA]:,.0f} LUTs ± {row['system_error']:.0%} and {_brams(found, winner):,.0f} "
        f"BRAMs, at {row['frequency_mhz']:.0f} MHz ± {row['frequency_error']:.0%}. "
        f"The smallest device that holds them is the {devices and devices[0]}, "
        f"{_room(found, winner)}.",
    )


def _room(found: Exploration, winner: int) -> str:
    cost, row = found.bills.system(winner), found.row(winner)
    if not cost.devices:
        return ""
    share = row[_AREA] / cost.technology.devices[cost.devices[0]]["lut"]
    safe = share * (1 + row["system_error"]) <= 1
    return (
        f"whose LUTs they fill to {share:.0%}. At the top of their range they "
        f"{'still fit' if safe else 'would not fit'}"
    )


def _lead(found: Exploration, winner: int, other: int) -> str:
    lead = found.lead(winner, other, _AREA)
    return f"{percent(lead.share)} ({percent(lead.low)} to {percent(lead.high)})"


def _runner_up(found: Exploration, winner: int, second: int) -> str:
    return (
        f"The runner-up is {_system(found, second)} ({found.setting_text(second)}), with "
        f"{_brams(found, second):,.0f} BRAMs. The winner has fewer LUTs by "
        f"{_lead(found, winner, second)}."
    )


def _wide_or_narrow(found: Exploration, by_width: pd.DataFrame, winner: int) -> str:
    narrowest, widest = by_width.index[[0, -1]]
    verdict = {
        widest: "Few wide engines are cheapest, and no wider one was tried.",
        narrowest: "Many narrow engines are cheapest.",
    }.get(winner, "A middling width is cheapest.")
    leads = [
        f"Against {_system(found, other)}, the winner saves {_lead(found, winner, other)}."
        for other in (narrowest, widest)
        if other != winner
    ]
    narrower = found.designs[found.designs[LANES] < by_width[LANES].min()]
    slow = [
        claim(
            narrower["time_ms"].min() > 1,
            f"With {narrower[LANES].max()} lanes no number will do, as one request takes "
            f"{narrower['time_ms'].min():.2f} ms.",
        )
        for _ in narrower.index[:1]
    ]
    return " ".join([verdict, *leads, *slow])


def _margins(found: Exploration, winner: int) -> str:
    """The sweep's run is short, and its clock an estimate: what does either do to the answer?"""
    row, design, brief = found.row(winner), found.design(winner), found.spec.service
    assert brief is not None
    long = _serve(found, design, engines=int(row["engines"]), **_LONG_RUN)
    slow_mhz = row["frequency_mhz"] * (1 - row["frequency_error"])
    slow = fewest_engines(
        design, dict.fromkeys(found.spec.workload, 1), slow_mhz, brief.rate_per_s, brief.p99_ms
    )
    holding = design.replace({_IO: "buffered"}) if design[_IO] == "external" else design
    held = _serve(found, holding, p99_ms=brief.p99_ms, hold_keys=True)
    assert long.p99_ms is not None
    return (
        f"{long.requests:,} other requests give a 99th percentile of {long.p99_ms:.3f} ± "
        f"{long.p99_error_ms:.3f} ms, which "
        f"{'meets' if long.p99_ms <= brief.p99_ms else 'misses'} the brief, with the "
        f"engines {long.engine_utilization:.0%} busy and the bus {long.bus_utilization:.0%}. At "
        f"the slow end of the clock's range, {slow_mhz:.0f} MHz, it takes "
        f"{slow.engines or 'more than any number of'} engines. If all requests were to one key, "
        f"held in each engine's buffer, it would take {held.engines}."
    )


def _serve(found: Exploration, design: Design, **options: Any) -> Service:
    spec = found.spec
    assert spec.service is not None
    mix = dict.fromkeys(spec.workload, 1)
    return serve(design, spec.service.rate_per_s, mix=mix, technology=spec.technology, **options)


def _row(variant: str, found: Exploration, index: int) -> dict[str, Any]:
    row, design = found.row(index), found.design(index)
    return {
        "set": variant,
        "lanes": row[LANES],
        "engines": int(row["engines"]),
        "cores for A": design[f"{variant.lower()}.cores"],
        "unroll": design["shake.unroll"],
        "io": row[_IO],
        "MHz": row["frequency_mhz"],
        "compute ms": row["time_ms"],
        "p99 ms": row["p99_ms"],
        "LUTs": int(row[_AREA]),
        "range": f"±{row['system_error']:.0%}",
        "BRAMs": _brams(found, index),
        "smallest device": next(iter(found.bills.system(index).devices), "none"),
    }


def _figure(sweeps: dict[str, Exploration]) -> Figure:
    with styled_figure(10, 4.4) as figure:
        panels = figure.subplots(1, len(sweeps), sharey=True)
        for axes, (variant, found) in zip(panels, sweeps.items(), strict=True):
            ranked = _ranked(found)
            for io, color, marker in zip(found.spec.axes[_IO], COLORS, MARKERS, strict=False):
                best = ranked[ranked[_IO] == io].drop_duplicates(LANES).sort_values(LANES)
                axes.plot(best[LANES], best[_AREA] / 1000, color=color, marker=marker, label=io)
            cheapest = ranked.drop_duplicates(LANES)
            for lanes, luts, engines in cheapest[[LANES, _AREA, "engines"]].to_numpy():
                place = {"xytext": (0, -16), "textcoords": "offset points", "ha": "center"}
                axes.annotate(f"{engines:.0f} engines", (lanes, luts / 1000), color=INK, **place)
            axes.set_xscale("log", base=2)
            axes.set_xticks(cheapest[LANES], map(str, cheapest[LANES]))
            axes.margins(x=0.12)
            axes.set(title=f"FrodoKEM-976-{variant}", xlabel="lanes of an engine")
        panels[0].set(ylabel="the whole system (thousand LUTs)", ylim=(0, None))
        panels[0].legend(title=_IO, loc="lower left")
    return figure
