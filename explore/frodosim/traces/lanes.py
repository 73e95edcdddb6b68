"""Draws lanes of spans on one pair of axes: as bars, or as shares where bars would be too fine."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from numpy.typing import NDArray

from frodosim.files import plotting
from frodosim.traces.signals import Signal, Spans

BLUE, RED, GREEN, _, ORANGE, SKY = plotting.COLORS[:6]
PALE, GREY = "#DDE3E8", "#66727C"
PIXELS = 1000  # across a panel, roughly

_MOST_CROWDED = 20  # spans that start within two pixels of the one before
_CHARACTERS_ACROSS = 165
_HEIGHT = 0.72

Window = tuple[int, int]
Lane = list[tuple[Signal, str]]  # each signal with its colour


def draw_lanes(
    axes: Axes, lanes: dict[str, Lane], window: Window, edges: NDArray[np.float64]
) -> None:
    for y, lane in enumerate(lanes.values()):
        if _too_fine(lane, window):
            _shares(axes, y, lane, edges)
        else:
            for signal, color in lane:
                _bars(axes, y, signal, color, window)
    axes.set(xlim=window, ylim=(len(lanes) - 0.4, -0.6))
    axes.set_yticks(range(len(lanes)), [plotting.literal(name) for name in lanes], fontsize=9)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", visible=False)
    axes.xaxis.set_major_locator(MaxNLocator(nbins=8, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def shows(lane: Lane, window: Window) -> bool:
    return any(len(_within(signal.spans, window)) for signal, _ in lane)


def _too_fine(lane: Lane, window: Window) -> bool:
    begins = np.sort(np.concatenate([_within(s.spans, window)[:, 0] for s, _ in lane]))
    pixel = (window[1] - window[0]) / PIXELS
    crowded = int((np.diff(begins) < 2 * pixel).sum())
    return len(begins) > PIXELS or (crowded > _MOST_CROWDED and lane[0][1] != PALE)


def _within(spans: Spans, window: Window) -> Spans:
    kept = spans[(spans[:, 1] > window[0]) & (spans[:, 0] < window[1])]
    return np.column_stack([kept[:, :2].clip(*window), kept[:, 2]])


def _bars(axes: Axes, y: int, signal: Signal, color: str, window: Window) -> None:
    spans = _within(signal.spans, window).tolist()
    bars = [(begin, end - begin) for begin, end, _ in spans]
    edge = GREY if color == PALE else color  # so that even the shortest span shows
    axes.broken_barh(bars, (y - _HEIGHT / 2, _HEIGHT), fc=color, ec=edge, lw=0.4, snap=False)
    for begin, end, value in spans if signal.labels or signal.width > 1 else ():
        text = signal.name_of(value)
        if (len(text) + 1) / _CHARACTERS_ACROSS < (end - begin) / (window[1] - window[0]):
            ink = "white" if color in (RED, GREEN, GREY) else plotting.INK
            middle, label = (begin + end) / 2, plotting.literal(text)
            axes.text(middle, y, label, ha="center", va="center_baseline", size=8, color=ink)


def _shares(axes: Axes, y: int, lane: Lane, edges: NDArray[np.float64]) -> None:
    """Too many spans to draw, so the lane is filled as high as their share of the time."""
    floor = np.full(len(edges) - 1, y + _HEIGHT / 2)
    for signal, color in lane:
        top = floor - _HEIGHT * np.diff(_covered(signal.spans, edges)) / np.diff(edges)
        axes.stairs(top, edges, baseline=floor, fill=True, color=color, linewidth=0)
        floor = top


def _covered(spans: Spans, cycles: NDArray[np.float64]) -> NDArray[np.float64]:
    """How many cycles the spans cover before each of these."""
    if len(spans) == 0:
        return np.zeros_like(cycles)
    lengths = spans[:, 1] - spans[:, 0]
    totals = np.column_stack([np.cumsum(lengths) - lengths, np.cumsum(lengths)])
    covered: NDArray[np.float64] = np.interp(cycles, spans[:, :2].ravel(), totals.ravel())
    return covered
