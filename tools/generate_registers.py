"""Makes the C header, SVD file, model's table, RTL and docs page from the SystemRDL map."""

import tempfile
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

from peakrdl_regblock.cpuif.axi4lite import AXI4Lite_Cpuif_flattened
from peakrdl_regblock.exporter import RegblockExporter
from peakrdl_regblock.udps import ALL_UDPS
from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, FieldNode, RegNode

ROOT = Path(__file__).resolve().parents[1]
SOURCE = "model/peripheral/registers.rdl"
NOTICE = f"Made from {SOURCE} by tools/generate_registers.py."


def mask(field: FieldNode) -> int:
    return int(((1 << field.width) - 1) << field.low)


def choices(field: FieldNode) -> list[tuple[str, int, str]]:
    members = field.get_property("encode") or ()
    return [(member.name, member.value, member.rdl_desc or "") for member in members]


def meaning(node: FieldNode | RegNode) -> str:
    return " ".join(str(node.get_property("desc")).split())


def reset(register: RegNode) -> int | None:
    """None where the value depends on the design."""
    total = 0
    for field in register.fields():
        value = field.get_property("reset")
        if not isinstance(value, int):
            return None
        total |= value << field.low
    return total


def access(register: RegNode) -> str:
    if register.fields()[0].get_property("woclr"):
        return "W1C"
    return {(True, True): "RW", (True, False): "RO", (False, True): "WO"}[
        register.has_sw_readable, register.has_sw_writable
    ]


def constants(register: RegNode) -> Iterator[tuple[str, str]]:
    name = register.inst_name
    yield name, f"0x{register.address_offset:02x}U"
    if value := reset(register):
        yield f"{name}_RESET", f"0x{value:08x}U"
    for field in register.fields():
        prefix = f"{name}_{field.inst_name}"
        if field.width < register.size * 8:
            yield prefix, f"0x{mask(field):08x}U"
            if field.width > 1:
                yield f"{prefix}_SHIFT", str(field.low)
        for choice, number, _ in choices(field):
            yield f"{prefix}_{choice}", f"{number}U"


def c_header(registers: list[RegNode]) -> Iterator[str]:
    yield "// The accelerator's registers: offsets, then each field's mask, shift and values."
    yield f"// {NOTICE}\n// clang-format off\n#ifndef FRODO_REGISTERS_H\n#define FRODO_REGISTERS_H"
    for register in registers:
        yield f"\n// {register.get_property('desc')}"
        yield from (f"#define FRODO_{name} {value}" for name, value in constants(register))
    yield "\n#endif"


def model_header(registers: list[RegNode]) -> Iterator[str]:
    yield "// The accelerator's registers: offsets, masks, shifts and values, then a table of them."
    yield f"// {NOTICE}\n// clang-format off\n#pragma once\n"
    yield '#include "peripheral/register.hpp"\n\nnamespace frodosim::reg {\n'
    for register in registers:
        for name, value in constants(register):
            yield f"constexpr std::uint32_t k{name.title().replace('_', '')} = {value};"
    yield "\ninline const std::vector<Register>& table() {"
    yield "  static const std::vector<Register> registers = {"
    for register in registers:
        name, offset = register.inst_name, register.address_offset
        yield f'    {{"{name}", 0x{offset:02x}, Access::{access(register)}, {{'
        for field in register.fields():
            names = ", ".join(f'"{choice}"' for choice, _, _ in choices(field))
            yield f'      {{"{field.inst_name}", {field.low}, {field.width}, {{{names}}}}},'
        yield "    }},"
    yield "  };\n  return registers;\n}\n\n}  // namespace frodosim::reg"


def element(parent: ET.Element, tag: str, **children: object) -> ET.Element:
    made = ET.SubElement(parent, tag)
    for name, text in children.items():
        ET.SubElement(made, name).text = str(text)
    return made


def svd_register(parent: ET.Element, register: RegNode) -> None:
    kind, value = access(register), reset(register)
    entry = element(
        parent,
        "register",
        name=register.inst_name,
        description=meaning(register),
        addressOffset=f"{register.address_offset:#04x}",
        access={"RO": "read-only", "WO": "write-only"}.get(kind, "read-write"),
        resetValue=f"{value or 0:#010x}",
        resetMask="0x00000000" if value is None else "0xffffffff",
        **({"modifiedWriteValues": "oneToClear"} if kind == "W1C" else {}),
    )
    fields = element(entry, "fields")
    for field in register.fields():
        place = {"bitOffset": field.low, "bitWidth": field.width}
        made = element(fields, "field", name=field.inst_name, description=meaning(field), **place)
        if choices(field):
            values = element(made, "enumeratedValues")
            for choice, number, _ in choices(field):
                element(values, "enumeratedValue", name=choice, value=number)


