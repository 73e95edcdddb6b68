"""A trace as a picture: every block over the whole run, and a close-up of a few rows of A."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import ConnectionPatch, Patch
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from numpy.typing import NDArray

from frodosim import plotting
from frodosim.files import StrPath
from frodosim.traces.signals import Signal, Spans, Trace

_BLUE, _RED, _GREEN, _PINK, _ORANGE, _SKY = plotting.COLORS[:6]
_PALE, _GREY = "#DDE3E8", "#66727C"
_LEGEND = {
    "multiplier works": _BLUE,
    "it waits for a row of A": _RED,
    "another stall": _ORANGE,
    "buffer is filled": _GREEN,
    "buffer is read": _SKY,
    "block is busy": _GREY,
}
_BINS = 1000  # about one to a pixel
_MOST_BARS = 400
_CHARACTERS_ACROSS = 165
_CLOSE_UP_ROWS = 4
_HEIGHT = 0.72
_MULTIPLIER = "matrix"

Window = tuple[int, int]
Layer = tuple[Signal, str]  # and its colour


def draw(trace: Trace, path: StrPath, close_up: Window | None = None) -> None:
    signals = trace.signals()
    whole = (trace.begin, max(trace.end, trace.begin + 1))
    close_up = close_up or _some_rows(signals) or whole
    lanes = _lanes(signals)
    above = {name: layers for name, layers in lanes.items() if _shows(layers, whole)}
    below = {name: layers for name, layers in lanes.items() if _shows(layers, close_up)}
    heights = [len(above) + 0.5, 1.3 * len(below) + 0.5]
    with plotting.styled_figure(11, 1.9 + 0.21 * sum(heights)) as figure:
        top, bottom = figure.subplots(2, 1, height_ratios=heights)
        _panel(top, above, whole)
        _panel(bottom, below, close_up)
        top.set_title(plotting.literal(f"{trace.title} · {whole[1] - whole[0]:,} cycles"))
        bottom.set_xlabel(f"Close-up of cycles {close_up[0]:,} to {close_up[1]:,}")
        figure.get_layout_engine().set(hspace=0.08)  # type: ignore[union-attr, call-arg]
        top.axvspan(*close_up, fill=False, edgecolor=plotting.INK, linewidth=0.8)
        for corner, cycle in enumerate(close_up):
            ends = (cycle, 0), (corner, 1), top.get_xaxis_transform(), bottom.transAxes
            line = ConnectionPatch(*ends, color=_PALE, linewidth=1, zorder=-1)
            line.set_in_layout(False)
            figure.add_artist(line)
        handles = [Patch(color=color, label=text) for text, color in _LEGEND.items()]
        figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
        plotting.save(figure, Path(path))


def _some_rows(signals: dict[str, Signal]) -> Window | None:
    """A few rows from the middle of the product, where the pace is steady."""
    reads = [signal.spans for name, signal in signals.items() if name.endswith(".read_row")]
    starts = np.sort(np.concatenate([spans[:, 0] for spans in reads])) if reads else np.empty(0)
    if len(starts) <= 4 * _CLOSE_UP_ROWS:
        return None
    first = min(len(starts) // 2, 300)
    return int(starts[first]), int(starts[first + max(_CLOSE_UP_ROWS, len(reads) + 1)])


def _lanes(signals: dict[str, Signal]) -> dict[str, list[Layer]]:
    lanes: dict[str, list[Layer]] = {}
    for name, signal in signals.items():
        block, _, wire = name.partition(".")
        if signal.waveform_only or wire.endswith("_step") or wire == "stall":
            continue
        color = {"fill_row": _GREEN, "read_row": _SKY}.get(wire, _PALE if signal.labels else _GREY)
        if wire in ("busy", "fill_row", "read_row"):
            lanes.setdefault(block, []).append((signal, _BLUE if block == _MULTIPLIER else color))
        else:
            lanes[name.removeprefix("controller.")] = [(signal, color)]
    if stall := signals.get("controller.stall"):
        waiting = stall.spans[:, 2] == stall.labels.index("row_wait") + 1
        lanes["stalls"] = [
            (Signal(stall.spans[waiting], labels=stall.labels), _RED),
            (Signal(stall.spans[~waiting], labels=stall.labels), _ORANGE),
        ]
    return lanes


def _within(spans: Spans, window: Window) -> Spans:
    kept = spans[(spans[:, 1] > window[0]) & (spans[:, 0] < window[1])]
    return np.column_stack([kept[:, :2].clip(*window), kept[:, 2]])


def _shows(layers: list[Layer], window: Window) -> bool:
    return any(len(_within(signal.spans, window)) for signal, _ in layers)


def _panel(axes: Axes, lanes: dict[str, list[Layer]], window: Window) -> None:
    for y, layers in enumerate(lanes.values()):
        if sum(len(_within(signal.spans, window)) for signal, _ in layers) > _MOST_BARS:
            _shares(axes, y, layers, window)
        else:
            for signal, color in layers:
                _bars(axes, y, signal, color, window)
    axes.set(xlim=window, ylim=(len(lanes) - 0.4, -0.6))
    axes.set_yticks(range(len(lanes)), [plotting.literal(name) for name in lanes], fontsize=9)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", visible=False)
    axes.xaxis.set_major_locator(MaxNLocator(nbins=8, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def _bars(axes: Axes, y: int, signal: Signal, color: str, window: Window) -> None:
    spans = _within(signal.spans, window).tolist()
    bars = [(begin, end - begin) for begin, end, _ in spans]
    edge = {"edgecolor": _GREY, "linewidth": 0.5} if color == _PALE else {"linewidth": 0}
    axes.broken_barh(bars, (y - _HEIGHT / 2, _HEIGHT), facecolor=color, **edge)  # type: ignore[arg-type]
    for begin, end, value in spans if signal.labels or signal.width > 1 else ():
        text = signal.name_of(value)
        if (len(text) + 1) / _CHARACTERS_ACROSS < (end - begin) / (window[1] - window[0]):
            ink = "white" if color in (_RED, _GREEN, _GREY) else plotting.INK
            middle, label = (begin + end) / 2, plotting.literal(text)
            axes.text(middle, y, label, ha="center", va="center_baseline", size=8, color=ink)


def _shares(axes: Axes, y: int, layers: list[Layer], window: Window) -> None:
    """Too many spans to draw, so the lane is filled as high as their share of the time."""
    edges = np.linspace(*window, _BINS + 1)
    floor = np.full(_BINS, y + _HEIGHT / 2)
    for signal, color in layers:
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
