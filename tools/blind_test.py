"""Makes configs/synthesis/blind.csv: the prices against twelve designs that they never saw.

python tools/blind_test.py sky130hd_tt.lib.gz [JOBS]

A dataflow's new prices or new RTL need new seeds. A seed that the table has is not measured again,
and the table is written after each design.
"""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

from frodosim import costs
from frodosim.characterize import measure_energy, synthesise_whole
from frodosim.characterize.characterisation import DATA, Measurement, write_measurements
from frodosim.characterize.digests import WHOLE, block_digests
from frodosim.design import Design, load_design
from frodosim.design.buildable import built_knobs
from frodosim.design.names import parameter_set
from frodosim.files import overwriting
from frodosim.files.progress import Progress
from frodosim.files.tables import read_table
from frodosim.rtl.drawing import draw_design
from frodosim.simulation.checked import run_checked

ROWS, ARRAYS = range(1433, 1436), range(1436, 1445)  # every seed from 1400 up to these is spent
TIMED_OF_EACH = 2  # the smallest are timed, and run at gate level
TABLE = DATA / "blind.csv"


def draw_array(seed: int) -> Design:
    """Uniform over the word, up to four Keccak cores and two AES cores, the lanes and the sets."""
    draw = random.Random(seed).choice
    word, cores, largest = draw((1, 2, 4)), draw((1, 2, 3, 4)), draw((640, 976, 1344))
    kinds = draw((("SHAKE",), ("AES",), ("SHAKE", "AES")))
    sets = [f"FrodoKEM-{n}-{kind}" for n in (640, 976, 1344) if n <= largest for kind in kinds]
    knobs: dict[str, object] = {"matrix.lanes": 8 * word * cores, "shake.cores": cores}
    knobs["aes.cores"] = draw((1, 2))
    knobs |= {"matrix.multiplier": draw(("dsp", "logic")), "supports.parameter_sets": sets}
    return load_design("array-t32", knobs)


def estimated(design: Design, technology: str, *names: str) -> list[float]:
    columns = costs.estimate(design, technology).columns()
    return [float(columns[name] or 0) for name in names]


def area(design: Design) -> Measurement:
    whole, row = synthesise_whole(design, "xcup").total, Measurement()
    for name in ("lut", "ff", "dsp", "bram", "io_bram"):
        (estimate,) = estimated(design, "ultrascale-yosys", name)
        row |= {name: whole[name], f"estimated_{name}": estimate}
    lut, core, error = estimated(design, "ultrascale-yosys", "lut", "core_lut", "area_error")
    return row | {
        "lut_miss": round(lut / whole["lut"] - 1, 4),
        # Keccak and AES are taken off at their prices, so the rest bears the whole of the miss.
        "core_lut_miss": round(core / (whole["lut"] - (lut - core)) - 1, 4),
        "area_error": error,
        "in_range": abs(whole["lut"] / lut - 1) <= error,
    }


def period(design: Design, liberty: str) -> Measurement:
    ns = synthesise_whole(design, liberty=liberty, timing=True).total["delay_ns"]
    mhz, error = estimated(design, "sky130", "frequency_mhz", "frequency_error")
    return {
        "delay_ns": ns,
        "estimated_delay_ns": 1e3 / mhz,
        "delay_miss": round(1e3 / mhz / ns - 1, 4),
        "frequency_error": error,
        "frequency_in_range": abs(1e3 / ns / mhz - 1) <= error,
    }


def energy(design: Design, liberty: str) -> Measurement:
    """Of the logic, in an encapsulation of the design's smallest set."""
    name = min(design["supports.parameter_sets"], key=lambda each: parameter_set(each).n)
    (switched,) = measure_energy(design, liberty, [(name, "encaps")], whole=True)
    cost = costs.estimate(design, "sky130")
    estimate = cost.energy(run_checked(design, name, "encaps")["encaps"])
    assert estimate
    logic = sum(estimate.blocks[each.name].uj for each in cost.blocks if "logic_mm2" in each.area)
    return {
        "parameter_set": name,
        "energy_uj": switched.total_uj,
        "estimated_energy_uj": logic,
        "energy_miss": round(logic / switched.total_uj - 1, 4),
    }


def main(liberty: str, jobs: str = "1") -> None:
    def size(seed: int) -> list[float]:
        return estimated(designs[seed], "ultrascale-yosys", "lut")

    def measure(seed: int) -> Measurement:
        design = designs[seed]
        row: Measurement = {"seed": seed, "matrix.dataflow": design["matrix.dataflow"]}
        row |= built_knobs(design)
        row |= area(design)
        if seed in timed:
            row |= period(design, liberty) | energy(design, liberty)
        return row | {"digest": block_digests(design["matrix.dataflow"])[WHOLE]}

    designs = {s: draw_array(s) for s in ARRAYS} | {s: draw_design(s) for s in ROWS}
    timed = [seed for seeds in (ARRAYS, ROWS) for seed in sorted(seeds, key=size)[:TIMED_OF_EACH]]
    done = {int(row["seed"]): row for _, row in read_table(TABLE).rows}
    rows: list[Measurement] = [
        {name: float(cell) if cell.startswith("-") else cell for name, cell in done[seed].items()}
        for seed in designs
        if seed in done
    ]
    left = sorted(designs.keys() - done.keys(), key=size)
    with ThreadPoolExecutor(int(jobs)) as pool, Progress("designs", len(left)) as bar:
        for row in pool.map(measure, left):
            rows.append(row)
            with overwriting():
                write_measurements(TABLE, rows)
            bar.advance()


if __name__ == "__main__":
    main(*sys.argv[1:])
