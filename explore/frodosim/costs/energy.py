"""The energy of a run: the model counts what each block did, and a technology prices the counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from frodosim._core import Memory
from frodosim.costs.components import Component, items_of
from frodosim.costs.curve import Curve
from frodosim.costs.table import Table, area_of
from frodosim.costs.technology import Area, Switching, Technology
from frodosim.simulation.result import Result

# "cycles" and "hashing"; each block's busy cycles; and "MEMORY.reads" and "MEMORY.writes".
Activity = Mapping[str, float]

_HASHING = ("hash_pk", "seeds", "hash_ss")
# By CACTI at 45 nm, an access to 256 × 672 bits takes 2.6 to 2.8 times that of 256 × 84, and a
# write 1.1 to 2.2 times a read.
_DEPTH_EXPONENT = 0.47
_READ, _WRITE = 0.8, 1.2  # of the mean access
_MOST_LEAKED = 0.5  # of a measured power, where the assumed leakage would be too much for it


def activity(result: Result) -> dict[str, int]:
    """What a run did from start to done, without the zeros. Energy is linear in these counts."""
    counts = {"cycles": result.cycles, **result.outcome.busy}
    hashes = (step for step in result.outcome.steps if step.phase in _HASHING)
    counts["hashing"] = min(result.cycles, sum(step.end - step.begin for step in hashes))
    for memory, (reads, writes) in result.outcome.accesses.items():
        counts[f"{memory}.reads"], counts[f"{memory}.writes"] = reads, writes
    return {name: count for name, count in counts.items() if count}


class Drain(NamedTuple):
    """What one block draws."""

    busy_uj: float = 0.0  # in a cycle in which all of it works
    idle_uj: float = 0.0  # in one in which none of it does
    leakage_w: float = 0.0
    work: Mapping[str, float] = {}  # busy cycles for each of a count
    spreads: Mapping[str, float] = {}  # of all that, for a given area

    def energy(self, counts: Activity, mhz: float) -> "BlockEnergy":
        busy = sum(weight * counts.get(name, 0) for name, weight in self.work.items())
        cycles = counts["cycles"]
        return BlockEnergy(
            self.busy_uj * busy, self.idle_uj * (cycles - busy), self.leakage_w * cycles / mhz
        )


class BlockEnergy(NamedTuple):
    active_uj: float  # its busy cycles, or a memory's reads and writes
    idle_uj: float  # its clock, in the other cycles
    leakage_uj: float

    @property
    def uj(self) -> float:
        return self.active_uj + self.idle_uj + self.leakage_uj


@dataclass(frozen=True)
class Energy:
    """The energy of one run, by block."""

    blocks: Mapping[str, BlockEnergy]
    spreads: Mapping[str, float]  # of the total, as in `Trust`, at a fixed clock
    clock_error: float = 0.0  # which lengthens the time over which the blocks leak

    @property
    def uj(self) -> float:
        return sum(block.uj for block in self.blocks.values())

    @property
    def leakage_uj(self) -> float:
        return sum(block.leakage_uj for block in self.blocks.values())

    @property
    def error(self) -> float:
        """The range is `uj` times 1 ± this."""
        from_clock = self.clock_error * self.leakage_uj / self.uj
        return round(min(1.0, sum(map(abs, self.spreads.values())) + from_clock), 4)


class FromSwitching:
    """Logic by the toggles of real operations, and RAMs by a model of an access."""

    def __init__(self, switching: Switching, table: Table) -> None:
        self._switching, self._table = switching, table
        self._ram_error = table.technology.assumed_error
        self._read, self._write = (
            Curve(
                (row["width_bits"], row[pj] / row["width_bits"] / row["depth"] ** _DEPTH_EXPONENT)
                for row in switching.ram
            )
            for pj in ("read_pj", "write_pj")
        )

    def drain(self, block: Component | Memory, area: Area, lanes: int) -> Drain:
        del lanes
        if isinstance(block, Memory):
            return self._memory(block)
        rows, mm2 = self._switching.blocks, area.get("logic_mm2", 0)
        like = "shake" if block.group == "generator" else "rest"
        kind = block.name if block.name in rows else like
        busy, idle = rows[kind]["busy"], rows[kind]["idle"]
        clock_pj = idle * (self._as_measured(block) if block.whole[0] == "shake_core" else mm2)
        return Drain(
            (mm2 * (busy - idle) + clock_pj) / 1e6,
            clock_pj / 1e6,
            mm2 * self._switching.leakage_w_per_mm2,
            dict.fromkeys(block.busy, 1 / len(block.busy)),
            {f"energy of {kind}": self._switching.error},
        )

    def _as_measured(self, keccak: Component) -> float:
        """Its area with one round a cycle. More rounds add logic, but nothing to clock."""
        module, _, cores = keccak.whole
        whole = self._table.whole(keccak._replace(whole=(module, 1, cores)), 16)
        lines = [whole] if whole else self._table.lines(items_of(module, base=cores, round=cores))
        return area_of(lines)["logic_mm2"]

    def _memory(self, memory: Memory) -> Drain:
        width = memory.width_bits
        read, write = (curve.held(width) for curve in (self._read, self._write))
        mean = (read + write) / 2
        work = {f"{memory.name}.reads": read / mean, f"{memory.name}.writes": write / mean}
        access_uj = mean * width * memory.depth**_DEPTH_EXPONENT / 1e6
        return Drain(access_uj, 0.0, 0.0, work, {"energy of a RAM access": self._ram_error})


class FromPower:
    """A measured power is read as leakage, and then every block at work in every cycle.

    `areas` has what each measured design's power is shared among.
    """

    def __init__(self, technology: Technology, areas: Sequence[Area]) -> None:
        self._technology = technology
        measured = technology.accelerators
        self._supplies = []  # its weights, W of leakage a load, and µJ a cycle a load by lanes
        for supply, weights in technology.supplies.items():
            per_load = [
                (each.power_w[supply] - technology.static_power_w) / (_load(weights, area) or 1)
                for each, area in zip(measured, areas, strict=True)
            ]
            leakage = min(technology.leakage.get(supply, 0), _MOST_LEAKED * min(per_load))
            points = [
                (each.lanes, (watts - leakage) * each.period_ns / 1000)
                for each, watts in zip(measured, per_load, strict=True)
            ]
            self._supplies.append((weights, leakage, Curve(points), fmean(y for _, y in points)))

    def drain(self, block: Component | Memory, area: Area, lanes: int) -> Drain:
        """Cores that were left out of the measurements get the mean density."""
        if isinstance(block, Memory):
            return self._memory(block, area, lanes)
        is_covered = block.group == "core" or self._technology.accelerators[0].with_cores
        busy_uj, leakage_w = self._shares(area, lanes if is_covered else None)
        idle_uj, work = busy_uj * self._technology.idle_share, 1 / len(block.busy)
        name = "logic" if block.group == "core" else block.name
        spreads = {f"energy of {name}": self._technology.assumed_error}
        return Drain(busy_uj, idle_uj, leakage_w, dict.fromkeys(block.busy, work), spreads)

    def _memory(self, memory: Memory, area: Area, lanes: int) -> Drain:
        """A block RAM has its second port anyway. An SRAM's area, and so its power, is for both."""
        share = 1 / memory.ports if self._technology.kind == "asic" else 1
        work = {f"{memory.name}.reads": share * _READ, f"{memory.name}.writes": share * _WRITE}
        busy_uj, leakage_w = self._shares(area, lanes)
        spreads = {"energy of a RAM access": self._technology.assumed_error}
        return Drain(busy_uj, 0.0, leakage_w, work, spreads)

    def _shares(self, area: Area, lanes: int | None) -> tuple[float, float]:
        busy_uj = leakage_w = 0.0
        for weights, leakage, by_lanes, mean in self._supplies:
            if load := _load(weights, area) * self._technology.borrowed.power:
                busy_uj += load * (by_lanes.held(lanes) if lanes else mean)
                leakage_w += load * leakage
        return busy_uj, leakage_w


def _load(weights: Area, area: Area) -> float:
    return sum(weights.get(name, 0) * amount for name, amount in area.items())
