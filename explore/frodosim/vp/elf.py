"""Reads an RV32 executable: what to load, and the sections and symbols that measurement needs."""

import io
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from frodosim._core import RAM_BASE, RAM_BYTES
from frodosim.errors import InputError
from frodosim.files import StrPath, read_bytes
from frodosim.vp.programs import NEEDS_THE_EXTRA

if TYPE_CHECKING:
    from elftools.elf.elffile import ELFFile

BUILD_FLAGS = "-march=rv32im -mabi=ilp32 -misa-spec=2.2"
MAX_SEGMENTS = 256
_WRITABLE, _ALLOCATED, _CODE = 1, 2, 4
_COMPRESSED, _FLOAT_ABI = 1, 6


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
    if not data or not b"\x7fELF".startswith(data[:4]):
        raise InputError(f"{path} is not an ELF file. Give the linker's output.")
    if not find_spec("elftools"):
        raise InputError(NEEDS_THE_EXTRA)
    from elftools.elf.elffile import ELFFile

    try:
        return _parse(ELFFile(io.BytesIO(data)))
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    except Exception as error:  # pyelftools raises many kinds on a damaged file
        raise InputError(f"{path} is truncated or damaged: {error}.") from None


def _parse(file: "ELFFile") -> Elf:
    from elftools.elf.sections import SymbolTableSection

    _check_target(file)
    if file.num_segments() > MAX_SEGMENTS:
        raise InputError(f"has more than the limit of {MAX_SEGMENTS} segments.")
    segments = []
    for each in file.iter_segments("PT_LOAD"):
        data, address, size = each.data(), each["p_paddr"], each["p_memsz"]
        if not len(data) == each["p_filesz"] <= size:
            raise ValueError("a segment's bytes are not those that its header gives")
        # With -Ttext and no script, the linker puts the file's own headers just below the code.
        if each["p_offset"] == 0 and 0 < (skipped := RAM_BASE - address) <= min(len(data), 0x1000):
            address, data, size = RAM_BASE, data[skipped:], size - skipped
        if size and not RAM_BASE <= address <= RAM_BASE + RAM_BYTES - size:
            raise InputError(
                f"loads {size:,} bytes at {address:#010x}, outside RAM, which is "
                f"{RAM_BYTES >> 20} MiB from {RAM_BASE:#010x}. Link it with the board's link.ld."
            )
        segments += [Segment(address, data, size)] * (size > 0)
    entry = file["e_entry"]
    if entry % 4 or not any(0 <= entry - s.address < len(s.data) for s in segments):
        raise InputError(f"has its entry point at {entry:#010x}, where it loads no instruction.")
    sections = [
        Section(s.name, s["sh_addr"], s["sh_size"], bool(bits & _WRITABLE), bool(bits & _CODE))
        for s in file.iter_sections()
        if (bits := s["sh_flags"]) & _ALLOCATED
    ]
    symbols = [
        Symbol(s.name, s["st_value"], s["st_size"], s["st_info"]["type"] == "STT_FUNC")
        for table in file.iter_sections("SHT_SYMTAB")
        if isinstance(table, SymbolTableSection)
        for s in table.iter_symbols()
        if s["st_info"]["type"] in ("STT_FUNC", "STT_OBJECT") and s["st_shndx"] != "SHN_UNDEF"
    ]
    return Elf(entry, segments, sections, symbols)


def _check_target(file: "ELFFile") -> None:
    if file["e_machine"] != "EM_RISCV":
        found = f"is for {file.get_machine_arch()}, not RISC-V"
    elif file.elfclass != 32 or not file.little_endian:
        found = "is for 64-bit RISC-V" if file.elfclass == 64 else "is not little-endian"
    elif file["e_flags"] & _COMPRESSED:
        found = "uses compressed instructions, which this CPU lacks"
    elif file["e_flags"] & _FLOAT_ABI:
        found = "uses floating-point registers, which this CPU lacks"
    elif file["e_type"] != "ET_EXEC":
        raise InputError("is not a linked executable. Link it with the board's link.ld.")
    else:
        return
    raise InputError(f"{found}. Build it with riscv64-unknown-elf-gcc {BUILD_FLAGS}.")
