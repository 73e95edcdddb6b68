"""Bill × table: the priced lines of each block of a design."""

from collections.abc import Mapping
from typing import NamedTuple

from frodosim._core import Memory
from frodosim.costs.bill import Component, Items, bill, built_memories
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
        (logic, memories), removed, ours = self._blocks(design)
        lanes, source = design["matrix.lanes"], self.technology.source("accelerator")
        price = Price(self._rest.at(lanes), f"{source}, less the blocks", self._error, BY_LANES)
        rest = [Line(f"logic, lanes = {lanes}", 1, price), *_pro_rata(removed, price.area, ours)]
        ratio, ram = self._memory_ratio.held(lanes), self.technology.memory
        built = Priced([], memories).area(with_cores=False).get(MEMORY[self.technology.kind], 0)
        if isinstance(ram, Sram) and (ram.inherited or (ram.compiled and ratio < 1)):
            memories = [(each, [_met(line, ratio, source)]) for each, (line,) in memories]
        elif isinstance(ram, BlockRam):
            spare = round((ratio - 1) * built / ram.bram_each)
            one = Price({"bram": ram.bram_each}, price.source)
            rest += [Line("block RAM", spare, one)] * bool(spare)
        elif ratio > 1:  # a total under the best tiling of the technology's macros cannot be met
            area = {"memory_mm2": (ratio - 1) * built}
            rest.append(Line("memory", 1, price._replace(area=area)))
        logic.insert(1, (Component(self._rest_name, {}, ("matrix",)), rest))
        return Priced(logic, memories)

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
                parts = {item: n for item, n in block.items.items() if "." not in item}
                lines = [whole, *table.lines(parts)]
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
