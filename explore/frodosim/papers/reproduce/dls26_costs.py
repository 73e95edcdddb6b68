"""DLS26's areas, clocks and powers against the cost models, telling calibration from prediction."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from frodosim.costs import Technology, estimate, load_technology
from frodosim.costs.bill import built_memories
from frodosim.costs.technology import MEMORY, Area
from frodosim.design import Design, load_design
from frodosim.papers import published
from frodosim.papers.reproduce.report import Finding, Row, Table, error_percent, signed

CALIBRATION, PREDICTION = "calibration", "prediction"

_TECHNOLOGIES = {"fpga": "zynq-ultrascale", "asic": "nangate45"}
_PRESETS = ("dls26-t16", "dls26-t32", "dls26-t64")
_SHAKE128_BITS = 1344


class Cell(NamedTuple):
    table: int
    figure: str
    role: str
    published: str
    ours: float


def table() -> Table:
    rows = []
    for kind, name in _TECHNOLOGIES.items():
        technology = load_technology(name)
        for preset in _PRESETS:
            design = load_design(preset, {"matrix.multiplier_bits": 5} if kind == "asic" else {})
            blind = technology.without(lanes=design["matrix.lanes"], unroll=design["shake.unroll"])
            both = zip(_cells(design, technology), _cells(design, blind), strict=True)
            rows += [_row(design, kind, cell, left_out.ours) for cell, left_out in both]
    figures = list(dict.fromkeys(map(_figure, rows)))
    rows.sort(key=lambda row: (row["table"], figures.index(_figure(row))))
    return Table(
        "dls26_costs",
        "Tables 2, 3, 4 and 6: area, clock and power",
        "A calibration is an input of the cost model, so its agreement proves nothing; 'left out' "
        "is the worst error when the model is fitted without that column. A prediction uses "
        "other figures only. Where ours differs, a cell is ours/the paper's. The ASIC has 5-bit "
        "multipliers.",
        rows,
        ["table", "figure", "T=16", "T=32", "T=64", "", "left out"],
        [_line(list(group)) for _, group in groupby(rows, _figure)],
    )


def findings(costs: Table) -> list[Finding]:
    fitted = [row for row in costs.rows if row["role"] == CALIBRATION]
    bram = [row for row in costs.rows if row["table"] == 3 and row["figure"] == "BRAM"]
    blind = max(abs(row["left_out_error_percent"]) for row in fitted if row["table"] == 4)
    blind_asic = max(abs(row["left_out_error_percent"]) for row in fitted if row["table"] == 6)
    return [
        _all_equal("Tables 2, 3, 4 and 6: calibrated costs", fitted),
        _all_equal("Table 3: BRAM, predicted from geometry", bram),
        Finding(
            "Tables 4 and 6, each design left out", f"worst {blind:.0f}% and {blind_asic:.0f}%"
        ),
    ]


def _all_equal(subject: str, rows: list[Row]) -> Finding:
    equal = sum(row["error_percent"] == 0 for row in rows)
    return Finding(subject, f"{equal} of {len(rows)} equal", "all", equal == len(rows))


def _cells(design: Design, technology: Technology) -> Iterator[Cell]:
    yield from _generators(design, technology)
    yield from _matrix_unit(design, technology)
    yield from (_whole_fpga if technology.kind == "fpga" else _whole_asic)(design, technology)


def _generators(design: Design, technology: Technology) -> Iterator[Cell]:
    blocks = {block.name: block for block in estimate(design, technology).blocks}
    unroll = design["shake.unroll"]
    shake = published.row("dls26_table2", platform=technology.kind, unroll=unroll)
    aes = published.row("dls26_table2", platform=technology.kind, prng="aes128")
    for name, paper in (("SHAKE", shake), ("AES", aes)):
        block = blocks[name.lower()]
        if technology.kind == "fpga":
            yield Cell(2, f"{name} LUT", CALIBRATION, paper["lut"], block.area["lut"])
            yield Cell(2, f"{name} FF", CALIBRATION, paper["ff"], block.area["ff"])
        else:
            yield Cell(2, f"{name} mm²", CALIBRATION, paper["area_mm2"], block.area["logic_mm2"])
        yield Cell(2, f"{name} MHz", CALIBRATION, paper["freq_mhz"], block.frequency_mhz or 0)
    blocks_a_us = (blocks["shake"].frequency_mhz or 0) / design.hardware.block_cycles
    gbps = round(_SHAKE128_BITS * blocks_a_us / 1000, 2)
    yield Cell(2, "SHAKE128 Gbit/s", PREDICTION, shake["throughput_gbps"], gbps)


def _matrix_unit(design: Design, technology: Technology) -> Iterator[Cell]:
    """Its clock is predicted from the whole accelerator's, which it is said to set."""
    lanes = design["matrix.lanes"]

    def unit_of(bits: int) -> Area:
        blocks = estimate(design.replace({"matrix.multiplier_bits": bits}), technology).blocks
        return next(block.area for block in blocks if block.name == "matrix")

    results = _geometry(design, technology, ("result",))
    if technology.kind == "fpga":
        paper = published.row("dls26_table3", platform="fpga", t=lanes)
        for name, amount in unit_of(16).items():
            yield Cell(3, name.upper(), CALIBRATION, paper[name], amount)
        yield Cell(3, "BRAM", PREDICTION, paper["bram"], results)
    else:
        for bits in (16, 5):
            paper = published.row("dls26_table3", multiplier=f"16x{bits}", t=lanes)
            logic = unit_of(bits)["logic_mm2"]
            yield Cell(3, f"logic mm², 16×{bits}", CALIBRATION, paper["logic_mm2"], logic)
        yield Cell(3, "memory mm²", CALIBRATION, paper["memory_mm2"], results)
    yield Cell(3, "MHz", PREDICTION, paper["freq_mhz"], estimate(design, technology).frequency_mhz)


