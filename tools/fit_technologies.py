"""Remakes the bundled technologies that are fitted to configs/synthesis/. It needs no Yosys."""

from frodosim.costs.fitting import technology_text
from frodosim.files import write_atomic
from frodosim.files.configs import CONFIGS
from frodosim.files.tables import read_table

# In this order: a cell library takes from the FPGA's fit the terms that its own designs never vary.
FITTED = {"xcup": "ultrascale-yosys", "osu018": "osu018"}

for target, name in FITTED.items():
    rows = [cells for _, cells in read_table(CONFIGS / f"synthesis/{target}.csv").rows]
    write_atomic(CONFIGS / f"technology/{name}.toml", technology_text(rows, target))
