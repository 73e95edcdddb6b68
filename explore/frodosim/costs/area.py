"""Bill × table: the priced lines of each block of a design."""

from collections.abc import Mapping
from typing import NamedTuple

from frodosim._core import Memory
from frodosim.costs.bill import bill, built_memories
from frodosim.costs.components import Component, Items
from frodosim.costs.curve import Curve
from frodosim.costs.memory import BlockRam, Sram
from frodosim.costs.table import BY_LANES, Line, Price, Results, Table, area_of
from frodosim.costs.technology import LOGIC, MEMORY, Area, MeasuredDesign, scaled, total
from frodosim.design import Design


class Priced(NamedTuple):
    logic: list[tuple[Component, list[Line]]]
    memories: list[tuple[Memory, list[Line]]]

    def area(self, *, with_cores: bool) -> dict[str, float]:
        """What a whole design's result covers."""
        logic = (lines for block, lines in self.logic if with_cores or block.group == "core")
        memories = (lines for memory, lines in self.memories if memory.role != "io")
        return total(map(area_of, (*logic, *memories)))


class Fitted:
    """The reference RTL: each item of the bill at its price."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def price(self, design: Design) -> Priced:
        table = self.table
        logic = [(block, table.lines(block.items)) for block in bill(design)]
        return Priced(logic, [(each, [table.memory(each)]) for each in design.hardware.memories])


class Anchored:
    """A measured circuit: its published blocks, one row for the rest, and what a design changes.

    The changes are from the nearest measured design, at the same lanes, and have our prices.
    """

    def __init__(self, table: Table, error: float) -> None:
        self.table, self.technology, self._error = table, table.technology, error
        self._baselines: dict[int, dict[str, tuple[Items, Area]]] = {}
        self._rest_name = f"rest of {self.technology.circuit}"
        rests, ratios, memory = {}, [], MEMORY[self.technology.kind]
        logic = LOGIC[self.technology.kind]
        self.faults: list[str] = []  # where the results contradict each other
        for each in self.technology.accelerators:
            known = self._blocks(each.design)[0].area(with_cores=each.with_cores)
            left = {n: round(each.area.get(n, 0) - known.get(n, 0), 9) for n in logic}
            rests[each.lanes] = {name: max(0, amount) for name, amount in left.items()}
            self.faults += [_fault(each, name, known) for name in logic if left[name] < 0]
            if memory in each.area and known.get(memory):
                ratios.append((each.lanes, each.area[memory] / known[memory]))
        self._rest, self._memory_ratio = Results(rests), Curve(ratios or [(1, 1)])

    def price(self, design: Design) -> Priced:
        """Another dataflow has only the AES cores in common with the measured circuit."""
        lanes, source = design["matrix.lanes"], self.technology.source("accelerator")
        ratio, ram = self._memory_ratio.held(lanes), self.technology.memory
        is_scaled = isinstance(ram, Sram) and (ram.inherited or (ram.compiled and ratio < 1))
        if self.technology.covers(design):
            priced, removed, ours = self._blocks(design)
            price = Price(self._rest.at(lanes), f"{source}, less the blocks", self._error, BY_LANES)
            rest = [
                Line(f"logic, lanes = {lanes}", 1, price),
                *_pro_rata(removed, price.area, ours),
            ]
            rest += [] if is_scaled else self._spare_memory(priced, ratio, price)
            priced.logic.insert(1, (Component(self._rest_name, {}, ("matrix",)), rest))
        else:
            priced = Fitted(self.table).price(design)
            priced.logic[:] = [(each, self._shared(each) or lines) for each, lines in priced.logic]
        if is_scaled:
            priced.memories[:] = [
                (m, [_met(line, ratio, source)]) for m, (line,) in priced.memories
            ]
        return priced

    def _shared(self, block: Component) -> list[Line]:
        """A core that was measured as a whole, and what the block puts around it."""
        if not (whole := self.table.whole(block, 16)):
            return []
        around = {k: n for k, n in block.items.items() if not k.startswith(f"{block.whole[0]}.")}
        return [whole, *self.table.lines(around)]

    def _spare_memory(self, priced: Priced, ratio: float, rest: Price) -> list[Line]:
        """What the measured totals have beyond the tilings. One under them cannot be met."""
        ram, resource = self.technology.memory, MEMORY[self.technology.kind]
        spare = (ratio - 1) * Priced([], priced.memories).area(with_cores=False).get(resource, 0)
        if isinstance(ram, BlockRam):
            count = round(spare / ram.bram_each)
            return [Line("block RAM", count, Price({"bram": ram.bram_each}, rest.source))] * bool(
                count
            )
        return [Line("memory", 1, rest._replace(area={resource: spare}))] * (spare > 0)

    def meets(self, lanes: int) -> bool:
        """Whether a measured design gets its total of memory."""
        ram = self.technology.memory
        is_tiled = isinstance(ram, Sram) and not (ram.compiled or ram.inherited)
        return not is_tiled or self._memory_ratio.held(lanes) >= 1

    def _blocks(self, design: Design) -> tuple[Priced, list[Line], Area]:
        """All but the rest; what the design removes from the rest; and the rest at our prices."""
        table, baseline = self.table, self._baseline(design["matrix.lanes"])
        logic, removed, ours = [], [], []
        for block in bill(design):
            whole = table.whole(block, design["matrix.multiplier_bits"])
            if block.group == "generator" and whole:
                lines = self._shared(block)
            elif block.group == "generator" or (block.name == "matrix" and not whole):
                lines = table.lines(block.items)
            else:
                now, (before, plain) = block.items, baseline[block.name]
                items = before | now if now != before else {}
                changes = {item: now.get(item, 0) - before.get(item, 0) for item in items}
                changes.pop("matrix_unit.wide_lane", None)  # which the unit's results cover
                changed = table.lines(changes)
                lines = [line for line in changed if line.count > 0]
                gone = [line for line in changed if line.count < 0]
                if whole:
                    lines = [whole, *lines, *_pro_rata(gone, whole.price.area, plain)]
                else:
                    removed += gone
                    ours.append(plain)
            logic += [(block, lines)] * bool(lines)
        memories = [(each, [table.memory(each)]) for each in built_memories(design)]
        return Priced(logic, memories), removed, total(ours)

    def _baseline(self, lanes: int) -> Mapping[str, tuple[Items, Area]]:
        """By block, the items of the measured circuit, and their area at our prices."""
        if lanes not in self._baselines:
            nearest = self.technology.nearest(lanes).design
            stages = min(nearest["matrix.adder_stages"], (lanes - 1).bit_length())
            design = nearest.replace({"matrix.lanes": lanes, "matrix.adder_stages": stages})
            self._baselines[lanes] = {
                block.name: (block.items, area_of(self.table.lines(block.items)))
                for block in bill(design)
            }
        return self._baselines[lanes]


def _fault(measured: MeasuredDesign, resource: str, known: Area) -> str:
    return (
        f"the accelerator with {measured.lanes} lanes has {resource} = "
        f"{measured.area.get(resource, 0):g}, but its blocks alone come to {known[resource]:g}. "
        "Check it and the matrix rows."
    )


def _pro_rata(removed: list[Line], theirs: Area, ours: Area) -> list[Line]:
    """A change that removes a tenth of our block removes at most a tenth of the measured one."""
    shares = {name: min(1, theirs.get(name, 0) / amount) for name, amount in ours.items() if amount}
    lines = []
    for item, count, price in removed:
        area = {name: amount * shares.get(name, 0) for name, amount in price.area.items()}
        lines.append(Line(item, count, Price(area, f"{price.source}, pro rata", price.error)))
    return lines


def _met(line: Line, ratio: float, totals: str) -> Line:
    source = f"{line.price.source}, × {ratio:.3g} to meet {totals}"
    return line._replace(
        price=line.price._replace(area=scaled(line.price.area, ratio), source=source)
    )
