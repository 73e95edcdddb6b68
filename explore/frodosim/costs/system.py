"""The cost of several engines behind a bus and a dispatcher."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from frodosim.costs.cost import Block, Cost
from frodosim.costs.estimation import estimate, estimator
from frodosim.costs.structure import Parts
from frodosim.costs.technology import scaled
from frodosim.costs.trust import Trust, mixed
from frodosim.design import Design, load_design
from frodosim.errors import InputError, quoted

if TYPE_CHECKING:
    from frodosim.costs.technology import Technology
    from frodosim.files import StrPath

_ADDRESS_BITS, _CONTROL_BITS = 32, 12  # of a request on the bus
_DESCRIPTOR_BITS = 6 * 32  # a command, and the addresses of its buffers


def system_cost(
    design: Design | StrPath, technology: Technology | StrPath, engines: int, bus: str = "shared"
) -> Cost:
    """Every block `engines` times, with a DMA port for each, the bus and the dispatcher."""
    if bus not in ("shared", "private"):
        raise InputError(f"bus must be shared or private, not {quoted(bus)}.")
    if isinstance(engines, bool) or not isinstance(engines, int) or engines < 1:
        raise InputError(f"engines must be a whole number of 1 or more, not {quoted(engines)}.")
    design = load_design(design)
    one = estimate(design, technology)
    pricing = estimator(one.technology).pricing
    added = [
        pricing.powered(design, Block(name, "core", pricing.areas.price(parts)), one.frequency_mhz)
        for name, parts in _parts(design, engines, bus).items()
    ]
    whole = replace(one, blocks=(*(_times(block, engines) for block in one.blocks), *added))
    share = engines * one.size / whole.size
    assumed = {"area of the bus and the dispatcher": one.technology.assumed_error}
    spreads = mixed([(share, one.area_trust.spreads), (1 - share, assumed)])
    return replace(whole, area_trust=Trust.of("extrapolated", spreads))


def _times(block: Block, engines: int) -> Block:
    if block.name == "static":  # of the device, however full it is
        return block
    drain = block.drain._replace(leakage_w=engines * block.drain.leakage_w)
    area, power_w = scaled(block.area, engines), engines * block.power_w
    return replace(block, area=area, power_w=power_w, drain=drain)


def _parts(design: Design, engines: int, bus: str) -> dict[str, Parts]:
    request_bits = design["bus.width_bits"] + _ADDRESS_BITS + _CONTROL_BITS
    # DLS26's designs have no DMA, so an engine's own price has only what a wider port adds.
    held_bits = engines * (_DESCRIPTOR_BITS + request_bits)
    parts = {
        "DMA and registers": Parts(
            sequencer=engines,
            register_bit=held_bits,
            mux_bit=held_bits,
            adder_bit=engines * _ADDRESS_BITS,
        )
    }
    if engines > 1:
        # A busy bit and a step of a priority encoder for each engine.
        arbiter = Parts(sequencer=1, register_bit=engines, mux_bit=2 * engines)
        parts["dispatcher"] = arbiter + Parts(register_bit=_DESCRIPTOR_BITS)
        if bus == "shared":
            selects = Parts(mux_bit=(engines - 1) * request_bits, register_bit=2 * request_bits)
            parts["bus"] = arbiter + selects
    return parts
