"""Other people's engines, by area and by the cycles of an encapsulation, to set ours beside."""

from typing import Any, NamedTuple

from frodosim.costs import load_technology
from frodosim.design import DEFAULT_SET, names
from frodosim.papers import published
from frodosim.papers.published import DLS26_UNROLLS


class Engine(NamedTuple):
    design: str
    tool: str
    parameter_set: str
    lut: float
    dsp: float
    bram: float
    cycles: int

    @property
    def equivalent_lut(self) -> float:
        area = {"lut": self.lut, "dsp": self.dsp, "bram": self.bram}
        return load_technology("ultrascale-yosys").size(area)

    @property
    def area_cycles(self) -> float:
        """In thousands of millions."""
        return round(self.equivalent_lut * self.cycles / 1e9, 2)

    def row(self) -> dict[str, Any]:
        more = {"equivalent_lut": self.equivalent_lut, "area × cycles, 10⁹": self.area_cycles}
        return self._asdict() | more


def dls26(lanes: int, parameter_set: str) -> Engine:
    """With the cores that the set needs, and with no buffers for keys."""
    sizes, area = names.parameter_set(parameter_set), published.row("dls26_table4", t=lanes)
    cores = [
        published.row("dls26_table2", platform="fpga", prng="shake128", unroll=DLS26_UNROLLS[lanes])
    ]
    cores += [published.row("dls26_table2", platform="fpga", prng="aes128")] * sizes.uses_aes
    prng = "aes" if sizes.uses_aes else "shake"
    timing = published.row("dls26_table5", prng=prng, t=lanes, n=sizes.n, operation="encaps")
    lut = sum(int(each["lut"]) for each in (area, *cores))
    figures = lut, int(area["dsp"]), float(area["bram"]), 1000 * int(timing["kilocycles"])
    return Engine(f"DLS26, T = {lanes}", "Vivado", parameter_set.removeprefix("e"), *figures)


def lightsec25() -> list[Engine]:
    return [_engine("LightSEC25", row["tool"], row, row) for row in published.table("lightsec25")]


def artix7_designs() -> list[Engine]:
    """Each is three modules, one for each operation. Only those whose cycles were printed."""
    return [
        _engine(area["design"].upper(), "Vivado", area, timing)
        for area in published.table("other_area", n=640)
        for timing in published.table("other_timing", design=area["design"], operation="encaps")
        if timing["cycles"] and timing["parameter_set"].endswith(DEFAULT_SET)
    ]


def _engine(design: str, tool: str, area: dict[str, str], timing: dict[str, str]) -> Engine:
    figures = int(area["lut"]), int(area["dsp"]), published.brams(area), int(timing["cycles"])
    return Engine(design, tool, DEFAULT_SET, *figures)
