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
from frodosim.explorer.columns import OF_SERVICE, figure
from frodosim.explorer.cover import fewest_covering
from frodosim.explorer.formula_arrays import over
from frodosim.explorer.judging import arrays
from frodosim.explorer.spec import Spec
from frodosim.serve.queueing import engines_at

DRAWS = 1000
CONFIDENCE = 0.95
NEAR = 0.02
_TIE = 1e-9  # relative: closer than this is rounding
_DESIGNS_AT_ONCE = 256
_OF_SYSTEM = {*OF_SERVICE, "device_share"} - {"p99_ms"}  # which grow with the engines
_OUT = 1e300  # the cost of a design that has none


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


class Risk(NamedTuple):
    """One price that, alone at an end of its range, takes the winner out of the running."""

    price: str
    end: str
    design: int | None  # that wins there, if any is left


class Odds(NamedTuple):
    chance_best: dict[int, float]  # a draw that leaves no design is nobody's
    shortlist: list[int]
    covered: float  # of the draws with a winner, the share in which one of the list is near it
    upsets: list[Upset]  # the largest first
    chance_allowed: float  # the share of the draws in which the winner qualifies
    risks: Sequence[Risk] = ()


class Scenarios:
    """Some designs, which are rows of the designs table, at any prices.

    Its arrays have a row for each draw, and a column for each design.
    """

    def __init__(
        self, spec: Spec, designs: pd.DataFrame, bills: Bills, rows: Sequence[int]
    ) -> None:
        self._spec, self._designs = spec, designs.iloc[list(rows)]
        self._plausible = Plausible([*map(bills.system, rows)], [*map(bills.activity, rows)])
        self._slowest = [bills.slowest_clocks.get(row) for row in rows]
        # One that names a range of error has its own margin.
        self._constraints = [
            each for each in spec.constraints if not any(n.endswith("_error") for n in each.names)
        ]

    @property
    def prices(self) -> list[str]:
        return self._plausible.prices

    def draw(self) -> np.ndarray:
        return self._plausible.draw(DRAWS, self._spec.seed)

    def judged(self, column: str, draws: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """An objective with less as better, and where the designs fit and meet the constraints."""
        formula = self._spec.formulas.get(column)
        names = {"fits", *(formula.names if formula else [column])}
        columns = self._columns(names.union(*(each.names for each in self._constraints)), draws)
        allowed = columns["fits"]
        for constraint in self._constraints:
            allowed = allowed & (over(constraint, columns) != 0)
        values = over(formula, columns) if formula else columns[column]
        values = np.broadcast_to(self._spec.figure(column).sign * values, allowed.shape)
        return np.where(np.isfinite(values), values, _OUT), allowed

    def allowed(self, draws: np.ndarray) -> np.ndarray:
        return self.judged("cycles", draws)[1]

    def _columns(self, names: Iterable[str], draws: np.ndarray) -> dict[str, np.ndarray]:
        columns = arrays(self._spec, self._designs, names)
        moving = {name: figure(name).follows for name in columns if figure(name).follows}
        # The last row is the estimate, to which the tables' values are scaled.
        drawn = self._plausible.figures(np.pad(draws, ((0, 1), (0, 0))), [*moving.values()])

        def ratio(name: str) -> np.ndarray:
            return np.asarray(drawn[name][:-1] / np.where(drawn[name][-1], drawn[name][-1], 1))

        columns |= {name: columns[name] * ratio(follows) for name, follows in moving.items()}
        growth = np.ones((len(draws), len(self._designs)))
        for place, speeds in enumerate(ratio("frequency_mhz").T):
            if slowest := self._slowest[place]:
                growth[:, place] = engines_at(slowest, speeds) / engines_at(slowest, np.ones(1))
        for name in columns.keys() & _OF_SYSTEM:
            columns[name] = columns[name] * growth
        if self._spec.service and "p99_ms" in columns:  # which the engines keep to the target
            columns["p99_ms"] = columns["p99_ms"].clip(max=self._spec.service.p99_ms)
        meets_clock = drawn["frequency_mhz"] <= drawn["max_frequency_mhz"]
        return columns | {"fits": meets_clock[:-1] & (drawn["device_share"][:-1] * growth <= 1)}


def lead(pair: Scenarios, column: str) -> Lead:
    """Of the first of two designs over the second, wherever both have a value."""
    draws = pair.draw()
    costs, _ = pair.judged(column, np.vstack([0 * draws[:1], draws]))
    drawn = _ahead(*costs[(costs < _OUT).all(axis=1)].T)
    low, high = np.quantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    shares = (drawn[0], low, high, np.mean(drawn > _TIE))
    return Lead(*(round(float(each), 6) for each in shares))


def odds(spec: Spec, designs: pd.DataFrame, bills: Bills, ranked: Sequence[int]) -> Odds:
    """By the first objective, among designs that are given with the winner first."""
    column = spec.objectives[0]
    rows, costs = np.empty(0, int), np.empty((DRAWS, 0))
    for start in range(0, len(ranked), _DESIGNS_AT_ONCE):
        more = Scenarios(spec, designs, bills, ranked[start : start + _DESIGNS_AT_ONCE])
        rows = np.append(rows, ranked[start : start + _DESIGNS_AT_ONCE])
        costs = np.hstack([costs, _qualified(more, column, more.draw())])
        contending = _within(costs, NEAR).any(axis=0) | (rows == ranked[0])
        rows, costs = rows[contending], costs[:, contending]

    best, near = _within(costs, _TIE), _within(costs, NEAR)
    chances = (best / best.sum(axis=1, keepdims=True).clip(min=1)).mean(axis=0)  # a tie is shared
    masks = [int.from_bytes(np.packbits(each).tobytes()) for each in near.T]
    won = int(near.any(axis=1).sum())
    chosen = fewest_covering(masks, math.ceil(CONFIDENCE * won)) if won else [0]
    likeliest = [0, *(1 + np.argsort(-near[:, 1:].sum(axis=0), kind="stable"))][:_DESIGNS_AT_ONCE]
    field = Scenarios(spec, designs, bills, rows[likeliest].tolist())
    upsets, risks = _at_the_ends(field, rows[likeliest], column)
    return Odds(
        dict(zip(rows.tolist(), chances.tolist(), strict=True)),
        rows[chosen].tolist(),
        float(near[:, chosen].any(axis=1).sum() / max(won, 1)),
        upsets,
        float((costs[:, 0] < _OUT).mean()),
        risks,
    )


def _qualified(field: Scenarios, column: str, draws: np.ndarray) -> np.ndarray:
    costs, allowed = field.judged(column, draws)
    return np.where(allowed, costs, _OUT)


def _at_the_ends(field: Scenarios, rows: np.ndarray, column: str) -> tuple[list[Upset], list[Risk]]:
    """The winner is the first of the field."""
    upsets: dict[str, Upset] = {}
    risks = []
    for end, sign in (("dear", 1), ("cheap", -1)):
        costs = _qualified(field, column, sign * np.eye(len(field.prices)))
        for price, at_end in zip(field.prices, costs, strict=True):
            best = rows[_within(at_end[None], _TIE)[0]][:1].tolist()
            gain = float(_ahead(at_end.min(), at_end[0]))
            if at_end[0] == _OUT:
                risks.append(Risk(price, end, best[0] if best else None))
            elif gain > (upsets[price].lead if price in upsets else _TIE):
                upsets[price] = Upset(price, end, best[0], round(gain, 6))
    risks.sort(key=lambda each: each.design is not None)
    return sorted(upsets.values(), key=lambda each: (-each.lead, each.price)), risks


def _within(costs: np.ndarray, share: float) -> np.ndarray:
    best = costs.min(axis=1, keepdims=True)
    return np.asarray((costs <= best + share * abs(best)) & (costs < _OUT))


def _ahead(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    scale = np.where(theirs == 0, abs(ours), abs(theirs))
    return np.asarray((theirs - ours) / np.where(scale == 0, 1, scale))