def _whole_fpga(design: Design, technology: Technology) -> Iterator[Cell]:
    paper = published.row("dls26_table4", t=design["matrix.lanes"])
    ours: Row = estimate(design, technology).columns()
    yield Cell(4, "LUT", CALIBRATION, paper["lut"], ours["core_lut"])
    with_cores = next(each for each in published.implementations() if each.design == design.name)
    yield Cell(4, "LUT, with Table 2's cores", CALIBRATION, str(with_cores.lut), ours["lut"])
    yield Cell(4, "FF", CALIBRATION, paper["ff"], ours["core_ff"])
    yield Cell(4, "DSP", CALIBRATION, paper["dsp"], ours["dsp"])
    yield Cell(4, "BRAM", CALIBRATION, paper["bram"], ours["bram"])
    yield Cell(
        4, "BRAM, by geometry alone", PREDICTION, paper["bram"], _geometry(design, technology)
    )
    yield Cell(4, "MHz", CALIBRATION, paper["freq_mhz"], ours["frequency_mhz"])
    yield Cell(4, "W", CALIBRATION, paper["power_w"], ours["core_power_w"])


def _whole_asic(design: Design, technology: Technology) -> Iterator[Cell]:
    paper = published.row("dls26_table6_area", t=design["matrix.lanes"])
    clock = published.row("dls26_table6", t=design["matrix.lanes"])["freq_mhz"]
    watts = f"{float(paper['logic_power_w']) + float(paper['memory_power_w']):.2f}"
    ours: Row = estimate(design, technology).columns()
    macros = _geometry(design, technology)
    yield Cell(6, "logic mm²", CALIBRATION, paper["logic_mm2"], ours["core_logic_mm2"])
    yield Cell(6, "memory mm²", CALIBRATION, paper["memory_mm2"], ours["memory_mm2"])
    yield Cell(6, "memory, from Table 3's", PREDICTION, paper["memory_mm2"], macros)
    yield Cell(6, "MHz", CALIBRATION, clock, ours["frequency_mhz"])
    yield Cell(6, "W, logic and memory", CALIBRATION, watts, ours["core_power_w"])


def _geometry(
    design: Design,
    technology: Technology,
    roles: tuple[str, ...] = ("rows", "secret", "result", "working"),
) -> float:
    """Those memories from their width, depth and ports, with no correction."""
    memories = (memory for memory in built_memories(design) if memory.role in roles)
    tiles = map(technology.memory.tiles, memories)
    return sum(each.number * each.area.get(MEMORY[technology.kind], 0) for each in tiles)


def _row(design: Design, kind: str, cell: Cell, left_out: float) -> Row:
    paper, fitted = float(cell.published), cell.role == CALIBRATION
    # The one AES core is the same in every column, so there is no leaving it out.
    can_leave_out = fitted and not cell.figure.startswith("AES")
    return {
        "table": cell.table,
        "platform": kind,
        "figure": cell.figure,
        "design": design.label,
        "role": cell.role,
        "published": paper,
        "ours": round(float(cell.ours), 4),
        "error_percent": error_percent(cell.ours, paper),
        "left_out": round(float(left_out), 4) if can_leave_out else None,
        "left_out_error_percent": error_percent(left_out, paper) if can_leave_out else None,
    }


def _figure(row: Row) -> tuple[int, str]:
    return row["table"], f"{row['platform'].upper()} {row['figure']}"


def _line(rows: list[Row]) -> list[object]:
    cells = [
        f"{row['published']:,g}"
        if row["error_percent"] == 0
        else f"{round(row['ours'], 3):,g}/{row['published']:,g}"
        for row in rows
    ]
    blind = [row["left_out_error_percent"] for row in rows if row["left_out"] is not None]
    worst = signed(max(blind, key=abs), digits=0) if blind else ""
    return [*_figure(rows[0]), *(cell.rjust(11) for cell in cells), rows[0]["role"], worst]
