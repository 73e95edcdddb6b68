"""Fronts and recommendations. A design is only ever ranked against those with its assumptions."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from frodosim.design import ASSUMPTIONS
from frodosim.explorer.bills import Bills
from frodosim.explorer.chances import Lead, Odds, Scenarios, lead, odds
from frodosim.explorer.columns import amount, figure
from frodosim.explorer.spec import Spec

TIE_BREAKS = ("time_area", "energy_uj")


class Pick(NamedTuple):
    """The best design by one column. Designs are rows of the designs table."""

    column: str
    winner: int
    ties: int  # how many others have the same value
    runner_up: int | None  # the best of those that do not tie with the winner
    lead: Lead | None = None  # over the runner-up

    @property
    def overlaps(self) -> bool:
        """Whether the figure cannot tell the winner from the next design."""
        return self.ties > 0 or (self.lead is not None and self.lead.low <= 0)


class Contest(NamedTuple):
    """One group of designs: those with the same assumptions."""

    assumptions: str
    caveats: list[str]  # what its front does outside the standard, idealises or calibrates
    members: list[int]  # the designs that meet the constraints
    picks: list[Pick]  # among those that fit the device; the first is the recommendation
    odds: Odds | None  # None if none fits


def non_dominated(costs: np.ndarray) -> np.ndarray:
    """Marks each row that no other matches in every column and beats in one. Less is better."""
    on_front = np.zeros(len(costs), bool)
    left = np.lexsort(costs.T[::-1])
    while len(left):
        rest, best = costs[left], costs[left[0]]
        on_front[left[(rest == best).all(axis=1)]] = True
        left = left[(rest < best).any(axis=1)]
    return on_front


def as_costs(spec: Spec, designs: pd.DataFrame, columns: Sequence[str]) -> np.ndarray:
    """Those columns, each with its sign such that less is better."""
    signs = [spec.figure(name).sign for name in columns]
    return np.asarray(designs[list(columns)].to_numpy(float) * signs)


def rank(spec: Spec, designs: pd.DataFrame, bills: Bills) -> list[Contest]:
    """Fills in `pareto`, `chance_best` and `shortlist`. The group that assumes least is first."""
    contests = []
    for label, group in designs[designs["status"] == "ok"].groupby("assumptions", sort=False):
        fitting = group[group["fits"]]
        # What does not fit can be on the front, but pushes off it nothing that does.
        fronts = (
            each.index[non_dominated(as_costs(spec, each, spec.objectives))]
            for each in (group, fitting)
        )
        front = sorted(set[int]().union(*fronts))
        designs.loc[front, "pareto"] = True
        notes = {
            (note.kind, note.knob): note.text
            for index in front
            for note in spec.design(index).assumptions()
        }
        caveats = [
            f"{mark}, {knob}: {text}"
            for wanted, mark in ASSUMPTIONS.items()
            for (kind, knob), text in sorted(notes.items())
            if kind == wanted
        ]
        kinds = [kind for kind, _ in notes]
        standing = ("nonstandard" in kinds, kinds.count("idealised"), str(label).count("="))
        picks, chances = _choose(spec, designs, bills, fitting) if len(fitting) else ([], None)
        contest = Contest(str(label), caveats, group.index.tolist(), picks, chances)
        contests.append((standing, contest))
    return [contest for _, contest in sorted(contests, key=lambda each: each[0])]


def _choose(
    spec: Spec, designs: pd.DataFrame, bills: Bills, fitting: pd.DataFrame
) -> tuple[list[Pick], Odds]:
    picks = []
    for column in dict.fromkeys([*spec.objectives, "engines" if spec.service else "time_area"]):
        chosen = pick(spec, fitting, column)
        if chosen.runner_up is not None:
            pair = Scenarios(spec, designs, bills, [chosen.winner, chosen.runner_up])
            chosen = chosen._replace(lead=lead(pair, column))
        picks.append(chosen)
    chances = odds(spec, designs, bills, in_order(spec, fitting, spec.objectives).index.tolist())
    designs.loc[list(chances.chance_best), "chance_best"] = list(chances.chance_best.values())
    designs.loc[chances.shortlist, "shortlist"] = True
    return picks, chances


def in_order(spec: Spec, designs: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """The best first. A tie goes to the next column, then to time × area, then to energy."""
    costs = as_costs(spec, designs, [*columns, *TIE_BREAKS])
    return designs.iloc[np.lexsort(costs.T[::-1])]


def pick(spec: Spec, designs: pd.DataFrame, column: str) -> Pick:
    ordered = in_order(spec, designs, [column, *spec.objectives])
    values, ranked = as_costs(spec, ordered, [column])[:, 0], ordered.index.tolist()
    tied = int((~(values > values[0])).sum())
    return Pick(column, ranked[0], tied - 1, ranked[tied] if tied < len(ranked) else None)


def with_range(design: "Mapping[str, Any] | pd.Series[Any]", column: str) -> str:
    """Such as "0.35 ms ± 4%"."""
    error = design[figure(column).error] if figure(column).error else 0
    percent = f" ± {error:.1%}" if error < 0.0095 else f" ± {error:.0%}"
    return amount(column, design[column]) + (percent if error else "")
