"""Remakes rows of configs/synthesis/TABLE.csv: a cell library's paths and energies.

python tools/measure_library.py paths sky130_paths sky130hd_tt.lib.gz ref-t16 ref-t32
"""

import sys
from collections.abc import Iterator

from frodosim.characterize import measure_energy, synthesise, synthesise_whole
from frodosim.characterize.characterisation import DATA, Measurement, points, write_measurements
from frodosim.characterize.digests import WHOLE, block_digests
from frodosim.characterize.gates import GLUE
from frodosim.characterize.targets import Liberty
from frodosim.characterize.whole import keccak_delay_ns
from frodosim.design import Design
from frodosim.files import overwriting
from frodosim.files.tables import read_table
from frodosim.rtl.buildable import built_knobs

DIGESTS = block_digests()
RUNS = [("FrodoKEM-640-SHAKE", "encaps"), ("FrodoKEM-640-AES", "encaps")]


def paths(design: Design, liberty: str) -> Iterator[Measurement]:
    """The worst path that ends in each block, with the flattened design's area."""
    whole = synthesise_whole(design, liberty=liberty, timing=True)
    worst: dict[str, Measurement] = {}
    for path in whole.paths:
        block = next((scope for scope in path.end.split(".")[:-1] if scope in DIGESTS), GLUE)
        worst.setdefault(block, {"block": block, **path._asdict()})
    about = {"keccak_delay_ns": whole.keccak_delay_ns, "logic_mm2": whole.total["logic_mm2"]}
    return (row | about | {"digest": DIGESTS[WHOLE]} for row in worst.values())


def energy(design: Design, liberty: str, whole: bool = False) -> Iterator[Measurement]:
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
                "digest": DIGESTS[block],
            }


def whole_energy(design: Design, liberty: str) -> Iterator[Measurement]:
    return energy(design, liberty, whole=True)


def main(kind: str, table: str, liberty: str, *chosen: str) -> None:
    """`kind` is keccak, for which `chosen` are rounds a cycle, or else one of those above."""
    file, target = DATA / f"{table}.csv", Liberty(liberty)
    rows: list[Measurement] = []
    if kind == "keccak":
        for unroll in map(int, chosen):
            row = {"shake.unroll": unroll, "delay_ns": keccak_delay_ns(target, unroll)}
            rows.append({**row, "digest": DIGESTS["shake_core"], "tools": target.tools})
    else:
        measure = {each.__name__: each for each in (paths, energy, whole_energy)}[kind]
        if file.exists():
            rows = [{**row} for _, row in read_table(file).rows if row["point"] not in chosen]
        for point in chosen:
            named = {"point": point, **built_knobs(design := points()[point])}
            rows += [{**named, **row, "tools": target.tools} for row in measure(design, liberty)]
    with overwriting():
        write_measurements(file, rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
