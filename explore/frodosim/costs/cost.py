"""What a design costs: its blocks, their totals, and the columns that tables show."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from frodosim.costs.energy import Activity, Drain, Energy, activity
from frodosim.costs.technology import LOGIC, MEMORY, Area, Technology, total
from frodosim.costs.trust import BASES, Spreads, Trust, mixed, weaker

if TYPE_CHECKING:
    from frodosim.simulation.result import Result

__all__ = ["BASES", "Block", "Cost"]

# By CACTI at 45 nm, on five macros from 256 × 84 to 2048 × 84 bits, the energy of an access follows
# a macro's area to within this.
_ACCESS_ERROR = 0.4
ENERGY_PRICES = ("energy of a memory access", "energy of an idle block", "leakage")

# "core" is what DLS26's totals cover. They leave out the cores that make random bits, and the
# buffers for keys and ciphertext.
Group = Literal["core", "generator", "io"]


_NOTHING = Drain()


@dataclass(frozen=True)
class Block:
    """One line of the bill. `frequency_mhz` is None where the block never limits the clock."""

    name: str
    group: Group
    area: Area
    frequency_mhz: float | None = None
    power_w: float = 0.0  # with all of it at work in every cycle; 0 for the buffers
    units: tuple[str, ...] = ("cycles",)  # the model's blocks, whose busy cycles are its own
    memories: tuple[str, ...] = ()  # or the model's memories that it holds
    ports: int = 1
    drain: Drain = _NOTHING


def area_of(blocks: tuple[Block, ...], *groups: Group) -> dict[str, float]:
    """The area of those groups of blocks."""
    return total(block.area for block in blocks if block.group in groups)


def power_of(blocks: tuple[Block, ...], group: Group) -> float:
    """The power of one group of blocks, in watts."""
    return sum(block.power_w for block in blocks if block.group == group)


def slowest(blocks: tuple[Block, ...]) -> tuple[float, str]:
    """The clock in MHz, and the block that sets it."""
    return min((block.frequency_mhz, block.name) for block in blocks if block.frequency_mhz)


def power_spreads(blocks: tuple[Block, ...], by_block: Mapping[str, Spreads]) -> Spreads:
    """Those of the blocks' whole power, from each one's own."""
    watts = sum(block.power_w for block in blocks)
    return mixed((block.power_w / watts, by_block.get(block.name, {})) for block in blocks)


def _watts(power_w: float) -> float:
    """To four places, or four figures for a chip that is given a slow clock."""
    return round(power_w, 4) if power_w >= 0.1 else float(f"{power_w:.4g}")


def _amount(count: float) -> str:
    return f"{count:,.0f}" if count >= 1e4 else f"{count:,g}"


@dataclass(frozen=True)
class Cost:
    """The area, clock and power of one design in one technology."""

    technology: Technology
    blocks: tuple[Block, ...]
    area_trust: Trust
    frequency_trust: Trust
    power_trust: Trust
    given_mhz: int | None = None  # `clock.mhz`, unless that is auto
    # Each path that may set the period, in ns. There are none if the clock is given.
    paths: tuple[tuple[float, Spreads], ...] = ()
    drain_spreads: Mapping[str, Spreads] = field(default_factory=dict)  # by block

    @cached_property
    def max_frequency_mhz(self) -> float:
        """The fastest clock that every block meets."""
        return float(f"{slowest(self.blocks)[0]:.5g}")

    @property
    def frequency_mhz(self) -> float:
        return float(self.given_mhz or self.max_frequency_mhz)

    @property
    def slowest_block(self) -> str:
        return slowest(self.blocks)[1]

    @property
    def size(self) -> float:
        """The whole area, in the unit of the technology's `area_column`."""
        return self.technology.size(total(block.area for block in self.blocks))

    @property
    def power_w(self) -> float:
        """With every block at work, the SHAKE and AES cores too, whose share is assumed."""
        return _watts(sum(block.power_w for block in self.blocks))

    @property
    def leakage_w(self) -> float:
        """The part of `power_w` that does not follow the clock."""
        return sum(block.drain.leakage_w for block in self.blocks if block.power_w)

    @property
    def power_spreads(self) -> Spreads:
        """At a fixed clock."""
        return power_spreads(self.blocks, self.drain_spreads)

    @property
    def basis(self) -> str:
        return weaker(self.area_trust.basis, self.frequency_trust.basis)

    @property
    def overflows(self) -> list[str]:
        """Each resource of which the device has too little, and a clock that is not met."""
        found = self._shortfalls(self.technology.capacity)
        if self.frequency_mhz > self.max_frequency_mhz:
            found.append(
                f"is given {self.given_mhz:,} MHz, and its {self.slowest_block} block meets "
                f"{self.max_frequency_mhz:,g}"
            )
        return found

    @property
    def devices(self) -> list[str]:
        """The parts of the technology's family that hold it, the smallest first."""
        family = self.technology.devices
        return [name for name, capacity in family.items() if not self._shortfalls(capacity)]

    def _shortfalls(self, capacity: Area) -> list[str]:
        needed = total(block.area for block in self.blocks)
        needed["area_mm2"] = sum(needed.values())
        return [
            f"needs {_amount(needed[resource])} {resource}, and the device has {_amount(limit)}"
            for resource, limit in capacity.items()
            if needed.get(resource, 0) > limit
        ]

    def energy(self, run: Result | Activity) -> Energy:
        """By block, from a run or its `activity`."""
        counts = run if isinstance(run, Mapping) else activity(run)
        blocks = {each.name: each.drain.energy(counts, self.frequency_mhz) for each in self.blocks}
        used = blocks.values()
        accessed = sum(blocks[each.name].active_uj for each in self.blocks if each.memories)
        assumed = self.technology.assumed_error
        spreads_uj = mixed(
            (energy.active_uj + energy.idle_uj, self.drain_spreads.get(name, {}))
            for name, energy in blocks.items()
        )
        idle, leaked = sum(each.idle_uj for each in used), sum(each.leakage_uj for each in used)
        own = _ACCESS_ERROR * accessed, assumed * idle, assumed * leaked
        spreads_uj.update(zip(ENERGY_PRICES, own, strict=True))
        whole = sum(energy.uj for energy in used)
        trust = Trust.of("", {name: uj / whole for name, uj in spreads_uj.items()})
        return Energy(blocks, trust.spreads, self.frequency_trust.error)

    def energy_uj(self, run: Result | Activity) -> float:
        """The total of `energy`, quickly."""
        counts = run if isinstance(run, Mapping) else activity(run)
        rates = self.uj_a_count
        return sum(count * rates.get(name, 0.0) for name, count in counts.items())

    @cached_property
    def uj_a_count(self) -> dict[str, float]:
        """What each count of an activity adds to the energy."""
        drains = [block.drain for block in self.blocks]
        always = sum(each.idle_uj + each.leakage_w / self.frequency_mhz for each in drains)
        at_work = [(each.busy_uj - each.idle_uj, each.work) for each in drains]
        return mixed([(always, {"cycles": 1}), *at_work])

    def columns(self) -> dict[str, float | int | str | bool]:
        """The cost columns of a sweep's tables, in their order."""
        return {
            "frequency_mhz": self.frequency_mhz,
            "power_w": self.power_w,
            **self._area_columns(),
            "core_power_w": _watts(power_of(self.blocks, "core")),
            "assumed_power_w": _watts(power_of(self.blocks, "generator")),
            "cost_basis": self.basis,
            "area_basis": self.area_trust.basis,
            "area_error": self.area_trust.error,
            "frequency_basis": self.frequency_trust.basis,
            "frequency_error": self.frequency_trust.error,
            "power_basis": self.power_trust.basis,
            "power_error": self.power_trust.error,
            "fits": not self.overflows,
            "max_frequency_mhz": self.max_frequency_mhz,
        }

    def _area_columns(self) -> dict[str, float | int]:
        kind = self.technology.kind
        whole = area_of(self.blocks, "core", "generator")
        core = area_of(self.blocks, "core")
        io = area_of(self.blocks, "io").get(MEMORY[kind], 0)
        if kind == "fpga":
            return {
                **{resource: round(whole.get(resource, 0)) for resource in LOGIC[kind]},
                "bram": float(whole.get("bram", 0)),
                "core_lut": round(core.get("lut", 0)),
                "core_ff": round(core.get("ff", 0)),
                "io_bram": float(io),
            }
        logic, memory = round(whole["logic_mm2"], 6), round(whole["memory_mm2"], 6)
        return {
            "logic_mm2": logic,
            "memory_mm2": memory,
            "core_logic_mm2": round(core["logic_mm2"], 6),
            "io_mm2": round(io, 6),
            "area_mm2": round(logic + memory + round(io, 6), 6),
        }
