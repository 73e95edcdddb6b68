"""Remakes rows of configs/synthesis/TABLE.csv, for some of the designs in points.csv.

python tools/measure.py KIND TABLE FAMILY_OR_LIBERTY POINT...
python tools/measure.py paths sky130_paths sky130hd_tt.lib.gz ref-t16 ref-t32
"""

import sys
from collections.abc import Iterator

from frodosim.characterize import measure_energy, synthesise, synthesise_whole
from frodosim.characterize.characterisation import (
    DATA,
    Measurement,
    measure,
    points,
    write_measurements,
)
from frodosim.characterize.digests import WHOLE, block_digests
from frodosim.characterize.gates import GLUE
from frodosim.characterize.targets import FAMILIES, Fpga, Liberty
from frodosim.characterize.whole import keccak_delay_ns
from frodosim.design import Design, load_design
from frodosim.files import overwriting
from frodosim.files.tables import read_table
from frodosim.rtl.buildable import built_knobs

RUNS = [("FrodoKEM-640-SHAKE", "encaps"), ("FrodoKEM-640-AES", "encaps")]


def paths(design: Design, liberty: str) -> Iterator[Measurement]:
    """The worst path that ends in each block, with the flattened design's area."""
    whole = synthesise_whole(design, liberty=liberty, timing=True)
    digests = block_digests(design["matrix.dataflow"])
    worst: dict[str, Measurement] = {}
    for path in whole.paths:
        block = next((scope for scope in path.end.split(".")[:-1] if scope in digests), GLUE)
        worst.setdefault(block, {"block": block, **path._asdict()})
    about = {"keccak_delay_ns": whole.keccak_delay_ns, "logic_mm2": whole.total["logic_mm2"]}
    return (row | about | {"digest": digests[WHOLE]} for row in worst.values())


def energy(design: Design, liberty: str, whole: bool = False) -> Iterator[Measurement]:
    digests = block_digests(design["matrix.dataflow"])
    if whole:
        areas = {WHOLE: synthesise_whole(design, liberty=liberty).total["logic_mm2"] * 1e6}
    else:
        areas = {b.name: b.figures["area_um2"] for b in synthesise(design, liberty=liberty).blocks}
    for run in measure_energy(design, liberty, RUNS, whole=whole):
        for block, area_um2 in areas.items():
            yield {
                "parameter_set": run.parameter_set,
                "operation": run.operation,
                "cycles": run.cycles,
                "block": block,
                "energy_uj": run.energy_uj.get(GLUE if whole else block, 0),
                "clock_uj": run.clock_uj.get(GLUE if whole else block, 0),
                "area_um2": area_um2,
                "digest": digests[block],
            }


def whole_energy(design: Design, liberty: str) -> Iterator[Measurement]:
    return energy(design, liberty, whole=True)


def main(kind: str, table: str, cells: str, *chosen: str) -> None:
    """`kind` is blocks, one of those above, or keccak, for which `chosen` are rounds a cycle."""
    file, target = DATA / f"{table}.csv", Fpga(cells) if cells in FAMILIES else Liberty(cells)
    rows: list[Measurement] = []
    if file.exists() and kind != "keccak":
        rows = [{**row} for _, row in read_table(file).rows if row["point"] not in chosen]
    for point in chosen:
        if kind == "keccak":
            row = {"shake.unroll": point, "delay_ns": keccak_delay_ns(Liberty(cells), int(point))}
            rows.append({**row, "digest": block_digests()["shake_core"], "tools": target.tools})
            continue
        design = points().get(point) or load_design(point)
        if kind == "blocks":
            rows += measure(point, design, target, jobs=1, progress=False)
        else:
            make = {each.__name__: each for each in (paths, energy, whole_energy)}[kind]
            named = {"point": point, **built_knobs(design)}
            rows += [{**named, **row, "tools": target.tools} for row in make(design, cells)]
    with overwriting():
        write_measurements(file, rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
