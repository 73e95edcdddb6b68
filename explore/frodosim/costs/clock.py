"""The period of each path that may set the clock, from timed paths or from whole results."""

import math
from collections.abc import Mapping

from frodosim.costs.bill import paths
from frodosim.costs.components import AES_ROUNDS, Path
from frodosim.costs.curve import Curve, doublings_outside
from frodosim.costs.technology import Technology
from frodosim.costs.technology_file import timed_paths
from frodosim.costs.trust import Trust, by_lanes, widened
from frodosim.design import Design

Period = tuple[float, Trust]  # in ns

# In ns under OpenSTA, from the osu018 rows of configs/synthesis/trials.csv: a fixed part, and each
# level of an adder or round of Keccak. They give only the ratios between depths.
OPEN_NS = {"adder": (0.56, 0.51), "keccak": (0.8, 1.29)}
# In DLS26's own matrix unit under OpenSTA, the path through the operand selects and a multiplier
# takes 1.50, 1.54 and 1.60 ns at 16, 32 and 64 lanes. It is the longest but for the last.
_FLOOR_GROWTH = 0.033  # for each doubling of the lanes
# DLS26's RTL takes 2.03 Keccak periods on sky130, which is 22% short of its 2.59 on UltraScale+.
_CARRIED_ERROR = 0.22


class TimedClock:
    """The reference RTL's own paths. They are kept in Keccak periods, which carry over."""

    def __init__(self, technology: Technology) -> None:
        flow = technology.synthesis
        has_wires = technology.kind == "fpga" or technology.area != "synthesis"
        self._rows, self._routing = timed_paths(technology), technology.routing if has_wires else 1
        self._is_carried = not (flow and flow.paths) or technology.area != "synthesis"
        cores = Curve((at, core.period_ns) for at, core in technology.shake_cores.items())
        self._keccak_ns = (flow and flow.keccak_ns) or (cores.extended(1) if cores.xs else 1.0)

    def periods(self, design: Design) -> dict[str, Period]:
        """By block."""
        return {block: self.period(path) for block, path in paths(design).items()}

    def period(self, path: Path) -> Period:
        row = self._rows[path.kind]
        # A published Keccak period has its wires in it already.
        wires = 1 if path.kind == "keccak" else self._routing
        periods = self._routing * row["base"] + wires * row["step"] * path.steps
        beyond = doublings_outside(max(path.steps, 1), (row["least"], row["most"]))
        basis, error = widened(row["error"], beyond)
        spreads = {f"delay of the {path.kind} path": error}
        if self._is_carried:
            basis, spreads["clock carried in Keccak periods"] = "extrapolated", _CARRIED_ERROR
        return self._keccak_ns * periods, Trust.of(basis, spreads)


