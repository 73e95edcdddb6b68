"""Remakes the bundled technologies that are fitted to configs/synthesis/. It needs no Yosys."""

from frodosim.costs.fitting import Row, technology_text
from frodosim.files import write_own
from frodosim.files.configs import CONFIGS
from frodosim.files.tables import read_table

# In this order: a cell library takes from the FPGA's fit the terms that its own designs never vary.
FITTED = {"xcup": "ultrascale-yosys", "osu018": "osu018"}


def measurements(name: str) -> list[Row]:
    return [cells for _, cells in read_table(CONFIGS / f"synthesis/{name}.csv").rows]


for target, name in FITTED.items():
    wholes = measurements("xcup_whole") if target == "xcup" else []
    text = technology_text(measurements(target), target, wholes)
    write_own(CONFIGS / f"technology/{name}.toml", text)
