"""The one look of the project's figures, and saving them so that equal data gives equal bytes."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from cycler import cycler
from matplotlib.figure import Figure

from frodosim.errors import InputError
from frodosim.files import write_atomic

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
INK = "#222222"
MUTED = "#8A8A8A"

_STYLE: dict[str, Any] = {
    "figure.constrained_layout.use": True,
    "figure.figsize": (8.0, 4.5),
    "savefig.dpi": 130,
    "font.size": 10,
    "text.color": INK,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLORS),
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "lines.markersize": 5,
    "svg.hashsalt": "frodosim",
}
# Without these a file would record when, and by which version, it was drawn.
_METADATA: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Creator": None, "Date": None},
}


@contextmanager
def styled_figure(width: float = 8.0, height: float = 4.5) -> Iterator[Figure]:
    """A figure of that size in inches, to be drawn on inside the `with` block.

    It needs no display, and leaves pyplot and the caller's own settings as they were.
    """
    with matplotlib.style.context(["default", _STYLE]):
        yield Figure(figsize=(width, height))


def literal(text: str) -> str:
    """A user's text, safe as a label: matplotlib would read what is between two $ as a formula."""
    return text.replace("$", r"\$")


def render(figure: Figure, file_format: str) -> bytes:
    """The figure as "png" or "svg"."""
    buffer = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]):
        figure.savefig(buffer, format=file_format, metadata=_METADATA[file_format])
    return buffer.getvalue()


def save(figure: Figure, path: str | Path) -> None:
    """Write the figure whole or not at all, in the format that the suffix names."""
    file_format = Path(path).suffix.lower().removeprefix(".")
    if file_format not in _METADATA:
        raise InputError(f"{path}: a figure's name must end in .png or .svg.")
    write_atomic(Path(path), render(figure, file_format))
