"""The `[axes]` of a sweep: which knobs vary, and over which values."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from frodosim.design.knobs import KNOBS, SECTIONS, find_knob, normalise, parse_knob, toml_value
from frodosim.errors import InputError

_RANGE_BOUND = 1 << 31

Axes = dict[str, Sequence[Any]]


def read_axes(table: Mapping[str, Any]) -> Axes:
    """Refuses a mistyped value. A number out of range stays, and becomes rows that say so."""
    axes: Axes = {}
    for written, values in _flatten(table):
        name = find_knob(written).name
        if name in axes:
            raise InputError(f"the axis {name} is given twice.")
        axes[name] = _range(name, values) if isinstance(values, Mapping) else _listed(name, values)
        if isinstance(values, Mapping | range) and KNOBS[name].kind != "integer":
            raise InputError(f"the axis {name} cannot be a range. Use {KNOBS[name].values}.")
        if not axes[name]:
            raise InputError(f"the axis {name} has no values.")
    return axes


def cell(value: Any) -> Any:
    """A knob's value as it stands in a table."""
    return " ".join(map(str, value)) if isinstance(value, list) else value


def _flatten(table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping) and str(key).lower() in SECTIONS:
            yield from ((f"{key}.{inner}", each) for inner, each in value.items())
        else:
            yield str(key), value


def _range(name: str, bounds: Mapping[str, Any]) -> range:
    given = {"step": 1} | {str(key).lower(): value for key, value in bounds.items()}
    whole = all(type(value) is int and abs(value) < _RANGE_BOUND for value in given.values())
    if set(given) != {"from", "to", "step"} or not whole or given["step"] < 1:
        raise InputError(
            f"the axis {name} must be a list, or a range of whole numbers such as "
            "{ from = 8, to = 64, step = 8 }."
        )
    return range(given["from"], given["to"] + 1, given["step"])


def _listed(name: str, values: Any) -> Sequence[Any]:
    if isinstance(values, range):
        if max(abs(values.start), abs(values.stop)) > _RANGE_BOUND:
            raise InputError(f"the axis {name} runs far past its values, {KNOBS[name].values}.")
        return values
    if hasattr(values, "tolist"):  # from numpy or pandas
        values = values.tolist()
    typed = [_typed(name, v) for v in (values if isinstance(values, list | tuple) else [values])]
    return list({toml_value(value): value for value in typed}.values())


def _typed(name: str, value: Any) -> Any:
    return parse_knob(name, value) if isinstance(value, str) else normalise({name: value})[name]
