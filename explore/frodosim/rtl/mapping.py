"""A map from a team's own memories to the model's, and a write log as seen through it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import gcd
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from frodosim.errors import InputError, located, quoted, suggest
from frodosim.files import StrPath, read_toml
from frodosim.files.schema import Section, must_be, validate
from frodosim.rtl.comparison import Comparison, Rules
from frodosim.rtl.contents import PHASE, PhaseComparison
from frodosim.rtl.log_reader import MARKS, Batch, Lanes, Rows, joined, read_log
from frodosim.rtl.messages import memory_name
from frodosim.rtl.verdict import Verdict
from frodosim.simulation.trial import Trial


def _names(given: object) -> object:
    listed = [given] if isinstance(given, str) else given
    if not isinstance(listed, list):
        return given
    return [memory_name(each) if isinstance(each, str) else each for each in listed]


_Names = Annotated[
    list[str], Field(min_length=1), BeforeValidator(_names), must_be("a name or a list of names")
]
_Address = Annotated[int, Field(ge=0, lt=1 << 48), must_be("a whole number from 0 up")]
_Count = Annotated[int, Field(ge=1, le=1024), must_be("a whole number from 1 to 1024")]


class Entry(Section):
    """The model's elements run through a word's lanes, then the banks, then the words."""

    model: Annotated[str, BeforeValidator(lambda name: str(name).strip().lower())]
    name: _Names | None = None  # in the log; several are interleaved banks
    offset: _Address = 0  # the address of the first word
    words: _Address = (1 << 48) - 1
    first_element: _Address = 0  # of the model's, in that word
    elements: _Count | None = None  # in a word of one bank
    element_bits: _Count = 16
    lane_bits: _Count | None = None  # from one element to the next, in the log's data


class Map(Section):
    compare: Literal["writes", "phases"] = "writes"
    interchangeable: list[_Names] = Field(default=[])
    memory: list[Entry] = Field(default=[])


def check_mapped(trial: Trial, log: StrPath, rules: Rules, path: StrPath) -> Verdict:
    table = read_toml(path)
    with located(path):
        given = validate(Map, table)
        bits = {
            each.model: min(e.element_bits for e in given.memory if e.model == each.model)
            for each in given.memory
        }
        if given.compare == "phases":
            comparison: Comparison = PhaseComparison(trial, rules, bits, given.interchangeable)
        elif given.interchangeable:
            raise InputError('interchangeable needs compare = "phases".')
        else:
            comparison = Comparison(trial, rules, bits)
        view = _View(given.memory, comparison.lanes, bits)
    comparison.add(view.of(read_log(log, view.lanes, comparison.notes, comparison.messages), log))
    return comparison.verdict()


class _View:
    """Read the log with words of `lanes`. A memory that the map leaves out is as in the model."""

    def __init__(self, entries: list[Entry], model: Lanes, bits: dict[str, int]) -> None:
        self._model, self._bits = model, bits
        self._banks: dict[str, list[tuple[Entry, int]]] = defaultdict(list)
        self.lanes = {name: lanes for name, lanes in model.items() if name not in bits}
        for number, entry in enumerate(entries, start=1):
            with located(f"memory {number}"):
                self._add(entry)
        for name, uses in self._banks.items():
            shapes = [self._shape(entry) for entry, _ in uses]
            self.lanes[name] = max(-(-elements * pitch // 16) for _, elements, pitch in shapes)

    def _add(self, entry: Entry) -> None:
        if entry.model not in self._model or entry.model == PHASE:
            hint = suggest(entry.model, self._model) or f" It has {', '.join(self._model)}."
            raise InputError(f"the design has no memory {quoted(entry.model)}.{hint}")
        names, word = entry.name or [entry.model], self._model[entry.model]
        if reserved := {*names} & {*MARKS, PHASE}:
            raise InputError(f"a log keeps the name {reserved.pop()} for its own rows.")
        if entry.elements is None and word % len(names):
            raise InputError(f"{len(names)} banks cannot share {word} lanes. Give `elements`.")
        if (entry.lane_bits or entry.element_bits) < entry.element_bits:
            raise InputError("lane_bits is less than element_bits.")
        for bank, name in enumerate(names):
            self._banks[name].append((entry, bank))

    def of(self, batches: Iterable[Batch], log: StrPath) -> Iterator[Batch]:
        """The whole log as one batch, since the parts of a word may be anywhere in it."""
        whole = defaultdict(list)
        for batch in batches:
            parts = defaultdict(list)
            for name, rows in batch.items():
                if name not in self._banks:
                    whole[name].append(rows)
                    continue
                with located(log):
                    for entry, bank, own in self._claims(name, rows):
                        parts[entry.model].append(self._split(own, entry, bank))
            for name, pieces in parts.items():
                whole[name].append(_merged(pieces))
        yield {
            name: (_merged if name in self._bits else joined)(pieces)
            for name, pieces in whole.items()
        }

    def _claims(self, name: str, rows: Rows) -> Iterator[tuple[Entry, int, Rows]]:
        """Each entry that has some of these rows, with its bank and those rows."""
        left = np.ones(len(rows.line), bool)
        for entry, bank in self._banks[name]:
            own = (rows.address >= entry.offset) & (rows.address < entry.offset + entry.words)
            left &= ~own
            if own.any() and self._model[entry.model]:
                yield entry, bank, rows.take(np.flatnonzero(own))
        if left.any() and self.lanes[name]:
            line, address = rows.line[left][0], rows.address[left][0]
            raise InputError(f"line {line}: the map has no place for {name}[{address}].")

    def _split(self, rows: Rows, entry: Entry, bank: int) -> Rows:
        """Rows of the model's memory, each with a part of a word of the log's."""
        word, (banks, elements, pitch) = self._model[entry.model], self._shape(entry)
        bits = min(self._bits[entry.model], 16)
        lowest = np.arange(elements) * pitch
        low, high = lowest // 16, (lowest + bits - 1) // 16
        pair = rows.data[:, high].astype(np.uint32) << 16 | rows.data[:, low]
        data = (pair >> (lowest % 16).astype(np.uint32) & (1 << bits) - 1).astype(np.uint16)
        flags = [each[:, low] | each[:, high] for each in (rows.unknown, rows.spoiled)]

        part = gcd(elements, word, entry.first_element)
        first = entry.first_element + ((rows.address - entry.offset) * banks + bank) * elements
        address, slot = np.divmod(np.add.outer(first, np.arange(0, elements, part)).ravel(), word)
        columns: list[Any] = [np.repeat(each, elements // part) for each in (rows.line, rows.cycle)]
        columns.append(address)
        for values, unwritten in zip((data, *flags), (0, True, False), strict=True):
            spread = np.full((len(address), word // part, part), unwritten, values.dtype)
            spread[np.arange(len(address)), slot // part] = values.reshape(-1, part)
            columns.append(spread.reshape(-1, word))
        return Rows(*columns)

    def _shape(self, entry: Entry) -> tuple[int, int, int]:
        """Its banks, the elements in a word of one, and the bits from an element to the next."""
        banks = len(entry.name or [entry.model])
        elements = entry.elements or self._model[entry.model] // banks
        return banks, elements, entry.lane_bits or entry.element_bits


def _merged(pieces: list[Rows]) -> Rows:
    """One row for each word and cycle. A lane that is written twice in a cycle is spoiled."""
    rows = joined(pieces)
    rows = rows.take(np.lexsort((rows.address, rows.cycle)))
    new = np.flatnonzero(np.diff(rows.cycle, prepend=-1) | np.diff(rows.address, prepend=-1))
    writes = np.add.reduceat(~rows.unknown, new, dtype=np.uint16)
    spoiled = np.logical_or.reduceat(rows.spoiled, new) | (writes > 1)
    data = np.bitwise_or.reduceat(rows.data * ~rows.unknown, new)
    return rows.take(new)._replace(data=data, unknown=spoiled | (writes == 0), spoiled=spoiled)
