"""The unit of time: hashlib squeezing the 640 rows of FrodoKEM-640's A."""

import hashlib
import os
from collections.abc import Callable
from statistics import harmonic_mean, median
from threading import Event, Thread
from time import thread_time
from typing import NamedTuple, TypeVar

_ROWS = 640
_ROW_BYTES = 1280
_SAMPLE_SECONDS = 0.25  # so that sampling takes about 2% of one core

T = TypeVar("T")


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    at_most: float | None  # the project's target
    seconds: float | None = None  # the time behind a ratio
    at_least: float | None = None  # the target, where more is better

    @property
    def met(self) -> bool | None:
        if self.at_least is not None:
            return self.value >= self.at_least
        return None if self.at_most is None else self.value <= self.at_most


def timed(work: Callable[[], object], clock: Callable[[], float] = thread_time) -> float:
    """Processor time by default: on a busy machine, wall time flatters the shorter of two jobs."""
    start = clock()
    work()
    return clock() - start


def yardstick(repeats: int = 1) -> float:
    """Its median time in seconds, now."""
    seed = os.urandom(16)
    inputs = [row.to_bytes(2, "little") + seed for row in range(_ROWS)]

    def squeeze() -> None:
        for message in inputs:
            hashlib.shake_128(message).digest(_ROW_BYTES)

    return median(timed(squeeze) for _ in range(repeats))


def beside_yardsticks(work: Callable[[], T]) -> tuple[T, float]:
    """Does long work in other processes, and gives the yardstick's time over the same seconds.

    A shared machine's speed can halve from one second to the next, so before and after will not do.
    """
    samples, over = [yardstick(repeats=3)], Event()

    def sample() -> None:
        while not over.wait(_SAMPLE_SECONDS):
            yardstick()  # the first after a sleep is slow, and would flatter the work
            samples.append(yardstick())

    Thread(target=sample).start()
    try:
        return work(), harmonic_mean(samples[:])
    finally:
        over.set()


def ratio(
    name: str,
    at_most: float | None,
    subject: Callable[[], float],
    repeats: int,
    reference: Callable[[], float] = yardstick,
    unit: str = "yardsticks",
) -> Figure:
    """The ratio of two median times. They take turns, so that a busy machine slows both."""
    pairs = [(subject(), reference()) for _ in range(repeats + 1)][1:]  # the first warms up
    ours, theirs = map(median, zip(*pairs, strict=True))
    return Figure(name, ours / theirs, unit, at_most, ours)
