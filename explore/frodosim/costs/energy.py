"""The energy of a run: the model counts what each block did, and a technology prices the counts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from frodosim.simulation.result import Result

ENERGY_SCALE = (
    "The scale of energy is that of the technology's power figures, which in the bundled ones are "
    "DLS26's. Gate-level estimates are 10 to 30 times lower, so trust the shares and the ratios "
    "more than the joules."
)

# "cycles" and "hashing"; each block's busy cycles; and "MEMORY.reads" and "MEMORY.writes".
Activity = Mapping[str, float]

_HASHING = ("hash_pk", "seeds", "hash_ss")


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

    def energy(self, counts: Activity, mhz: float) -> BlockEnergy:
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
