"""A technology, as its file gives it: what was measured in it, and what is assumed."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from frodosim.costs.flow import Flow
from frodosim.costs.memory import BlockRam, Sram
from frodosim.design import Design

Area = Mapping[str, float]  # by resource; one that is missing is zero

LOGIC = {"fpga": ("lut", "ff", "dsp"), "asic": ("logic_mm2",)}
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
    """The result for a whole accelerator, without its buffers for keys and ciphertext."""

    design: Design
    area: Area
    period_ns: float
    power_w: Mapping[str, float]  # by supply; empty if it was not measured
    with_cores: bool = False  # those that make random bits

    @property
    def lanes(self) -> int:
        return int(self.design["matrix.lanes"])


class Borrowed(NamedTuple):
    """How figures that were measured on another device are carried over to this one."""

    clock: float = 1.0  # each is a factor
    power: float = 1.0  # on the energy of a cycle, for the same area
    error: float = 0.0  # of the clock and the power; 0 where they were measured on this device
    area_error: float = 0.0


class Switching(NamedTuple):
    """Energies from toggles at gate level, and from a model of the RAMs."""

    error: float
    blocks: Mapping[str, Mapping[str, float]]  # `busy` and `idle`, in pJ a cycle for each mm²
    leakage_w_per_mm2: float  # of logic
    ram: tuple[Mapping[str, float], ...]  # `width_bits`, `depth`, `read_pj` and `write_pj`


@dataclass(frozen=True, eq=False, repr=False)
class Technology:
    """An FPGA family or a cell library, as `load_technology` reads it."""

    name: str
    description: str
    kind: str  # "fpga" or "asic"
    capacity: Area  # of the device; a resource that is missing has no limit
    accelerators: tuple[MeasuredDesign, ...]  # none, where all figures are of the reference RTL
    matrix_units: Mapping[int, Mapping[int, Synthesis]]  # by multiplier bits, then by lanes
    shake_cores: Mapping[int, Synthesis]  # by unroll
    aes_core: Synthesis | None
    aes_stages: int
    memory: BlockRam | Sram
    part_prices: Mapping[str, Area]
    supplies: Mapping[str, Area]  # for each power figure, how the resources share it
    static_power_w: float
    assumed_error: float
    leakage: Mapping[str, float] = field(default_factory=dict)  # by supply, W a unit of its load
    idle_share: float = 0.25  # of a block's energy, in a cycle in which it is only clocked
    borrowed: Borrowed = field(default_factory=Borrowed)
    devices: Mapping[str, Area] = field(default_factory=dict)  # the family's, the smallest first
    family: str | None = None  # of an FPGA, as Yosys names it
    area: str = "measured"  # or "synthesis", to predict the reference RTL under the open flow
    synthesis: Flow | None = None
    # Those below have plain defaults, which a pickle from before them falls back on.
    switching: Switching | None = None
    circuit: str = "DLS26"  # whose results `accelerators` are
    sources: tuple[tuple[str, str], ...] = ()  # by table of the file
    routing: float = 1.0  # how much longer than Keccak's the other paths get, once they have wires
    dsp_luts: float = 400
    bram_luts: float = 800

    def __repr__(self) -> str:
        return f"Technology({self.name!r}, kind={self.kind!r})"

    def source(self, table: str) -> str:
        return dict(self.sources).get(table, self.name)

    @property
    def has_power(self) -> bool:
        """Whether whole designs' power was measured."""
        return bool(self.accelerators) and all(each.power_w for each in self.accelerators)

    @property
    def has_energy(self) -> bool:
        return self.has_power or self.switching is not None

    @property
    def energy_source(self) -> str:
        """One sentence for a report."""
        if self.switching:
            logic, rams = self.source("energy"), self.source("ram")
            return f"The energy of logic is from {logic}. That of RAMs is from {rams}."
        if self.has_power:
            return f"Energy is the power in {self.source('accelerator')}, shared out by activity."
        return f"No power was measured for {self.name}, so it gives no power and no energy."

    @property
    def area_column(self) -> str:
        """The one column of `Cost.columns` that stands for area."""
        return "equivalent_lut" if self.kind == "fpga" else "area_mm2"

    def size(self, area: Area) -> float:
        """An area as one number, in the unit of `area_column`."""
        if self.kind == "asic":
            return sum(area.values())
        blocks = self.dsp_luts * area.get("dsp", 0) + self.bram_luts * area.get("bram", 0)
        return area.get("lut", 0) + blocks

    def estimated(self, area: Area) -> float:
        """What of an area has a range. An FPGA's DSPs and BRAMs are counted, not estimated."""
        return area.get("lut", 0) if self.kind == "fpga" else sum(area.values())

    def covers(self, design: Design) -> bool:
        """Whether its area starts from whole results, and those are of the design's dataflow."""
        return self.area == "measured" and design["matrix.dataflow"] == "rows"

    def nearest(self, lanes: int) -> MeasuredDesign:
        return min(self.accelerators, key=lambda each: abs(math.log(each.lanes / lanes)))

    def without(self, *, lanes: int = 0, unroll: int = 0) -> "Technology":
        """The same, had nothing been measured with that many lanes or at that unroll."""
        return replace(
            self,
            accelerators=tuple(each for each in self.accelerators if each.lanes != lanes),
            matrix_units={
                bits: {at: unit for at, unit in units.items() if at != lanes}
                for bits, units in self.matrix_units.items()
            },
            shake_cores={at: core for at, core in self.shake_cores.items() if at != unroll},
            memory=self.memory.without(16 * lanes),
        )
