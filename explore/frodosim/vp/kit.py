"""The kit: start-up code and the driver, with the files made from a board's description."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from frodosim.errors import InputError
from frodosim.files import write_files
from frodosim.vp.board_file import CORTEX_M4, KINDS
from frodosim.vp.boards import Board
from frodosim.vp.device_tree import device_tree

_FOLDERS = ("board", "driver", "kem")


def write_kit(folder: Path, board: Board, sources: Path) -> list[Path]:
    """Refuses to replace an edited file."""
    paths = [path for part in _FOLDERS for path in sorted((sources / part).iterdir())]
    contents = {path.name: path.read_bytes() for path in paths}
    made = {
        "memory_map.h": _header(board, b"".join(contents.values()).decode()),
        "link.ld": _linker_script(board, contents["link.ld"].decode()),
        "board.dts": device_tree(board),
        "board.svd": _svd(board, contents.pop("frodo.svd")),
    }
    contents |= {name: text.encode() for name, text in made.items()}
    copies = {folder / name: content for name, content in contents.items()}
    write_files(copies)
    return list(copies)


def _header(board: Board, kit: str) -> str:
    """Refuses a memory whose macro means something else, here or anywhere in the `kit`'s text."""
    macros = [name for group in _definitions(board) for name, _, _ in group]
    taken = re.findall(r"\bBOARD_(\w+)", kit)
    for name in board.memories:
        for macro in (name.upper(), f"{name.upper()}_BYTES"):
            if name != "ram" and (macro in taken or macros.count(macro) > 1):
                raise InputError(
                    f"{board.name}: the memory {name} would define BOARD_{macro}, which already "
                    "has a meaning. Rename the memory."
                )
    lines = [
        f"// The addresses of the board {board.identifier}, made by `frodosim vp --copy-kit`.",
        "#ifndef MEMORY_MAP_H",
        "#define MEMORY_MAP_H",
        "// clang-format off",
    ]
    for group in _definitions(board):
        lines.append("")
        for name, value, remark in group:
            definition = f"#define {f'BOARD_{name}':<22} {value}"
            lines.append(f"{definition}  // {remark}" if remark else definition)
    return "\n".join([*lines, "", "// clang-format on", "#endif", ""])


def _linker_script(board: Board, script: str) -> str:
    """The kit's script, with the board's memories."""
    used = {name: each for name, each in board.memories.items() if name in ("code", "ram")}
    memories = "".join(
        f"  {name} : ORIGIN = {each.address:#010x}, LENGTH = {each.size:#x}\n"
        for name, each in used.items()
    )
    alias = "" if "code" in used else 'REGION_ALIAS("code", ram)\n'
    return re.sub(r"(?s)MEMORY \{.*?(?=PHDRS)", f"MEMORY {{\n{memories}}}\n{alias}", script)


def _svd(board: Board, accelerator: bytes) -> str:
    """The accelerator's own SVD file, with its address here and the other devices beside it."""
    root = ElementTree.fromstring(accelerator)
    (peripherals,) = root.iter("peripherals")
    next(root.iter("name")).text = board.identifier.upper().replace("-", "_")
    next(root.iter("description")).text = "".join(filter(str.isprintable, board.description))
    if board.cpu == CORTEX_M4:
        cpu = _add(root, "cpu", name="CM4", revision="r0p0", endian="little", mpuPresent="false")
        _fill(cpu, fpuPresent="true", nvicPrioBits=8, vendorSystickConfig="false")
        root.remove(cpu)
        root.insert(3, cpu)  # after the description
    for name, device in board.devices.items():
        kind, title = KINDS[name], "FRODO" if name == "accelerator" else _macro(name)
        if name == "accelerator":
            element = peripherals[0]
            next(element.iter("baseAddress")).text = f"{device.address:#010x}"
        else:
            element = _add(peripherals, "peripheral", name=title)
            _fill(element, baseAddress=f"{device.address:#010x}", size=kind.register_bits)
            _add(element, "addressBlock", offset=0, size=kind.size, usage="registers")
            registers = _add(element, "registers")
            for register, offset, remark in kind.registers:
                _add(registers, "register", name=register, description=remark, addressOffset=offset)
        if device.interrupt is not None:
            _add(element, "interrupt", name=title, value=device.interrupt)
            element[-2:] = element[-1], element[-2]  # it goes before the registers
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=True) + "\n"


def _definitions(board: Board) -> Iterator[list[tuple[str, str, str]]]:
    rates = [("CLOCK_HZ", f"{board.clock_hz}u", ""), ("TIMER_HZ", f"{board.timer_hz}u", "")]
    yield rates[: 1 if board.cpu == CORTEX_M4 else 2]
    yield [
        (name.upper() + suffix, f"{value:#010x}u", "")
        for name, memory in board.memories.items()
        for suffix, value in (("", memory.address), ("_BYTES", memory.size))
    ]
    for name, device in board.devices.items():
        group = {_macro(name): (f"{device.address:#010x}u", "")}
        if device.interrupt is not None:
            group[f"{_macro(name)}_IRQ"] = (str(device.interrupt), "")
        for register, offset, remark in KINDS[name].registers:
            group[register] = (f"{device.address + offset:#010x}u", remark)
        yield [(macro, *definition) for macro, definition in group.items()]


def _macro(kind: str) -> str:
    return kind.upper().replace("-", "_")


def _add(parent: ElementTree.Element, tag: str, **children: object) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag)
    _fill(element, **children)
    return element


def _fill(element: ElementTree.Element, **children: object) -> None:
    for tag, value in children.items():
        ElementTree.SubElement(element, tag).text = str(value)
