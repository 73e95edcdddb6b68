"""What a trace holds: named signals on one time base, whatever format they are written in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from frodosim import _core
from frodosim.traces.write_log import Words

Spans = NDArray[np.int64]  # rows of (begin, end, value); `end` is not in the span


@dataclass(frozen=True)
class Signal:
    """A wire. Outside its spans a one-bit or labelled signal is 0, and any other is unknown."""

    spans: Spans
    width: int = 1
    labels: tuple[str, ...] = ()  # of the values 1, 2, ...
    caption: str = "{}"  # how a viewer names one of its values
    waveform_only: bool = False  # too fine for a timeline
    words: Words | None = None  # of a data bus, whose values are their row numbers

    def name_of(self, value: int) -> str:
        return self.labels[value - 1] if self.labels else self.caption.format(value)


class Trace:
    """Signals by dotted name, cut to a window of cycles. Adding to a name again extends it."""

    def __init__(self, title: str, window: tuple[int, int] | None = None) -> None:
        self.title = title
        self._window = window or (0, np.iinfo(np.int64).max)
        self._last_cycle = 0
        self._parts: dict[str, list[Signal]] = {}

    @property
    def begin(self) -> int:
        return self._window[0]

    @property
    def end(self) -> int:
        return max(self.begin, min(self._window[1], self._last_cycle))

    def add(
        self,
        name: str,
        spans: Sequence[tuple[int, int, int]] | Spans,
        *,
        width: int = 1,
        caption: str = "{}",
        waveform_only: bool = False,
        offset: int = 0,
    ) -> None:
        """Add (begin, end, value) spans that do not overlap, `offset` cycles later."""
        self._keep(name, Signal(_array(spans), width, (), caption, waveform_only), offset)

    def add_labelled(
        self,
        name: str,
        spans: Iterable[tuple[int, int, str]],
        *,
        labels: Iterable[str] = (),
        offset: int = 0,
    ) -> None:
        """Add a signal whose values are names. `labels` fixes the codes of those that it lists."""
        earlier = self._parts[name][-1].labels if name in self._parts else ()
        codes: dict[str, int] = {}
        for label in (*earlier, *labels):
            codes.setdefault(label, len(codes) + 1)
        coded = [(b, e, codes.setdefault(label, len(codes) + 1)) for b, e, label in spans]
        width = max(1, len(codes).bit_length())
        self._keep(name, Signal(_array(coded), width, tuple(codes)), offset)

    def add_operation(self, outcome: _core.Outcome, offset: int = 0) -> None:
        """Add what a run recorded, as if it had started in cycle `offset`."""
        self.add("controller.busy", [(0, outcome.cycles, 1)], waveform_only=True, offset=offset)
        phases, stalls = outcome.phase_spans, outcome.stall_spans
        self.add_labelled("controller.phase", phases, labels=_core.PHASES, offset=offset)
        self.add_labelled("controller.stall", stalls, labels=_core.STALLS, offset=offset)
        steps = outcome.steps
        for unit in dict.fromkeys(step.unit for step in steps):
            own = [(step.begin, step.end, step.name) for step in steps if step.unit == unit]
            self.add_labelled(f"controller.{unit}_step", own, offset=offset)
        for name, spans in outcome.tracks.items():
            self._add_track(name, _array(spans), offset)
        for memory, log in outcome.access_log.items():
            self._add_accesses(memory, log, offset)

    def add_data(self, memory: str, port: str, words: Words, delay: int = 0) -> None:
        """Add the bus of a memory's `port`, "read" or "write", `delay` cycles after its address."""
        cycle = words.cycle.astype(np.int64) + delay
        spans = np.column_stack([cycle, cycle + 1, np.arange(len(cycle))])
        bus = Signal(spans, 16 * words.data.shape[1], waveform_only=True, words=words)
        for name, own in _by_port(port, cycle):
            self._keep(f"{memory}.{name}_data", replace(bus, spans=spans[own]), offset=0)

    def signals(self) -> dict[str, Signal]:
        """Every signal whole, with its spans in order of time."""
        whole = {}
        for name, parts in self._parts.items():
            spans = np.concatenate([part.spans for part in parts])
            spans = spans[np.argsort(spans[:, 0], kind="stable")]
            whole[name] = replace(parts[-1], spans=spans, width=max(p.width for p in parts))
        return whole

    def _keep(self, name: str, signal: Signal, offset: int) -> None:
        spans = signal.spans + np.array([offset, offset, 0])
        self._last_cycle = max(self._last_cycle, int(spans[:, 1].max(initial=0)))
        spans[:, :2] = spans[:, :2].clip(*self._window)
        kept = replace(signal, spans=spans[spans[:, 0] < spans[:, 1]])
        self._parts.setdefault(name, []).append(kept)

    def _add_track(self, name: str, spans: Spans, offset: int) -> None:
        block, _, wire = name.partition(".")
        high = np.column_stack([spans[:, :2], np.ones(len(spans), np.int64)])
        self.add(f"{block}.{wire or 'busy'}", high, waveform_only=bool(wire), offset=offset)
        if wire not in ("fill", "read"):
            return
        self.add(f"{name}_row", spans, width=16, caption="row {}", offset=offset)
        if wire == "read" and block.startswith("row_buffer"):
            buffer = int(block.removeprefix("row_buffer"))
            select = high * np.array([1, 1, buffer])
            self.add("controller.buffer_select", select, width=5, waveform_only=True, offset=offset)

    def _add_accesses(self, memory: str, log: bytes, offset: int) -> None:
        records = np.frombuffer(log, np.int32).reshape(-1, 3)
        for is_write, port in enumerate(("read", "write")):
            own = records[records[:, 2] == is_write].astype(np.int64)
            own = own[np.lexsort((own[:, 1], own[:, 0]))]
            for name, rows in _by_port(port, own[:, 0]):
                self._add_port(f"{memory}.{name}", own[rows], offset)

    def _add_port(self, port: str, records: Spans, offset: int) -> None:
        cycle, address, _ = records.T
        for wire, values, width in (("enable", np.ones_like(cycle), 1), ("address", address, 16)):
            spans = merged(np.column_stack([cycle, cycle + 1, values]))
            self.add(f"{port}_{wire}", spans, width=width, waveform_only=True, offset=offset)


def merged(spans: Spans) -> Spans:
    """Join each run of spans that touch and have one value."""
    if len(spans) == 0:
        return spans
    apart = (spans[1:, 0] != spans[:-1, 1]) | (spans[1:, 2] != spans[:-1, 2])
    first, last = np.append(True, apart), np.append(apart, True)
    return np.column_stack([spans[first, 0], spans[last, 1], spans[first, 2]])


def _by_port(port: str, cycles: NDArray[np.int64]) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """Each port's name and its accesses. A second access in a cycle goes to a second port."""
    second = np.diff(cycles, prepend=-1) == 0
    yield port, ~second
    if second.any():
        yield f"second_{port}", second


def _array(spans: Sequence[tuple[int, int, int]] | Spans) -> Spans:
    return np.asarray(spans, dtype=np.int64).reshape(-1, 3)
