"""The model's write log: each word written to each memory, with its cycle and its data."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from frodosim.simulation.accelerator import Recording
from frodosim.simulation.trial import Trial

COLUMNS = ("cycle", "memory", "address", "data")

# What a write does to a lane of its word.
UNDEFINED, KEPT, WRITTEN = 0, 1, 2  # leaves it never written; leaves it as it was; sets it

_CYCLES_A_CHUNK = 16_384


class Words(NamedTuple):
    """One memory's accesses, a row for each, in order of cycle and then of address."""

    cycle: NDArray[np.int32]
    address: NDArray[np.int32]
    data: NDArray[np.uint16]  # rows × lanes
    lane_state: NDArray[np.uint8]  # rows × lanes

    @classmethod
    def of(cls, log: Mapping[str, Any]) -> "Words":
        """From one memory's entry in an outcome's `write_log` or `read_log`."""
        ties = np.flatnonzero(np.diff(log["cycle"]) == 0)
        if (log["address"][ties] > log["address"][ties + 1]).any():
            order = np.lexsort((log["address"], log["cycle"]))
            log = {name: column[order] for name, column in log.items()}
        data, first = log["data"], log["first_lane"][:, np.newaxis]
        lanes = np.arange(data.shape[1])
        state = np.broadcast_to(np.uint8(WRITTEN), data.shape)
        if (log["lanes"] < len(lanes)).any():
            index, off_step = np.divmod(lanes - first, log["lane_step"][:, np.newaxis])
            touched = (index >= 0) & (index < log["lanes"][:, np.newaxis]) & (off_step == 0)
            state = touched * np.uint8(WRITTEN)
        return cls(log["cycle"], log["address"], data, state)

    def as_stored(self) -> "Words":
        """With each word as it stands after its write: other lanes keep what they last got."""
        if (self.lane_state == WRITTEN).all():
            return self
        data, state = self.data.copy(), self.lane_state.copy()
        by_word = np.argsort(self.address, kind="stable")
        address, position = self.address[by_word], np.arange(len(by_word))
        for lane in range(data.shape[1]):
            written = state[by_word, lane] == WRITTEN
            last = np.maximum.accumulate(np.where(written, position, -1))
            kept = ~written & (last >= 0) & (address[last] == address)
            data[by_word[kept], lane] = data[by_word[last[kept]], lane]
            state[by_word[kept], lane] = KEPT
        return self._replace(data=data, lane_state=state)


def model_writes(trial: Trial) -> dict[str, Words]:
    """Runs the operation again, and gives the words of each of the design's memories as stored."""
    log = trial.replay("cycle", Recording(words=True)).outcome.write_log
    return {memory: Words.of(columns).as_stored() for memory, columns in log.items()}


def render(writes: Mapping[str, Words], begin: int, end: int) -> Iterator[bytes]:
    """The CSV table of the cycles from `begin` up to `end`, in pieces."""
    yield ",".join(COLUMNS).encode() + b"\n"
    for first in range(begin, end, _CYCLES_A_CHUNK):
        cycles: list[int] = []
        lines: list[str] = []
        for memory, words in writes.items():
            rows = slice(*np.searchsorted(words.cycle, [first, min(end, first + _CYCLES_A_CHUNK)]))
            own = words.cycle[rows].tolist()
            cells = zip(own, words.address[rows].tolist(), hex_words(words.data[rows]), strict=True)
            lines += [f"{cycle},{memory},{address},{data}\n" for cycle, address, data in cells]
            cycles += own
        yield "".join([lines[i] for i in np.argsort(cycles, kind="stable").tolist()]).encode()


def hex_words(data: NDArray[np.uint16]) -> list[str]:
    """Each row in hex, with lane 0 in the lowest bits."""
    return data[:, ::-1].astype(">u2").tobytes().hex(" ", 2 * data.shape[1]).split()
