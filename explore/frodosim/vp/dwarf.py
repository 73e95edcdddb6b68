"""What a program's DWARF says of it: its lines, its inlined calls and its local variables.

Without DWARF, or with damaged DWARF, on which pyelftools raises many kinds, it says nothing.
"""

import io
import math
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from elftools.dwarf.dwarf_expr import DWARFExprParser
from elftools.dwarf.ranges import BaseAddressEntry
from elftools.elf.elffile import ELFFile

from frodosim.vp.elf import Elf, Symbol


class Line(NamedTuple):
    begin: int  # the addresses of its instructions
    end: int
    file: str
    number: int


def place(elf: Elf, pc: int) -> str:
    """As in "frodo_write (frodo.h:60), inlined in main (main.c:5)", or else by its address."""
    symbol = elf.symbol_at(pc)
    with suppress(Exception):
        unit = _unit_at(elf, pc)
        calls = list(_inlined_calls(unit.get_top_DIE(), pc))
        functions = [symbol.name if symbol else f"{pc:#010x}", *map(_name, calls)]
        sites = [(_file(unit, _value(c, "call_file")), _value(c, "call_line")) for c in calls]
        sites.append(next(line[2:] for line in _lines(unit) if line.begin <= pc < line.end))
        return ", inlined in ".join(
            f"{function} ({posixpath.basename(file)}:{number})"
            for function, (file, number) in zip(functions[::-1], sites[::-1], strict=True)
        )
    return elf.describe(pc)


def lines(elf: Elf) -> list[Line]:
    """In the order of their addresses."""
    with suppress(Exception):
        return sorted(line for unit in _dwarf(elf.data).iter_CUs() for line in _lines(unit))
    return []


def local_variables(elf: Elf, function: int, entry_sp: int) -> list[Symbol]:
    """Those in the frame of the function at that address. Several may share a place."""
    with suppress(Exception):
        unit = _unit_at(elf, function)
        parse = DWARFExprParser(unit.structs).parse_expr
        for die in unit.get_top_DIE().iter_children():
            if die.tag == "DW_TAG_subprogram" and any(at == function for at, _ in _spans(die)):
                # On both CPUs, the call's frame address is the stack pointer at the entry.
                if parse(_value(die, "frame_base"))[0].op_name != "DW_OP_call_frame_cfa":
                    break
                placed = [(each, parse(_value(each, "location"))) for each in _located(die)]
                return [
                    Symbol(_name(each), entry_sp + steps[0].args[0], _size(each), False)
                    for each, steps in placed
                    if [step.op_name for step in steps] == ["DW_OP_fbreg"]
                ]
    return []


@lru_cache(maxsize=1)
def _dwarf(data: bytes) -> Any:
    return ELFFile(io.BytesIO(data)).get_dwarf_info()


def _unit_at(elf: Elf, pc: int) -> Any:
    dwarf = _dwarf(elf.data)
    # The linker leaves what it has discarded at address 0.
    spans = [each for each in dwarf.get_aranges().entries if each.begin_addr]
    return dwarf.get_CU_at(next(s.info_offset for s in spans if 0 <= pc - s.begin_addr < s.length))


def _lines(unit: Any) -> Iterator[Line]:
    last, discarded = None, False
    entries = unit.dwarfinfo.line_program_for_CU(unit).get_entries()
    for state in (entry.state for entry in entries if entry.state):
        if last is None:
            discarded = state.address == 0
        elif not discarded and last.address < state.address:
            yield Line(last.address, state.address, _file(unit, last.file), last.line)
        last = None if state.end_sequence else state


def _file(unit: Any, number: int) -> str:
    program = unit.dwarfinfo.line_program_for_CU(unit)
    first = int(program["version"] < 5)  # the number of the first file, and of the first folder
    entry = program["file_entry"][number - first]
    folder = [*[b""] * first, *program["include_directory"]][entry.dir_index]
    root = getattr(unit.get_top_DIE().attributes.get("DW_AT_comp_dir"), "value", b"")
    return str(
        posixpath.normpath(posixpath.join(root, folder, entry.name)).decode(errors="replace")
    )


def _located(parent: Any) -> Iterator[Any]:
    """The variables within, each of which has one place throughout."""
    for die in parent.iter_children():
        location = die.attributes.get("DW_AT_location")
        if die.tag == "DW_TAG_variable" and location and isinstance(location.value, list):
            yield die
        yield from _located(die)


def _size(die: Any) -> int:
    """Of a variable or a type. It is 0 if only the run can tell."""
    if "DW_AT_byte_size" in die.attributes:
        return int(_value(die, "byte_size"))
    if die.tag == "DW_TAG_subrange_type":
        bound = die.attributes.get("DW_AT_upper_bound")
        return bound.value + 1 if bound and bound.form.startswith("DW_FORM_data") else 0
    link = "DW_AT_type" if "DW_AT_type" in die.attributes else "DW_AT_abstract_origin"
    return _size(die.get_DIE_from_attribute(link)) * math.prod(map(_size, die.iter_children()))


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


def _name(die: Any) -> str:
    while "DW_AT_name" not in die.attributes:
        kind = "abstract_origin" if "DW_AT_abstract_origin" in die.attributes else "specification"
        die = die.get_DIE_from_attribute(f"DW_AT_{kind}")
    return str(_value(die, "name").decode(errors="replace"))


def _value(die: Any, attribute: str) -> Any:
    return die.attributes[f"DW_AT_{attribute}"].value
