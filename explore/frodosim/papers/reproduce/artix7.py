"""The other papers' areas and clocks on the Artix-7, beside the estimates for their presets."""

from frodosim import _core
from frodosim.costs import estimate
from frodosim.design import load_design
from frodosim.papers import published
from frodosim.papers.reproduce.report import Row, Table

_AREAS = ("lut", "ff", "dsp", "bram")


def table(paper: str) -> Table:
    rows = [_row(each) for each in published.table("other_area") if paper in each["design"]]
    figures = (*_AREAS, "mhz")
    return Table(
        f"{paper}_artix7",
        "Area and clock on the Artix-7: our estimate / the paper's",
        "Each is the sum of three modules, one for each operation and for one set. The estimate "
        "builds the paper's architecture from DLS26's blocks, without the key buffers, and none of "
        "it is fitted to these figures. So a gap is as much another design as an error.",
        rows,
        ["design", "n", "LUT", "FF", "DSP", "BRAM", "MHz"],
        [
            [
                row["design"],
                row["n"],
                *(f"{row[f]:,g} / {row[f'published_{f}']:,g}" for f in figures),
            ]
            for row in rows
        ],
    )


def _row(area: dict[str, str]) -> Row:
    one_set = {"supports.parameter_sets": [f"FrodoKEM-{area['n']}-SHAKE"]}
    designs = (
        load_design(area["design"], one_set | {"supports.operations": [operation]})
        for operation in _core.OPERATIONS
    )
    modules = [estimate(design, "artix7").columns() for design in designs]
    theirs = {name: float(area[name]) for name in _AREAS} | {"mhz": float(area["freq_mhz"])}
    theirs["bram"] = published.brams(area)
    return {
        "design": area["design"],
        "n": int(area["n"]),
        **{name: sum(float(module[name]) for module in modules) for name in _AREAS},
        "mhz": round(min(float(module["frequency_mhz"]) for module in modules)),
        **{name: max(m[name] for m in modules) for name in ("area_error", "frequency_error")},
        **{f"published_{name}": figure for name, figure in theirs.items()},
    }
