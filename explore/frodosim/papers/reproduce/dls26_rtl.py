"""The model against cycles that were counted on the RTL of DLS26's authors."""

from itertools import groupby

from frodosim.design import load_design
from frodosim.papers import published
from frodosim.papers.reproduce.report import (
    Finding,
    Row,
    Table,
    error_percent,
    signed,
    worst_within,
)
from frodosim.simulation.checked import run_checked

MULTIPLY_PERCENT, TOTAL_PERCENT, RAGGED_PERCENT = 0.1, 0.3, 0.8

_SETTING = ("t", "n", "a_source", "keccak_block_cycles", "aes_latency_cycles")


def table() -> Table:
    rows: list[Row] = []
    lines = []
    counts = published.table("dls26_rtl_cycles")
    for setting, group in groupby(counts, lambda count: [count[key] for key in _SETTING]):
        lanes, n, source, period, latency = setting
        overrides: Row = {"matrix.row_gap_cycles": 0, "shake.block_cycles": int(period)}
        if source == "aes":
            overrides |= {"aes.feed": "blocking", "aes.latency_cycles": int(latency)}
        design = load_design(f"dls26-t{lanes}", overrides)
        parameter_set = f"FrodoKEM-{n}-{source.upper()}"
        results = run_checked(design, parameter_set)
        these: list[Row] = []
        for count in group:
            result = results[count["operation"]]
            multiply_a, rtl_multiply_a = result.phases["multiply_a"], int(count["multiply_a"])
            these.append(
                {
                    "design": design.label,
                    "parameter_set": parameter_set,
                    "operation": count["operation"],
                    "lanes_divide_n": int(n) % int(lanes) == 0,
                    "rtl_multiply_a": rtl_multiply_a,
                    "multiply_a": multiply_a,
                    "multiply_a_error_percent": error_percent(multiply_a, rtl_multiply_a),
                    "rtl_cycles": int(count["total"]),
                    "cycles": result.cycles,
                    "error_percent": error_percent(result.cycles, int(count["total"])),
                    "calibrated": "",
                }
            )
        rows += these
        generator = f"AES, latency {latency}" if source == "aes" else f"SHAKE, period {period}"
        worst = max((row["multiply_a_error_percent"] for row in these), key=abs)
        totals = [cell for row in these for cell in (row["cycles"], signed(row["error_percent"]))]
        lines.append([lanes, n, generator, signed(worst), *totals])
    return Table(
        "dls26_rtl",
        "The authors' RTL, counted under Verilator",
        "With matrix.row_gap_cycles = 0 and the testbench's periods, nothing is calibrated. "
        "multiply_a is the worst error of that phase. Decapsulation has no bound on its total, "
        "since the RTL hashes 8 rows of the public key and stops before the shared secret.",
        rows,
        ["T", "n", "A from", "multiply_a", "keygen", "error", "encaps", "error", "decaps", "error"],
        lines,
    )


def findings(rtl: Table) -> list[Finding]:
    def errors(column: str, *, divides: bool) -> list[float]:
        return [
            row[column]
            for row in rtl.rows
            if row["lanes_divide_n"] == divides
            and (row["operation"] != "decaps" or column != "error_percent")
        ]

    multiply, total = "multiply_a_error_percent", "error_percent"
    return [
        worst_within("RTL: the product with A", errors(multiply, divides=True), MULTIPLY_PERCENT),
        worst_within("RTL: keygen and encaps", errors(total, divides=True), TOTAL_PERCENT),
        worst_within(
            "RTL: both, where T does not divide n",
            errors(multiply, divides=False) + errors(total, divides=False),
            RAGGED_PERCENT,
        ),
    ]
