"""Makes a design's bill: each block with its area, its clock and what it draws."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from frodosim.costs.areas import Anchored, Synthesised, at_least_nothing
from frodosim.costs.clock import Clock
from frodosim.costs.cost import Block
from frodosim.costs.energy import Drain
from frodosim.costs.power import Power
from frodosim.costs.structure import AES_ROUNDS, Parts, keccak_unrolls, working_units
from frodosim.costs.technology import Area, Technology, scaled, total

if TYPE_CHECKING:
    from frodosim.design import Design

_KECCAK_STATE_BITS = 1600
_AES_STAGE_BITS = 256  # a state and a round key


class Bill(NamedTuple):
    blocks: tuple[Block, ...]
    assumed: dict[str, float]  # by block, the size that no result for this technology covers


class Pricing:
    """One technology's areas, clock and power."""

    def __init__(self, technology: Technology) -> None:
        self.technology = technology
        self.areas = (Anchored if technology.area == "measured" else Synthesised)(technology)
        self.clock = Clock(technology)
        self._power = Power(technology)

    def bill(self, design: Design) -> Bill:
        periods_ns, given = self.clock.periods_ns(design), design["clock.mhz"]
        mhz = 1000 / max(periods_ns.values()) if given == "auto" else given
        units, memories = working_units(design), self.areas.memories(design)
        logic, cores = self.areas.logic(design, memories), self._cores(design, units)
        blocks = [
            Block(name, "core", area, units=units[name]) for name, area in logic.areas.items()
        ]
        blocks += [
            Block(name, "generator", at_least_nothing(total(parts)), units=units[name])
            for name, parts in cores.items()
        ]
        blocks += memories
        blocks = [self.powered(design, each, mhz, periods_ns.get(each.name)) for each in blocks]
        if static_w := self.technology.static_power_w:
            blocks.append(Block("static", "core", {}, None, static_w, drain=Drain(0, 0, static_w)))
        changes = {
            name: self.technology.size(change) for name, (_, change) in cores.items() if change
        }
        return Bill(tuple(blocks), logic.assumed | changes)

    def powered(
        self, design: Design, block: Block, mhz: float, period_ns: float | None = None
    ) -> Block:
        """The block with what it draws at that clock, and with its own fastest clock."""
        drain = self._power.drain(design, block)
        power_w = 0.0 if block.group == "io" else drain.leakage_w + mhz * drain.busy_uj
        head = block.name, block.group, block.area, period_ns and 1000 / period_ns, power_w
        return Block(*head, block.units, block.memories, block.ports, drain)

    def _cores(
        self, design: Design, units: dict[str, tuple[str, ...]]
    ) -> dict[str, tuple[Area, Area]]:
        """Those that make random bits: each as it was synthesised, and what the design changes."""
        hardware = design.hardware
        cores: dict[str, tuple[Area, Area]] = {}
        *_, last = unrolls = keccak_unrolls(design)
        for name, unroll in unrolls.items():
            is_own = hardware.hash_block_cycles != hardware.block_cycles and name == last
            folding = {} if is_own else self._folding(design["shake.fold"])
            count = len(units[name])
            cores[name] = scaled(self.areas.keccak(unroll), count), scaled(folding, count)
        if hardware.aes_cores:
            whole = self.areas.aes(hardware.aes_cores)
            cores["aes"] = whole, self._other_aes(design, whole)
        if hardware.trivium_cores:
            cores["trivium"] = {}, self.areas.price(Parts(trivium_core=hardware.trivium_cores))
        return cores

    def _folding(self, fold: int) -> Area:
        """A part of the round is built, and each bit of the state shifts or takes its rotation."""
        if fold == 1:
            return {}
        selects = self.areas.price(Parts(mux_bit=_KECCAK_STATE_BITS))
        return total([scaled(self.areas.keccak_round, 1 / fold - 1), selects])

    def _other_aes(self, design: Design, whole: Area) -> Area:
        """Another depth moves registers. With fewer rounds, a select feeds each block back."""
        cores, share = design.hardware.aes_cores, design["aes.unroll"] / AES_ROUNDS
        stages = max(design["aes.latency_cycles"], 1 / share) - self.technology.aes_stages
        parts = Parts(register_bit=round(_AES_STAGE_BITS * stages * share * cores))
        if share == 1:
            return self.areas.price(parts)
        parts.update(mux_bit=_AES_STAGE_BITS * cores)
        return total([scaled(whole, share - 1), self.areas.price(parts)])
