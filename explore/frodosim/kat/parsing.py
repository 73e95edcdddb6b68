"""Parses known-answer text: the official form, and those of liboqs, PQClean and Botan."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from frodosim._core import ParameterSet
from frodosim.design import names
from frodosim.errors import InputError, located, quoted
from frodosim.kat.answers import FIELDS

MAX_RECORDS = 10_000
MAX_LINES = 1_000_000
MAX_LINE_CHARACTERS = 1_000_000

_FIELD = re.compile(r"(\w{1,40})\s*[=:](.*)")
_HEX = re.compile(r"[0-9A-Fa-f\s]+")
_DATA = re.compile(r"[0-9a-f]{65}|\b(seed|pk|sk|ct|ss)\W{1,9}(0x)?([0-9a-f] ?){16}", re.IGNORECASE)
_SET_NAME = re.compile(r"[#\[\s]*+(e?FrodoKEM\W?\d+\W?[a-z]+)[\]\s]*+", re.IGNORECASE)


class Record(NamedTuple):
    number: int  # its `count`, or else its place in its section
    line: int
    fields: dict[str, bytes]


class Section(NamedTuple):
    """Records of one parameter set."""

    named: ParameterSet | None  # by the header above them
    records: list[Record]


class _Draft(NamedTuple):
    header_line: int
    named: ParameterSet | None
    line: int
    texts: dict[str, list[str]]  # a long value may run over several lines


def parse(text: str, on_skip: Callable[[int], object] = lambda line: None) -> list[Section]:
    """Every record has all of its fields, or InputError says which has not.

    `on_skip` is given each line whose title or comment holds enough hex to be a record's.
    """
    if text.count("\n") > MAX_LINES:
        raise InputError(f"it is over the limit of {MAX_LINES:,} lines.")
    drafts: list[_Draft] = []
    for draft in _drafts(text.rstrip().split("\n"), on_skip):
        if len(drafts) == MAX_RECORDS:
            raise InputError(f"it is over the limit of {MAX_RECORDS:,} records.")
        drafts.append(draft)
    if not drafts:
        raise InputError("it has no records. A record has the lines seed, pk, sk, ct and ss.")

    sections: list[Section] = []
    for previous, draft in zip([None, *drafts], drafts, strict=False):
        count = _count(draft)
        if previous is None or previous.header_line != draft.header_line or count == 0:
            sections.append(Section(draft.named, []))
        records = sections[-1].records
        number = len(records) if count is None else count
        is_last = draft is drafts[-1]
        fields = {field: _value(draft, field, number, is_last) for field in FIELDS}
        records.append(Record(number, draft.line, fields))
    return sections


def _drafts(lines: list[str], on_skip: Callable[[int], object]) -> Iterator[_Draft]:
    """Each is yielded as it starts, and filled in as its lines follow."""
    header_line, named = 0, None
    draft: _Draft | None = None
    running: list[str] | None = None  # the value that a line of bare hex would continue
    for number, raw in enumerate(lines, start=1):
        if len(raw) > MAX_LINE_CHARACTERS:
            raise InputError(f"line {number} is longer than {MAX_LINE_CHARACTERS:,} characters.")
        line, unread = raw.strip(), ""
        if header := _SET_NAME.fullmatch(line):
            with located(f"line {number} fits no set"):
                header_line, named, running = number, names.parameter_set(header[1]), None
        elif not line or line.startswith(("#", "//")):
            unread = line
        elif (field := _FIELD.fullmatch(line)) and field[1].lower() in ("count", *FIELDS):
            name = field[1].lower()
            if not draft or draft.header_line != header_line or name in ("count", *draft.texts):
                draft = _Draft(header_line, named, number, {})
                yield draft
            value, _, unread = field[2].partition("#")
            running = draft.texts[name] = [value]
        elif running is not None and _HEX.fullmatch(line) and len(line) > 1:
            running.append(line)
        elif draft is None:  # before the first record, anything is a title
            unread = line
        else:
            ending = " The file may be cut short." if number == len(lines) else ""
            raise InputError(f"line {number}, {quoted(line)}, is not a known field.{ending}")
        if _DATA.search(unread):
            on_skip(number)
    if draft is not None and draft.header_line != header_line:
        raise InputError(f"it is cut short: no record follows the header on line {header_line}.")


def _count(draft: _Draft) -> int | None:
    text = "".join(draft.texts.get("count", "")).strip()
    if text and not re.fullmatch("[0-9]{1,18}", text):
        raise InputError(f"line {draft.line}: the count {quoted(text)} is not a number.")
    return int(text) if text else None


def _value(draft: _Draft, field: str, number: int, is_last: bool) -> bytes:
    place = f"record {number} (line {draft.line})"
    digits = "".join("".join(part.split()) for part in draft.texts.get(field, ""))
    digits = digits.lower().removeprefix("0x")
    if not digits:
        if all(draft.texts.get(each) and not draft.texts[each][0].strip() for each in FIELDS[1:]):
            raise InputError(f"{place} has no answers: this is a request file, not a response.")
        raise InputError(f"{place} is {'cut short' if is_last else 'incomplete'}: no {field}.")
    if stray := re.search("[^0-9a-f]", digits):
        raise InputError(
            f"{place}: {field} is not hex: byte {stray.start() // 2} has {stray[0]!r}."
        )
    if len(digits) % 2:
        raise InputError(f"{place} is cut short: {field} ends in half a byte.")
    return bytes.fromhex(digits)
