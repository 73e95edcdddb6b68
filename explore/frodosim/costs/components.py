"""What a bill is written in.

An item is `MODULE.TERM` of the reference RTL, such as `matrix_unit.lane`, or one of `PARTS`, of
which whatever that RTL lacks is made up.
"""

from typing import Literal, NamedTuple

PARTS = ("register_bit", "mux_bit", "adder_bit", "sequencer", "trivium_core")
AES_ROUNDS, AES_STAGE_BITS = 10, 256  # a stage holds a state and a round key
PORT = "DMA and registers"  # the block that puts an engine on a bus
_KECCAK_STATE_BITS = 1600

Items = dict[str, float]

# "core" is what DLS26's totals cover. They leave out the cores that make random bits, and the
# buffers for keys and ciphertext.
Group = Literal["core", "generator", "io"]


class Component(NamedTuple):
    """One block of logic."""

    name: str
    items: Items
    busy: tuple[str, ...] = ("cycles",)  # the counts of a run's activity that say when it works
    group: Group = "core"
    # For a technology that has a result for such a block as a whole: its module, size and count.
    whole: tuple[str, float, float] = ("", 1, 0)
    reshaped: float = 0.0  # the share of it that is not as any that was synthesised


class Path(NamedTuple):
    """A block's longest path: a fixed part, and `steps` rounds, adders or doublings of T."""

    kind: str
    steps: float


def items_of(module: str, **terms: float) -> Items:
    return {f"{module}.{term}": count for term, count in terms.items()}


def added(*several: Items) -> Items:
    items: Items = {}
    for each in several:
        shared = {item: items[item] + each[item] for item in items.keys() & each.keys()}
        items |= each
        items |= shared
    return items


def folding(cores: int, rounds: float) -> Items:
    """In a Keccak core with less than a round, each bit of state shifts or takes its rotation."""
    return {"mux_bit": cores * _KECCAK_STATE_BITS * (rounds < 1)}
