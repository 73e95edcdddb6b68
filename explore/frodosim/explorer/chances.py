"""Who wins at other plausible prices. Each uncertain price is drawn once for all the designs.

Two designs that share a block then share its error, which cancels when they are compared.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from frodosim.costs.draws import Plausible
from frodosim.explorer.bills import Bills
from frodosim.explorer.columns import figure
from frodosim.explorer.cover import fewest_covering
from frodosim.explorer.judging import arrays
from frodosim.explorer.spec import Spec

DRAWS = 1000
CONFIDENCE = 0.95
NEAR = 0.02
_TIE = 1e-9  # relative: closer than this is rounding
_DESIGNS_AT_ONCE = 256


class Lead(NamedTuple):
    """How much better one design is than another, as a share of the other's figure."""

    share: float
    low: float  # with `high`, the central 95% of the draws
    high: float
    chance: float  # the share of the draws in which it is ahead


class Upset(NamedTuple):
    """One price that, alone at an end of its range, makes another design the best."""

    price: str
    end: str  # "cheap" or "dear"
    design: int
    lead: float  # of that design over the winner, there


class Odds(NamedTuple):
    chance_best: dict[int, float]
    shortlist: list[int]
    covered: float  # the share of the draws in which one of the shortlist is near the best
    upsets: list[Upset]  # the largest first
    chance_allowed: float  # the share of the draws in which the winner meets the constraints


class Scenarios:
    """Some designs, which are rows of the designs table, at any prices."""

    def __init__(
        self, spec: Spec, designs: pd.DataFrame, bills: Bills, rows: Sequence[int]
    ) -> None:
        self._spec, self._designs = spec, designs.iloc[list(rows)]
        self._plausible = Plausible([*map(bills.system, rows)], [*map(bills.activity, rows)])

    @property
    def prices(self) -> list[str]:
        return self._plausible.prices

    def draw(self) -> np.ndarray:
        return self._plausible.draw(DRAWS, self._spec.seed)

    def costs(self, column: str, draws: np.ndarray) -> np.ndarray:
        """An objective, with less as better: a row for each draw, and a column for each design."""
        if formula := self._spec.formulas.get(column):
            values = formula.over(self._columns(formula.names, draws))
        else:
            values = self._columns([column], draws)[column]
        values = np.broadcast_to(values, (len(draws), len(self._designs)))
        return np.where(np.isfinite(values), self._spec.figure(column).sign * values, 1e300)

    def allowed(self, draws: np.ndarray) -> np.ndarray:
        """Where the designs meet the constraints."""
        holds = np.ones((len(draws), len(self._designs)), bool)
        for constraint in self._spec.constraints:
            if not any(name.endswith("_error") for name in constraint.names):  # it has its margin
                holds &= constraint.over(self._columns(constraint.names, draws)) != 0
        return holds

    def _columns(self, names: Iterable[str], draws: np.ndarray) -> dict[str, np.ndarray]:
        columns, area = arrays(self._spec, self._designs, names), self._spec.technology.area_column
        moving = {name: figure(name).follows for name in columns if figure(name).follows}
        if moving:
            # The last row is the estimate, to which the tables' values are scaled.
            drawn = self._plausible.figures(np.pad(draws, ((0, 1), (0, 0))), [*moving.values()])
        for name, follows in moving.items():
            values = drawn[area if follows == "area" else follows]
            columns[name] = columns[name] * (values[:-1] / values[-1])
        return columns


def lead(pair: Scenarios, column: str) -> Lead:
    """Of the first of two designs over the second."""
    draws = pair.draw()
    nominal, *drawn = _ahead(*pair.costs(column, np.vstack([0 * draws[:1], draws])).T)
    low, high = np.quantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    shares = (nominal, low, high, np.mean(np.array(drawn) > _TIE))
    return Lead(*(round(float(each), 6) for each in shares))


def odds(spec: Spec, designs: pd.DataFrame, bills: Bills, ranked: Sequence[int]) -> Odds:
    """By the first objective, among designs that are given with the winner first."""
    column = spec.objectives[0]
    rows, costs = np.empty(0, int), np.empty((DRAWS, 0))
    for start in range(0, len(ranked), _DESIGNS_AT_ONCE):
        more = Scenarios(spec, designs, bills, ranked[start : start + _DESIGNS_AT_ONCE])
        rows = np.append(rows, ranked[start : start + _DESIGNS_AT_ONCE])
        costs = np.hstack([costs, more.costs(column, more.draw())])
        contending = _within(costs, NEAR).any(axis=0) | (rows == ranked[0])
        rows, costs = rows[contending], costs[:, contending]

    best, near = _within(costs, _TIE), _within(costs, NEAR)
    chances = (best / best.sum(axis=1, keepdims=True)).mean(axis=0)  # a tie is shared
    masks = [int.from_bytes(np.packbits(each).tobytes()) for each in near.T]
    chosen = fewest_covering(masks, math.ceil(CONFIDENCE * DRAWS))
    likeliest = [0, *(1 + np.argsort(-near[:, 1:].sum(axis=0), kind="stable"))][:_DESIGNS_AT_ONCE]
    winner = Scenarios(spec, designs, bills, ranked[:1])
    return Odds(
        dict(zip(rows.tolist(), chances.tolist(), strict=True)),
        rows[chosen].tolist(),
        float(near[:, chosen].any(axis=1).mean()),
        _upsets(Scenarios(spec, designs, bills, rows[likeliest].tolist()), rows[likeliest], column),
        float(winner.allowed(winner.draw()).mean()),
    )


def _upsets(field: Scenarios, rows: np.ndarray, column: str) -> list[Upset]:
    """The winner is the first of the field."""
    found: dict[str, Upset] = {}
    for end, sign in (("cheap", -1), ("dear", 1)):
        costs = field.costs(column, sign * np.eye(len(field.prices)))
        for price, at_end in zip(field.prices, costs, strict=True):
            gain = float(_ahead(at_end.min(), at_end[0]))
            if gain > (found[price].lead if price in found else _TIE):
                first = int(_within(at_end[None], _TIE).argmax())
                found[price] = Upset(price, end, int(rows[first]), round(gain, 6))
    return sorted(found.values(), key=lambda each: (-each.lead, each.price))


def _within(costs: np.ndarray, share: float) -> np.ndarray:
    best = costs.min(axis=1, keepdims=True)
    return np.asarray(costs <= best + share * abs(best))


def _ahead(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    scale = np.where(theirs == 0, abs(ours), abs(theirs))
    return np.asarray((theirs - ours) / np.where(scale == 0, 1, scale))
