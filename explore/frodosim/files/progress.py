"""Progress of long work, on stderr: a bar, or in a log a line now and then."""

import sys
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from tqdm.auto import tqdm

T = TypeVar("T")

_LOG_SECONDS = 10
_LOG_LINE = "{desc}: {n:,}/{total:,}, {remaining} left"


class Progress(tqdm):  # type: ignore[type-arg]
    """`with Progress("sweep", total) as progress:`, then `progress.advance()`."""

    monitor_interval = 0  # no thread of its own, since a sweep forks
    advance = tqdm.update

    def __init__(self, label: str, total: int, *, done: int = 0, enabled: bool = True) -> None:
        self._in_log = not sys.stderr.isatty() and "ipykernel" not in sys.modules
        super().__init__(
            None, label, total, leave=False, initial=done, disable=not enabled, delay=0.5
        )

    def display(self, *args: Any, **keywords: Any) -> Any:
        if not self._in_log:
            return super().display(*args, **keywords)
        if not keywords:  # as it is drawn, and not as it is wiped
            self.mininterval, self.bar_format = _LOG_SECONDS, _LOG_LINE
            print(self.format_meter(**self.format_dict), file=sys.stderr, flush=True)
        return False


def track(items: Collection[T], label: str, *, enabled: bool = True) -> Iterator[T]:
    """Yields the items, showing how many are done."""
    with Progress(label, len(items), enabled=enabled) as progress:
        for item in items:
            yield item
            progress.advance()
