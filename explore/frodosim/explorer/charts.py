"""The axes and labels of a chart of designs."""

from collections.abc import Iterable
from typing import Any, Literal

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from frodosim.explorer.columns import number
from frodosim.files.plotting import literal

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
