"""Draws memory against time, with a panel for each set."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from frodosim.plotting import COLORS, MUTED, save, styled_figure
from frodosim.reproduce.memory_time import ACCELERATOR, BBC23, CPU_MHZ, SOFTWARE
from frodosim.reproduce.report import Row

# Each kind's legend, colour, marker, and the side of a point on which its name stands.
_KINDS = {
    SOFTWARE: (
        f"our software: RV32IM at {CPU_MHZ} MHz, an instruction a cycle",
        COLORS[0],
        "o",
        -1,
    ),
    BBC23: (f"BBC23: Cortex-M4 cycles at {CPU_MHZ} MHz", MUTED, "^", 1),
    ACCELERATOR: ("accelerators on an FPGA (hollow: clock extrapolated)", COLORS[1], "s", 1),
}


def draw(rows: list[Row], path: Path) -> None:
    sets = list(dict.fromkeys(row["parameter_set"] for row in rows))
    with styled_figure(10, 5.8) as figure:
        panels = figure.subplots(1, len(sets), sharex=True, sharey=True, squeeze=False)[0]
        for axes, name in zip(panels, sets, strict=True):
            for kind in _KINDS:
                _series(
                    axes, kind, [r for r in rows if (r["parameter_set"], r["kind"]) == (name, kind)]
                )
            axes.set(title=name, xlabel="working memory (kB)", yscale="log")
            axes.set_xscale("log", base=2)
            axes.margins(x=0.22)
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
                axis.set_minor_formatter(NullFormatter())
        panels[0].set(ylabel="keygen + encaps + decaps (ms)")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
        save(figure, path)


def _series(axes: Axes, kind: str, rows: list[Row]) -> None:
    legend, color, marker, side = _KINDS[kind]
    # Programs that chose the same settings share a point.
    places: dict[tuple[float, float], list[Row]] = {}
    for row in rows:
        places.setdefault((row["memory_bytes"] / 1024, row["time_ms"]), []).append(row)
    line = "" if kind == ACCELERATOR else "-"
    xs, ys = zip(*places, strict=True)
    axes.plot(xs, ys, marker=marker, linestyle=line, color=color, linewidth=1, label=legend)
    for place, here in places.items():
        if "extrapolated" in here[0]["basis"]:
            axes.plot(*place, marker=marker, color=color, markerfacecolor="white")
        axes.annotate(
            ", ".join(row["name"] for row in here),
            place,
            xytext=(6, 0) if kind == ACCELERATOR else (2 * side, 9 * side),
            textcoords="offset points",
            ha="center" if kind == SOFTWARE else "left",
            va="center",
            color=color,
            fontsize=8.5,
        )
