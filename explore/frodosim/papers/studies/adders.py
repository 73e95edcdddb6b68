"""Tree, cascade and pipelined adders, in time rather than cycles."""

import pandas as pd
from matplotlib.figure import Figure

from frodosim.explorer.charts import readable_axis
from frodosim.files.plotting import COLORS, styled_figure
from frodosim.papers.studies.study import LANES, Run, Study, Table, claim

_STAGES = "matrix.adder_stages"
_SHOWN = [_STAGES, "cycles", "frequency_mhz", "time_ms", "frequency_error", "ff"]


def conduct(run: Run) -> Study:
    designs = run("adders").designs.query("status == 'ok'")
    kinds = {}
    for adder in ("tree", "cascade"):
        rows = designs[designs["matrix.adder"] == adder]
        kinds[adder] = rows[rows[_STAGES] == 0].set_index(LANES)
        fastest = rows.groupby(LANES)["time_ms"].idxmin()
        kinds[f"pipelined {adder}"] = rows.loc[fastest].set_index(LANES)
    tree, piped, cascade, piped_cascade = (rows.loc[64] for rows in kinds.values())
    by_design = designs.groupby(LANES)["cycles"]
    spread = (by_design.max() / by_design.min() - 1).max()
    findings = [
        claim(
            spread < 0.01,
            f"Cycles cannot choose an adder: at any one T they differ by at most {spread:.2%}. The "
            "clock does. Times are the mean of the three operations of FrodoKEM-976-AES on the "
            "FPGA.",
        ),
        f"At T = 64 the tree takes {tree['time_ms']:.2f} ms, and the cascade "
        f"{cascade['time_ms'] / tree['time_ms']:.1f} times as long. Each lane of a cascade slows "
        f"its clock, and its time is never below {kinds['cascade']['time_ms'].min():.2f} ms.",
        "Pipelining the tree cuts its time at T = 64 by only "
        f"{1 - piped['time_ms'] / tree['time_ms']:.0%}, because the path from the RAMs through a "
        f"multiplier then sets the clock. Stages needed to reach that floor: {piped[_STAGES]} for "
        f"the tree, with {piped['ff'] - tree['ff']:,.0f} more flip-flops, and "
        f"{piped_cascade[_STAGES]} for the cascade, with {piped_cascade['ff'] - tree['ff']:,.0f}.",
        "DLS26 measured only plain trees of 4 to 6 levels. Every other clock here scales those by "
        f"open synthesis, and is extrapolated: at T = 64, ±{piped['frequency_error']:.0%} for the "
        f"pipelined tree and ±{cascade['frequency_error']:.0%} for the cascade.",
    ]
    table = pd.concat({kind: rows[_SHOWN] for kind, rows in kinds.items()}, names=["adder"])
    ordered = table.reset_index().sort_values(LANES, kind="stable")
    caption = "Each adder with no pipeline, and with its fastest."
    title = "Tree, cascade and pipelined adders"
    return Study(title, ["adders"], findings, _figure(kinds), [Table("adders", caption, ordered)])


def _figure(kinds: dict[str, pd.DataFrame]) -> Figure:
    panels = {"frequency_mhz": ("Clock", "MHz"), "time_ms": ("FrodoKEM-976-AES", "time (ms)")}
    with styled_figure(10, 4.2) as figure:
        for axes, (column, (title, unit)) in zip(
            figure.subplots(1, 2), panels.items(), strict=True
        ):
            for (kind, rows), color in zip(kinds.items(), COLORS, strict=False):
                values, error = rows[column], rows["frequency_error"]
                style = "x:" if kind == "pipelined cascade" else "o-"
                axes.plot(
                    values, style, color=color, label=kind, markersize=9 if "x" in style else 5
                )
                low, high = values * (1 - error), values * (1 + error)
                axes.fill_between(rows.index, low, high, color=color, alpha=0.1, linewidth=0)
            axes.set_xscale("log", base=2)
            axes.set_xticks(rows.index, rows.index)
            if column == "time_ms":
                readable_axis(axes, "y", pd.concat(kinds)[column])
            axes.set(title=f"{title}, with ranges of error", xlabel="lanes, T", ylabel=unit)
        axes.legend()
    return figure