class MeasuredClock:
    """Whole designs' periods, which are taken to be set by their matrix units.

    `errors` has the worst misses of those results: of the `clock`, and of `Keccak's clock`.
    """

    def __init__(self, technology: Technology, errors: Mapping[str, float]) -> None:
        self._technology, self._errors = technology, errors
        measured = technology.accelerators
        self._lanes = [each.lanes for each in measured]
        self._keccak_ns = Curve((at, core.period_ns) for at, core in technology.shake_cores.items())
        self._unit_ns = {
            bits: Curve((lanes, unit.period_ns) for lanes, unit in units.items())
            for bits, units in technology.matrix_units.items()
        }
        self._whole_ns = Curve(
            (math.log2(2 * each.lanes), each.period_ns - self._multiplier_ns(each.design))
            for each in measured
        )
        # Any other path is ours. With no Keccak to go by, it is as slow as the results let it be.
        self._timed, self._timed_scale = TimedClock(technology), 1.0
        if not technology.shake_cores:
            self._timed_scale = min(
                each.period_ns / max(ns for ns, _ in self._timed.periods(each.design).values())
                for each in measured
            )

    def periods(self, design: Design) -> dict[str, Period]:
        """By block."""
        found, assumed = {}, self._technology.assumed_error
        for block, path in paths(design).items():
            if path.kind == "adder":
                found[block] = self._matrix(design, path.steps)
            elif path.kind == "keccak" and self._keccak_ns.xs:
                found[block] = self.keccak(path.steps)
            elif path.kind == "aes" and self._technology.aes_core:
                rounds = max(1, path.steps / math.ceil(AES_ROUNDS / self._technology.aes_stages))
                shallow = Trust.of("extrapolated", {"delay of a shallow AES": assumed})
                trust = shallow if rounds > 1 else Trust("interpolated", 0.0)
                found[block] = self._technology.aes_core.period_ns * rounds, trust
            elif path.kind != "control":
                ns, trust = self._timed.period(path)
                found[block] = ns * self._timed_scale, trust
        return found

    def keccak(self, unroll: float) -> Period:
        """Past the measured cores, each round adds no less than its share of the open delay."""
        curve = self._keccak_ns
        ns = curve.extended(unroll)
        if unroll > curve.xs[-1]:
            ns = max(ns, curve.held(unroll) * _deeper("keccak", unroll, curve.xs[-1]))
        error = self._errors.get("Keccak's clock", 0) * (unroll not in curve.xs)
        basis, error = widened(error, doublings_outside(unroll, curve.xs))
        return ns, Trust.of(basis, {"clock of an unrolled Keccak": error})

    def _matrix(self, design: Design, adders: float) -> Period:
        """No other adder was measured. A pipeline may gain nothing, or twice as much."""
        lanes = design["matrix.lanes"]
        trust = by_lanes("clock", self._errors.get("clock", 0), lanes, self._lanes)
        plain = self._measured_adders(lanes)
        ns = self._matrix_ns(design, adders)
        plain_ns = ns if adders == plain else self._matrix_ns(design, plain)
        change, spreads = abs(ns - plain_ns) / ns, dict(trust.spreads)
        if ns > plain_ns:
            spreads["delay of a longer adder"] = self._technology.assumed_error * change
        elif ns < plain_ns:
            spreads["gain of a pipelined adder"] = change
        if design["matrix.multiplier"] == "logic" and self._technology.kind == "fpga":
            spreads["delay of a multiplier in LUTs"] = self._technology.assumed_error
        is_same = spreads == trust.spreads and adders == plain
        return ns, trust if is_same else Trust.of("extrapolated", spreads)

    def _matrix_ns(self, design: Design, adders: float) -> float:
        """No stage shortens the floor: from the RAMs through the selects and a multiplier.

        That is taken to set the clock of the narrowest measured design, as it does in DLS26's.
        """
        lanes, narrowest = design["matrix.lanes"], self._lanes[0]
        at = max(lanes, narrowest)
        measured_ns = self._whole_ns.extended(math.log2(2 * at))
        adder_ns = measured_ns * _deeper("adder", adders, self._measured_adders(at))
        floor_ns = self._whole_ns.held(0) * (1 + _FLOOR_GROWTH) ** math.log2(lanes / narrowest)
        return float(max(adder_ns, min(floor_ns, measured_ns)) + self._multiplier_ns(design))

    def _measured_adders(self, lanes: int) -> int:
        """Those between two registers in the nearest measured design, had it that many lanes."""
        nearest = self._technology.nearest(lanes).design
        levels = lanes - 1 if nearest["matrix.adder"] == "cascade" else (lanes - 1).bit_length()
        return math.ceil((levels + 1) / (int(nearest["matrix.adder_stages"]) + 1))

    def _multiplier_ns(self, design: Design) -> float:
        """What the design's width of multiplier adds to the period of the fastest width."""
        by_bits = {bits: unit.held(design["matrix.lanes"]) for bits, unit in self._unit_ns.items()}
        own = by_bits.get(design["matrix.multiplier_bits"]) or by_bits.get(16, 0)
        return own - min(by_bits.values(), default=0)


def _deeper(kind: str, steps: float, than: float) -> float:
    fixed_ns, step_ns = OPEN_NS[kind]
    return (fixed_ns + steps * step_ns) / (fixed_ns + than * step_ns)
