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

_UNKNOWN = -1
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

    def changes(self, begin: int) -> tuple[NDArray[np.int64], NDArray[np.object_]]:
        """The cycle and the line of each change, starting with the value at `begin`."""
        rest = 0 if self.signal.width == 1 or self.signal.labels else _UNKNOWN
        spans = merged(self.signal.spans)
        cycles = np.append(begin, spans[:, :2].ravel())
        values = np.full(len(cycles), rest)
        values[1::2] = spans[:, 2]
        lasting = np.append(cycles[:-1] != cycles[1:], True)
        distinct, index = np.unique(values[lasting], return_inverse=True)
        lines = np.array([self.line(value) for value in distinct.tolist()], dtype=object)
        return cycles[lasting], lines[index]


def render(trace: Trace) -> str:
    variables = list(_variables(trace))
    changes = [variable.changes(trace.begin) for variable in variables]
    title = re.sub(r"[^ -#%-~]", "?", trace.title.replace(" ·", ","))  # ASCII, and no $end
    return "".join(
        [
            f"$comment {title}. One nanosecond is one cycle. $end\n",
            "$version frodosim $end\n$timescale 1ns $end\n$scope module frodosim $end\n",
            *_declarations(variables, depth=0),
            f"$upscope $end\n$enddefinitions $end\n#{trace.begin}\n$dumpvars\n",
            *(lines[0] for _, lines in changes),
            "$end\n",
            _in_order([(cycles[1:], lines[1:]) for cycles, lines in changes], trace.end),
        ]
    )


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


def _in_order(changes: list[tuple[NDArray[np.int64], NDArray[np.object_]]], end: int) -> str:
    """All lines by cycle, each cycle's after its time stamp."""
    times = np.unique(np.concatenate([[end], *(cycles for cycles, _ in changes)]))
    stamps = np.array([f"#{time}\n" for time in times.tolist()], dtype=object)
    order = np.argsort(np.concatenate([times, *(cycles for cycles, _ in changes)]), kind="stable")
    return "".join(np.concatenate([stamps, *(lines for _, lines in changes)])[order].tolist())
