"""Remakes rows of configs/synthesis/TABLE.csv, for designs of points.csv and array_points.csv.

python tools/measure.py KIND TABLE FAMILY_OR_LIBERTY POINT...
python tools/measure.py paths sky130_paths sky130hd_tt.lib.gz ref-t16 a64-shake

KIND is one of KINDS, or keccak, for which each POINT is a number of rounds a cycle.
"""

import sys
from collections.abc import Iterator

from frodosim.characterize import measure_energy, synthesise, synthesise_whole
from frodosim.characterize.array_parts import array_parts
from frodosim.characterize.characterisation import DATA, Measurement, points, write_measurements
from frodosim.characterize.digests import WHOLE, block_digests
from frodosim.characterize.gates import GLUE
from frodosim.characterize.synthesis import synthesise_for
from frodosim.characterize.targets import FAMILIES, Fpga, Liberty, Target
from frodosim.characterize.whole import keccak_delay_ns
from frodosim.design import Design
from frodosim.design.buildable import built_knobs
from frodosim.files import overwriting
from frodosim.files.tables import read_table

RUNS = [("FrodoKEM-640-SHAKE", "encaps"), ("FrodoKEM-640-AES", "encaps")]


def target_of(cells: str) -> Target:
    return Fpga(cells) if cells in FAMILIES else Liberty(cells)


def blocks(design: Design, cells: str) -> Iterator[Measurement]:
    target = target_of(cells)
    if design["matrix.dataflow"] == "array":
        found = array_parts(design, target)
    else:
        timed = [] if cells in FAMILIES else ["shake_core"]
        found = synthesise_for(design, target, timed=timed, jobs=1, progress=False).blocks
    return ({"block": each.name, **each.figures, "digest": each.digest} for each in found)


def whole(design: Design, cells: str) -> Iterator[Measurement]:
    """Flattened on an FPGA, and routed if that is an ECP5."""
    total = synthesise_whole(design, cells, route=cells == "ecp5", progress=True).total
    yield {**total, "digest": block_digests(design["matrix.dataflow"])[WHOLE]}


def paths(design: Design, liberty: str) -> Iterator[Measurement]:
    """The worst path that ends in each block, with the flattened design's area."""
    timed = synthesise_whole(design, liberty=liberty, timing=True)
    digests = block_digests(design["matrix.dataflow"])
    worst: dict[str, Measurement] = {}
    for path in timed.paths:
        block = next((scope for scope in path.end.split(".")[:-1] if scope in digests), GLUE)
        worst.setdefault(block, {"block": block, **path._asdict()})
    about = {"keccak_delay_ns": timed.keccak_delay_ns, "logic_mm2": timed.total["logic_mm2"]}
    return (row | about | {"digest": digests[WHOLE]} for row in worst.values())


def energy(design: Design, liberty: str, whole: bool = False) -> Iterator[Measurement]:
    digests = block_digests(design["matrix.dataflow"])
    if whole:
        areas = {WHOLE: synthesise_whole(design, liberty=liberty).total["logic_mm2"] * 1e6}
    else:
        areas = {b.name: b.figures["area_um2"] for b in synthesise(design, liberty=liberty).blocks}
    runs = [run for run in RUNS if run[0] in design["supports.parameter_sets"]]
    for run in measure_energy(design, liberty, runs, whole=whole):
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


KINDS = {each.__name__: each for each in (blocks, whole, paths, energy, whole_energy)}


def rows_of(kind: str, cells: str, point: str) -> Iterator[Measurement]:
    if kind == "keccak":
        delay_ns, digest = (
            keccak_delay_ns(Liberty(cells), int(point)),
            block_digests()["shake_core"],
        )
        return iter([{"shake.unroll": point, "delay_ns": delay_ns, "digest": digest}])
    design = (points() | points("array"))[point]
    knobs = {"matrix.dataflow": design["matrix.dataflow"], **built_knobs(design)}
    if kind == "blocks" and design["matrix.dataflow"] == "array":
        knobs["bus.width_bits"] = design["bus.width_bits"]
    return (knobs | row for row in KINDS[kind](design, cells))


def main(kind: str, table: str, cells: str, *chosen: str) -> None:
    file, tools = DATA / f"{table}.csv", target_of(cells).tools
    for point in chosen:
        rows = [{"point": point, **row, "tools": tools} for row in rows_of(kind, cells, point)]
        kept = [row for _, row in read_table(file).rows] if file.exists() else []
        others: list[Measurement] = [{**row} for row in kept if row["point"] != point]
        with overwriting():
            write_measurements(file, others + rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
