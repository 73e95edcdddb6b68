"""A technology's price list: for each item of a bill, its area, its source and its range."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from frodosim._core import Memory
from frodosim.costs import array_bill, yosys_ram
from frodosim.costs.bill import bill
from frodosim.costs.components import AES_ROUNDS, AES_STAGE_BITS, PARTS, Component
from frodosim.costs.curve import Curve
from frodosim.costs.memory import Sram
from frodosim.costs.technology import LOGIC, Area, Technology, scaled, total
from frodosim.costs.technology_file import most_measured, reference_technology

# What a price's error is drawn with. Designs that share one of these share that error.
BY_LANES, KECCAK, ASSUMED = "lanes", "Keccak", "assumed"
_KECCAK_ITEMS = ("shake_core.base", "shake_core.round")
_CORES = ("shake_core", "aes_cores")
# By module: what its size is, its table in a technology file, and what its error is drawn with.
_RESULTS = {
    "matrix_unit": ("lanes", "matrix", BY_LANES),
    "shake_core": ("unroll", "shake", KECCAK),
    "aes_cores": ("stages", "aes", KECCAK),
}


class Price(NamedTuple):
    area: Area
    source: str
    error: float = 0.0  # the range is the area times 1 ± this
    doubt: str = ASSUMED


class Line(NamedTuple):
    item: str
    count: float  # type: ignore[assignment]
    price: Price


def area_of(lines: Iterable[Line]) -> dict[str, float]:
    area: dict[str, float] = {}
    for _, count, price in lines:
        for resource, amount in price.area.items():
            area[resource] = area.get(resource, 0) + count * amount
    return area


class Results:
    """Areas that were measured at a few sizes of one block."""

    def __init__(self, areas: Mapping[int, Area]) -> None:
        self.sizes = tuple(areas)
        names = dict.fromkeys(name for area in areas.values() for name in area)
        self._curves = {n: Curve((x, area.get(n, 0)) for x, area in areas.items()) for n in names}

    def at(self, size: float) -> dict[str, float]:
        return {name: curve.extended(size) for name, curve in self._curves.items()}


class Table:
    """`errors` has the worst miss of the technology's results, by what it is drawn with."""

    def __init__(self, technology: Technology, errors: Mapping[str, float]) -> None:
        self.technology, self._errors = technology, errors
        self.reference = reference_technology(technology)
        assert self.reference.synthesis
        self.flow = self.reference.synthesis
        self.is_fitted = technology.area == "synthesis"
        self.rows = _fitted_rows(self.reference)
        if not self.flow.prices.keys() & array_bill.BLOCKS.keys():
            self._carry_array_over()
        self._results: dict[tuple[str, int], Results] = {}
        self._memories: dict[tuple[int | str, ...], Line] = {}
        if not self.is_fitted:
            self._carry_rows_over()
            self._add_results()
        self._add_parts()

    def lines(self, items: Mapping[str, float]) -> list[Line]:
        """An item that has no row costs nothing, so a new term breaks no stored file."""
        rows = self.rows
        return [Line(item, n, rows[item]) for item, n in items.items() if n and item in rows]

    def whole(self, component: Component, bits: int) -> Line | None:
        """The block as it was measured alone. A width that was not is priced as 16 bits."""
        module, size, count = component.whole
        results = self._results.get((module, bits)) or self._results.get((module, 16))
        if not results:
            return None
        knob, table, doubt = _RESULTS[module]
        error = 0 if size in results.sizes and doubt == KECCAK else self._errors.get(doubt, 0)
        price = Price(results.at(size), self.technology.source(table), error, doubt)
        return Line(f"{module}, {knob} = {size:g}", count, price)

    def memory(self, memory: Memory) -> Line:
        shape = memory.width_bits, memory.depth, memory.ports, memory.read_ports, memory.name
        if self.is_fitted or shape not in self._memories:  # Yosys's tiling has a cache of its own
            self._memories[shape] = self._tiled(memory)
        return self._memories[shape]

    def _tiled(self, memory: Memory) -> Line:
        technology = self.technology
        if technology.kind == "fpga" and memory.name in array_bill.IN_LUTS:
            return Line("LUT RAM", 1, Price({}, "in the mover"))
        if self.is_fitted and technology.kind == "fpga" and technology.family != "ecp5":
            price = Price({"bram": 1}, "as Yosys tiles it")
            return Line("block RAM", yosys_ram.tiling(memory).bram, price)
        item, count, area, is_assumed = technology.memory.tiles(memory)
        ram, source = technology.memory, technology.source("memory")
        if isinstance(ram, Sram) and is_assumed:
            source += f", × {ram.dual_port_factor:g} for a second port"
        is_compiled = isinstance(ram, Sram) and ram.compiled
        if is_assumed or (is_compiled and self.is_fitted):
            return Line(item, count, Price(area, source, technology.assumed_error))
        error = self._errors.get(BY_LANES, 0) * is_compiled
        return Line(item, count, Price(area, source, error, BY_LANES))

    def _carry_array_over(self) -> None:
        """Where only the other dataflow was synthesised, as its Keccak's area carries over."""
        technology, measured = self.technology, most_measured(self.technology.kind)
        rows, size = _fitted_rows(measured), LOGIC[technology.kind][0]
        own, theirs = (
            sum(each[item].area.get(size, 0) for item in _KECCAK_ITEMS if item in each)
            for each in (self.rows, rows)
        )
        factor = own / theirs or 1
        source = f"{measured.name} × {factor:.3g}"
        for item, price in rows.items():
            if item.partition(".")[0] in array_bill.BLOCKS:
                area = {**price.area, size: factor * price.area.get(size, 0)}
                self.rows[item] = Price(area, source, technology.assumed_error / 2)

    def _carry_rows_over(self) -> None:
        """The reference RTL's prices serve for all that the technology's results leave out."""
        factors = self._factors()
        factor = factors.get(LOGIC[self.technology.kind][0], 1)
        said = f" × {factor:.3g}" * (factor != 1)
        for item, price in self.rows.items():
            area = {name: amount * factors.get(name, 1) for name, amount in price.area.items()}
            source = f"{self.reference.name}{said}"
            self.rows[item] = Price(area, source, self.technology.assumed_error)

    def _factors(self) -> Area:
        technology = self.technology
        if technology.kind == "fpga" and technology.matrix_units:
            return {}  # a LUT is a LUT
        pairs: list[tuple[Area, Mapping[str, float]]] = []  # a result, and our items for the same
        if technology.kind == "asic" and technology.shake_cores:  # the cores are the same in both
            for unroll, core in technology.shake_cores.items():
                pairs.append((core.area, {"shake_core.base": 1, "shake_core.round": unroll}))
            if technology.aes_core:
                pairs.append((technology.aes_core.area, {"aes_cores.base": 1, "aes_cores.core": 1}))
        else:
            for each in technology.accelerators:
                covered = (c for c in bill(each.design) if each.with_cores or c.group == "core")
                pairs.append((each.area, total(block.items for block in covered)))
        theirs = total(area for area, _ in pairs)
        ours = total(area_of(self.lines(items)) for _, items in pairs)
        return {name: theirs.get(name, 0) / amount for name, amount in ours.items() if amount}

    def _add_results(self) -> None:
        technology = self.technology
        for bits, units in technology.matrix_units.items():
            self._results["matrix_unit", bits] = Results({t: u.area for t, u in units.items()})
        if cores := technology.shake_cores:
            self._results["shake_core", 16] = Results({u: c.area for u, c in cores.items()})
        if technology.aes_core:  # the bill counts registers from a core of ten stages
            bit = technology.part_prices.get("register_bit") or self.rows["register_bit"].area
            added = scaled(bit, AES_STAGE_BITS * (AES_ROUNDS - technology.aes_stages))
            area = total([technology.aes_core.area, added])
            self._results["aes_cores", 16] = Results({AES_ROUNDS: area})

    def _add_parts(self) -> None:
        technology, rows = self.technology, self.rows
        for part, area in technology.part_prices.items():
            item = part if part in PARTS else f"sampler.{part}"
            rows[item] = Price(area, technology.source("assumed"), technology.assumed_error)
        if not self.is_fitted:  # the RTL builds either feed, for less than the fit's scatter
            rows["distributor.count_bit"] = rows["adder_bit"]
        if technology.kind == "fpga":  # in a cell library, every multiplier is of logic
            area = total(rows[part].area for part in ("adder_bit", "mux_bit"))
            rows["partial_product_bit"] = rows["adder_bit"]._replace(area=area)
            rows["dsp_block"] = Price({"dsp": 1}, "counted")


def _fitted_rows(technology: Technology) -> dict[str, Price]:
    flow, source, rows = technology.synthesis, technology.source("synthesis"), {}
    assert flow
    for module, terms in flow.prices.items():
        error, doubt = flow.error, BY_LANES
        if module in _CORES:  # they keep their boundaries, and AES is the same in each design
            error, doubt = flow.error * (module == "shake_core"), KECCAK
        left = {} if module in _CORES or module in array_bill.BLOCKS else flow.flattened
        for term, area in terms.items():
            area = {name: amount * left.get(name, 1) for name, amount in area.items()}
            rows[f"{module}.{term}"] = Price(area, source, error, doubt)
    for part, area in technology.part_prices.items():
        rows[part] = Price(area, technology.source("assumed"))
    return rows
