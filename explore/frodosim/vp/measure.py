"""Turns what the platform saw, and the ELF file's own tables, into sizes and counts."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from frodosim import _core
from frodosim.vp.elf import Elf

# Also with a library's prefix or suffix, as in PQCLEAN_..._crypto_kem_enc or crypto_kem_enc_640.
_ENTRY = re.compile(r"crypto_kem_(keypair|enc|dec)(?![a-z])")
_ARGUMENTS = (("pk", "sk"), ("ct", "secret", "pk"), ("secret", "ct", "sk"))
_NOT_STATIC_DATA = re.compile(r"\.caller_buffers|.*stack.*")


class Call(NamedTuple):
    """One call of a crypto_kem_* function, with its callees and any interrupt handlers."""

    operation: str
    instructions: int
    stack_bytes: int


class Usage(NamedTuple):
    """One operation, at the worst of its calls."""

    calls: int
    instructions: int
    stack_bytes: int
    static_bytes: int  # the whole program's
    code_bytes: int  # of the functions that ran


def entries(elf: Elf) -> Iterator[tuple[int, int]]:
    """The address of each crypto_kem_* function, with its operation's number."""
    for symbol in elf.symbols:
        if symbol.is_function and (match := _ENTRY.search(symbol.name)):
            yield symbol.address, ("keypair", "enc", "dec").index(match[1])


def static_bytes(elf: Elf, calls: Iterable[_core.Call]) -> int:
    """Writable sections, less a stack reserved among them and the caller's buffers."""
    counted = [s for s in elf.sections if s.writable and not _NOT_STATIC_DATA.fullmatch(s.name)]
    variables = [
        symbol
        for symbol in elf.symbols
        if any(0 <= symbol.address - section.address < section.size for section in counted)
    ]
    passed = {
        argument
        for call in calls
        for argument in zip(_ARGUMENTS[call.operation], call.arguments, strict=False)
    }
    buffers: set[int] = set()
    for role, address in passed:
        # A buffer may lie in a larger variable, whose rest still counts.
        longest = max(getattr(each, f"{role}_bytes") for each in _core.parameter_sets())
        for symbol in variables:
            if symbol.holds(address):
                buffers.update(range(address, min(address + longest, symbol.address + symbol.size)))
    return sum(section.size for section in counted) - len(buffers)


def code_bytes(elf: Elf) -> int:
    """Instructions and constants."""
    return sum(section.size for section in elf.sections if not section.writable)


def bytes_of_functions(elf: Elf, blocks: Iterable[int]) -> int:
    """The size of the functions in which any of these addresses lie."""
    starts = sorted(blocks)
    functions = {(symbol.address, symbol.size) for symbol in elf.symbols if symbol.is_function}
    return sum(
        size
        for address, size in functions
        if bisect_left(starts, address) < bisect_left(starts, address + size)
    )


def usage(calls: Sequence[Call], static: int, code: int) -> Usage:
    instructions = max(call.instructions for call in calls)
    return Usage(len(calls), instructions, max(call.stack_bytes for call in calls), static, code)
