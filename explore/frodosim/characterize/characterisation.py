"""Makes a technology file: synthesises the blocks of chosen designs, and fits prices to them."""

import sys
from collections.abc import Iterable, Mapping

from frodosim.characterize.fitting import FEWEST_DESIGNS, design_of
from frodosim.characterize.synthesis import Synthesis, choose_target, synthesise_for
from frodosim.characterize.targets import Fpga, LibertyPaths, Target, liberty_paths
from frodosim.characterize.technology_text import technology_text
from frodosim.design import Design
from frodosim.design.buildable import built_knobs
from frodosim.errors import InputError
from frodosim.files import StrPath, check_output, write_atomic
from frodosim.files.arguments import as_whole
from frodosim.files.configs import CONFIGS
from frodosim.files.tables import read_table, write_table

DATA = CONFIGS / "synthesis"

Measurement = dict[str, object]


def points(dataflow: str = "rows") -> dict[str, Design]:
    """The designs that are characterised, the most useful first."""
    rows = read_table(DATA / ("points.csv" if dataflow == "rows" else "array_points.csv")).rows
    return {row["point"]: design_of({"matrix.dataflow": dataflow, **row}) for _, row in rows}


def characterize(
    out: StrPath,
    family: str | None = None,
    *,
    liberty: LibertyPaths | None = None,
    dont_use: Iterable[str] = (),
    measurements: StrPath | None = None,
    designs: int | None = None,
    jobs: int = 1,
    progress: bool = False,
) -> list[Measurement]:
    """Writes a technology file for an FPGA family or a Liberty file, and gives its measurements.

    `designs` takes only the first few of the points. A run that was interrupted resumes.
    """
    if (family is None) == (liberty is None):
        raise InputError("give either a family, such as xcup, or a Liberty file.")
    libraries = [] if liberty is None else liberty_paths(liberty)
    check_output(out, *libraries, measurements)
    if measurements is not None:
        check_output(measurements, *libraries)
    chosen = list(points().items())
    if designs is not None:
        chosen = chosen[: as_whole(designs, "designs", FEWEST_DESIGNS, len(chosen))]
    target, rows = choose_target(family, liberty, dont_use), []
    for number, (point, design) in enumerate(chosen, 1):
        if progress:
            print(f"Design {number} of {len(chosen)}: {point}", file=sys.stderr)
        rows += measure(point, design, target, jobs, progress)
    if measurements is not None:
        write_measurements(measurements, rows)
    write_atomic(out, technology_text(rows, target.name))
    return rows


def measure(
    point: str, design: Design, target: Target, jobs: int, progress: bool
) -> list[Measurement]:
    # A library's clock is scaled by Keccak's delay. An FPGA's is taken from published results.
    timed = [] if isinstance(target, Fpga) else ["shake_core"]
    return as_rows(point, synthesise_for(design, target, timed=timed, jobs=jobs, progress=progress))


def as_rows(point: str, synthesis: Synthesis) -> list[Measurement]:
    """A row for each block."""
    knobs = built_knobs(synthesis.design)
    return [
        {
            "point": point,
            **knobs,
            "block": block.name,
            "module": block.module,
            "parameters": spelled(block.parameters),
            **block.figures,
            "digest": block.digest,
            "tools": synthesis.tools,
        }
        for block in synthesis.blocks
    ]


def write_measurements(path: StrPath, rows: Iterable[Measurement]) -> None:
    write_table(path, [{name: _cell(value) for name, value in row.items()} for row in rows])


def spelled(parameters: Mapping[str, int]) -> str:
    return " ".join(f"{name}={value}" for name, value in parameters.items())


def _cell(value: object) -> object:
    if isinstance(value, list | tuple):
        return ",".join(value)
    if isinstance(value, float):
        return int(value) if value.is_integer() else float(f"{value:.7g}")
    return str(value).lower() if isinstance(value, bool) else value
