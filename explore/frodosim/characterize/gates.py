"""A design on a cell library as one flat netlist, joined from its mapped modules."""

import gzip
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from frodosim.characterize.mapper import Keep, Mapper
from frodosim.characterize.modules import RAM, Module

GLUE = "top"  # the name of the block that is the top module's own logic
LOW, HIGH = 0, 1  # the nets of the constants


class Bit(NamedTuple):
    """Of a register, a port or a RAM's pin, by its path in the RTL."""

    signal: str
    position: int  # from the least significant


class Gate(NamedTuple):
    block: str
    cell: str
    pins: dict[str, int]  # their nets
    holds: Bit | None  # if it is a flip-flop


class Netlist:
    def __init__(self, mapper: Mapper, top: Module, keep: Keep = Keep.MARKED) -> None:
        self.gates: list[Gate] = []
        self.inputs: dict[Bit, int] = {}
        self.outputs: dict[Bit, int] = {}
        self.ram_inputs: dict[Bit, int] = {}
        self.ram_outputs: dict[Bit, int] = {}
        self.nets = 2
        self._mapper, self._by_blocks = mapper, keep is Keep.ALL
        self._records: dict[str, tuple[Any, dict[str, Module]]] = {}
        self._same: dict[int, int] = {}  # a net that proved to be another

        for name, (direction, nets) in self._add(top, keep, "", GLUE).items():
            (self.inputs if direction == "input" else self.outputs).update(_bits(name, nets))
        ends: list[dict[Any, int]] = [self.inputs, self.outputs, self.ram_inputs, self.ram_outputs]
        for pins in (*ends, *(gate.pins for gate in self.gates)):
            for pin, net in pins.items():
                if net in self._same:
                    pins[pin] = self._root(net)

    def _add(
        self, module: Module, keep: Keep, path: str, block: str
    ) -> dict[str, tuple[str, list[int]]]:
        """Adds an instance, and gives each port's direction and nets."""
        record, children = self._record(module, keep)
        net = self._numbering()
        for name, (cell, pins) in record["cells"].items():
            if name in children:
                nets = {pin: [*map(net, bits)] for pin, bits in pins.items()}
                # A block's name is without a generate block's label.
                inner = name.rpartition(".")[2] if self._by_blocks and not path else block
                inside = _as_written(path + name)
                self._add_child(children[name], inside, inner, nets, record["outputs"][cell])
            else:
                held = record["registers"].get(name)
                wired = {pin: net(bits[0]) for pin, bits in pins.items() if bits}
                holds = held and Bit(_as_written(path + held[0]), held[1])
                self.gates.append(Gate(block, cell, wired, holds))
        return {name: (way, [*map(net, bits)]) for name, (way, bits) in record["ports"].items()}

    def _add_child(
        self,
        child: Module,
        path: str,
        block: str,
        pins: Mapping[str, list[int]],
        outputs: Sequence[str],
    ) -> None:
        if child.name.startswith(RAM):
            for pin, nets in pins.items():
                ends = self.ram_outputs if pin in outputs else self.ram_inputs
                ends.update(_bits(f"{path}.{pin}", nets))
            return
        for pin, (_, inner) in self._add(child, Keep.MARKED, f"{path}.", block).items():
            for pair in zip(pins.get(pin, ()), inner, strict=False):  # a port may be left open
                low, high = sorted(map(self._root, pair))
                if low != high:
                    self._same[high] = low

    def _record(self, module: Module, keep: Keep) -> tuple[Any, dict[str, Module]]:
        key = json.dumps(module)
        if key not in self._records:
            _, children, netlist = self._mapper.map(module, keep)
            self._records[key] = json.loads(gzip.decompress(netlist.read_bytes())), children
        return self._records[key]

    def _numbering(self) -> Callable[[int | str], int]:
        """Gives a module's own nets numbers that no other has. An undefined bit is low."""
        known: dict[int | str, int] = {"0": LOW, "1": HIGH, "x": LOW, "z": LOW}

        def net(bit: int | str) -> int:
            if bit not in known:
                known[bit], self.nets = self.nets, self.nets + 1
            return known[bit]

        return net

    def _root(self, net: int) -> int:
        while net in self._same:
            net = self._same[net]
        return net


def _as_written(path: str) -> str:
    """Yosys gives a generate's `else if` a scope of its own, which IEEE 1800 does not."""
    return re.sub(r"\bgenblk\d+\.", "", path)


def _bits(signal: str, nets: Sequence[int]) -> dict[Bit, int]:
    return {Bit(signal, position): net for position, net in enumerate(nets)}
