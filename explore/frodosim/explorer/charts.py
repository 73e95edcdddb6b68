"""Draws a contest's designs on two of their figures, with its front and the published designs."""

from collections.abc import Iterable
from typing import Any, Literal

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from frodosim.explorer.columns import figure, number
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.ranking import Contest
from frodosim.files.plotting import COLORS, INK, MUTED, literal

_LOG_SPAN = 7


def readable_axis(axes: Axes, which: Literal["x", "y"], values: Iterable[float]) -> None:
    """Logarithmic if the values span a wide range, and with plain numbers either way."""
    shown = [value for value in values if pd.notna(value)]
    axis = axes.xaxis if which == "x" else axes.yaxis
    if shown and min(shown) > 0 and (span := max(shown) / min(shown)) > _LOG_SPAN:
        (axes.set_xscale if which == "x" else axes.set_yscale)("log")
        are_long = which == "x" and max(shown) >= 1e6  # such labels need more room
        many, few = ((1, 2, 5), (1, 3)) if are_long else ((1, 1.5, 2, 3, 5, 7), (1, 2, 5))
        steps = many if span < 15 else few if span < 1000 else (1,)
        axis.set_major_locator(LogLocator(subs=steps))
        axis.set_minor_formatter(NullFormatter())
    else:
        axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))


def label_point(axes: Axes, text: str, x: float, y: float, **style: Any) -> None:
    """Beside the point, on a ground that keeps it readable among others."""
    ground = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.8}
    style = {"xytext": (8, 5), "bbox": ground, "zorder": 6, **style}
    axes.annotate(literal(text), (x, y), textcoords="offset points", **style)


def draw_contest(axes: Axes, found: Exploration, contest: Contest, x: str, y: str) -> None:
    designs = found.designs
    group = designs[designs["assumptions"] == contest.assumptions]
    feasible = group[group["status"] == "ok"]
    front = feasible[feasible["pareto"]].sort_values([x, y])
    rejected = group[group["status"] == "rejected"]
    published = found.published[found.published["status"] != "invalid"]

    def dots(rows: pd.DataFrame, label: str, **style: Any) -> None:
        if len(rows):
            axes.scatter(rows[x], rows[y], label=label, **style)

    dots(rejected, "rejected by a constraint", s=14, color="#D5D5D5", linewidths=0)
    dots(feasible[~feasible["pareto"]], "dominated", s=16, color=MUTED, alpha=0.7, linewidths=0)
    dots(front[front["fits"]], "on the front", s=30, color=COLORS[0], zorder=4)
    dots(front[~front["fits"]], "on the front, too large", color=COLORS[0], marker="x", zorder=4)
    if len(published):
        style: dict[str, Any] = {"marker": "*", "s": 130, "color": COLORS[1], "zorder": 3}
        axes.scatter(published[x], published[y], label="published", **style)
    for name, left, top in zip(published["name"], published[x], published[y], strict=True):
        label_point(axes, name, left, top, fontsize=8, color=COLORS[1])
    if contest.picks:
        best = designs.iloc[contest.picks[0].winner]
        ring: dict[str, Any] = {"s": 170, "facecolors": "none", "edgecolors": INK, "zorder": 5}
        axes.scatter([best[x]], [best[y]], label="recommended", **ring)

    which: Literal["x", "y"]
    for which, column in (("x", x), ("y", y)):
        readable_axis(axes, which, [*feasible[column], *rejected[column], *published[column]])
    axes.set(xlabel=figure(x).title, ylabel=figure(y).title)
    axes.margins(0.08)
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())  # a wide range must not squeeze the points
    across, up = (front[c] * (front[e] if (e := figure(c).error) else 0) for c in (x, y))
    axes.errorbar(front[x], front[y], up, across, fmt="none", ecolor=COLORS[0], alpha=0.25)
    if {x, y} == set(found.spec.objectives):
        steps: Literal["pre", "post"] = "pre" if found.spec.figure(x).maximise else "post"
        axes.step(front[x], front[y], where=steps, color=COLORS[0], linewidth=1)
