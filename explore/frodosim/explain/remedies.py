"""The smallest change of knobs that relieves each cause of lost time. Empty where none would."""

from math import ceil

from frodosim import _core
from frodosim.design import Design
from frodosim.design.knobs import KNOBS, toml_value
from frodosim.equations.rows import core_row_cycles
from frodosim.equations.sheet import Sheet
from frodosim.equations.symbols import given
from frodosim.simulation.result import Result

Changes = dict[str, bool | int | str]

_SHAKE_BLOCK_ELEMENTS, _AES_BLOCK_ELEMENTS, _KECCAK_ROUNDS, _S_ROWS = 84, 8, 24, 8
_AES_ROUNDS = 10
_UNROLLS = [int(each) for each in KNOBS["shake.unroll"].choices]
_GENERATOR_KNOBS = [k for k in KNOBS if k.startswith(("shake", "aes", "generator", "distributor"))]
_CORE_ROW_CYCLES: dict[tuple[object, ...], int] = {}  # a sweep asks for the same few many times


def spell(changes: Changes) -> str:
    return " with ".join(f"{knob} = {toml_value(to)}" for knob, to in changes.items())


def _core_row_cycles(design: Design, parameter_set: _core.ParameterSet) -> int:
    key = (parameter_set.name, *map(design.__getitem__, _GENERATOR_KNOBS))
    if design["generator.kind"] == "trivium":  # it has a core for every two lanes
        key += (design["matrix.lanes"],)
    if key not in _CORE_ROW_CYCLES:
        _CORE_ROW_CYCLES[key] = core_row_cycles(Sheet(given(design, parameter_set, "keygen")))
    return _CORE_ROW_CYCLES[key]


