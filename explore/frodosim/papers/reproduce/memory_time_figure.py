"""Draws memory against time, with a panel for each set."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from frodosim.files.plotting import COLORS, MUTED, save, styled_figure
from frodosim.papers.reproduce.memory_time import ACCELERATOR, BBC23, CPU_MHZ, SOFTWARE
from frodosim.papers.reproduce.report import Row

# Each kind's legend, colour and marker.
_KINDS = {
    SOFTWARE: (f"our software: simulated Cortex-M4 at {CPU_MHZ} MHz", COLORS[0], "o"),
    BBC23: (f"BBC23: measured Cortex-M4 cycles, at {CPU_MHZ} MHz", MUTED, "^"),
    ACCELERATOR: ("accelerators on an FPGA (hollow: clock extrapolated)", COLORS[1], "s"),
}


def draw(rows: list[Row], path: Path) -> None:
    sets = list(dict.fromkeys(row["parameter_set"] for row in rows))
    with styled_figure(10, 5.8) as figure:
        panels = figure.subplots(1, len(sets), sharex=True, sharey=True, squeeze=False)[0]
        for axes, name in zip(panels, sets, strict=True):
            for kind in _KINDS:
                these = [row for row in rows if row["kind"] == kind]
                _series(axes, kind, [row for row in these if row["parameter_set"] == name])
            axes.set(title=name, xlabel="working memory (kB)", yscale="log")
            axes.set_xscale("log", base=2)
            axes.margins(x=0.16)
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
                axis.set_minor_formatter(NullFormatter())
        panels[0].set(ylabel="keygen + encaps + decaps (ms)")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
        save(figure, path)


def _series(axes: Axes, kind: str, rows: list[Row]) -> None:
    legend, color, marker = _KINDS[kind]
    # Programs that chose the same settings share a point.
    places: dict[tuple[float, float], list[Row]] = {}
    for row in rows:
        places.setdefault((row["memory_bytes"] / 1024, row["time_ms"]), []).append(row)
    line = "" if kind == ACCELERATOR else "-"
    xs, ys = zip(*places, strict=True)
    axes.plot(xs, ys, marker=marker, linestyle=line, color=color, linewidth=1, label=legend)
    for index, (place, here) in enumerate(places.items()):
        # Accelerators lie close above one another, so their names take turns at either side.
        offset, align = ((-7, 0), "right") if index % 2 == 0 else ((7, 0), "left")
        if kind != ACCELERATOR:
            offset, align = ((-8, -12), "center") if kind == SOFTWARE else ((4, 10), "left")
        if "extrapolated" in here[0]["basis"]:
            axes.plot(*place, marker=marker, color=color, markerfacecolor="white")
        axes.annotate(
            ", ".join(row["name"] for row in here),
            place,
            xytext=offset,
            textcoords="offset points",
            ha=align,
            va="center",
            color=color,
            fontsize=8.5,
        )
