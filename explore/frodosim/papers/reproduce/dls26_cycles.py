"""DLS26's cycle counts: whole operations (Tables 5 and 6), and the matrix unit alone (Table 3)."""

from itertools import groupby
from statistics import fmean

from frodosim.design import load_design
from frodosim.papers import published
from frodosim.papers.reproduce.report import (
    Finding,
    Row,
    Table,
    calibrated_knobs,
    error_percent,
    signed,
    speed,
    worst_within,
)
from frodosim.simulation.checked import run_checked

WORST_PERCENT, MEAN_PERCENT, MATRIX_PERCENT = 1.3, 0.35, 0.1

_CLOCKS = {"fpga_": "dls26_table5", "asic_": "dls26_table6"}
_MATRIX_UNITS = {"fpga_": "dsp", "asic_16x16_": "16x16", "asic_16x5_": "16x5"}
_NOTES = {
    "shake": "The paper's printed digits confine each count to a range, and the error is to its "
    "nearest end. Times and rates are ours/the paper's, at the paper's clocks. As in the paper, "
    "absorption and packing are idealised.",
    "aes": "These rows do not follow from the paper's text. They fit an AES core that gives 1344 "
    "bits every 26 cycles, with SHAKE at unroll 1 for every T, so the presets run here with "
    "shake.unroll = 1. The column 'text' is what the stated one block a cycle would give instead "
    '(aes.feed = "streaming").',
}


def operations(generator: str) -> Table:
    """The 27 cells of Tables 5 and 6 for "shake" or "aes"."""
    cells = published.table("dls26_cycles", prng=generator)
    rows: list[Row] = []
    for (lanes, n), group in groupby(cells, lambda cell: (cell["t"], cell["n"])):
        design = load_design(f"dls26-t{lanes}", {"shake.unroll": 1} if generator == "aes" else {})
        parameter_set = f"FrodoKEM-{n}-{generator.upper()}"
        results = run_checked(design, parameter_set)
        streaming = design.replace({"aes.feed": "streaming"})
        as_text_says = run_checked(streaming, parameter_set) if generator == "aes" else {}
        for cell in group:
            operation = cell["operation"]
            row = {
                "design": design.label,
                "lanes": int(lanes),
                "n": int(n),
                "parameter_set": parameter_set,
                "operation": operation,
                **_against_cell(results[operation].cycles, cell),
                "calibrated": calibrated_knobs(design, parameter_set),
            }
            if as_text_says:
                row["streaming_cycles"] = as_text_says[operation].cycles
            rows.append(row)
    header = ["T", "n", "", "paper's cycles", "ours", "error", *["text"] * (generator == "aes")]
    return Table(
        f"dls26_{generator}",
        f"Tables 5 and 6: {', '.join(dict.fromkeys(row['parameter_set'] for row in rows))}",
        f"{_NOTES[generator]} Calibrated in each row: {rows[0]['calibrated']}.",
        rows,
        [*header, "FPGA ms", "FPGA ops/s", "ASIC ms", "ASIC ops/s"],
        [_line(row) for row in rows],
    )


def matrix_unit() -> Table:
    """Table 3's nine counts: the cycles in which the multiplier works on A."""
    rows: list[Row] = []
    for cell in published.table("dls26_table3", platform="fpga"):
        design = load_design(f"dls26-t{cell['t']}", {"matrix.row_gap_cycles": 0})
        parameter_set = f"FrodoKEM-{cell['n']}-SHAKE"
        result = run_checked(design, parameter_set, ["keygen"])["keygen"]
        cycles, printed = result.outcome.phase_mac_cycles["multiply_a"], int(cell["kilocycles"])
        row = {
            "design": design.label,
            "lanes": int(cell["t"]),
            "n": int(cell["n"]),
            "published_kilocycles": printed,
            "cycles": cycles,
            "error_percent": error_percent(cycles, 1000 * printed - 500, 1000 * printed + 500),
            "calibrated": "",
        }
        for prefix, multiplier in _MATRIX_UNITS.items():
            paper = published.row("dls26_table3", multiplier=multiplier, t=cell["t"], n=cell["n"])
            row |= speed(cycles, int(paper["freq_mhz"]), prefix)
            row[f"published_{prefix}time_ms"] = float(paper["time_ms"])
        rows.append(row)
    lines = [
        [
            *(str(row["lanes"]), str(row["n"]), f"{row['published_kilocycles']} k", row["cycles"]),
            signed(row["error_percent"]),
            *(_pair(row, f"{prefix}time_ms") for prefix in _MATRIX_UNITS),
            *(round(row[f"{prefix}ops_per_s"]) for prefix in ("fpga_", "asic_16x5_")),
        ]
        for row in rows
    ]
    times = ["FPGA ms", "ASIC 16×16 ms", "ASIC 16×5 ms", "FPGA ops/s", "16×5 ops/s"]
    return Table(
        "dls26_matrix_unit",
        "Table 3: the matrix unit alone",
        "The simulated cycles in which the multiplier works on A, with no row gap. Nothing is "
        "calibrated. The paper prints its own 451,586 as 451 k.",
        rows,
        ["T", "n", "paper", "ours", "error", *times],
        lines,
    )


def findings(shake: Table, aes: Table, matrix: Table) -> list[Finding]:
    errors = [abs(row["error_percent"]) for row in shake.rows + aes.rows]
    worst, mean = max(errors), fmean(errors)
    gain = max(row["cycles"] / row["streaming_cycles"] for row in aes.rows)
    return [
        Finding(
            f"Tables 5 and 6: {len(errors)} cycle counts",
            f"worst {worst:.2f}%, mean {mean:.2f}%",
            f"{WORST_PERCENT}%, {MEAN_PERCENT}%",
            worst <= WORST_PERCENT and mean <= MEAN_PERCENT,
        ),
        Finding("  its AES rows, had AES the text's rate", f"up to {gain:.1f} times as fast"),
        worst_within(
            f"Table 3: {len(matrix.rows)} counts of the matrix unit",
            (row["error_percent"] for row in matrix.rows),
            MATRIX_PERCENT,
        ),
    ]


def _against_cell(cycles: int, cell: dict[str, str]) -> Row:
    low, high = int(cell["cycles_min"]), int(cell["cycles_max"])
    row = {
        "published_cycles_min": low,
        "published_cycles_max": high,
        "cycles": cycles,
        "error_percent": error_percent(cycles, low, high),
    }
    for prefix, name in _CLOCKS.items():
        paper = published.row(name, **{key: cell[key] for key in ("prng", "t", "n", "operation")})
        row |= speed(cycles, int(paper["freq_mhz"]), prefix)
        row[f"published_{prefix}time_ms"] = float(paper["time_ms"])
        row[f"published_{prefix}ops_per_s"] = int(paper["ops_per_s"])
    return row


def _line(row: Row) -> list[object]:
    return [
        *(str(row["lanes"]), str(row["n"]), row["operation"]),
        f"{row['published_cycles_min']:,}–{row['published_cycles_max']:,}".rjust(15),
        row["cycles"],
        signed(row["error_percent"]),
        *([row["streaming_cycles"]] if "streaming_cycles" in row else []),
        *(_pair(row, prefix + unit) for prefix in _CLOCKS for unit in ("time_ms", "ops_per_s")),
    ]


def _pair(row: Row, column: str) -> str:
    form = "4.2f" if column.endswith("_ms") else ".0f"
    return f"{row[column]:{form}}".rjust(4) + f"/{row[f'published_{column}']:{form}}"