def svd(registers: list[RegNode]) -> Iterator[str]:
    """CMSIS-SVD, whose schema fixes the order of the elements."""
    about = {"name": "FRODO", "version": "1", "description": "The FrodoKEM accelerator."}
    device = element(ET.Element(""), "device", **about, addressUnitBits=8, width=32, size=32)
    device.set("schemaVersion", "1.3")
    peripheral = element(
        element(device, "peripherals"), "peripheral", **about, baseAddress="0x40000000"
    )
    element(peripheral, "addressBlock", offset=0, size=4 * len(registers), usage="registers")
    listed = element(peripheral, "registers")
    for register in registers:
        svd_register(listed, register)
    ET.indent(device)
    yield f'<?xml version="1.0" encoding="utf-8"?>\n<!-- {NOTICE} -->'
    yield ET.tostring(device, encoding="unicode")


def page(registers: list[RegNode]) -> Iterator[str]:
    yield f"<!-- {NOTICE} -->\n# Registers\n"
    yield "Bits not listed read as zero and ignore writes."
    yield "A register resets to zero, unless a value follows its offset and access."
    yield "[The peripheral](peripheral.md) gives the order of use."
    for register in registers:
        value = reset(register)
        shown = (
            "" if value == 0 else ", set by the design" if value is None else f", `{value:#010x}`"
        )
        yield f"\n## {register.inst_name}\n"
        yield f"`{register.address_offset:#04x}`, {access(register)}{shown}. {meaning(register)}"
        fields = register.fields()
        if fields[0].width == register.size * 8:
            yield meaning(fields[0])
            continue
        yield ""
        for field in fields:
            bits = f"{field.high}:{field.low}" if field.width > 1 else field.low
            yield f"- `{field.inst_name}` [{bits}]: {meaning(field)}"
            for choice, number, text in choices(field):
                yield f"  - {number} `{choice}`{text and ': '}{text}"


def hardware(top: AddrmapNode) -> dict[Path, str]:
    """PeakRDL's AXI4-Lite block, and its package."""
    name = "frodo_axi_registers"
    with tempfile.TemporaryDirectory() as folder:
        RegblockExporter().export(
            top,
            folder,
            cpuif_cls=AXI4Lite_Cpuif_flattened,
            module_name=name,
            reuse_hwif_typedefs=False,
            address_width=12,
            err_if_bad_addr=True,
        )
        texts = {path.name: path.read_text() for path in Path(folder).iterdir()}
    # PeakRDL's own check of access would also refuse to read COMMAND, which reads as zero.
    bits = "".join(str(int(register.has_sw_writable)) for register in reversed(top.registers()))
    added = f"\n    localparam WRITABLE = {len(bits)}'b{bits};  // A bit for each register.\n"
    for register in top.registers():
        added += f"    localparam {register.inst_name}_OFFSET = 12'h{register.address_offset:x};\n"
    lint = ("UNUSEDPARAM", "UNUSEDSIGNAL")
    made = {}
    for file, text in texts.items():
        # Yosys reads neither unpacked structs nor automatic variables.
        text = text.replace("struct {", "struct packed {").replace("automatic ", "")
        made[ROOT / "rtl/bus" / file] = (
            f"// {NOTICE}\n"
            + "".join(f"/* verilator lint_off {rule} */\n" for rule in lint)
            + text.replace("endpackage", f"{added}endpackage")
            + "".join(f"/* verilator lint_on {rule} */\n" for rule in lint)
        )
    return made


def generate() -> dict[Path, str]:
    compiler = RDLCompiler()
    for definition in ALL_UDPS:
        compiler.register_udp(definition)
    compiler.compile_file(str(ROOT / SOURCE))
    top = compiler.elaborate().top
    registers = top.registers()
    writers = {
        "firmware/driver/frodo_registers.h": c_header,
        "firmware/driver/frodo.svd": svd,
        "model/peripheral/register_map.hpp": model_header,
        "docs/registers.md": page,
    }
    texts = {ROOT / path: "\n".join(write(registers)) + "\n" for path, write in writers.items()}
    return texts | hardware(top)


if __name__ == "__main__":
    for target, content in generate().items():
        target.write_text(content, encoding="utf-8")
