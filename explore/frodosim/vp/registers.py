"""The registers by name, and their values by field."""

from collections.abc import Mapping

from frodosim import _core
from frodosim.errors import InputError, quoted, suggest
from frodosim.files.arguments import as_whole

REGISTERS = {register.name: register for register in _core.registers()}
_BY_OFFSET = {register.offset: register for register in REGISTERS.values()}


def find_register(name: str) -> _core.Register:
    if name.upper() not in REGISTERS:
        raise InputError(f"unknown register {quoted(name)}.{suggest(name, REGISTERS)}")
    return REGISTERS[name.upper()]


def name_at(offset: int) -> str:
    return _BY_OFFSET[offset].name if offset in _BY_OFFSET else f"{offset:#05x}"


def error_name(code: int) -> str:
    return REGISTERS["ERROR"].fields[0].choices[code]


def encode(register: _core.Register, values: Mapping[str, int | str]) -> int:
    fields = {field.name: field for field in register.fields}
    word = 0
    for name, value in values.items():
        if (field := fields.get(name.upper())) is None:
            raise InputError(f"{register.name} has no field {quoted(name)}.{suggest(name, fields)}")
        if isinstance(value, str):
            choice = value.upper().replace("-", "_")
            if choice not in field.choices:
                hint = suggest(choice, field.choices)
                raise InputError(f"{register.name}.{field.name} has no {quoted(value)}.{hint}")
            value = field.choices.index(choice)
        number = int(value) if isinstance(value, bool) else value
        word |= as_whole(number, field.name, 0, (1 << field.width) - 1) << field.low
    return word


def decode(register: _core.Register, word: int) -> dict[str, int | str]:
    """Each field's value: its name where it has one, and otherwise its number."""
    values: dict[str, int | str] = {}
    for field in register.fields:
        number = word >> field.low & (1 << field.width) - 1
        values[field.name] = field.choices[number] if number < len(field.choices) else number
    return values


def spell(offset: int, word: int) -> str:
    """The fields that are not zero, as in `OPERATION=DECAPS SET=FRODOKEM_640_AES HELD_KEY`."""
    register = _BY_OFFSET.get(offset)
    if register is None or register.fields[0].width == 32:
        return str(word) if name_at(offset).endswith("CYCLES") else ""
    values = decode(register, word)
    return " ".join(
        field.name if field.width == 1 else f"{field.name}={values[field.name]}"
        for field in register.fields
        if values[field.name] != 0
    )
