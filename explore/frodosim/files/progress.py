"""Progress of long work, on stderr: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Collection, Iterator
from typing import Self, TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 0.5  # work that ends sooner shows nothing
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10.0
_BAR_WIDTH = 24


class Progress:
    """`with Progress("sweep", total) as progress:`, then `progress.advance()`."""

    def __init__(self, label: str, total: int, *, done: int = 0, enabled: bool = True) -> None:
        self._label, self._total, self._done, self._done_before = label, total, done, done
        self._enabled, self._drawn = enabled, False
        self._start = time.monotonic()
        self._due = self._start + _QUIET_SECONDS

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        now = time.monotonic()
        if not self._enabled or now < self._due or self._done <= self._done_before:
            return
        left = (now - self._start) * (self._total - self._done) / (self._done - self._done_before)
        minutes, seconds = divmod(round(max(left, 0)), 60)
        counts = f"{self._done:,}/{self._total:,}, {minutes}:{seconds:02} left"
        if sys.stderr.isatty():
            bar = "━" * (_BAR_WIDTH * self._done // max(self._total, self._done))
            sys.stderr.write(f"\r{self._label} {bar:·<{_BAR_WIDTH}} {counts}\x1b[K")
            self._due, self._drawn = now + _REDRAW_SECONDS, True
        else:
            sys.stderr.write(f"{self._label}: {counts}\n")
            self._due = now + _LOG_SECONDS
        sys.stderr.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def track(items: Collection[T], label: str, *, enabled: bool = True) -> Iterator[T]:
    """Yields the items, showing how many are done."""
    with Progress(label, len(items), enabled=enabled) as progress:
        for item in items:
            yield item
            progress.advance()
