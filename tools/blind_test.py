"""Remakes configs/synthesis/blind_test.csv: `ultrascale-yosys` against designs that it never saw.

python tools/blind_test.py [JOBS]
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

from frodosim import costs
from frodosim.characterize.characterisation import DATA, Measurement, points, write_measurements
from frodosim.characterize.whole import synthesise_whole
from frodosim.files.progress import Progress
from frodosim.rtl.buildable import built_knobs
from frodosim.rtl.drawing import draw_design

TECHNOLOGY = "ultrascale-yosys"
DESIGNS, FIRST_SEED = 12, 1412  # xcup_whole.csv has the twelve seeds before


def unseen_seeds() -> Iterator[int]:
    characterised = [built_knobs(design) for design in points().values()]
    return (s for s in count(FIRST_SEED) if built_knobs(draw_design(s)) not in characterised)


def measure(seed: int) -> Measurement:
    design = draw_design(seed)
    estimate = costs.estimate(design, TECHNOLOGY).columns()
    _, tools, whole, *_ = synthesise_whole(design, "xcup")
    row: Measurement = {"seed": seed, **built_knobs(design)}
    for name in ("lut", "ff", "dsp", "bram", "io_bram"):
        row |= {name: whole[name], f"estimated_{name}": estimate[name]}
    row |= {f"{n}_miss": round(float(estimate[n]) / whole[n] - 1, 4) for n in ("lut", "ff")}
    # A range is the estimate times 1 ± its error.
    error = float(estimate["area_error"])
    in_range = abs(whole["lut"] / float(estimate["lut"]) - 1) <= error
    return row | {"area_error": error, "in_range": in_range, "tools": tools}


def main(jobs: str = "1") -> None:
    rows = []
    with ThreadPoolExecutor(int(jobs)) as pool, Progress("designs", DESIGNS) as bar:
        for row in pool.map(measure, islice(unseen_seeds(), DESIGNS)):
            rows.append(row)
            bar.advance()
    write_measurements(DATA / "blind_test.csv", rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
