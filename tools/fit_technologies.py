"""Remakes the bundled technologies that are fitted to configs/synthesis/. It needs no Yosys.

The `*_terms` tables have many designs, of 0.1.0's RTL, and give the proportions of each block's
terms. Designs of the present RTL then set each block's scale.
"""

from collections.abc import Iterator

from frodosim.characterize.energy_fit import fit_switching, leakage_w_per_mm2
from frodosim.characterize.fitting import Row, by_design, design_of, fit_flow, with_array
from frodosim.characterize.path_fit import fit_paths
from frodosim.characterize.technology_text import text_of
from frodosim.costs.bill import paths
from frodosim.costs.flow import Flow
from frodosim.costs.technology_file import find_technology
from frodosim.files import overwriting, write_atomic
from frodosim.files.configs import CONFIGS
from frodosim.files.tables import read_table

ENERGY = {
    "energy": "gate-level toggles of whole operations, with an allowance for wires and the clock",
    "ram": "CACTI at 45 nm, scaled by Keccak's energy",
}
SKY130 = """\
# The sizes in the LEF files of OpenRAM's sky130_sram_macros. Each has two ports.
memory.macros = [
  { width_bits = 32, depth = 256, ports = 2, memory_mm2 = 0.1907 },
  { width_bits = 32, depth = 512, ports = 2, memory_mm2 = 0.2845 },
  { width_bits = 8, depth = 1024, ports = 2, memory_mm2 = 0.2033 },
]"""
ARTIX7 = """\
family = "xc7"
device = "xc7a200t"
# DLS26's Table 2 has a Keccak of one round a cycle at 250 MHz on this part, and 500 on UltraScale+.
borrowed = { clock = 0.5, error = 0.2 }
devices.xc7a35t = { lut = 20800, ff = 41600, dsp = 90, bram = 50 }
devices.xc7a50t = { lut = 32600, ff = 65200, dsp = 120, bram = 75 }
devices.xc7a100t = { lut = 63400, ff = 126800, dsp = 240, bram = 135 }
devices.xc7a200t = { lut = 134600, ff = 269200, dsp = 740, bram = 365 }"""
ECP5 = """\
family = "ecp5"
device = "lfe5u-85f"
devices.lfe5u-25f = { lut = 24288, ff = 24288, dsp = 28, bram = 56 }
devices.lfe5u-45f = { lut = 43848, ff = 43848, dsp = 72, bram = 108 }
devices.lfe5u-85f = { lut = 83640, ff = 83640, dsp = 156, bram = 208 }
# A LUT has four inputs, and a BRAM holds 18 kb. The rates are the largest part's own proportions.
memory.bram_each = 1
assumed.dsp_luts = 540
assumed.bram_luts = 400
assumed.mux_bit = { lut = 1 }
assumed.routing = 1  # keccak_ns has the wires: it is what gives the routed designs their clocks"""


def rows(name: str) -> list[Row]:
    return [cells for _, cells in read_table(CONFIGS / f"synthesis/{name}.csv").rows]


def fit(name: str, kind: str, like: Flow | None = None, wholes: str = "") -> Flow:
    flattened, is_scaled = rows(wholes) if wholes else (), like and not name.endswith("_terms")
    return fit_flow(by_design(rows(name)), kind, like, flattened, only_scale=bool(is_scaled))


def fit_both(name: str, kind: str, like: tuple[Flow, Flow]) -> tuple[Flow, Flow]:
    return fit(name, kind, like[0]), fit(f"array_{name}", kind, like[1])


def on_cells(name: str, flow: Flow, own: str = "", **sources: str) -> str:
    leakage = leakage_w_per_mm2(rows(name))
    energy = fit_switching(rows(f"{name}_energy"), leakage, find_technology("nangate45"))
    return text_of(flow, name, energy, own=own.splitlines(), sources=ENERGY | sources)


def routed_keccak_ns(timed: Flow) -> float:
    """The Keccak period at which the timed paths give the routed designs their clocks."""
    found = []
    for row in rows("ecp5_routed"):
        own = [(timed.paths[kind], steps) for kind, steps in paths(design_of(row)).values()]
        periods = max(path["base"] + path["step"] * steps for path, steps in own)
        found.append(1000 / float(row["frequency_mhz"]) / periods)
    return sum(found) / len(found)


def texts() -> Iterator[tuple[str, str]]:
    terms = fit("xcup_terms", "fpga", wholes="xcup_whole")
    xcup = fit("xcup", "fpga", terms), fit("array_xcup", "fpga")
    yield "ultrascale-yosys", text_of(with_array(*xcup), "xcup")

    cells = fit_both("sky130", "asic", (fit("osu018_terms", "asic", terms), xcup[1]))
    timed = fit_paths(rows("sky130_paths"), rows("sky130_keccak"))
    sky130 = with_array(*cells)._replace(paths=timed)
    yield "sky130", on_cells("sky130", sky130, SKY130, memory="OpenRAM's sky130 macros")
    yield "osu018", on_cells("osu018", with_array(*fit_both("osu018", "asic", cells)))

    xc7 = with_array(*fit_both("xc7", "fpga", xcup))
    yield "artix7", text_of(xc7, "xc7", own=ARTIX7.splitlines(), parent="zynq-ultrascale")

    ecp5 = with_array(*fit_both("ecp5", "fpga", xcup))._replace(keccak_ns=routed_keccak_ns(sky130))
    own, sources = ECP5.splitlines(), {"memory": "Lattice's 18 kb block RAM"}
    yield "ecp5", text_of(ecp5, "ecp5", own=own, sources=sources, parent="zynq-ultrascale")


if __name__ == "__main__":
    with overwriting():
        for name, text in texts():
            write_atomic(CONFIGS / f"technology/{name}.toml", text)
