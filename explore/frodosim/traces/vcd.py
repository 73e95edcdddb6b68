"""A trace as a value change dump (IEEE 1364), in which one nanosecond stands for one cycle.

The changes are sorted and formatted as arrays: a full trace has millions of them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from frodosim.traces.signals import Signal, Trace, merged
from frodosim.traces.write_log import WRITTEN, Words

Numbers = NDArray[np.int64]

_UNKNOWN = -1
_TIMES_A_PIECE = 16_384
_FIRST_CODE, _CODES = ord("a"), 26


@dataclass(frozen=True)
class _Variable:
    path: tuple[str, ...]
    signal: Signal
    code: str
    as_text: bool  # the label in ASCII, as RTL shows a state's name in any viewer

    @property
    def width(self) -> int:
        longest = max((len(label.encode()) for label in self.signal.labels), default=0)
        return 8 * longest if self.as_text else self.signal.width

    def line(self, value: int) -> str:
        if self.as_text and value:
            value = int.from_bytes(self.signal.name_of(value).encode(), "big")
        if self.width == 1:
            return f"{value}{self.code}\n"
        return f"bx {self.code}\n" if value == _UNKNOWN else f"b{value:b} {self.code}\n"

    def changes(self, begin: int) -> tuple[Numbers, Numbers]:
        """The cycle and the value of each change, starting with the value at `begin`."""
        rest = 0 if self.signal.width == 1 or self.signal.labels else _UNKNOWN
        spans = merged(self.signal.spans)
        cycles = np.append(begin, spans[:, :2].ravel())
        values = np.full(len(cycles), rest)
        values[1::2] = spans[:, 2]
        lasting = np.append(cycles[:-1] != cycles[1:], True)
        return cycles[lasting], values[lasting]

    def lines(self, values: Numbers) -> NDArray[np.object_]:
        if self.signal.words is None:
            distinct, index = np.unique(values, return_inverse=True)
            return np.array([self.line(value) for value in distinct.tolist()], dtype=object)[index]
        lines = np.full(len(values), self.line(_UNKNOWN), dtype=object)
        known = values != _UNKNOWN
        lines[known] = [
            f"b{bits} {self.code}\n" for bits in _bits(self.signal.words, values[known])
        ]
        return lines


def render(trace: Trace) -> Iterator[bytes]:
    """The file in pieces, since the data buses make it large."""
    variables = list(_variables(trace))
    changes = [(variable, *variable.changes(trace.begin)) for variable in variables]
    title = re.sub(r"[^ -#%-~]", "?", trace.title.replace(" ·", ","))  # ASCII, and no $end
    header = [
        f"$comment {title}. One nanosecond is one cycle. $end\n",
        "$version frodosim $end\n$timescale 1ns $end\n$scope module frodosim $end\n",
        *_declarations(variables, depth=0),
        f"$upscope $end\n$enddefinitions $end\n#{trace.begin}\n$dumpvars\n",
        *(variable.lines(values[:1])[0] for variable, _, values in changes),
        "$end\n",
    ]
    yield "".join(header).encode()

    times = np.unique(np.concatenate([[trace.end], *(cycles[1:] for _, cycles, _ in changes)]))
    for piece in np.split(times, range(_TIMES_A_PIECE, len(times), _TIMES_A_PIECE)):
        stamps = np.array([f"#{time}\n" for time in piece.tolist()], dtype=object)
        when, lines = [piece], [stamps]
        for variable, cycles, values in changes:
            first, last = 1 + np.searchsorted(cycles[1:], [piece[0], piece[-1] + 1])
            when.append(cycles[first:last])
            lines.append(variable.lines(values[first:last]))
        order = np.argsort(np.concatenate(when), kind="stable")
        yield "".join(np.concatenate(lines)[order].tolist()).encode()


def _bits(words: Words, rows: Numbers) -> list[str]:
    """Each word in binary, with x in the lanes that the access leaves out."""
    big_endian = np.ascontiguousarray(words.data[rows, ::-1], ">u2").view(np.uint8)
    digits = np.unpackbits(big_endian, axis=1) + ord("0")
    digits[np.repeat(words.lane_state[rows, ::-1] != WRITTEN, 16, axis=1)] = ord("x")
    text, width = digits.tobytes().decode(), digits.shape[1]
    return [text[start : start + width] for start in range(0, len(text), width)]


def _variables(trace: Trace) -> Iterator[_Variable]:
    count = 0
    for name, signal in sorted(trace.signals().items()):
        for as_text in (False, True) if signal.labels else (False,):
            path = re.sub(r"[^\w.]", "_", f"{name}_name" if as_text else name).split(".")
            yield _Variable(tuple(path), signal, _code(count), as_text)
            count += 1


def _code(number: int) -> str:
    more, digit = divmod(number, _CODES)
    return (_code(more - 1) if more else "") + chr(_FIRST_CODE + digit)


def _declarations(variables: list[_Variable], depth: int) -> Iterator[str]:
    for scope, group in groupby(variables, lambda variable: variable.path[:-1][depth : depth + 1]):
        if scope:
            yield f"$scope module {scope[0]} $end\n"
            yield from _declarations(list(group), depth + 1)
            yield "$upscope $end\n"
            continue
        for variable in group:
            bits = f" [{variable.width - 1}:0]" if variable.width > 1 else ""
            yield f"$var wire {variable.width} {variable.code} {variable.path[-1]}{bits} $end\n"
