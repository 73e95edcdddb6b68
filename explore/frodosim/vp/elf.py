"""Reads an RV32 executable: what to load, and the sections and symbols that measurement needs."""

import struct
from typing import Any, NamedTuple

from frodosim._core import RAM_BASE, RAM_BYTES
from frodosim.errors import InputError
from frodosim.files import StrPath, read_bytes

BUILD_FLAGS = "-march=rv32im -mabi=ilp32"
MAX_SEGMENTS = 256
MAX_NAME_BYTES = 256

_HEADER = struct.Struct("<16xHHIIIIIHHHHHH")
_SEGMENT = struct.Struct("<8I")
_SECTION = struct.Struct("<10I")
_SYMBOL = struct.Struct("<IIIBBH")
_RISCV, _EXECUTABLE, _LOAD, _SYMBOL_TABLE = 243, 2, 1, 2
_WRITABLE, _ALLOCATED, _CODE = 1, 2, 4
_COMPRESSED, _FLOAT_ABI = 1, 6
_MACHINES = {3: "x86", 8: "MIPS", 40: "Arm", 62: "x86-64", 94: "Xtensa", 183: "AArch64"}


class Segment(NamedTuple):
    address: int
    data: bytes
    size: int  # in memory, where zeros follow the data


class Section(NamedTuple):
    name: str
    address: int
    size: int
    writable: bool
    executable: bool


class Symbol(NamedTuple):
    name: str
    address: int
    size: int
    is_function: bool

    def holds(self, address: int) -> bool:
        return self.address <= address < self.address + self.size


class Elf(NamedTuple):
    entry: int
    segments: list[Segment]
    sections: list[Section]  # those that take memory
    symbols: list[Symbol]  # functions and variables

    def describe(self, address: int) -> str:
        """An address as a debugger would give it: 0x80000124 (main+0x18)."""
        for symbol in self.symbols:
            if symbol.is_function and symbol.holds(address):
                return f"{address:#010x} ({symbol.name}+{address - symbol.address:#x})"
        return f"{address:#010x}"


def read_elf(path: StrPath) -> Elf:
    data = read_bytes(path)
    try:
        return parse_elf(data)
    except InputError as error:
        raise InputError(f"{path} {error}") from None


def parse_elf(data: bytes) -> Elf:
    """Raises an InputError whose message continues the file's name."""
    if not data or not b"\x7fELF".startswith(data[:4]):
        raise InputError("is not an ELF file. Give the linker's output, not a source or an image.")
    header = _HEADER.unpack(_part(data, 0, _HEADER.size, "the header"))
    kind, _, _, entry, segments_at, sections_at, flags, _, *counts = header
    segment_size, segment_count, section_size, section_count, names_index = counts
    _check_target(data, kind, flags)
    if segment_count > MAX_SEGMENTS:
        raise InputError(f"has more than the limit of {MAX_SEGMENTS} segments.")

    rows = _table(data, segments_at, segment_count, segment_size, _SEGMENT, "the program headers")
    segments = [_segment(data, row) for row in rows if row[0] == _LOAD and row[5]]
    if entry % 4 or not any(0 <= entry - s.address < len(s.data) for s in segments):
        raise InputError(f"has its entry point at {entry:#010x}, where it loads no instruction.")

    rows = _table(data, sections_at, section_count, section_size, _SECTION, "the section headers")
    names = _strings(data, rows, names_index)
    sections = [
        Section(_name(names, name), address, size, bool(bits & _WRITABLE), bool(bits & _CODE))
        for name, _, bits, address, _, size, *_ in rows
        if bits & _ALLOCATED
    ]
    return Elf(entry, segments, sections, _symbols(data, rows))


def _check_target(data: bytes, kind: int, flags: int) -> None:
    machine = int.from_bytes(data[18:20], "big" if data[5] == 2 else "little")
    if machine != _RISCV:
        found = f"is for {_MACHINES.get(machine, f'machine {machine}')}, not RISC-V"
    elif data[4:6] != b"\x01\x01":
        found = "is for 64-bit RISC-V" if data[4] == 2 else "is not 32-bit little-endian"
    elif flags & _COMPRESSED:
        found = "uses compressed instructions, which this CPU lacks"
    elif flags & _FLOAT_ABI:
        found = "uses floating-point registers, which this CPU lacks"
    elif kind != _EXECUTABLE:
        raise InputError("is not a linked executable. Link it with the board's link.ld.")
    else:
        return
    raise InputError(f"{found}. Build it with riscv64-unknown-elf-gcc {BUILD_FLAGS}.")


def _segment(data: bytes, row: tuple[int, ...]) -> Segment:
    _, offset, _, address, stored, size, _, _ = row
    if stored > size:
        raise InputError("is damaged: a segment is larger in the file than in memory.")
    content = _part(data, offset, stored, "a segment") if stored else b""
    # With -Ttext and no script, the linker puts the file's own headers just below the code.
    if offset == 0 and address < RAM_BASE <= address + min(stored, 0x1000):
        skipped = RAM_BASE - address
        address, content, size = RAM_BASE, content[skipped:], size - skipped
    if not RAM_BASE <= address <= RAM_BASE + RAM_BYTES - size:
        raise InputError(
            f"loads {size:,} bytes at {address:#010x}, outside RAM, which is "
            f"{RAM_BYTES >> 20} MiB from {RAM_BASE:#010x}. Link it with the board's link.ld."
        )
    return Segment(address, content, size)


def _symbols(data: bytes, sections: list[Any]) -> list[Symbol]:
    for _, kind, _, _, offset, size, link, _, _, _ in sections:
        if kind == _SYMBOL_TABLE:
            names = _strings(data, sections, link)
            rows = _table(data, offset, size // _SYMBOL.size, _SYMBOL.size, _SYMBOL, "the symbols")
            return [
                Symbol(_name(names, name), address, length, info & 15 == 2)
                for name, address, length, info, _, section in rows
                if info & 15 in (1, 2) and section
            ]
    return []


def _part(data: bytes, offset: int, size: int, what: str) -> bytes:
    if offset + size > len(data):
        raise InputError(
            f"is truncated: it has {len(data):,} bytes, but {what} would end at {offset + size:,}."
        )
    return data[offset : offset + size]


def _table(
    data: bytes, offset: int, count: int, size: int, row: struct.Struct, what: str
) -> list[Any]:
    if count and size != row.size:
        raise InputError(f"is damaged: {what} have {size} bytes each, not {row.size}.")
    return list(row.iter_unpack(_part(data, offset, count * size, what))) if count else []


def _strings(data: bytes, sections: list[Any], index: int) -> bytes:
    if index >= len(sections):
        return b""
    return _part(data, sections[index][4], sections[index][5], "the names")


def _name(strings: bytes, offset: int) -> str:
    return strings[offset : offset + MAX_NAME_BYTES].partition(b"\0")[0].decode(errors="replace")
