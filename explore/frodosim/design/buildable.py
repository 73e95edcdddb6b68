"""Which designs the reference RTL builds, and the parameters that build them.

The table of knobs, in model/design/knobs.cpp, declares both for each dataflow.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from frodosim._core import Built
from frodosim.design import Design
from frodosim.design.knobs import KNOBS, KnobValue, as_typed
from frodosim.errors import DesignError


class Obstacle(NamedTuple):
    """A knob whose value the reference RTL cannot build."""

    knob: str
    value: KnobValue
    allowed: str  # what it can build, in words
    nearest: KnobValue


def is_buildable(design: Design) -> bool:
    """Whether `frodosim rtl` can write the design."""
    return next(_obstacles(design), None) is None


def obstacles(design: Design) -> list[Obstacle]:
    """Empty if the design can be built."""
    return list(_obstacles(design))


def nearest_buildable(design: Design) -> Design:
    """The design with each obstacle moved to the nearest value that can be built."""
    return design.replace({each.knob: each.nearest for each in _obstacles(design)})


def refusal(design: Design) -> str | None:
    """Why the design cannot be built, and the nearest one that can. None if it can be built."""
    if not (found := obstacles(design)):
        return None
    causes = "; ".join(f"{o.knob} = {_typed(o.value)} (it has {o.allowed})" for o in found)
    settings = " ".join(f"--set {o.knob}={_typed(o.nearest)}" for o in found)
    return (
        f"the reference RTL cannot build {design.label}: {causes}. "
        f"For the nearest design that it can, add {settings}"
    )


def built_knobs(design: Design) -> dict[str, KnobValue]:
    """The knobs that the RTL follows, with `auto` and the caps applied. Refuses other designs."""
    if reason := refusal(design):
        raise DesignError(reason)
    lanes = design["matrix.lanes"]
    return {
        knob: _capped(design[knob], lanes) if built.divides_lanes else design[knob]
        for knob, built in _declared(design["matrix.dataflow"]).items()
        if built.parameter or built.derived(design.core)
    }


def parameters(design: Design) -> dict[str, int]:
    """The values of the top module's parameters."""
    declared = _declared(design["matrix.dataflow"])
    values: dict[str, int] = {}
    for knob, value in built_knobs(design).items():
        if name := declared[knob].parameter:
            values[name] = _code(knob, value)
        values |= declared[knob].derived(design.core)
    return values


def buildable_values(knob: str, lanes: int = 0, dataflow: str = "rows") -> Sequence[Any]:
    """All that the RTL builds of a knob. Those that must divide the `lanes` need them given."""
    built, declared = _declared(dataflow)[knob], KNOBS[knob]
    whole = [False, True] if declared.kind == "boolean" else declared.choices
    values: Sequence[Any] = built.values or whole or range(declared.minimum, declared.maximum + 1)
    return [each for each in values if lanes % each == 0] if built.divides_lanes else values


@cache
def _declared(dataflow: str) -> dict[str, Built]:
    return {name: k.dataflows[dataflow] for name, k in KNOBS.items() if dataflow in k.dataflows}


@cache
def _limited(dataflow: str) -> list[tuple[str, list[KnobValue], bool]]:
    limits = ((knob, each.values, each.divides_lanes) for knob, each in _declared(dataflow).items())
    return [limit for limit in limits if limit[1] or limit[2]]


def _obstacles(design: Design) -> Iterator[Obstacle]:
    """Later knobs are judged at the nearest lane count, so that all changes hold together."""
    dataflow, lanes = design["matrix.dataflow"], design["matrix.lanes"]
    for knob, limit, divides in _limited(dataflow):
        value = design[knob]
        values = buildable_values(knob, lanes, dataflow) if divides else limit
        if (_capped(value, lanes) if divides else value) in values:
            continue
        nearest = _closest(value, values)
        yield Obstacle(knob, value, _in_words(values) + f" at {lanes} lanes" * divides, nearest)
        if knob == "matrix.lanes":
            lanes, levels = nearest, (nearest - 1).bit_length()
            if (stages := design["matrix.adder_stages"]) > levels:
                allowed = f"up to {levels} at {lanes} lanes"
                yield Obstacle("matrix.adder_stages", stages, allowed, levels)


def _capped(value: Any, lanes: int) -> int:
    return lanes if value == "auto" else min(int(value), lanes)


def _code(knob: str, value: Any) -> int:
    return KNOBS[knob].choices.index(value) if KNOBS[knob].kind == "choice" else int(value)


def _closest(value: KnobValue, values: Sequence[Any]) -> Any:
    """Of two numbers that are as close, the larger, which is no slower."""
    if len(values) == 1 or not isinstance(value, int):
        return values[0]
    return min(values, key=lambda each: (abs(each - value), -each))


def _in_words(values: Sequence[Any]) -> str:
    first, last = values[0], values[-1]
    if len(values) > 4 and list(values) == list(range(first, last + 1, first)):
        return f"multiples of {first} from {first} to {last}"
    return "only " * (len(values) == 1) + ", ".join(map(_typed, values))


def _typed(value: KnobValue) -> str:
    return "all" if value == KNOBS["supports.parameter_sets"].default else as_typed(value)
