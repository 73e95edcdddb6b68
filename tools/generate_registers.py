"""Makes the C header, the model's table and the docs page from the SystemRDL register map."""

from collections.abc import Iterator
from pathlib import Path

from systemrdl.compiler import RDLCompiler
from systemrdl.node import FieldNode, RegNode

ROOT = Path(__file__).resolve().parents[1]
SOURCE = "model/peripheral/registers.rdl"
NOTICE = f"Made from {SOURCE} by tools/generate_registers.py."


def mask(field: FieldNode) -> int:
    return int(((1 << field.width) - 1) << field.low)


def choices(field: FieldNode) -> list[tuple[str, int, str]]:
    members = field.get_property("encode") or ()
    return [(member.name, member.value, member.rdl_desc or "") for member in members]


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


def page(registers: list[RegNode]) -> Iterator[str]:
    yield f"<!-- {NOTICE} -->\n# Registers\n"
    yield "Every access is one aligned 32-bit word. Bits not listed read as zero and ignore writes."
    yield "[The peripheral](peripheral.md) gives the order of use and the result of each mistake.\n"
    yield "| Offset | Register | Access | Reset |\n| --- | --- | --- | --- |"
    for register in registers:
        name, value = register.inst_name, reset(register)
        shown = "by design" if value is None else f"`0x{value:08x}`"
        link = f"[{name}](#{name.lower()})"
        yield f"| `0x{register.address_offset:02x}` | {link} | {access(register)} | {shown} |"
    for register in registers:
        yield f"\n## {register.inst_name}\n\n{register.get_property('desc')}\n"
        yield "| Bits | Field | Meaning |\n| --- | --- | --- |"
        for field in register.fields():
            bits = f"{field.high}:{field.low}" if field.width > 1 else field.low
            meaning = " ".join(str(field.get_property("desc")).split())
            yield f"| {bits} | {field.inst_name} | {meaning} |"
            for choice, number, text in choices(field):
                yield f"| | | {number} = `{choice}`{text and '. '}{text} |"


def generate() -> dict[Path, str]:
    compiler = RDLCompiler()
    compiler.compile_file(str(ROOT / SOURCE))
    registers = compiler.elaborate().top.registers()
    writers = {
        "firmware/driver/frodo_registers.h": c_header,
        "model/peripheral/register_map.hpp": model_header,
        "docs/registers.md": page,
    }
    return {ROOT / path: "\n".join(write(registers)) + "\n" for path, write in writers.items()}


if __name__ == "__main__":
    for target, content in generate().items():
        target.write_text(content, encoding="utf-8")
