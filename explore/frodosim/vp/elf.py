"""Reads an executable for a board: what to load, and the symbols that measurement needs."""

import io
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

from frodosim.errors import InputError
from frodosim.files import StrPath, read_bytes
from frodosim.vp.board_file import CORTEX_M4, RV32IMAC
from frodosim.vp.boards import BOARDS, DEFAULT_BOARD, Board, load_board

COMPILERS = {
    RV32IMAC: "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -misa-spec=2.2",
    CORTEX_M4: "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb",
}
MAX_SEGMENTS = 256
_CPUS = {"EM_RISCV": RV32IMAC, "EM_ARM": CORTEX_M4}
_SYMBOL_KINDS = ("STT_FUNC", "STT_OBJECT", "STT_NOTYPE")
_WRITABLE, _ALLOCATED, _CODE = 1, 2, 4
_COMPRESSED, _FLOAT_ABI = 1, 6  # RISC-V's flags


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

    def holds(self, address: int) -> bool:
        return self.address <= address < self.address + self.size


class Symbol(NamedTuple):
    name: str
    address: int
    size: int  # 0 for a label
    is_function: bool

    def holds(self, address: int) -> bool:
        return self.address <= address < self.address + self.size


class Elf(NamedTuple):
    entry: int
    segments: list[Segment]
    sections: list[Section]  # those that take memory
    symbols: list[Symbol]
    compressed: bool  # it was built for RISC-V's compressed instructions
    data: bytes  # the whole file

    def address_of(self, name: str) -> int | None:
        return next((symbol.address for symbol in self.symbols if symbol.name == name), None)

    def symbol_at(self, address: int) -> Symbol | None:
        return next((symbol for symbol in self.symbols if symbol.holds(address)), None)

    def section_at(self, address: int) -> Section | None:
        return next((section for section in self.sections if section.holds(address)), None)

    def describe(self, address: int) -> str:
        """An address as a debugger would give it: 0x80000124 (main+0x18)."""
        if symbol := self.symbol_at(address):
            return f"{address:#010x} ({symbol.name}+{address - symbol.address:#x})"
        return f"{address:#010x}"


def read_elf(path: StrPath, board: StrPath | Board = DEFAULT_BOARD) -> Elf:
    data, loaded = read_bytes(path), load_board(board)
    if not data or not b"\x7fELF".startswith(data[:4]):
        raise InputError(f"{path} is not an ELF file. Give the linker's output.")
    try:
        return _parse(data, loaded)
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    except Exception as error:  # pyelftools raises many kinds on a damaged file
        raise InputError(f"{path} is truncated or damaged: {error}.") from None


@lru_cache(maxsize=4)  # a short program takes longer to parse than to run again
def _parse(data: bytes, board: Board) -> Elf:
    file = ELFFile(io.BytesIO(data))
    _check_target(file, board)
    compressed = board.cpu == RV32IMAC and bool(file["e_flags"] & _COMPRESSED)
    segments, sections = list(_segments(file, board)), list(file.iter_sections())
    placed = [
        Section(s.name, s["sh_addr"], s["sh_size"], bool(bits & _WRITABLE), bool(bits & _CODE))
        for s in sections
        if (bits := s["sh_flags"]) & _ALLOCATED
    ]
    elf = Elf(file["e_entry"], segments, placed, list(_symbols(sections, placed)), compressed, data)
    _check_start(elf, board)
    return elf


def _check_target(file: ELFFile, board: Board) -> None:
    cpu, wanted = _CPUS.get(file["e_machine"]), "Arm" if board.cpu == CORTEX_M4 else "RISC-V"
    advice = f"Build it with {COMPILERS[board.cpu]}."
    if cpu != board.cpu:
        found = f"is for {file.get_machine_arch()}, not {wanted}"
        if others := [name for name in BOARDS if load_board(name).cpu == cpu]:
            advice = f"Run it with --board {' or '.join(others)}."
    elif file.elfclass != 32 or not file.little_endian:
        found = f"is for 64-bit {wanted}" if file.elfclass == 64 else "is not little-endian"
    elif cpu == RV32IMAC and file["e_flags"] & _FLOAT_ABI:
        found = "uses floating-point registers, which this CPU lacks"
    elif file["e_type"] != "ET_EXEC":
        found, advice = "is not a linked executable", "Link it with the board's link.ld."
    else:
        return
    raise InputError(f"{found}. {advice}")


def _check_start(elf: Elf, board: Board) -> None:
    def loads(address: int) -> bool:
        return any(0 <= address - each.address < len(each.data) for each in elf.segments)

    if board.cpu == CORTEX_M4:
        if not loads(4):
            raise InputError("has no vector table at address 0, from which a Cortex-M4 starts.")
    elif elf.entry % (2 if elf.compressed else 4) or not loads(elf.entry):
        raise InputError(
            f"has its entry point at {elf.entry:#010x}, where it loads no instruction."
        )


def _segments(file: ELFFile, board: Board) -> Iterator[Segment]:
    if file.num_segments() > MAX_SEGMENTS:
        raise InputError(f"has more than the limit of {MAX_SEGMENTS} segments.")
    for each in file.iter_segments("PT_LOAD"):
        data, address, size = each.data(), each["p_paddr"], each["p_memsz"]
        if not len(data) == each["p_filesz"] <= size:
            raise ValueError("a segment's bytes are not those that its header gives")
        # With -Ttext and no script, the linker puts the file's own headers just below the code.
        for base, _ in board.memories.values():
            if each["p_offset"] == 0 and 0 < (skipped := base - address) <= min(len(data), 0x1000):
                address, data, size = base, data[skipped:], size - skipped
        if size and not board.memory_at(address, size):
            memories = ", ".join(
                f"{length >> 10:,} KiB from {base:#010x}"
                for base, length in board.memories.values()
            )
            raise InputError(
                f"loads {size:,} bytes at {address:#010x}, outside RAM, which on {board.name} is "
                f"{memories}. Link it with the board's link.ld, or choose another --board."
            )
        if size:
            yield Segment(address, data, size)


def _symbols(sections: list[Any], placed: list[Section]) -> Iterator[Symbol]:
    """A function with no size, as in much assembly, ends at the next symbol but a local label."""
    tables = [section for section in sections if section["sh_type"] == "SHT_SYMTAB"]
    symbols, edges = [], [section.address + section.size for section in placed]
    for each in tables[0].iter_symbols() if tables else ():
        kind, address = each["st_info"]["type"], each["st_value"]
        is_named = each.name and not each.name.startswith(("$", ".L"))  # the assembler's own
        if kind in _SYMBOL_KINDS and is_named and each["st_shndx"] != "SHN_UNDEF":
            is_function = kind == "STT_FUNC"  # whose lowest bit, on Arm, stands for Thumb
            symbols.append(Symbol(each.name, address & ~is_function, each["st_size"], is_function))
            if kind != "STT_NOTYPE" or each["st_info"]["bind"] != "STB_LOCAL":
                edges.append(symbols[-1].address)
    for symbol in symbols:
        ends = [] if symbol.size or not symbol.is_function else edges
        size = min((end - symbol.address for end in ends if end > symbol.address), default=0)
        yield symbol._replace(size=symbol.size or size)
