"""A quantity between and beyond a few measured points, through each of them exactly."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Collection, Iterable
from statistics import fmean, linear_regression


class Curve:
    """Straight between the points. Measurements at the same x count as their mean."""

    def __init__(self, points: Iterable[tuple[float, float]]) -> None:
        measured = list(points)
        self._xs = sorted({x for x, _ in measured})
        self._ys = [fmean(y for at, y in measured if at == x) for x in self._xs]
        xs, ys = self._xs, self._ys
        if len(xs) == 1:
            self._slope, self._at_zero = 0.0, ys[0]
            return
        slope, intercept = linear_regression(xs, ys)
        # Both ends err on the dear side: growth does not slow, and nothing falls below zero.
        self._slope = max(0.0, slope, (ys[-1] - ys[-2]) / (xs[-1] - xs[-2]))
        self._at_zero = min(max(intercept, 0.0), ys[0])

    def held(self, x: float) -> float:
        """For ratios, which have no reason to go on growing: the end values hold outside."""
        xs, ys = self._xs, self._ys
        if x <= xs[0]:
            return ys[0]
        if x >= xs[-1]:
            return ys[-1]
        right = bisect_left(xs, x)
        share = (xs[right] - x) / (xs[right] - xs[right - 1])
        return ys[right] + share * (ys[right - 1] - ys[right])

    def extended(self, x: float) -> float:
        """For sizes and delays: outside the points it follows their trend."""
        if x < self._xs[0]:
            return self._at_zero + (self._ys[0] - self._at_zero) * x / self._xs[0]
        return self.held(x) + self._slope * max(0.0, x - self._xs[-1])


def doublings_outside(x: float, measured: Collection[float]) -> float:
    """How far x is from the measured range, in factors of two. Zero inside it."""
    return max(0.0, math.log2(min(measured) / x), math.log2(x / max(measured)))
