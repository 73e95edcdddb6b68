"""Fronts and recommendations. A design is only ever ranked against those with its assumptions."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from frodosim.design import Design
from frodosim.explorer.columns import FIGURES, UNITLESS, amount
from frodosim.explorer.spec import Spec

_MARKS = {"nonstandard": "Not standard", "idealised": "Idealised", "calibrated": "Calibrated"}


class Pick(NamedTuple):
    """The best design by one column. Designs are rows of the designs table."""

    column: str
    winner: int
    runner_up: int | None  # the best of those that do not tie with the winner
    rivals: int  # how many of those have a range of error that reaches the winner's
    overlaps: bool  # whether the runner-up is one of them


class Contest(NamedTuple):
    assumptions: str
    caveats: list[str]  # what its front does outside the standard, idealises or calibrates
    members: list[int]  # the designs that meet the constraints
    picks: list[Pick]  # among those that fit the device; the first is the recommendation


def non_dominated(costs: np.ndarray) -> np.ndarray:
    """Marks each row that no other matches in every column and beats in one. Less is better."""
    on_front = np.zeros(len(costs), bool)
    left = np.lexsort(costs.T[::-1])
    while len(left):
        rest, best = costs[left], costs[left[0]]
        on_front[left[(rest == best).all(axis=1)]] = True
        left = left[(rest < best).any(axis=1)]
    return on_front


def as_costs(designs: pd.DataFrame, columns: Sequence[str]) -> np.ndarray:
    """Those columns, each with its sign such that less is better."""
    signs = [-1 if FIGURES[name].maximise else 1 for name in columns]
    return np.asarray(designs[list(columns)].to_numpy(float) * signs)


def rank(spec: Spec, designs: pd.DataFrame) -> list[Contest]:
    """Fills in the column `pareto`. The contest that assumes the least comes first."""
    contests = []
    feasible = designs[designs["status"] == "ok"]
    for label, group in feasible.groupby("assumptions", sort=False):
        front = group.index[non_dominated(as_costs(group, spec.objectives))]
        designs.loc[front, "pareto"] = True
        notes = {
            (note.kind, note.knob): note.text
            for index in front
            for note in design_at(spec, index).notes()
            if note.kind in _MARKS
        }
        fitting = group[group["fits"]]
        columns = dict.fromkeys([*spec.objectives, "time_area"]) if len(fitting) else {}
        picks = [pick(fitting, column, spec.objectives) for column in columns]
        caveats = [
            f"{mark}, {knob}: {text}"
            for wanted, mark in _MARKS.items()
            for (kind, knob), text in sorted(notes.items())
            if kind == wanted
        ]
        kinds = [kind for kind, _ in notes]
        standing = ("nonstandard" in kinds, kinds.count("idealised"), str(label).count("="))
        contests.append((standing, Contest(str(label), caveats, group.index.tolist(), picks)))
    return [contest for _, contest in sorted(contests, key=lambda each: each[0])]


def design_at(spec: Spec, index: int) -> Design:
    return spec.base.replace(spec.setting(index))


def pick(designs: pd.DataFrame, column: str, tie_breaks: Sequence[str]) -> Pick:
    costs = as_costs(designs, [column, *tie_breaks, "time_area", "energy_uj"])
    order = np.lexsort(costs.T[::-1])
    values = costs[order, 0]
    error = FIGURES[column].error
    spread = np.abs(values) * (designs[error].to_numpy(float)[order] if error else 0)
    behind = values > values[0]
    reaches = behind & (values - spread <= values[0] + spread[0])
    ranked = designs.index[order].tolist()
    second = int(behind.argmax())
    runner_up = ranked[second] if behind.any() else None
    return Pick(column, ranked[0], runner_up, int(reaches.sum()), bool(reaches[second]))


def with_range(design: "Mapping[str, Any] | pd.Series[Any]", column: str) -> str:
    """Such as "0.35 ms ± 4%"."""
    error = design[FIGURES[column].error] if FIGURES[column].error else 0
    percent = f" ± {error:.1%}" if error < 0.0095 else f" ± {error:.0%}"
    return amount(column, design[column]) + (percent if error else "")


def verdict(designs: pd.DataFrame, chosen: Pick) -> str:
    """Whether the cost model can tell the winner from the runner-up."""
    if chosen.runner_up is None:
        return "There is no runner-up."
    first, second = designs.iloc[chosen.winner], designs.iloc[chosen.runner_up]
    named = f"a {FIGURES[chosen.column].label} of " if chosen.column in UNITLESS else ""
    text = (
        f"It has {named}{with_range(first, chosen.column)}. "
        f"The runner-up, design {second['design']}, has {with_range(second, chosen.column)}."
    )
    if chosen.overlaps:
        text += " Their ranges overlap, so the cost model cannot tell them apart."
    else:
        text += " The lead is beyond their ranges of error."
    others = chosen.rivals - chosen.overlaps
    return text + (f" Other designs within range: {others:,}." if others else "")
