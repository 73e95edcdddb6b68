"""The heat maps of knobs and stalls, as rows of shares for the page to colour."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from frodosim import _core
from frodosim.explorer.axes import cell
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.ranking import in_order

T = TypeVar("T")

_MOST_LINES = 20


class Heat(NamedTuple):
    corner: str
    columns: list[Any]
    rows: list[tuple[Any, list[float | None]]]
    complete: bool


def by_value(found: Exploration) -> dict[str, list[tuple[Any, int | None, float]]]:
    """For each value of each axis, the best design that could win, and how far it is behind."""
    if not found.contest:
        return {}
    members, column = found.designs.iloc[found.contest.members], found.spec.objectives[0]
    ordered = in_order(found.spec, members[members["fits"]], found.spec.objectives)
    best = ordered[column].iloc[0]
    profiles = {}
    for axis in found.sensitivity.index:
        leaders = ordered.drop_duplicates(axis)
        behind = (abs(leaders[column] - best) / (abs(best) or 1)).tolist()
        at = dict(zip(leaders[axis], zip(leaders.index.tolist(), behind, strict=True), strict=True))
        values = [cell(value) for value in _spread(found.spec.axes[axis])]
        profiles[axis] = [(value, *at.get(value, (None, 0.0))) for value in values]
    return profiles


def by_reason(found: Exploration) -> Heat | None:
    """Along the first front, each reason's share of the cycles. Rows are the designs' indices."""
    if not found.contests:
        return None
    members = found.designs.iloc[(found.contest or found.contests[0]).members]
    front = in_order(found.spec, members[members["pareto"]], found.spec.objectives)
    shown = front.loc[_spread(front.index.tolist())]
    reasons = [reason for reason in _core.STALLS if shown[f"stall_{reason}"].any()]
    shares = shown[[f"stall_{reason}" for reason in reasons]].div(shown["cycles"], axis=0)
    rows = list(zip(shown.index.tolist(), shares.to_numpy().tolist(), strict=True))
    return Heat("design", reasons, rows, len(shown) == len(front))


def by_axes(found: Exploration) -> Heat | None:
    """The least share of stalled cycles, over the two axes that move it most."""
    axes = found.varying_axes()
    valid = found.designs[found.designs["status"] != "invalid"]
    if len(axes) < 2 or valid.empty:
        return None
    sway = {name: valid.groupby(name, sort=False)["utilization"].mean().std() for name in axes}
    most = sorted(axes, key=lambda name: -np.nan_to_num(sway[name]))[:2]
    axes = [name for name in axes if name in most]
    best = valid.groupby(axes, sort=False)["utilization"].max().to_dict()
    across, down = ([cell(value) for value in _spread(found.spec.axes[name])] for name in axes)
    rows = [(y, [1 - best[x, y] if (x, y) in best else None for x in across]) for y in down]
    complete = all(len(found.spec.axes[name]) <= _MOST_LINES for name in axes)
    return Heat(f"{axes[1]} ↓ {axes[0]} →", across, rows, complete)


def _spread(values: Sequence[T]) -> list[T]:
    """All of them, or as many as fit, evenly from the first to the last."""
    if len(values) <= _MOST_LINES:
        return list(values)
    return [values[k * (len(values) - 1) // (_MOST_LINES - 1)] for k in range(_MOST_LINES)]
