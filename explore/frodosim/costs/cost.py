"""What a design costs: its blocks, their totals, and the columns that tables show."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from frodosim.costs.technology import LOGIC, MEMORY, Area, Technology, total

BASES = ("measured", "interpolated", "extrapolated")  # from the strongest to the weakest

# "core" is what DLS26's totals cover. They leave out the cores that make random bits, and the
# buffers for keys and ciphertext.
Group = Literal["core", "generator", "io"]


@dataclass(frozen=True)
class Block:
    """One line of the bill. `frequency_mhz` is None where the block never limits the clock."""

    name: str
    group: Group
    area: Area
    frequency_mhz: float | None = None
    power_w: float = 0.0


@dataclass(frozen=True)
class Trust:
    """Where a figure comes from, and its range: the figure times 1 ± `error`."""

    basis: str
    error: float


def weaker(*bases: str) -> str:
    """The least trustworthy of some bases."""
    return max(bases, key=BASES.index)


def area_of(blocks: tuple[Block, ...], *groups: Group) -> dict[str, float]:
    """The area of those groups of blocks."""
    return total(block.area for block in blocks if block.group in groups)


def power_of(blocks: tuple[Block, ...], group: Group) -> float:
    """The power of one group of blocks, in watts."""
    return sum(block.power_w for block in blocks if block.group == group)


def slowest(blocks: tuple[Block, ...]) -> tuple[float, str]:
    """The clock in MHz, and the block that sets it."""
    return min((block.frequency_mhz, block.name) for block in blocks if block.frequency_mhz)


@dataclass(frozen=True)
class Cost:
    """The area, clock and power of one design in one technology."""

    technology: Technology
    blocks: tuple[Block, ...]
    area_trust: Trust
    frequency_trust: Trust
    power_trust: Trust

    @property
    def frequency_mhz(self) -> float:
        return float(f"{slowest(self.blocks)[0]:.5g}")

    @property
    def slowest_block(self) -> str:
        return slowest(self.blocks)[1]

    @property
    def power_w(self) -> float:
        """With the SHAKE and AES cores, whose share is assumed."""
        return round(sum(block.power_w for block in self.blocks), 4)

    @property
    def basis(self) -> str:
        return weaker(self.area_trust.basis, self.frequency_trust.basis)

    @property
    def overflows(self) -> list[str]:
        """Each resource of which the device has too little, in words."""
        needed = area_of(self.blocks, "core", "generator", "io")
        needed["area_mm2"] = sum(needed.values())
        return [
            f"needs {needed[resource]:,g} {resource}, and the device has {limit:,g}"
            for resource, limit in self.technology.capacity.items()
            if needed.get(resource, 0) > limit
        ]

    def columns(self) -> dict[str, float | int | str | bool]:
        """The cost columns of a sweep's tables, in their order."""
        return {
            "frequency_mhz": self.frequency_mhz,
            "power_w": self.power_w,
            **self._area_columns(),
            "core_power_w": round(power_of(self.blocks, "core"), 4),
            "assumed_power_w": round(power_of(self.blocks, "generator"), 4),
            "cost_basis": self.basis,
            "area_basis": self.area_trust.basis,
            "area_error": self.area_trust.error,
            "frequency_basis": self.frequency_trust.basis,
            "frequency_error": self.frequency_trust.error,
            "power_basis": self.power_trust.basis,
            "power_error": self.power_trust.error,
            "fits": not self.overflows,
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
