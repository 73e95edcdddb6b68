"""Puts a design's area, clock and energy together, each with its basis and its range."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from frodosim._core import Memory
from frodosim.costs.area import Anchored, Fitted
from frodosim.costs.bill import is_foreign, system_bill
from frodosim.costs.clock import MeasuredClock, Period, TimedClock
from frodosim.costs.components import Component, Group
from frodosim.costs.cost import Block, Cost
from frodosim.costs.curve import doublings_outside
from frodosim.costs.energy import Drain, FromPower, FromSwitching
from frodosim.costs.table import ASSUMED, BY_LANES, KECCAK, Line, Results, Table, area_of
from frodosim.costs.technology import Area, Borrowed, Technology, scaled
from frodosim.costs.technology_file import find_technology, reference_technology
from frodosim.costs.trust import Spreads, Trust, by_lanes, mixed, weaker, widened
from frodosim.design import Design, load_design
from frodosim.errors import InputError, quoted
from frodosim.files import StrPath

_EXACT = Trust("measured", 0.0)
_OURS = "the reference RTL"
# The published circuits of such designs take from 0.25 to 2.4 times the LUTs of our blocks.
_FOREIGN = {"circuit that was not measured": 1.5}


def load_technology(source: StrPath | Technology) -> Technology:
    """The technology of a bundled name, an FPGA part or a TOML file."""
    if isinstance(source, Technology):
        return source
    technology = find_technology(source)
    if faults := _estimator(technology).faults:
        raise InputError(f"{source}: {faults[0]}")
    return technology


def devices(technology: StrPath | Technology) -> dict[str, Area]:
    """The parts of a technology's family with their resources, the smallest first."""
    return dict(load_technology(technology).devices)


def estimate(design: Design | StrPath, technology: Technology | StrPath) -> Cost:
    """The area, clock and power of a design."""
    return _estimator(load_technology(technology)).estimate(load_design(design))


def own_rtl(design: Design | StrPath, technology: Technology | StrPath) -> Cost:
    """The same for the reference RTL: in this technology, or else in the nearest that has it."""
    technology = load_technology(technology)
    if technology.area != "synthesis":
        technology = reference_technology(replace(technology, synthesis=None))
    return estimate(design, technology)


def system_cost(
    design: Design | StrPath, technology: Technology | StrPath, engines: int, bus: str = "shared"
) -> Cost:
    """Every block `engines` times, with a DMA port for each, the bus and the dispatcher."""
    if bus not in ("shared", "private"):
        raise InputError(f"bus must be shared or private, not {quoted(bus)}.")
    if isinstance(engines, bool) or not isinstance(engines, int) or engines < 1:
        raise InputError(f"engines must be a whole number of 1 or more, not {quoted(engines)}.")
    design = load_design(design)
    added = system_bill(design, engines, bus)
    return _estimator(load_technology(technology)).estimate(design, engines, added)


@lru_cache(maxsize=8)
def _estimator(technology: Technology) -> "Estimator":
    return Estimator(technology, left_out_errors(technology))


def left_out_errors(technology: Technology) -> dict[str, float]:
    """By figure, the worst miss on one of the technology's results, when it is not shown that."""
    errors: dict[str, float] = {}

    def note(figure: str, predicted: float, measured: float) -> None:
        errors[figure] = max(errors.get(figure, 0), abs(predicted / measured - 1))

    if not technology.accelerators:
        return errors
    own, size = replace(technology, borrowed=Borrowed(), area="measured"), technology.estimated
    for each in own.accelerators:
        cost = Estimator(own.without(lanes=each.lanes), {}).estimate(each.design)
        groups: tuple[Group, ...] = ("core", "generator") if each.with_cores else ("core",)
        area = cost.area_of(*groups)
        note(BY_LANES, size({name: area.get(name, 0) for name in each.area}), size(each.area))
        note("clock", cost.max_frequency_mhz, 1000 / each.period_ns)
        if own.has_power:
            watts = sum(block.power_w for block in cost.blocks if block.group in groups)
            note("power", watts, sum(each.power_w.values()))
    for unroll, core in own.shake_cores.items():
        blind = own.without(unroll=unroll)
        areas = Results({at: each.area for at, each in blind.shake_cores.items()})
        note(KECCAK, size(areas.at(unroll)), size(core.area))
        if unroll > min(own.shake_cores):  # a miss below the others says nothing of above them
            note("Keccak's clock", core.period_ns, MeasuredClock(blind, {}).keccak(unroll)[0])
    return errors


