"""A trace as a picture: every block over the whole run, and a close-up of a few rows of A."""

import textwrap
from collections import Counter
from pathlib import Path

import numpy as np
from matplotlib.patches import Patch
from numpy.typing import NDArray

from frodosim.files import StrPath, plotting
from frodosim.traces.lanes import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALE,
    PIXELS,
    RED,
    SKY,
    Lane,
    Window,
    draw_lanes,
    shows,
)
from frodosim.traces.signals import Signal, Trace

_LEGEND = {
    "multiplier works": BLUE,
    "it waits for a row of A": RED,
    "another stall": ORANGE,
    "buffer is filled": GREEN,
    "buffer is read": SKY,
    "block is busy": GREY,
}
_CLOSE_UP_FIRST_ROW, _CLOSE_UP_ROWS = 200, 4
_CLOSE_UP_SHARE = 160  # of an array's product: a few groups of rows
# Lanes in the order in which data flows. Any others come last.
_ORDER = (
    "phase",
    "hash_core",
    "shake",
    "aes",
    "trivium",
    "distributor",
    "sampler",
    "row_",
    "matrix",
    "stalls",
)


def draw(trace: Trace, path: StrPath, close_up: Window | None = None) -> None:
    signals = trace.signals()
    whole = (trace.begin, max(trace.end, trace.begin + 1))
    rows, buffers = _row_starts(signals)
    close_up = close_up or _some_rows(rows, buffers) or _amid_product(signals) or whole
    lanes = _lanes(signals)
    above = {name: lane for name, lane in lanes.items() if shows(lane, whole)}
    below = {name: lane for name, lane in lanes.items() if shows(lane, close_up)}
    heights = [len(above) + 0.5, 1.3 * len(below) + 0.5]
    with plotting.styled_figure(11, 2.3 + 0.21 * sum(heights)) as figure:
        top, bottom = figure.subplots(2, 1, height_ratios=heights)
        draw_lanes(top, above, whole, _bin_edges(signals, whole))
        draw_lanes(bottom, below, close_up, _bin_edges(signals, close_up))
        title = plotting.literal(f"{trace.title} · {whole[1] - whole[0]:,} cycles")
        figure.suptitle(textwrap.fill(title, 90), size=12, weight="bold")
        top.set_title(_phase_totals(signals), size=9, weight="normal", color=GREY)
        top.set_xlabel("Cycles. A lane too fine to draw is filled as high as it is busy.", size=9)
        top.axvspan(*close_up, fill=False, edgecolor=plotting.INK, linewidth=0.8)
        bottom.set_title(f"Close-up of the box: cycles {close_up[0]:,} to {close_up[1]:,}", size=10)
        used = {color for lane in lanes.values() for _, color in lane}
        handles = [Patch(color=c, label=text) for text, c in _LEGEND.items() if c in used]
        figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
        plotting.save(figure, Path(path))


def _row_starts(signals: dict[str, Signal]) -> tuple[NDArray[np.int64], int]:
    """The cycles in which the multiplier takes a new row of A, and the number of buffers."""
    reads = [signal.spans for name, signal in signals.items() if name.endswith(".read_row")]
    spans = np.concatenate(reads) if reads else np.empty((0, 3), np.int64)
    spans = spans[np.argsort(spans[:, 0])]
    return spans[np.diff(spans[:, 2], prepend=-1) != 0, 0], max(len(reads), 1)


def _some_rows(rows: NDArray[np.int64], buffers: int) -> Window | None:
    """From well into the product, where the pace is steady."""
    last = _CLOSE_UP_FIRST_ROW + max(_CLOSE_UP_ROWS, buffers + 1)
    return (int(rows[_CLOSE_UP_FIRST_ROW]), int(rows[last])) if last < len(rows) else None


def _amid_product(signals: dict[str, Signal]) -> Window | None:
    """For an array, which has no row buffers to go by."""
    phase = signals.get("controller.phase")
    for begin, end, value in phase.spans.tolist() if phase else ():
        if phase and phase.name_of(value) == "multiply_a":
            middle = (begin + end) // 2
            return middle, middle + max((end - begin) // _CLOSE_UP_SHARE, 1)
    return None


def _bin_edges(signals: dict[str, Signal], window: Window) -> NDArray[np.float64]:
    """Bins of whole turns of the buffers: even ones would beat against the rows' period."""
    rows, buffers = _row_starts(signals)
    rows = rows[(rows >= window[0]) & (rows <= window[1])]
    even = np.linspace(*window, PIXELS + 1)
    if len(rows) < 2:
        return even
    turns = rows[:: buffers * max(1, len(rows) // buffers // PIXELS)]
    around = np.diff(turns, prepend=window[0], append=window[1])[np.searchsorted(turns, even)]
    regular = around <= 1.5 * np.median(np.diff(turns)) if len(turns) > 1 else around < 0
    return np.unique(np.concatenate([window, turns, even[~regular]]))


def _phase_totals(signals: dict[str, Signal]) -> str:
    totals: Counter[str] = Counter()
    if phase := signals.get("controller.phase"):
        for begin, end, value in phase.spans.tolist():
            totals[phase.name_of(value)] += end - begin
    return "  →  ".join(f"{name} {cycles:,}" for name, cycles in totals.items())


def _lanes(signals: dict[str, Signal]) -> dict[str, Lane]:
    lanes: dict[str, Lane] = {}
    for name, signal in signals.items():
        block, _, wire = name.partition(".")
        if signal.waveform_only or wire.endswith("_step") or wire == "stall":
            continue
        color = {"fill_row": GREEN, "read_row": SKY}.get(wire, PALE if signal.labels else GREY)
        if block == "row_fifo":  # which is filled while it is read
            lanes[name.removesuffix("_row")] = [(signal, color)]
        elif wire in ("busy", "fill_row", "read_row"):
            lanes.setdefault(block, []).append((signal, BLUE if block == "matrix" else color))
        else:
            lanes[name.removeprefix("controller.")] = [(signal, color)]
    if stall := signals.get("controller.stall"):
        waiting = stall.spans[:, 2] == stall.labels.index("row_wait") + 1
        lanes["stalls"] = [
            (Signal(stall.spans[waiting], labels=stall.labels), RED),
            (Signal(stall.spans[~waiting], labels=stall.labels), ORANGE),
        ]
    order = sorted(lanes, key=lambda name: [name.startswith(n) for n in (*_ORDER, "")].index(True))
    return {name: lanes[name] for name in order}
