"""The one rule of which designs the reference RTL builds, and the parameters that build them.

A knob that is not named here must be at its default, so a new knob is refused until it is built.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from frodosim import _core
from frodosim.design import Design
from frodosim.design.knobs import toml_value
from frodosim.errors import DesignError

if TYPE_CHECKING:
    from frodosim._core import KnobValue

# The knobs that the RTL follows, each with its parameter in rtl/rows/frodo_accelerator.sv.
PARAMETERS = {
    "matrix.lanes": "LANES",
    "shake.unroll": "UNROLL",
    "aes.cores": "AES_CORES",
    "matrix.adder_stages": "ADDER_STAGES",
    "matrix.multiplier_bits": "MULTIPLIER_BITS",
    "matrix.row_gap_cycles": "ROW_GAP_CYCLES",
    "matrix.small_product_lanes": "SMALL_PRODUCT_LANES",
    "sampler.lanes": "SAMPLER_LANES",
    "schedule.rehash_pk": "REHASH_PK",
    "distributor.mode": "CONTINUOUS",
    "memory.result_ram": "RESULT_RAM",
    "schedule.overlap_hashing": "OVERLAP_HASHING",
}
_CODES = {
    "distributor.mode": ("alternating", "continuous"),
    "memory.result_ram": ("two-single-port", "dual-port", "single-port"),
}
_REQUIRED = {"matrix.packing": "padded", "shake.absorb": "blocking", "aes.feed": "streaming"}
# These describe the bus and the clock around the accelerator, or a feed that it does not have.
_OUTSIDE = {"bus.width_bits", "bus.latency_cycles", "clock.mhz", "aes.chunk_cycles"}

LANES = range(8, 129, 8)
_SMALL_PRODUCT_LANES = (8, 16, 32, 64)


class Obstacle(NamedTuple):
    """A knob whose value the reference RTL cannot build."""

    knob: str
    value: "KnobValue"
    allowed: str  # what it can build, in words
    nearest: "KnobValue"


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


def built_knobs(design: Design) -> "dict[str, KnobValue]":
    """The knobs that the RTL follows, with `auto` and the caps applied. Refuses other designs."""
    if reason := refusal(design):
        raise DesignError(reason)
    return {knob: design[knob] for knob in PARAMETERS} | {
        "matrix.small_product_lanes": design.hardware.small_product_lanes,
        "sampler.lanes": design.hardware.sampler_lanes,
    }


def parameters(design: Design) -> dict[str, int]:
    """The values of the top module's parameters."""
    return {
        PARAMETERS[knob]: _CODES[knob].index(value) if knob in _CODES else int(value)  # type: ignore[arg-type]
        for knob, value in built_knobs(design).items()
    }


def small_product_choices(lanes: int) -> list[int]:
    return [each for each in _SMALL_PRODUCT_LANES if lanes % each == 0]


def sampler_choices(lanes: int) -> list[int]:
    return [each for each in range(1, lanes + 1) if lanes % each == 0]


def _obstacles(design: Design) -> Iterator[Obstacle]:
    """Later knobs are judged at the nearest lane count, so that all changes hold together."""
    lanes = _closest(design["matrix.lanes"], LANES)
    if lanes != design["matrix.lanes"]:
        allowed = f"multiples of {LANES.step} from {LANES[0]} to {LANES[-1]}"
        yield Obstacle("matrix.lanes", design["matrix.lanes"], allowed, lanes)

    levels = (lanes - 1).bit_length()
    if (stages := design["matrix.adder_stages"]) > levels:
        yield Obstacle("matrix.adder_stages", stages, f"up to {levels} at {lanes} lanes", levels)

    for knob, choices in (
        ("matrix.small_product_lanes", small_product_choices(lanes)),
        ("sampler.lanes", sampler_choices(lanes)),
    ):
        if design[knob] != "auto" and min(design[knob], lanes) not in choices:
            allowed = f"{', '.join(map(str, choices))} at {lanes} lanes"
            yield Obstacle(knob, design[knob], allowed, _closest(design[knob], choices))

    for knob, only in _fixed().items():
        if design[knob] != only:
            yield Obstacle(knob, design[knob], f"only {_typed(only)}", only)


@cache
def _fixed() -> "dict[str, KnobValue]":
    defaults = _core.Design({}).values()
    return {k: v for k, v in defaults.items() if k not in _OUTSIDE | PARAMETERS.keys()} | _REQUIRED


def _closest(value: int, choices: Iterable[int]) -> int:
    """Of two that are as close, the larger, which is no slower."""
    return min(choices, key=lambda each: (abs(each - value), -each))


def _typed(value: "KnobValue") -> str:
    """As --set takes it."""
    if value == _fixed()["supports.parameter_sets"]:
        return "all"
    return ",".join(value) if isinstance(value, list) else toml_value(value).strip('"')
