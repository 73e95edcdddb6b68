"""Remakes the bundled technologies that are fitted to configs/synthesis/. It needs no Yosys."""

from collections.abc import Iterator

from frodosim.characterize.fitting import Row, by_design, fit_flow
from frodosim.characterize.technology_text import text_of
from frodosim.files import write_own
from frodosim.files.configs import CONFIGS
from frodosim.files.tables import read_table

# In Keccak periods: ref-t16 timed whole on sky130, and the osu018 rows of trials.csv.
PATHS = {
    "control": {"base": 3.09, "step": 0, "least": 4, "most": 4, "error": 0.25},
    "adder": {"base": 0.29, "step": 0.27, "least": 1, "most": 7, "error": 0.25},
    "keccak": {"base": 0.38, "step": 0.62, "least": 1, "most": 8, "error": 0.25},
    "aes": {"base": 0, "step": 1.35, "least": 1, "most": 1, "error": 0.25},
}


def rows(name: str) -> list[Row]:
    return [cells for _, cells in read_table(CONFIGS / f"synthesis/{name}.csv").rows]


def texts() -> Iterator[tuple[str, str]]:
    xcup = fit_flow(by_design(rows("xcup")), "fpga", None, rows("xcup_whole"))
    yield "ultrascale-yosys", text_of(xcup, "xcup")
    osu018 = fit_flow(by_design(rows("osu018")), "asic", xcup)
    yield "osu018", text_of(osu018._replace(paths=PATHS), "osu018")


if __name__ == "__main__":
    for name, text in texts():
        write_own(CONFIGS / f"technology/{name}.toml", text)