class Remedies:
    """For one operation, as one design ran it."""

    def __init__(self, design: Design, parameter_set: _core.ParameterSet, result: Result) -> None:
        self.design, self.n, self.operation = design, parameter_set.n, result.operation
        self.parameter_set = parameter_set
        outcome, kind = result.outcome, design["generator.kind"]
        self.lanes, self.block_cycles = outcome.lanes, design.hardware.block_cycles
        self.core = _core_row_cycles(design, parameter_set)
        # A core that is held up works ahead, and the run then shows less than it needs for a row.
        self.make, self.use = max(outcome.row_make_cycles, self.core), outcome.row_use_cycles
        self.buffers: int = design["rows.buffers"]
        self.passes: int = _S_ROWS // design["schedule.s_rows_per_pass"]
        by_aes = kind == "standard" and parameter_set.uses_aes
        self.maker = "trivium" if kind == "trivium" else "aes" if by_aes else "shake"
        cores = min(design["shake.cores"], max(self.buffers, 1))
        self.makers: int = cores if self.maker == "shake" else 1

    @property
    def starved(self) -> bool:
        """Whether the most lanes would still take longer than these do with rows always at hand."""
        widest = ceil(self.n * _S_ROWS / self.passes / KNOBS["matrix.lanes"].maximum)
        takes_turns = self.buffers > 0 and self.design["distributor.mode"] == "alternating"
        turn = (self.core + widest) / self.buffers if takes_turns else 0
        return max(self.core / self.makers, turn) > self.use

    @property
    def slow_core(self) -> bool:
        """Whether rows would come late even with buffers to spare."""
        return self.make > self.use * self.makers

    @property
    def few_buffers(self) -> bool:
        """Whether a buffer's turn, filled and then read, is what spaces the rows."""
        runs_ahead = self.buffers == 0 or self.design["distributor.mode"] == "continuous"
        if self.slow_core and runs_ahead:
            return False
        turn = (self.make + self.use - self.design["matrix.row_gap_cycles"]) / max(self.buffers, 1)
        return bool(turn > max(self.use, self.make / self.makers))

    def multiplier(self) -> Changes:
        wider = self._more_lanes()
        return wider and wider | self._keeping_up(self.use // 2)

    def row_gap(self) -> Changes:
        period = self.use - self.design["matrix.row_gap_cycles"]
        buffers = self.row_buffers() if self.buffers <= self.makers else {}
        return {"matrix.row_gap_cycles": 0, **buffers, **self._keeping_up(period)}

    def generator(self, period: int) -> Changes:
        """Towards a row of A in each `period` cycles."""
        if self.maker == "aes":
            return self._faster_aes()
        if self.maker == "shake":
            return self._faster_shake(period)
        return self._unless_set("distributor.mode", "continuous")

    def row_buffers(self) -> Changes:
        return {"rows.buffers": 2 * self.makers}

    def small_products(self) -> Changes:
        if self.design["matrix.small_product_lanes"] < self.lanes:
            return {"matrix.small_product_lanes": self.lanes}
        wider = self._more_lanes()
        return wider and {"matrix.small_product_lanes": self._doubled_lanes(), **wider}

    def stall(self, reason: str) -> Changes:
        design = self.design
        match reason:
            case "result_port":
                return self._unless_set("memory.result_ram", "two-single-port")
            case "sampling":
                return self._faster_sampling()
            case "hashing" if self.operation == "decaps" and design["schedule.rehash_pk"]:
                return {"schedule.rehash_pk": False}
            case "hashing" if self.operation != "keygen" and not design["schedule.overlap_hashing"]:
                return {"schedule.overlap_hashing": True}
            case "hashing":
                return self._faster_hash_core()
            case "copying" if design["memory.io"] == "external":
                return self._doubled("bus.width_bits")
            case "pipeline":
                stages = self._unless_set("matrix.adder_stages", 0)
                return stages | self._unless_set("memory.read_latency", 1)
        return {}

    def others(self, reason: str) -> list[Changes]:
        """Further ways to relieve it, for where the first would cost the clock too much."""
        cores = self._more_shake_cores() if self.maker == "shake" else self._doubled("aes.cores")
        feed = self._unless_set("distributor.mode", "continuous")
        buffers = self.row_buffers() if self.buffers == 1 else {}
        if reason == "row_wait":
            return [buffers, cores, feed]
        if reason == "multiplier":
            wider = self._more_lanes()
            return [buffers, wider, wider and wider | cores]
        return []

    def _keeping_up(self, period: int) -> Changes:
        """What the generator needs, if anything, once the multiplier takes rows at this pace."""
        return self.generator(period) if self.make > self.makers * period else {}

    def _unless_set(self, knob: str, value: bool | int | str) -> Changes:
        return {} if self.design[knob] == value else {knob: value}

    def _doubled(self, knob: str) -> Changes:
        return self._unless_set(knob, min(2 * self.design[knob], KNOBS[knob].maximum))

    def _doubled_lanes(self) -> int:
        return min(2 * self.lanes, KNOBS["matrix.lanes"].maximum)

    def _more_lanes(self) -> Changes:
        lanes, own = self._doubled_lanes(), f"matrix.{self.operation}_lanes"
        padded = self.design["matrix.packing"] == "padded" or self.buffers == 0
        row = self.n if padded else self.n * _S_ROWS // self.passes
        if ceil(row / lanes) == ceil(row / self.lanes):
            return {}
        changes: Changes = {"matrix.lanes": lanes} if self.design["matrix.lanes"] < lanes else {}
        capped = self.design[own] != "auto" and self.design[own] < lanes
        return changes | ({own: lanes} if capped else {})

    def _faster_aes(self) -> Changes:
        design, words = self.design, ceil(self.n / self.lanes)
        blocks = ceil(self.n / _AES_BLOCK_ELEMENTS / design["aes.cores"])
        latency, pace = design["aes.latency_cycles"], _AES_ROUNDS // design["aes.unroll"]
        if design["aes.unroll"] < _AES_ROUNDS and design["aes.feed"] != "blocking":
            unrolled: Changes = {"aes.unroll": _AES_ROUNDS}
            if _core_row_cycles(design.replace(unrolled), self.parameter_set) < self.core:
                return unrolled
        if design["aes.feed"] == "chunked":
            # Whole chunks are made while a lone buffer is read, but a stream must wait for it.
            waits = self.buffers == 1 and design["distributor.mode"] == "continuous"
            if max(latency, pace) + max(blocks * pace, words) + 3 + waits * self.use < self.make:
                return {"aes.feed": "streaming"}
            if self.n <= _SHAKE_BLOCK_ELEMENTS * design["aes.cores"]:  # a row is one chunk already
                return self._unless_set("distributor.mode", "continuous")
            return self._doubled("aes.cores")
        if design["aes.feed"] == "blocking":
            return {"aes.feed": "streaming"}
        if blocks > max(words, latency) and (cores := self._doubled("aes.cores")):
            return cores
        return self._unless_set("distributor.mode", "continuous") or self._doubled("aes.cores")

    def _faster_sampling(self) -> Changes:
        lanes = min(self.design.hardware.sampler_lanes, self.lanes)
        if self._is_slower_than(self.design.hardware.hash_block_cycles, lanes):
            return self._faster_hash_core()
        return {"sampler.lanes": "auto"} if lanes < self.lanes else self._more_lanes()

    def _faster_hash_core(self) -> Changes:
        unroll = self.design["shake.hash_unroll"]
        if self.design["shake.hash_core"] == "shared" or unroll == "auto":
            return self._faster_keccak(self.block_cycles // 2)
        return self._unless_set(
            "shake.hash_unroll", min((u for u in _UNROLLS if u >= 2 * unroll), default=unroll)
        )

    @staticmethod
    def _is_slower_than(block_cycles: int, lanes: int) -> bool:
        """Than a distributor, which takes a cycle to load a block and one for each word."""
        return block_cycles > 1 + ceil(_SHAKE_BLOCK_ELEMENTS / lanes)

    def _faster_shake(self, period: int) -> Changes:
        if self._is_slower_than(self.block_cycles, self.lanes):
            wanted = self.block_cycles * period * self.makers // self.make
            return self._faster_keccak(wanted) or self._more_shake_cores()
        return self._more_shake_cores()

    def _more_shake_cores(self) -> Changes:
        cores = min(2 * self.makers, KNOBS["shake.cores"].maximum)
        more: Changes = {"shake.cores": cores} if self.design["shake.cores"] < cores else {}
        return more | ({"rows.buffers": 2 * cores} if self.buffers < 2 * cores else {})

    def _faster_keccak(self, block_cycles: int) -> Changes:
        """The smallest core that reaches this block period, or else the fastest.

        A period that is set outright would cost nothing, so it gives way to that of the unroll.
        """
        now = self.block_cycles
        wanted = max(min(block_cycles, now - 1), KNOBS["shake.block_cycles"].minimum)
        if wanted == now:
            return {}
        least = min(u for u in _UNROLLS if _KECCAK_ROUNDS // u + 1 <= wanted)
        fold = self.design["shake.fold"]
        while fold > 1 and _KECCAK_ROUNDS * fold + 1 > wanted:
            fold //= 2
        unroll = self._unless_set("shake.unroll", max(least, self.design["shake.unroll"]))
        unfolded = self._unless_set("shake.fold", fold)
        return unroll | unfolded | self._unless_set("shake.block_cycles", "auto")
