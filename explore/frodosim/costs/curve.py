"""The one rule between measured rows, and the one beyond them."""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterable
from statistics import fmean, linear_regression


class Curve:
    """Through each point, and straight between them. Points at the same x count as their mean."""

    def __init__(self, points: Iterable[tuple[float, float]]) -> None:
        measured = list(points)
        self.xs = xs = sorted({x for x, _ in measured})
        self._ys = ys = [fmean(y for at, y in measured if at == x) for x in xs]
        self._below = self._above = 0.0
        if len(xs) > 1:
            first, last = ((ys[i + 1] - ys[i]) / (xs[i + 1] - xs[i]) for i in (0, -2))
            self._below = min(max(0.0, first), ys[0] / xs[0])
            self._above = max(0.0, last, linear_regression(xs, ys).slope)

    def held(self, x: float) -> float:
        """For ratios, which have no reason to go on growing: the end values hold outside."""
        xs, ys = self.xs, self._ys
        if not xs[0] < x < xs[-1]:
            return ys[0] if x <= xs[0] else ys[-1]
        right = bisect_left(xs, x)
        share = (xs[right] - x) / (xs[right] - xs[right - 1])
        return ys[right] + share * (ys[right - 1] - ys[right])

    def extended(self, x: float) -> float:
        """For sizes and delays. It errs high: growth never slows, and no fall is over pro rata."""
        under, over = max(0.0, self.xs[0] - x), max(0.0, x - self.xs[-1])
        return self.held(x) - self._below * under + self._above * over


def doublings_outside(x: float, measured: Collection[float]) -> float:
    """How far x is from the measured range, in factors of two. Zero inside it."""
    return max(0.0, math.log2(min(measured) / x), math.log2(x / max(measured)))
