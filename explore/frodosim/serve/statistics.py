"""Means and percentiles of one run, with their sampling errors.

One request's wait says much about the next one's, so the usual formula would be far too hopeful.
The errors come from the means of consecutive batches, which are nearly independent.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

BATCHES = 20
LONGEST_RUN = 160_000  # requests, with which a sizing tries to settle its error
_STUDENT_T = 2.093  # two-sided 95%, with BATCHES - 1 degrees of freedom
# Nearer to the capacity than this, even the longest run is too short.
HIGHEST_SETTLED_LOAD = 1 - math.sqrt(10 * BATCHES / LONGEST_RUN)


def rank(count: int, percent: float) -> int:
    """How many of the smallest values make up that share: the percentile is the last of them."""
    return min(count, max(1, math.ceil(round(count * percent / 100, 6))))


def percentile(values: NDArray[Any], percent: float) -> float:
    index = rank(len(values), percent) - 1
    return float(np.partition(values, index)[index])


def mean_error(values: NDArray[Any]) -> float | None:
    """Half the width of the mean's 95% confidence interval. None for too few values."""
    if len(values) < 5 * BATCHES:
        return None
    means = [batch.mean() for batch in np.array_split(values, BATCHES)]
    return _STUDENT_T * float(np.std(means, ddof=1)) / math.sqrt(BATCHES)


def percentile_error(values: NDArray[Any], percent: float) -> float | None:
    """The same, by Woodruff's method: the error of the share beyond it, read off the values.

    None if too few values lie beyond the percentile to tell.
    """
    middle = percentile(values, percent)
    spread = mean_error(values > middle)
    if spread is None or len(values) - rank(len(values), percent) < BATCHES:
        return None
    ends = (percentile(values, percent + side * 100 * spread) for side in (-1, 1))
    return max(abs(end - middle) for end in ends)


def requests_to_settle(load: float, engines: int) -> float:
    """A batch should be ten times the system's memory: its queue's, or a request an engine."""
    return 10 * BATCHES * max(1 / (1 - load) ** 2, engines, 10)


def is_settled_under(value: float, error: float, limit: float, length: float) -> bool:
    """`length` is the run's, in `requests_to_settle`.

    A short run can miss the rare long queues that make a percentile, and then understates both
    it and its error. So the shorter the run, the more of its errors must fit under the limit.
    """
    return length >= 1 and value + error * max(1, 4 / math.sqrt(length)) <= limit
