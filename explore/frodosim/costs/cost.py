"""What a design costs: its blocks, their totals, and the columns that tables show."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from frodosim.costs.components import Group
from frodosim.costs.energy import Activity, Drain, Energy, activity
from frodosim.costs.table import Line
from frodosim.costs.technology import LOGIC, MEMORY, Area, Technology, total
from frodosim.costs.trust import Spreads, Trust, mixed, weaker
from frodosim.simulation.result import Result


@dataclass(frozen=True)
class Block:
    """One block of the bill, priced. Its area is the sum of its lines."""

    name: str
    group: Group
    area: Area
    frequency_mhz: float | None = None  # None where it never limits the clock
    power_w: float = 0.0  # with all of it at work in every cycle; 0 for the buffers
    drain: Drain = field(default_factory=Drain)
    lines: tuple[Line, ...] = ()
    spreads: Spreads = field(default_factory=dict)  # of its area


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
    power_trust: Trust  # at a fixed clock
    given_mhz: int | None = None  # `clock.mhz`, unless that is auto
    paths: tuple[tuple[float, Spreads], ...] = ()  # each that may set the period, in ns
    circuit: str = ""  # whose RTL the figures are of

    def area_of(self, *groups: Group) -> dict[str, float]:
        return total(block.area for block in self.blocks if block.group in groups)

    @cached_property
    def area(self) -> dict[str, float]:
        """All of it, with the buffers. An ASIC's has `area_mm2` too."""
        area = total(block.area for block in self.blocks)
        return area if self.technology.kind == "fpga" else area | {"area_mm2": sum(area.values())}

    @property
    def size(self) -> float:
        """The whole area, in the unit of the technology's `area_column`."""
        return self.area.get("area_mm2") or self.technology.size(self.area)

    @cached_property
    def _slowest(self) -> tuple[float, str]:
        return min((each.frequency_mhz, each.name) for each in self.blocks if each.frequency_mhz)

    @property
    def max_frequency_mhz(self) -> float:
        """The fastest clock that every block meets."""
        return float(f"{self._slowest[0]:.5g}")

    @property
    def frequency_mhz(self) -> float:
        return float(self.given_mhz or self.max_frequency_mhz)

    @property
    def slowest_block(self) -> str:
        return self._slowest[1]

    @property
    def power_w(self) -> float | None:
        """With every block at work, the SHAKE and AES cores too. None if nothing backs it."""
        return self._power_of("core", "generator")

    def _power_of(self, *groups: Group) -> float | None:
        watts = sum(block.power_w for block in self.blocks if block.group in groups)
        return _watts(watts) if self.technology.has_energy else None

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
        return [
            f"needs {_amount(self.area[resource])} {resource}, and the device has {_amount(limit)}"
            for resource, limit in capacity.items()
            if self.area.get(resource, 0) > limit
        ]

    @property
    def device_share(self) -> float:
        """The largest share that it takes of any resource of the device."""
        capacity = self.technology.capacity.items()
        return max((share_of(self.area.get(name, 0), most) for name, most in capacity), default=0)

    def energy(self, run: Result | Activity) -> Energy | None:
        """By block, from a run or its `activity`. None if nothing backs it."""
        if not self.technology.has_energy:
            return None
        counts, mhz = run if isinstance(run, Mapping) else activity(run), self.frequency_mhz
        used = {block.name: block.drain.energy(counts, mhz) for block in self.blocks}
        whole = sum(each.uj for each in used.values())
        spreads = mixed(
            (used[block.name].uj / whole, of)
            for block in self.blocks
            for of in (block.spreads, block.drain.spreads)
        )
        return Energy(used, Trust.of("", spreads).spreads, self.frequency_trust.error)

    def energy_uj(self, run: Result | Activity) -> float | None:
        """The total of `energy`, quickly."""
        counts, rates = run if isinstance(run, Mapping) else activity(run), self.uj_a_count
        return sum(n * rates.get(name, 0.0) for name, n in counts.items()) if rates else None

    @cached_property
    def uj_a_count(self) -> dict[str, float]:
        """What each count of an activity adds to the energy."""
        if not self.technology.has_energy:
            return {}
        drains, mhz = [block.drain for block in self.blocks], self.frequency_mhz
        always = sum(each.idle_uj + each.leakage_w / mhz for each in drains)
        at_work = [(each.busy_uj - each.idle_uj, each.work) for each in drains]
        return mixed([(always, {"cycles": 1}), *at_work])

    def columns(self) -> dict[str, Any]:
        """The cost columns of a sweep's tables, in their order."""
        technology, power = self.technology, self.power_trust
        has_device = technology.kind == "fpga" or technology.capacity
        unmeasured: tuple[Group, ...] = ("generator",) if technology.has_power else ()
        return {
            "frequency_mhz": self.frequency_mhz,
            "power_w": self.power_w,
            **area_columns(technology, self.blocks),
            **({"device_share": round(self.device_share, 4)} if has_device else {}),
            "core_power_w": self._power_of("core"),
            "assumed_power_w": self._power_of(*unmeasured),
            "cost_basis": self.basis,
            "area_basis": self.area_trust.basis,
            "area_error": self.area_trust.error,
            "frequency_basis": self.frequency_trust.basis,
            "frequency_error": self.frequency_trust.error,
            "power_basis": power.basis,
            "power_error": power.error if technology.has_energy else None,
            "fits": not self.overflows,
            "max_frequency_mhz": self.max_frequency_mhz,
        }


def share_of(needed: Any, most: float) -> Any:
    """Of a number or an array. Any use of a resource that the device lacks is a share above 1."""
    return needed / most if most else (needed + 1) * (needed > 0)


def area_columns(
    technology: Technology, blocks: tuple[Block, ...], *, exact: bool = False
) -> dict[str, float]:
    """Those of some blocks. Unless they are to be `exact`, they are rounded for a table."""
    core, generator, io = (
        total(block.area for block in blocks if block.group == group)
        for group in ("core", "generator", "io")
    )
    whole, memory = total([core, generator, io]), MEMORY[technology.kind]
    columns = {name: whole.get(name, 0) for name in LOGIC[technology.kind]}
    columns[memory] = core.get(memory, 0.0)
    if technology.kind == "fpga":
        columns |= {f"core_{name}": core.get(name, 0) for name in ("lut", "ff")}
        columns["io_bram"] = io.get(memory, 0.0)
    else:
        columns |= {"core_logic_mm2": core.get("logic_mm2", 0), "io_mm2": io.get(memory, 0.0)}
    columns[technology.area_column] = technology.size(whole)
    if exact:
        return columns
    return {
        name: round(float(amount), 6) if name.endswith(("mm2", "bram")) else round(amount)
        for name, amount in columns.items()
    }
