"""Progress of long work, on stderr: a bar, or in a log a line now and then."""

import sys
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from tqdm.auto import tqdm

T = TypeVar("T")

_BAR: dict[str, Any] = {"leave": False}
_LOG: dict[str, Any] = {
    "mininterval": 10,
    "bar_format": "{desc}: {n:,}/{total:,}, {remaining} left\n",
}


class Progress(tqdm):  # type: ignore[type-arg]
    """`with Progress("sweep", total) as progress:`, then `progress.advance()`."""

    monitor_interval = 0  # no thread of its own, since a sweep forks
    advance = tqdm.update

    def __init__(self, label: str, total: int, *, done: int = 0, enabled: bool = True) -> None:
        style = _BAR if sys.stderr.isatty() or "ipykernel" in sys.modules else _LOG
        super().__init__(None, label, total, initial=done, disable=not enabled, delay=0.5, **style)


def track(items: Collection[T], label: str, *, enabled: bool = True) -> Iterator[T]:
    """Yields the items, showing how many are done."""
    with Progress(label, len(items), enabled=enabled) as progress:
        for item in items:
            yield item
            progress.advance()
