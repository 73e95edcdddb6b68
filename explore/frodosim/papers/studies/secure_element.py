"""A small, slow, masked engine: what it takes to reach 0.3 mm², and the energy of an operation."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from frodosim.costs import Cost, system_cost
from frodosim.explorer.chances import CONFIDENCE, Scenarios
from frodosim.explorer.columns import percent
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.ranking import in_order, with_range
from frodosim.files.plotting import COLORS, INK, MARKERS, MUTED, styled_figure
from frodosim.papers.studies.study import LANES, Run, Study, Table, claim, listed

_SPEC = "secure-element"
_BUDGET_MM2 = 0.3
_AREA, _IO, _FOLD, _BITS = "area_mm2", "memory.io", "shake.fold", "memory.sample_bits"
_PASS = "schedule.s_rows_per_pass"
_PLAIN = {LANES: 1, _PASS: 1, _FOLD: 1, _BITS: 16, _IO: "buffered"}
_PARTS = ("key and ciphertext buffers", "working memories", "Keccak", "other logic")


def conduct(run: Run) -> Study:
    found = run(_SPEC)
    priced = found.designs[found.designs["status"] != "invalid"]
    within = in_order(found.spec, priced[priced["status"] == "ok"], ["time_ms", _AREA])
    claim(len(within) > 1, "Two designs or more reach 0.3 mm².")
    winner, second = within.index[:2]
    smallest = in_order(found.spec, priced, [_AREA, "time_ms"]).index[0]
    buffered = in_order(found.spec, priced[priced[_IO] == "buffered"], [_AREA, "time_ms"]).index[0]
    steps = _steps(found, priced) | {"the fastest within the budget": winner}

    whole = system_cost(found.design(winner), found.spec.technology, 1).size
    best, lead = found.row(winner), found.lead(winner, second, "time_ms")
    findings = [
        "The brief: masked FrodoKEM-640 at 50 MHz, in 0.3 mm² of `nangate45`. Every design here "
        "does all three operations of FrodoKEM-640-SHAKE, gates its clocks and idealises nothing. "
        "Times and energies are an operation's mean. None was synthesised, so every area is an "
        "estimate.",
        claim(
            whole <= _BUDGET_MM2,
            f"**By the estimates, it is reached.** The fastest design within it, "
            f"[{found.setting_text(winner)}](fastest.toml), has {with_range(best, _AREA)}, or "
            f"{whole:.3f} mm² with its DMA and registers. An operation takes "
            f"{best['time_ms']:.1f} ms and "
            f"{with_range(best, 'energy_uj')}. {found.spec.technology.energy_source}",
        ),
        f"The runner-up ({found.setting_text(second)}) has "
        f"{with_range(found.row(second), _AREA)}. The winner takes {percent(lead.share)} less "
        "time, which no price can change, since the clock is given.",
        _margin(found, within, smallest),
        _buffers(found, buffered, winner),
        "Masking covers B′S only. Keccak, the sampler, decoding and the comparison are not masked, "
        "and a product would have to add their protection to these areas.",
    ]
    points = found.points[found.points["design"] == winner + 1]
    tables = [
        Table(
            "steps",
            "From the smallest plain design, one knob at a time. Areas are in mm².",
            pd.DataFrame(_step(found, name, index) for name, index in steps.items()),
        ),
        Table(
            "operations",
            "The fastest design within the budget, by operation.",
            points[["operation", "cycles", "time_ms", "energy_uj"]],
        ),
    ]
    files = {
        "fastest.toml": found.design(winner).to_toml(),
        "smallest.toml": found.design(smallest).to_toml(),
    }
    figure = _figure(found, priced, steps, winner)
    return Study("A secure element: 0.3 mm² at 50 MHz", [_SPEC], findings, figure, tables, files)


def _steps(found: Exploration, priced: pd.DataFrame) -> dict[str, int]:
    def row_of(setting: dict[str, Any]) -> int:
        return int(priced.index[(priced[list(setting)] == pd.Series(setting)).all(axis=1)][0])

    setting = dict(_PLAIN)
    steps = {"one lane, one row of S a pass": row_of(setting)}
    for knob, value in ((_BITS, 5), (_FOLD, max(found.spec.axes[_FOLD])), (_IO, "external")):
        setting[knob] = value
        steps[f"+ {knob} = {value}"] = row_of(setting)
    return steps


def _parts(cost: Cost) -> dict[str, float]:
    parts = dict.fromkeys(_PARTS, 0.0)
    for block in cost.blocks:
        kinds = (
            block.group == "io",
            "logic_mm2" not in block.area,
            block.group == "generator",
            True,
        )
        parts[_PARTS[kinds.index(True)]] += sum(block.area.values())
    return parts


def _step(found: Exploration, name: str, index: int) -> dict[str, Any]:
    row = found.row(index)
    parts = {part: round(mm2, 3) for part, mm2 in _parts(found.bills.cost(index)).items()}
    whole = {"area": round(row[_AREA], 3), "range": f"±{row['area_error']:.0%}"}
    return {"design": name, **parts, **whole, "ms": row["time_ms"], "µJ": row["energy_uj"]}


def _margin(found: Exploration, within: pd.DataFrame, smallest: int) -> str:
    """The fastest design fills the budget, so a small error in a price takes it over."""
    field = Scenarios(found.spec, found.designs, found.bills, within.index.tolist())
    chances = pd.Series(field.allowed(field.draw()).mean(axis=0), within.index)
    likely = chances[chances >= min(CONFIDENCE, chances.max())].index[0]
    safe, least = found.row(likely), found.row(smallest)
    return (
        f"**The margin:** the winner stays within the budget at {percent(chances.iloc[0])} of "
        f"plausible prices, and the runner-up at {percent(chances.iloc[1])}. The fastest that "
        f"does so at {percent(chances[likely])} ({found.setting_text(likely)}) has "
        f"{with_range(safe, _AREA)}, and takes {safe['time_ms']:.1f} ms. The "
        f"[smallest design](smallest.toml) has {with_range(least, _AREA)}, and takes "
        f"{least['time_ms']:,.0f} ms."
    )


def _buffers(found: Exploration, buffered: int, winner: int) -> str:
    row, cost = found.row(buffered), found.bills.cost(buffered)
    blocks = sorted(cost.blocks, key=lambda block: -sum(block.area.values()))[:4]
    largest = listed([f"`{block.name}` ({sum(block.area.values()):.3f})" for block in blocks])
    return claim(
        found.row(winner)[_IO] == "external",
        "**The price is that keys and ciphertext stay in the host's RAM**, which these areas do "
        "not count. The secret key lies there unmasked, and the ciphertext is "
        "[read more than once](../../docs/peripheral.md#external), so that RAM must be inside the "
        "protected boundary. With buffers of its own, the smallest design has "
        f"{with_range(row, _AREA)}, {'within' if row[_AREA] <= _BUDGET_MM2 else 'over'} the "
        f"budget, and takes {row['time_ms']:,.0f} ms. Its largest blocks are {largest}.",
    )


def _draw_steps(axes: Axes, found: Exploration, steps: dict[str, int]) -> None:
    parts = pd.DataFrame([_parts(found.bills.cost(index)) for index in steps.values()])
    for part, color in zip(_PARTS, COLORS[2:], strict=False):
        left = parts.cumsum(axis=1)[part] - parts[part]
        axes.barh(list(steps), parts[part], left=left, color=color, label=part)
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    axes.set(title="Where the area goes", xlabel="area (mm²)")


def _figure(found: Exploration, priced: pd.DataFrame, steps: dict[str, int], winner: int) -> Figure:
    with styled_figure(11, 4.4) as figure:
        bars, field = figure.subplots(1, 2)
        _draw_steps(bars, found, steps)
        for (io, rows), color, marker in zip(priced.groupby(_IO), COLORS, MARKERS, strict=False):
            style: dict[str, Any] = {"color": color, "marker": marker, "s": 14, "alpha": 0.7}
            field.scatter(rows[_AREA], rows["time_ms"], label=f"{_IO} = {io}", **style)
        best = found.row(winner)
        field.plot(best[_AREA], best["time_ms"], "*", color=INK, ms=14, label="the winner")
        field.set(title="Every design", xlabel="area (mm²)", ylabel="time (ms)", yscale="log")
        field.yaxis.set_major_formatter("{x:,g}")
        for axes, label in ((bars, None), (field, "the budget")):
            axes.axvline(_BUDGET_MM2, color=MUTED, linestyle="--", label=label)
        figure.legend(loc="outside lower center", ncols=4)
    return figure
