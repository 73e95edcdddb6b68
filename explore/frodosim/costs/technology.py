"""A technology: what was synthesised in it, and the prices that are assumed for the rest."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from frodosim.costs.flow import Flow
    from frodosim.costs.memory import BlockRam, Sram
    from frodosim.design import Design

Area = Mapping[str, float]  # by resource; one that is missing is zero

ELEMENT_BITS = 16
IDLE_SHARE = 0.25  # where a technology does not say
LOGIC = {"fpga": ("lut", "ff", "dsp"), "asic": ("logic_mm2",)}
DEFAULT_FLOWS = {"fpga": "ultrascale-yosys", "asic": "osu018"}
MEMORY = {"fpga": "bram", "asic": "memory_mm2"}


def total(areas: Iterable[Area]) -> dict[str, float]:
    """Several areas together."""
    result: dict[str, float] = {}
    for area in areas:
        for resource, amount in area.items():
            result[resource] = result.get(resource, 0) + amount
    return result


def scaled(area: Area, factor: float) -> dict[str, float]:
    """That many times an area."""
    return {resource: amount * factor for resource, amount in area.items()}


@dataclass(frozen=True)
class Synthesis:
    """The result for one block."""

    area: Area
    period_ns: float


@dataclass(frozen=True)
class MeasuredDesign:
    """The result for a whole accelerator, without the cores that make random bits."""

    design: Design
    area: Area
    period_ns: float
    power_w: Mapping[str, float]  # by supply

    @property
    def lanes(self) -> int:
        return int(self.design["matrix.lanes"])


class Borrowed(NamedTuple):
    """How figures that were measured on another device are carried over to this one."""

    clock: float = 1.0  # each is a factor
    power: float = 1.0  # on the energy of a cycle, for the same area
    error: float = 0.0  # of the clock and the power; 0 where they were measured on this device
    area_error: float = 0.0


@dataclass(frozen=True, eq=False, repr=False)
class Technology:
    """An FPGA family or a cell library, as `load_technology` reads it."""

    name: str
    description: str
    kind: str  # "fpga" or "asic"
    capacity: Area  # of the device; a resource that is missing has no limit
    accelerators: tuple[MeasuredDesign, ...]
    matrix_units: Mapping[int, Mapping[int, Synthesis]]  # by multiplier bits, then by lanes
    shake_cores: Mapping[int, Synthesis]  # by unroll
    aes_core: Synthesis
    aes_stages: int
    memory: BlockRam | Sram
    part_prices: Mapping[str, Area]
    supplies: Mapping[str, Area]  # for each power figure, how the resources share it
    static_power_w: float
    assumed_error: float
    leakage: Mapping[str, float] = field(default_factory=dict)  # by supply, W a unit of its load
    idle_share: float = IDLE_SHARE  # of a block's energy, in a cycle in which it is only clocked
    borrowed: Borrowed = field(default_factory=Borrowed)
    devices: Mapping[str, Area] = field(default_factory=dict)  # the family's, the smallest first
    family: str | None = None  # of an FPGA, as Yosys names it
    area: str = "measured"  # or "synthesis", to predict the reference RTL under the open flow
    synthesis: Flow | None = None  # by default, that of the bundled technology of this kind

    @property
    def flow(self) -> Flow:
        from frodosim.costs.technology_file import bundled_flow

        return self.synthesis or bundled_flow(DEFAULT_FLOWS[self.kind])

    def __repr__(self) -> str:
        return f"Technology({self.name!r}, kind={self.kind!r})"

    @property
    def area_column(self) -> str:
        """The one column of `Cost.columns` that stands for area."""
        return "lut" if self.kind == "fpga" else "area_mm2"

    def size(self, area: Area) -> float:
        """An area as one number, in the unit of `area_column`."""
        return area.get("lut", 0) if self.kind == "fpga" else sum(area.values())

    def as_measured(self) -> Technology:
        """The same, on the device and in the flow of its own results."""
        return replace(self, borrowed=Borrowed(), area="measured")

    def without(self, *, lanes: int = 0, unroll: int = 0) -> Technology:
        """The same, had nothing been measured with that many lanes or at that unroll."""
        return replace(
            self,
            accelerators=tuple(each for each in self.accelerators if each.lanes != lanes),
            matrix_units={
                bits: {at: unit for at, unit in units.items() if at != lanes}
                for bits, units in self.matrix_units.items()
            },
            shake_cores={at: core for at, core in self.shake_cores.items() if at != unroll},
            memory=self.memory.without(ELEMENT_BITS * lanes),
        )
