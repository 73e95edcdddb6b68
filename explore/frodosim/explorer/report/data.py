"""What the page's script is given: the designs by column, with the published ones at the end."""

import math
import shlex
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from frodosim import _core
from frodosim.design.knobs import KNOBS, toml_value
from frodosim.explorer.columns import FIGURES, figure
from frodosim.explorer.exploration import Exploration

MAX_ROWS = 50_000
MAIN_AXES = 8  # of a search's thirty, those that are shown unasked
_FIGURE_DIGITS, _PART_DIGITS = 7, 4
_MEANS = ("cycles", "time_ms", "energy_uj")  # over the workload


def page_data(found: Exploration) -> dict[str, Any]:
    spec, designs, published = found.spec, _kept(found.designs), found.published
    names = [name for name in designs.columns if name != "description"]
    rows = pd.concat([designs[names], published[names].assign(design=None)], ignore_index=True)
    groups = {contest.assumptions: contest for contest in found.contests}
    first, *others = spec.objectives
    area = spec.technology.area_column
    against = next(name for name in [*others, area, "time_ms"] if name != first)
    spare = "energy_uj" if spec.technology.has_energy else "frequency_mhz"
    second = area, "time_ms" if {against, first} != {area, "time_ms"} else spare
    memory = "bram" if spec.technology.kind == "fpga" else "memory_mm2"
    changed = found.varying(found.recommended.winner) if found.recommended else {}
    main_axes = sorted(found.sensitivity.index, key=lambda axis: axis not in changed)[:MAIN_AXES]
    wanted = ["design", first, *main_axes, "status", *found.headline_columns(), "chance_best"]
    wanted += ["bottleneck", "device_share", memory, "utilization", "buildable", "cost_basis"]
    settings = pd.DataFrame(
        [{knob: toml_value(v) for knob, v in spec.setting(i).items()} for i in designs.index]
    )
    return {
        "count": len(designs),
        "columns": [_column(found, name, rows[name]) for name in names],
        "published": published["name"].tolist(),
        "objectives": spec.objectives,
        "headline": found.headline_columns(),
        "axes": found.varying_axes(),
        "mainAxes": [name for name in found.varying_axes() if name in main_axes],
        # By the table, in the order in which they get room.
        "wanted": [name for name in dict.fromkeys(wanted) if name in names],
        "workload": list(_workload(found, designs)),
        "plots": [(against, first), second],
        "groups": [
            {"assumptions": label, "winner": each.picks[0].winner + 1 if each.picks else None}
            for label, each in sorted(groups.items(), key=lambda each: not each[1].picks)
        ],
        "stalls": dict(_core.STALLS),
        "parts": list(_parts(found, designs)),
        "knobs": {
            "order": list(KNOBS),
            "defaults": {name: toml_value(knob.default) for name, knob in KNOBS.items()},
            "base": {name: toml_value(value) for name, value in spec.base.knobs.items()},
            "axes": [{"name": name, **_packed(settings[name], 0)} for name in spec.axes],
            "published": [
                {name: toml_value(value) for name, value in each.design.knobs.items()}
                for each in spec.technology.accelerators
            ],
        },
    }


def _kept(designs: pd.DataFrame) -> pd.DataFrame:
    """Past the limit, the designs on a shortlist or a front stay first, and then the `ok` ones."""
    chosen = designs["pareto"] | designs["shortlist"]
    standing = (~chosen).astype(int) + (designs["status"] != "ok")
    return designs.loc[standing.sort_values(kind="stable").index[:MAX_ROWS]].sort_index()


def _column(found: Exploration, name: str, values: "pd.Series[Any]") -> dict[str, Any]:
    is_figure = name in FIGURES or name in found.spec.formulas
    described = found.spec.figure(name)._asdict() if is_figure else {}
    if name in _MEANS and len(found.spec.workload) > 1:
        described["label"] = f"mean {described['label']}"
    return {"name": name, **described, **_packed(values, _FIGURE_DIGITS)}


def _workload(found: Exploration, designs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each design's cycles in each operation of each set, with the command that gives them."""
    spec = found.spec
    ours, theirs = (
        points["cycles"].to_numpy(float).reshape(-1, len(spec.workload))
        for points in (found.points, found.published_points)
    )
    cycles = np.concatenate([ours[designs.index], theirs])
    for (name, operation), values in zip(spec.workload, cycles.T, strict=True):
        words = ["frodosim", "run", "design.toml", "--parameter-set", name]
        words += ["--operation", operation, "--technology", spec.technology_source]
        described = {"set": name, "operation": operation, "command": shlex.join(words)}
        yield described | _packed(values, _FIGURE_DIGITS)


def _parts(found: Exploration, designs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each design's area and energy by block."""
    sources = [found.bills.blocks.get(index) for index in designs.index]
    sources += [found.published_bills.blocks.get(index) for index in found.published.index]
    names = list(dict.fromkeys(name for each in sources if each for name in each[0]))
    places = {name: place for place, name in enumerate(names)}
    amounts = np.zeros((len(sources), len(names), 3))
    for row, (blocks, values) in ((row, each) for row, each in enumerate(sources) if each):
        amounts[row, [places[name] for name in blocks]] = values
    area = figure(found.spec.technology.area_column).title
    mean = "mean " * (len(found.spec.workload) > 1)
    titles = f"{area} by block", "BRAMs, with the I/O buffers", f"{mean}energy (µJ) by block"
    for title, part in zip(titles, amounts.T, strict=True):
        used = ((name, each) for name, each in zip(names, part, strict=True) if each.any())
        if packed := [{"name": name, **_packed(each, _PART_DIGITS)} for name, each in used]:
            yield {"title": title, "blocks": packed}


def _packed(values: "pd.Series[Any] | np.ndarray", digits: int) -> dict[str, Any]:
    """The values; or, where they repeat, each once, with `codes` that index them."""

    def plain(value: Any) -> Any:
        if not isinstance(value, float):
            return value
        if not math.isfinite(value):
            return None
        short = value if value.is_integer() else float(f"{value:.{digits}g}")
        return round(value) if short.is_integer() and 1 <= abs(value) < 1e15 else short or 0

    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    levels = [*map(plain, distinct.tolist())]
    if len(levels) == 1:
        return {"values": levels, "codes": []}
    if len(levels) <= len(values) // 2:
        return {"values": levels, "codes": codes.tolist()}
    return {"values": [levels[code] for code in codes.tolist()]}
