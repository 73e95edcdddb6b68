"""Draws our cycle counts against DLS26's, and the error of each."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter, ScalarFormatter

from frodosim.files.plotting import COLORS, INK, MARKERS, MUTED, save, styled_figure
from frodosim.papers.reproduce.dls26_cycles import WORST_PERCENT
from frodosim.papers.reproduce.report import Row

_LANES = (16, 32, 64)
_TICKS = (50, 100, 200, 500, 1000)


def draw(shake: list[Row], aes: list[Row], path: Path) -> None:
    with styled_figure(10, 4.6) as figure:
        counts, errors = figure.subplots(1, 2)
        counts.plot([45, 1100], [45, 1100], color=MUTED, linewidth=0.8, zorder=1)
        for rows, color in ((shake, COLORS[0]), (aes, COLORS[1])):
            _scatter(counts, rows, "cycles", 1000, color, color)
            _scatter(errors, rows, "error_percent", 1, color, color)
        _scatter(counts, aes, "streaming_cycles", 1000, COLORS[1], "none")
        counts.set(title="Ours against DLS26's Tables 5 and 6", yscale="log")
        counts.set(ylabel="simulated cycles (thousands)", yticks=_TICKS)
        errors.set(title="Error to the range that the paper allows", ylabel="error (%)")
        errors.axhline(0, color=MUTED, linewidth=0.8, zorder=1)
        for bound in (-WORST_PERCENT, WORST_PERCENT):
            errors.axhline(bound, color=MUTED, linewidth=0.8, linestyle="--")
        errors.annotate("bound", (1000, WORST_PERCENT), ha="right", va="bottom", color=MUTED)
        errors.margins(y=0.08)
        for axes in (counts, errors):
            axes.set(xscale="log", xlabel="published cycles (thousands)", xticks=_TICKS)
        for axis in (counts.xaxis, counts.yaxis, errors.xaxis):
            axis.set_major_formatter(ScalarFormatter())
            axis.set_minor_formatter(NullFormatter())
        counts.legend(handles=_legend(), loc="upper left")
        save(figure, path)


def _scatter(axes: Axes, rows: list[Row], column: str, unit: int, edge: str, face: str) -> None:
    for lanes, marker in zip(_LANES, MARKERS, strict=False):
        these = [row for row in rows if row["lanes"] == lanes]
        xs = [(row["published_cycles_min"] + row["published_cycles_max"]) / 2000 for row in these]
        ys = [row[column] / unit for row in these]
        axes.scatter(xs, ys, s=24, marker=marker, edgecolors=edge, facecolors=face, alpha=0.85)


def _legend() -> list[Line2D]:
    entries = [
        ("SHAKE", "o", COLORS[0], COLORS[0]),
        ("AES, calibrated to the tables", "o", COLORS[1], COLORS[1]),
        ("AES at the text's one block a cycle", "o", COLORS[1], "none"),
        *((f"T = {t}", marker, INK, INK) for t, marker in zip(_LANES, MARKERS, strict=False)),
    ]
    return [
        Line2D([], [], linestyle="", label=label, marker=marker, color=edge, markerfacecolor=face)
        for label, marker, edge, face in entries
    ]
