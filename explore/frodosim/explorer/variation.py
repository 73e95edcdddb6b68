"""Which knob matters: each axis's share of the variation in an objective.

The shares are Shapley effects. Take the axes in some order, and credit each with the variance that
knowing it explains beyond those before it; then average over the orders. They sum to 1 even where
invalid designs leave holes in the grid, and what two axes do only together is split between them.
"""

import math
from collections.abc import Sequence
from itertools import permutations

import numpy as np
import pandas as pd

_MOST_ORDERS = 720  # all those of six axes; with more axes, a seeded sample


def shares(designs: pd.DataFrame, axes: Sequence[str], columns: Sequence[str]) -> pd.DataFrame:
    """A row for each axis, and a column for each objective. One that never varies has zeros."""
    found = {}
    for column in columns:
        known = designs[(designs["status"] != "invalid") & designs[column].notna()]
        values = known[column].to_numpy(float)
        codes = [pd.factorize(known[axis])[0] for axis in axes]
        # In ratios, or the few slowest designs would make all the variance.
        found[column] = _effects(codes, np.log(values) if (values > 0).all() else values)
    return pd.DataFrame(found, index=pd.Index(axes, name="axis"), dtype=float).round(6)


def around(
    designs: pd.DataFrame, centre: int, axes: Sequence[str], columns: Sequence[str]
) -> pd.DataFrame:
    """For a search, which has no grid: each axis alone, with the others as at the centre."""
    differs = designs[list(axes)].ne(designs.loc[centre, list(axes)])
    near = (designs["status"] != "invalid") & (differs.sum(axis=1) <= 1)
    figures = designs.loc[near, list(columns)].astype(float)
    figures = figures.apply(lambda each: np.log(each) if (each > 0).all() else each)
    lines = (differs[axis][near] | (figures.index == centre) for axis in axes)
    table = pd.DataFrame([figures[line].var(ddof=0) for line in lines], columns=list(columns))
    return (table / table.sum()).fillna(0).set_axis(pd.Index(axes, name="axis")).round(6)


def _effects(codes: list[np.ndarray], values: np.ndarray) -> np.ndarray:
    effects = np.zeros(len(codes))
    if not codes or len(np.unique(values)) < 2:
        return effects
    centred = values - values.mean()
    explained: dict[frozenset[int], float] = {frozenset(): 0.0}

    def explains(axes: frozenset[int]) -> float:
        if axes not in explained:
            chosen = [codes[axis] for axis in sorted(axes)]
            cell = np.ravel_multi_index(chosen, [each.max() + 1 for each in chosen])
            sums, sizes = np.bincount(cell, centred), np.bincount(cell)
            explained[axes] = float((sums**2 / np.maximum(sizes, 1)).sum())
        return explained[axes]

    for order in _orders(len(codes)):
        for place, axis in enumerate(order):
            before = frozenset(order[:place])
            effects[axis] += explains(before | {axis}) - explains(before)
    return np.asarray(effects.clip(min=0) / effects.sum())


def _orders(count: int) -> list[tuple[int, ...]]:
    if math.factorial(count) <= _MOST_ORDERS:
        return list(permutations(range(count)))
    random = np.random.default_rng(0)
    half = [tuple(random.permutation(count).tolist()) for _ in range(_MOST_ORDERS // 2)]
    return half + [order[::-1] for order in half]
