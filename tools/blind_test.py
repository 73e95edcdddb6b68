"""Remakes configs/synthesis/blind_test.csv: `ultrascale-yosys` against designs that it never saw.

python tools/blind_test.py [JOBS]
"""

import sys
from collections.abc import Iterator
from itertools import count, islice

from frodosim import costs
from frodosim.design import Design
from frodosim.rtl.buildable import built_knobs
from frodosim.rtl.characterisation import DATA, Measurement, points, write_measurements
from frodosim.rtl.drawing import draw_design
from frodosim.rtl.synthesis import synthesise

TECHNOLOGY = "ultrascale-yosys"
DESIGNS, FIRST_SEED = 12, 1400


def unseen_designs() -> Iterator[tuple[int, Design]]:
    characterised = [built_knobs(design) for design in points().values()]
    for seed in count(FIRST_SEED):
        if built_knobs(design := draw_design(seed)) not in characterised:
            yield seed, design


def measure(seed: int, design: Design, jobs: int) -> Measurement:
    estimate = costs.estimate(design, TECHNOLOGY).columns()
    synthesis = synthesise(design, "xcup", jobs=jobs, progress=True)
    row: Measurement = {"seed": seed, **built_knobs(design)}
    for name, value in synthesis.total.items():
        row |= {name: value, f"estimated_{name}": estimate[name]}
    misses = {n: float(estimate[n]) / synthesis.total[n] - 1 for n in ("lut", "core_lut", "ff")}
    row |= {f"{name}_miss": round(miss, 4) for name, miss in misses.items()}
    # A range is the estimate times 1 ± its error.
    strayed = abs(synthesis.total["lut"] / float(estimate["lut"]) - 1)
    row |= {
        "area_error": estimate["area_error"],
        "in_range": strayed <= float(estimate["area_error"]),
    }
    return row | {"tools": synthesis.tools}


def main(jobs: str = "1") -> None:
    rows: list[Measurement] = []
    for seed, design in islice(unseen_designs(), DESIGNS):
        print(f"Design {len(rows) + 1} of {DESIGNS}: {design.label}", file=sys.stderr)
        rows.append(measure(seed, design, int(jobs)))
    write_measurements(DATA / "blind_test.csv", rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