class Estimator:
    """One technology's prices, made ready once."""

    def __init__(self, technology: Technology, errors: Mapping[str, float]) -> None:
        self.technology, self._errors = technology, errors
        measured = technology.accelerators
        self.table = table = Table(technology, errors)
        error = errors.get(BY_LANES, 0)
        self._areas = Fitted(table) if table.is_fitted else Anchored(table, error)
        self.faults = self._areas.faults if isinstance(self._areas, Anchored) else []
        self._clock = MeasuredClock(technology, errors) if measured else TimedClock(technology)
        self._measured = [_hardware_knobs(each.design) for each in measured]
        self._lanes = [each.lanes for each in measured]
        # They differ where a paper's power stands beside energies from switching.
        self._power: FromPower | FromSwitching | None = None
        self._energy: FromPower | FromSwitching | None = None
        if technology.has_power:
            areas = [self._areas.price(m.design).area(with_cores=m.with_cores) for m in measured]
            self._power = self._energy = FromPower(technology, areas)
        if technology.switching:
            self._energy = FromSwitching(technology.switching, table)
            self._power = self._power or self._energy

    def estimate(self, design: Design, engines: int = 1, added: Sequence[Component] = ()) -> Cost:
        """`added` is what the engines share."""
        technology, borrowed = self.technology, self.technology.borrowed
        lanes = design["matrix.lanes"]
        is_measured = bool(self._measured) and _hardware_knobs(design) in self._measured
        foreign = _FOREIGN if is_foreign(design) and not is_measured else {}

        periods = self._periods(design, foreign, is_measured=is_measured)
        given = None if design["clock.mhz"] == "auto" else design["clock.mhz"]
        mhz = given or 1000 / max(ns for ns, _ in periods.values())
        clock = _slowest(list(periods.values()))
        clock = Trust(clock.basis, 0.0) if given else clock

        logic, memories = self._areas.price(design)
        is_exact = is_measured and not self.table.is_fitted
        percent = by_lanes("area", 0.01, lanes, self._area_lanes(design))
        priced: list[tuple[Component | Memory, list[Line], int, bool]] = [
            *((what, lines, engines, is_exact) for what, lines in logic),
            *((what, lines, engines, is_exact) for what, lines in memories),
            *((what, self.table.lines(what.items), 1, False) for what in added),
        ]
        blocks, bases = [], []
        for what, lines, copies, exact in priced:
            basis, spreads = ("measured", {}) if exact else self._range(what, lines, percent)
            period = periods.get(what.name)
            blocks.append(self._block(design, what, lines, copies, mhz, period, spreads))
            bases.append(basis)
        if (static_w := technology.static_power_w) and self._power:
            drain = Drain(0, 0, static_w, {}, {"static power": technology.assumed_error})
            blocks.append(Block("static", "core", {}, None, static_w, drain))

        sizes = [technology.estimated(block.area) for block in blocks]
        device = {"area on this device": borrowed.area_error} if borrowed.area_error else {}
        shares = [(size / sum(sizes), b.spreads) for size, b in zip(sizes, blocks, strict=True)]
        is_unmet = isinstance(self._areas, Anchored) and not self._areas.meets(lanes)
        bases += ["extrapolated"] * bool(device or foreign) + ["interpolated"] * is_unmet
        most = max(foreign.values(), default=1.0)
        area = Trust.of(weaker(*bases), mixed([*shares, (1, device), (1, foreign)]), most)
        power = self._power_trust(design, blocks, area, clock, is_measured=is_measured)
        paths = tuple((ns, trust.spreads) for ns, trust in periods.values())
        circuit = self._circuit(design, is_measured=is_measured, is_foreign=bool(foreign))
        return Cost(technology, tuple(blocks), area, clock, power, given, paths, circuit)

    def _area_lanes(self, design: Design) -> Sequence[int]:
        """Those at which the area of such a design was measured."""
        flow = self.table.flow
        if design["matrix.dataflow"] == "array":
            return flow.array_lanes if self.table.is_fitted else [design["matrix.lanes"]]
        return flow.lanes if self.table.is_fitted else self._lanes

    def _periods(self, design: Design, foreign: Spreads, *, is_measured: bool) -> dict[str, Period]:
        borrowed, periods = self.technology.borrowed, {}
        more = {"speed of this device": borrowed.error, **foreign} if borrowed.error else foreign
        for block, (ns, trust) in self._clock.periods(design).items():
            trust = _EXACT if is_measured else trust
            if more:
                trust = Trust.of("extrapolated", {**trust.spreads, **more})
            periods[block] = ns / borrowed.clock, trust
        return periods

    def _range(
        self, what: Component | Memory, lines: list[Line], percent: Trust
    ) -> tuple[str, Spreads]:
        """The basis and the spreads of a block's area, from the errors of its lines.

        `percent` is how an error of 1% that goes with the lanes is named and widened.
        """
        estimated, size = self.technology.estimated, 0.0
        errors: dict[str, float] = {}
        for _, count, price in lines:
            amount = count * estimated(price.area)
            size += amount
            if price.error:
                errors[price.doubt] = errors.get(price.doubt, 0) + amount * price.error
        if isinstance(what, Component) and what.reshaped:
            reshaped = size * what.reshaped * self.technology.assumed_error
            errors[ASSUMED] = abs(errors.get(ASSUMED, 0)) + reshaped
        bases = ["interpolated"]
        spreads: dict[str, float] = {}
        for doubt, error in errors.items():
            error = error / size if size else 0
            if doubt == BY_LANES:
                basis, shares = percent.basis, scaled(percent.spreads, 100 * error)
            elif doubt == KECCAK and isinstance(what, Component):
                table = self.table
                measured = table.flow.unroll if table.is_fitted else self.technology.shake_cores
                basis, error = widened(error, doublings_outside(what.whole[1], measured))
                shares = {"area of Keccak": error}
            else:
                name = what.name if isinstance(what, Component) else "the RAMs"
                basis, shares = "extrapolated", {f"area of {name}": error}
            bases.append(basis)
            spreads |= shares
        return weaker(*bases), spreads

    def _block(
        self,
        design: Design,
        what: Component | Memory,
        lines: list[Line],
        copies: int,
        mhz: float,
        period: Period | None,
        spreads: Spreads,
    ) -> Block:
        """`drain` is that of one copy, since a run is on one engine, but all the copies leak."""
        area, lanes = area_of(lines), design["matrix.lanes"]
        group = what.group if isinstance(what, Component) else _group(what)
        drain, power_w = Drain(), 0.0
        if self._power and self._energy:
            drain = rated = self._energy.drain(what, area, lanes)
            if self._power is not self._energy and self.technology.covers(design):
                rated = self._power.drain(what, area, lanes)
            power_w = copies * (rated.leakage_w + mhz * rated.busy_uj) * (group != "io")
            idle_uj = 0.0 if design["clock.gating"] else drain.idle_uj
            drain = Drain(drain.busy_uj, idle_uj, copies * drain.leakage_w, *drain[3:])
        if copies > 1:
            area, lines = scaled(area, copies), [Line(i, copies * n, p) for i, n, p in lines]
        mhz_met = 1000 / period[0] if period else None
        return Block(what.name, group, area, mhz_met, power_w, drain, tuple(lines), spreads)

    def _power_trust(
        self, design: Design, blocks: list[Block], area: Trust, clock: Trust, *, is_measured: bool
    ) -> Trust:
        technology = self.technology
        if not self._power:
            return Trust("", 0.0)
        watts, core = sum(block.power_w for block in blocks), None
        if technology.has_power and design["matrix.dataflow"] == "rows":
            error = self._errors.get("power", 0) * (not is_measured)
            core = by_lanes("power", error, design["matrix.lanes"], self._lanes).spreads
        shares: list[tuple[float, Spreads]] = [
            (1, {"power on this device": technology.borrowed.error})
        ]
        for block in blocks:
            own = core if core is not None and block.group == "core" else block.drain.spreads
            shares += [(block.power_w / watts, own), (block.power_w / watts, block.spreads)]
        basis = weaker(area.basis, clock.basis)
        if design["clock.mhz"] != "auto":
            basis = weaker(basis, "interpolated")
        fixed = Trust.of(basis, mixed(shares))
        return fixed._replace(error=round(min(1.0, fixed.error + clock.error), 4))

    def _circuit(self, design: Design, *, is_measured: bool, is_foreign: bool) -> str:
        if self.table.is_fitted:
            circuit = _OURS
        elif not self.technology.covers(design):
            circuit = f"{_OURS}, carried over from {self.table.reference.name}"
        else:
            circuit = f"{self.technology.circuit}'s RTL"
            circuit += f", with changes priced on {_OURS}" * (not is_measured)
        return f"blocks of {circuit}, and not other authors' circuit" if is_foreign else circuit


def _group(memory: Memory) -> Group:
    return "io" if memory.role == "io" else "core"


def _hardware_knobs(design: Design) -> dict[str, object]:
    """The clock that a design is given does not change what is built."""
    return {**design.knobs, "clock.mhz": None}


def _slowest(paths: list[Period]) -> Trust:
    """The worst case takes each path at its slowest, and then the slowest of those."""
    period_ns, critical = max(paths, key=lambda path: path[0])
    slow_ns, doubtful = max(((ns * (1 + t.error), t) for ns, t in paths), key=lambda end: end[0])
    error = round(min(1.0, slow_ns / period_ns - 1), 4)
    return Trust(weaker(critical.basis, doubtful.basis), error, critical.spreads)
