"""Tells the platform where a stack may end, and says of each how far it could be checked."""

import re
from collections import Counter
from typing import NamedTuple

from frodosim.vp.boards import Board
from frodosim.vp.elf import Elf

_RESERVE = re.compile(".*(stack|heap).*", re.IGNORECASE)  # a section that holds no data of its own


class Stack(NamedTuple):
    place: str  # the variable, section or memory that it lies in
    top: int
    used_bytes: int
    room_bytes: int  # down to whatever lies below
    unchecked: str | None  # why an overflow could have gone unseen


def boundaries(elf: Elf) -> list[int]:
    """The addresses that a growing stack must not cross."""
    spans = [(s.address, s.size) for s in elf.sections if not _RESERVE.fullmatch(s.name)]
    spans += [(symbol.address, symbol.size) for symbol in elf.symbols if not symbol.is_function]
    spans += [(segment.address, len(segment.data)) for segment in elf.segments]
    reserves = [section for section in elf.sections if _RESERVE.fullmatch(section.name)]
    edges = {edge % 2**32 for address, size in spans if size for edge in (address, address + size)}
    # A segment may end within a reserve, or hold all of it.
    ends = {segment.address + len(segment.data) for segment in elf.segments}
    return sorted(edges - {end for end in ends if any(s.holds(end - 1) for s in reserves)})


def describe(elf: Elf, board: Board, seen: list[tuple[int, int, int, int]]) -> list[Stack]:
    """`seen` has each stack's top, lowest point, floor, and the floor that symbols alone give."""
    used = [each for each in seen if each[1] < each[0]]
    sharing = Counter(base for *_, base in used)
    has_heap = any(symbol.name.strip("_") == "sbrk" for symbol in elf.symbols)
    stacks = []
    for top, lowest, floor, base in used:
        variable, section = elf.symbol_at(top - 1), elf.section_at(top - 1)
        holder = variable or section
        place = holder.name if holder else board.memory_at(top - 1) or ""
        unchecked = None
        if lowest < floor:
            pass  # the overflow was seen
        elif any(lowest < other < top for other, *_ in used):
            unchecked = "it reached memory that another stack has used"
        elif sharing[base] > 1:
            unchecked = (
                f"it shares {place} with other stacks, so only an overflow into one of them is seen"
            )
        elif not variable and section and not _RESERVE.fullmatch(section.name):
            unchecked = "no symbol gives its size"
        elif not variable and has_heap:
            unchecked = "the heap grows towards it"
        elif not elf.sections:
            unchecked = "the file has no sections"
        stacks.append(Stack(place, top, top - lowest, top - floor, unchecked))
    return stacks


def overflow(elf: Elf, board: Board, seen: list[tuple[int, int, int, int]]) -> str:
    """The cause of a run that an overflow stopped. Of several stacks, it names the one to blame."""
    stacks = describe(elf, board, seen)
    for stack in (each for each in stacks if each.used_bytes > each.room_bytes):
        floor = stack.top - stack.room_bytes
        victim = elf.symbol_at(floor - 1) or elf.section_at(floor - 1)
        need = f"it needs {stack.used_bytes:,} bytes and has {stack.room_bytes:,}"
        own = f"; its top is {stack.top:#010x}, in {stack.place}" * (len(stacks) > 1)
        if any(other.top == floor for other in stacks):
            return f"the stack overflowed into the one whose top is {floor:#010x}: {need}{own}"
        if victim:
            return f"the stack overflowed into the program's data: {need}, above {victim.name}{own}"
        return f"the stack overflowed: {need}{own or f', in {stack.place}'}"
    return "the stack overflowed"
