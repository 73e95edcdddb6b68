"""Reads a write log in batches, so that one of millions of rows needs little memory.

Rows in the monitor's own plain form are split in bulk, which is several times as fast. Any other
form goes through the general table reader.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from frodosim.errors import InputError, located, quoted, suggest
from frodosim.files import StrPath
from frodosim.files.arguments import as_path
from frodosim.files.reading import stream_lines
from frodosim.files.table_rows import TableReader
from frodosim.files.tables import parse_count
from frodosim.rtl.messages import Messages, memory_name
from frodosim.traces.write_log import COLUMNS

MARKS = ("start", "done")  # in place of a memory's name: the operation's first cycle, and its end

_HEADER = ",".join(COLUMNS).encode() + b"\n"
_BATCH_BYTES = 1 << 20
_BATCH_ROWS = 8192
_LAST_NUMBER = 10**18
_PLAIN_ROWS = re.compile(
    rb"(?:\d{1,18}+,(?:\w++,\d{1,18}+,(?!0x)[\da-fx?]++|(?:start|done),,)\n)*+"
)
_HEX = re.compile(r"(?:0x|\d*'h|')?([\da-fxz?]+)")


class Rows(NamedTuple):
    """Some of one memory's rows, in the log's order."""

    line: NDArray[np.int64]
    cycle: NDArray[np.int64]
    address: NDArray[np.int64]
    data: NDArray[np.uint16]  # rows × lanes
    unknown: NDArray[np.bool_]  # rows × lanes: the lane has an x, a z or a ?
    spoiled: NDArray[np.bool_]  # rows × lanes: a ?, for a lane that may not have kept its value

    def take(self, rows: slice | NDArray[np.int64]) -> "Rows":
        columns: list[Any] = list(self)
        return Rows(*(column[rows] for column in columns))


def joined(pieces: Iterable[Rows]) -> Rows:
    columns: list[Any] = [np.concatenate(column) for column in zip(*pieces, strict=True)]
    return Rows(*columns)


Batch = dict[str, Rows]  # by memory or mark
Lanes = Mapping[str, int]  # of each memory's word; 0 for a memory that is passed over


def read_log(path: StrPath, lanes: Lanes, notes: list[str], messages: Messages) -> Iterator[Batch]:
    """The log's rows. Those before a bad line are given before it is refused."""
    read = 0
    if as_path(path).is_file():  # a pipe cannot be read twice
        try:
            with as_path(path).open("rb") as file:
                for batch in read_plain(file, lanes):
                    read = max((int(rows.line[-1]) for rows in batch.values()), default=read)
                    yield batch
            return
        except (InputError, OSError):
            pass  # the general reader takes over, or names the cause
    yield from _read_any(path, lanes, notes, messages, after=read)


def read_plain(file: BinaryIO, lanes: Lanes) -> Iterator[Batch]:
    """The rows of a log exactly as the monitor writes it."""
    if file.readline(len(_HEADER)) != _HEADER:
        raise InputError("the write log has no header.")
    line = 2
    while text := file.read(_BATCH_BYTES) + file.readline(_BATCH_BYTES):
        whole = match.end() if (match := _PLAIN_ROWS.match(text)) else 0
        cells = text[:whole].decode().replace("\n", ",").split(",")[:-1]
        count = len(cells) // len(COLUMNS)
        cycles, memories, addresses, data = (cells[i :: len(COLUMNS)] for i in range(len(COLUMNS)))
        lines = np.arange(line, line + count)
        yield _batch(lines, _numbers(cycles), memories, _numbers(addresses), data, lanes)
        line += count
        if whole < len(text):
            raise InputError(f"line {line} of the write log is not a whole row.")


def _read_any(
    path: StrPath, lanes: Lanes, notes: list[str], messages: Messages, after: int
) -> Iterator[Batch]:
    rows: list[tuple[int, int, str, int, str]] = []
    try:
        with closing(stream_lines(path)) as lines:
            table = TableReader(messages.blanked(lines, {*lanes, *MARKS}), COLUMNS, path)
            for line, cells in table.rows:
                if line <= after:
                    continue
                with located(f"{path}, line {line}"):
                    rows.append((line, *_row(cells, lanes)))
                if len(rows) == _BATCH_ROWS:
                    yield _batch_of(rows, lanes)
                    rows = []
            notes += islice(table.notes, 10)
    except InputError:
        yield _batch_of(rows, lanes)
        raise
    yield _batch_of(rows, lanes)


