"""A design's bill: its blocks, and a count of each item in them. It knows no technology."""

from frodosim._core import Memory
from frodosim.costs import array_bill, rows_bill
from frodosim.costs.components import PORT, Component, Items, Path
from frodosim.design import Design

BLOCKS = rows_bill.BLOCKS | array_bill.BLOCKS  # by module that is priced

_DATAFLOWS = {
    "rows": (rows_bill.components, rows_bill.paths),
    "array": (array_bill.components, array_bill.paths),
}
_ADDRESS_BITS = 32
_REQUEST_BITS = _ADDRESS_BITS + 12  # on a bus, beside its data
_DESCRIPTOR_BITS = 6 * 32  # a command, and the addresses of its buffers


def bill(design: Design) -> list[Component]:
    """The logic. `design.hardware.memories` has the RAMs."""
    return _DATAFLOWS[design["matrix.dataflow"]][0](design)


def block_of(design: Design, instance: str) -> str:
    """The block that an instance in the top module belongs to."""
    if design["matrix.dataflow"] == "array":
        return array_bill.BLOCKS["array_secret" if instance == "s" else f"array_{instance}"]
    return rows_bill.BLOCKS[instance]


def paths(design: Design) -> dict[str, Path]:
    """By block, those that may set the clock."""
    return _DATAFLOWS[design["matrix.dataflow"]][1](design)


def system_bill(design: Design, engines: int, bus: str) -> list[Component]:
    """What several engines need beside themselves."""
    request_bits = design.in_effect["bus.width_bits"] + _REQUEST_BITS
    port: Items = {"sequencer": 1, "adder_bit": _ADDRESS_BITS}
    port |= dict.fromkeys(("register_bit", "mux_bit"), _DESCRIPTOR_BITS + request_bits)
    if design["matrix.dataflow"] == "array":
        port = array_bill.port(design)

    def arbiter(register_bits: int, mux_bits: int) -> Items:
        """With a busy bit and a step of a priority encoder for each engine."""
        own = {"register_bit": engines + register_bits, "mux_bit": 2 * engines + mux_bits}
        return {"sequencer": 1, **own}

    added = [Component(PORT, {item: engines * count for item, count in port.items()})]
    if engines > 1:
        added.append(Component("dispatcher", arbiter(_DESCRIPTOR_BITS, 0)))
    if engines > 1 and bus == "shared":
        added.append(Component("bus", arbiter(2 * request_bits, (engines - 1) * request_bits)))
    return added


def built_memories(design: Design) -> list[Memory]:
    """Without one that nothing reads, which synthesis drops: DLS26's totals have no room for e."""
    return [memory for memory in design.hardware.memories if memory.read_bits]


def is_foreign(design: Design) -> bool:
    """Whether it has a setting that stands for other authors' circuits, which nobody measured."""
    if design["matrix.dataflow"] != "rows":
        return False
    own_lanes = (design[f"matrix.{name}_lanes"] for name in ("keygen", "encaps", "decaps"))
    has_fewer = any(own != "auto" and own < design["matrix.lanes"] for own in own_lanes)
    return (
        has_fewer
        or design["shake.block_cycles"] != "auto"
        or design["generator.kind"] != "standard"
    )
