"""The model's knobs as Python sees them: their names, and their values to and from text."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from frodosim import _core
from frodosim.design import names
from frodosim.errors import DesignError, InputError, quoted, suggest

KnobValue = bool | int | str | list[str]

KNOBS = {knob.name: knob for knob in _core.knobs()}
SECTIONS = {name.partition(".")[0] for name in KNOBS}

# For each kind of knob that is a list, all that it may hold, in order.
_LISTS = {"sets": [each.name for each in _core.parameter_sets()], "operations": [*_core.OPERATIONS]}
LIST_KNOBS = [name for name, knob in KNOBS.items() if knob.kind in _LISTS]
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "off": False, "0": False}


def find_knob(name: str) -> _core.Knob:
    """The knob of that name, in any letter case."""
    if knob := KNOBS.get(name) or KNOBS.get(str(name).strip().lower().replace("-", "_")):
        return knob
    section = [each for each in KNOBS if each.startswith(f"{name}.")]
    hint = f" Its knobs are {', '.join(section)}." if section else suggest(str(name), KNOBS)
    raise DesignError(f"unknown key {quoted(name).strip(chr(39))}.{hint}")


def flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The dotted names and the values in nested tables."""
    for key, value in table.items():
        is_section = not prefix and "." not in str(key) and isinstance(value, Mapping)
        if is_section and (value or str(key).lower() in SECTIONS):
            yield from flatten(value, f"{key}.")
        else:
            yield f"{prefix}{key}", value


def normalise(table: Mapping[str, Any]) -> dict[str, KnobValue]:
    """Knobs under their own names, with values of their own types. The model checks the ranges."""
    if not isinstance(table, Mapping):
        raise DesignError('overrides must be a mapping, such as {"matrix.lanes": 32}.')
    values: dict[str, KnobValue] = {}
    for name, value in flatten(table):
        knob = find_knob(name)
        if knob.name in values:
            raise DesignError(f"{knob.name} is given twice.")
        values[knob.name] = _typed(knob, value)
    return values


def parse_knob(name: str, text: str) -> KnobValue:
    """A knob's value from plain text, as in `--set` or a cell of a table."""
    return _typed(find_knob(name), text.strip().strip("\"'"))


def toml_value(value: KnobValue) -> str:
    spelled = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028-\u202e]", lambda match: f"\\u{ord(match[0]):04x}", spelled)


def as_typed(value: Any) -> str:
    """As `--set` takes it."""
    return ",".join(value) if isinstance(value, list) else toml_value(value).strip('"')


def settings_text(values: Mapping[str, KnobValue]) -> str:
    """Such as "matrix.lanes=24, aes.feed=streaming"."""
    listed = (f"{name}={toml_value(value)}" for name, value in values.items())
    return ", ".join(listed).replace('"', "")


def _typed(knob: _core.Knob, value: Any) -> KnobValue:
    if hasattr(value, "tolist"):  # from numpy or pandas
        value = value.tolist()
    if isinstance(value, str):
        word = value.strip().lower()
        if knob.kind in _LISTS:
            listed = re.findall(r"""[^\s,;\[\]"']+""", value)
            return _names(knob, _LISTS[knob.kind] if word == "all" else listed)
        if word in knob.choices or (word == "auto" and knob.allows_auto):
            return word
        if knob.kind == "boolean" and word in _BOOLEANS:
            return _BOOLEANS[word]
        if knob.kind == "integer" and (whole := re.fullmatch(r"([+-]?[0-9]{1,9})(\.00?)?", word)):
            return int(whole[1])
    elif isinstance(value, bool):
        if knob.kind == "boolean":
            return value
    elif isinstance(value, int | float) and knob.kind == "integer":
        if abs(value) < 1 << 31 and value == int(value):
            return int(value)
    elif isinstance(value, list | tuple) and knob.kind in _LISTS:
        return _names(knob, list(value))
    shown = str(value).lower() if isinstance(value, bool) else quoted(value)
    raise _refusal(knob, f"{knob.name} = {shown} is not allowed. Use {knob.values}.")


def _refusal(knob: _core.Knob, message: str) -> DesignError:
    error = DesignError(message)
    error.knobs = (knob.name,)
    return error


def _names(knob: _core.Knob, given: list[Any]) -> list[str]:
    try:
        is_sets = knob.kind == "sets"
        wanted = {names.parameter_set(n).name if is_sets else names.operation(n) for n in given}
    except InputError as error:
        raise _refusal(knob, f"{knob.name}: {error}") from None
    return [name for name in _LISTS[knob.kind] if name in wanted]