def _row(cells: Mapping[str, str], lanes: Lanes) -> tuple[int, str, int, str]:
    memory = memory_name(cells["memory"])
    if memory in MARKS or lanes.get(memory) == 0:
        return _number(cells["cycle"]), memory, 0, ""
    if empty := [column for column in COLUMNS if not cells[column]]:
        raise InputError(f"the row has no {empty[0]}. Was the log cut short?")
    if memory not in lanes:
        raise _unknown_memory(cells["memory"], lanes)
    word = cells["data"].lower().replace("_", "").replace(" ", "")
    if not (digits := _HEX.fullmatch(word)):
        as_number = re.fullmatch(r"[\d.,]+(e\+\d+)?", word)
        hint = " A spreadsheet has made it a number: import that column as text." * bool(as_number)
        raise InputError(f"the data {quoted(cells['data'])} are not in hex.{hint}")
    data = _fitted(digits[1].replace("z", "x"), lanes[memory], memory)
    return _number(cells["cycle"]), memory, _number(cells["address"]), data


def _number(cell: str) -> int:
    if cell.isascii() and cell.isdigit() and len(cell) < 19:
        return int(cell)
    in_hex = re.fullmatch(r"(?:0x|\d*'h)([\da-f]{1,16})", cell.lower())
    if (number := int(in_hex[1], 16) if in_hex else parse_count(cell)) >= _LAST_NUMBER:
        raise InputError(f"{quoted(cell)} is too large for a cycle or an address.")
    return number


def _numbers(cells: list[str]) -> NDArray[np.int64]:
    return np.array([int(cell or 0) for cell in cells], np.int64)


def _unknown_memory(name: str, lanes: Lanes) -> InputError:
    hint = suggest(name, lanes) or f" It has {', '.join(lanes)}."
    return InputError(
        f"the design has no memory {quoted(name)}.{hint} To pass over its rows, use --ignore."
    )


def _fitted(digits: str, lanes: int, memory: str) -> str:
    """Extended to the word's width as Verilog would, or cut to it if that loses nothing."""
    width = 4 * lanes
    if digits[:-width].strip("0x"):
        raise InputError(
            f"the data have {len(digits)} hex digits, but a word of {memory} has {width} in this "
            "design. Is the log from another design, or in binary or decimal?"
        )
    return digits[-width:].rjust(width, "x" if digits[0] == "x" else "0")


def _batch_of(rows: Sequence[tuple[int, int, str, int, str]], lanes: Lanes) -> Batch:
    if not rows:
        return {}
    lines, cycles, memories, addresses, data = zip(*rows, strict=True)
    return _batch(np.array(lines), np.array(cycles), memories, np.array(addresses), data, lanes)


def _batch(
    lines: NDArray[np.int64],
    cycles: NDArray[np.int64],
    memories: Sequence[str],
    addresses: NDArray[np.int64],
    data: Sequence[str],
    lanes: Lanes,
) -> Batch:
    codes = {memory: code for code, memory in enumerate(dict.fromkeys(memories))}
    coded = np.fromiter(map(codes.__getitem__, memories), np.int32, len(memories))
    batch = {}
    for memory, code in codes.items():
        if memory not in lanes and memory not in MARKS:
            raise _unknown_memory(memory, lanes)
        own = np.flatnonzero(coded == code)
        words = _words(map(data.__getitem__, own.tolist()), len(own), lanes.get(memory, 0), memory)
        batch[memory] = Rows(lines[own], cycles[own], addresses[own], *words)
    return batch


def _words(
    cells: Iterable[str], count: int, lanes: int, memory: str
) -> tuple[NDArray[np.uint16], NDArray[np.bool_], NDArray[np.bool_]]:
    words = list(cells) if lanes else []
    if set(map(len, words)) != {4 * lanes}:
        words = [_fitted(word, lanes, memory) for word in words]
    text = "".join(words)
    known = bytes.fromhex(text.replace("x", "0").replace("?", "0"))
    data = np.frombuffer(known, ">u2").astype(np.uint16).reshape(count, lanes)[:, ::-1]
    digits = np.frombuffer(text.encode(), np.uint8)
    left_alone, spoiled = (
        ((digits == ord(mark)).view(np.uint32) != 0).reshape(count, lanes)[:, ::-1] for mark in "x?"
    )
    return data, left_alone | spoiled, spoiled
