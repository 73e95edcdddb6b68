"""Finds the function, file and line of an instruction, in a program's DWARF."""

import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from elftools.dwarf.ranges import BaseAddressEntry
from elftools.elf.elffile import ELFFile

from frodosim.vp.elf import Elf


def place(elf: Elf, pc: int) -> str:
    """As in "frodo_write (frodo.h:60), inlined in main (main.c:5)", or else by its address."""
    symbol = elf.symbol_at(pc)
    with suppress(Exception):  # no DWARF, or damaged DWARF, on which pyelftools raises many kinds
        dwarf: Any = ELFFile(io.BytesIO(elf.data)).get_dwarf_info()
        # The linker leaves what it has discarded at address 0.
        spans = [each for each in dwarf.get_aranges().entries if each.begin_addr]
        unit = dwarf.get_CU_at(
            next(each.info_offset for each in spans if 0 <= pc - each.begin_addr < each.length)
        )
        program = dwarf.line_program_for_CU(unit)
        calls = list(_inlined_calls(unit.get_top_DIE(), pc))
        functions = [symbol.name if symbol else f"{pc:#010x}", *map(_callee, calls)]
        lines = [(_value(die, "call_file"), _value(die, "call_line")) for die in calls]
        return ", inlined in ".join(
            f"{function} ({_file_name(program, file)}:{line})"
            for function, (file, line) in reversed(
                list(zip(functions, [*lines, _line(program, pc)], strict=True))
            )
        )
    return elf.describe(pc)


def _line(program: Any, pc: int) -> tuple[int, int]:
    last, discarded = None, False
    for state in (entry.state for entry in program.get_entries() if entry.state):
        if last is None:
            discarded = state.address == 0
        elif not discarded and last.address <= pc < state.address:
            return last.file, last.line
        last = None if state.end_sequence else state
    raise LookupError


def _inlined_calls(parent: Any, pc: int) -> Iterator[Any]:
    """From the outermost in."""
    for die in parent.iter_children():
        if die.tag in ("DW_TAG_subprogram", "DW_TAG_lexical_block", "DW_TAG_inlined_subroutine"):
            spans = list(_spans(die))
            if any(begin <= pc < end for begin, end in spans if begin):
                yield from [die] * (die.tag == "DW_TAG_inlined_subroutine")
            elif spans:
                continue
            if parent.tag != "DW_TAG_compile_unit" or any(begin for begin, _ in spans):
                yield from _inlined_calls(die, pc)


def _spans(die: Any) -> Iterator[tuple[int, int]]:
    if high := die.attributes.get("DW_AT_high_pc"):
        low = _value(die, "low_pc")
        yield low, high.value + (0 if high.form.startswith("DW_FORM_addr") else low)
    elif ranges := die.attributes.get("DW_AT_ranges"):
        base = _value(die.cu.get_top_DIE(), "low_pc")
        for each in die.dwarfinfo.range_lists().get_range_list_at_offset(ranges.value, die.cu):
            if isinstance(each, BaseAddressEntry):
                base = each.base_address
            else:
                origin = 0 if each.is_absolute else base
                yield origin + each.begin_offset, origin + each.end_offset


def _callee(die: Any) -> str:
    while "DW_AT_name" not in die.attributes:
        kind = "abstract_origin" if "DW_AT_abstract_origin" in die.attributes else "specification"
        die = die.get_DIE_from_attribute(f"DW_AT_{kind}")
    return str(_value(die, "name").decode(errors="replace"))


def _file_name(program: Any, number: int) -> str:
    entry = program["file_entry"][number - (program["version"] < 5)]
    return PurePosixPath(entry.name.decode(errors="replace")).name


def _value(die: Any, attribute: str) -> Any:
    return die.attributes[f"DW_AT_{attribute}"].value
