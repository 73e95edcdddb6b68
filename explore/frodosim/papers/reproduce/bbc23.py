"""Our software on the Cortex-M4, beside BBC23's and HOKG18's and beside the hardware."""

from functools import partial

from frodosim import _core
from frodosim.design import names
from frodosim.files.progress import track
from frodosim.papers import published
from frodosim.papers.reproduce import memory_time
from frodosim.papers.reproduce.memory_time_figure import draw
from frodosim.papers.reproduce.report import Finding, Report, Row, Table
from frodosim.papers.reproduce.software_runs import (
    BUDGETS_KB,
    FASTEST,
    TWEAKED,
    SoftwareRun,
    run_software,
)

UNITS = (
    "Both are Cortex-M4 cycles: ours are simulated from Arm's timings with no wait states, and "
    "theirs were measured on an STM32F407"
)
MOST_RATIO = 1.5  # of our cycles to BBC23's, in any cell
_KERNELS = {"aes": "soft_aes_row", "keccak": "soft_keccak", "products": "multiply_chunk"}

Runs = dict[tuple[str, str], SoftwareRun]  # by program and set


def report(paper: str) -> Report:
    """BBC23 implements Round 3, which is today's eFrodoKEM."""
    wanted = [
        (program, each.name)
        for each in sorted(_core.parameter_sets(), key=lambda each: not each.uses_aes)
        for program in BUDGETS_KB
        if not each.salted and not (each.uses_aes and program == TWEAKED)
    ]
    return compare(paper, {key: run_software(*key) for key in track(wanted, paper)})


def compare(paper: str, runs: Runs) -> Report:
    rows = [_row(runs, run, operation) for run in runs.values() for operation in _core.OPERATIONS]
    points = memory_time.table(runs.values())
    tables = [_table4(rows), _hokg18(runs), points, _kernels(runs)]
    return Report(paper, _findings(rows), tables, {"memory_time.png": partial(draw, points.rows)})


def _row(runs: Runs, run: SoftwareRun, operation: str) -> Row:
    budget, usage = BUDGETS_KB[run.program], run.result.operations[operation]
    cycles = run.result.operation_cycles[operation]
    fastest = runs[FASTEST, run.parameter_set].result.operation_cycles[operation]
    theirs = {
        cell["budget_kb"]: cell
        for cell in memory_time.bbc23_cells(run.parameter_set)
        if cell["operation"] == operation
    }
    cell = theirs.get(str(budget or ""))
    return {
        "parameter_set": run.parameter_set,
        "program": run.program,
        "budget_kb": budget,
        "standard": run.program != TWEAKED,
        "operation": operation,
        "settings": run.settings(operation),
        "program_bytes": run.memory_bytes,
        "stack_bytes": usage.stack_bytes,
        "code_bytes": usage.code_bytes,
        "instructions": usage.instructions,
        "slowdown": round(cycles / fastest, 2),
        "published_standard": cell and cell["tweaked_gen"] == "0",
        "published_stack_bytes": cell and int(cell["stack_bytes"]),
        "published_megacycles": cell and int(cell["megacycles"]),
        "published_slowdown": cell
        and round(int(cell["megacycles"]) / int(theirs[""]["megacycles"]), 2),
        "cycles": cycles,
        "ratio": cell and round(cycles / 1e6 / int(cell["megacycles"]), 2),
    }


def _findings(rows: list[Row]) -> list[Finding]:
    findings = []
    for program, budget in BUDGETS_KB.items():
        if budget is None or program == TWEAKED:
            continue
        these = [row for row in rows if row["program"] == program]
        sets = {row["parameter_set"] for row in these}
        theirs = sets - {row["parameter_set"] for row in these if not row["published_standard"]}
        most, bound = max(row["program_bytes"] for row in these), budget * 1024
        result = f"{most:,} bytes for all {len(sets)} sets; theirs fit {len(theirs)}"
        subject = f"{budget} kB, within the standard"
        findings.append(Finding(subject, result, f"{bound:,}", most <= bound))
    both = [row for row in rows if row["standard"] and row["published_slowdown"]]
    ours, published_ = (max(row[key] for row in both) for key in ("slowdown", "published_slowdown"))
    worst = f"{ours:.1f}× against {published_:.1f}×"
    for budget in dict.fromkeys(BUDGETS_KB.values()):
        ratios = [row["ratio"] for row in both if row["budget_kb"] == budget]
        subject = f"cycles over BBC23's, {f'in {budget} kB' if budget else 'with no budget'}"
        result = f"{min(ratios):.2f}× to {max(ratios):.2f}×, in {len(ratios)} cells"
        findings.append(Finding(subject, result, f"{MOST_RATIO}×", max(ratios) <= MOST_RATIO))
    return [*findings, Finding("worst slow-down, in the cells that both have", worst)]


def _table4(rows: list[Row]) -> Table:
    lines = [
        [
            *(
                (row["parameter_set"], row["program"], row["program_bytes"])
                if row["operation"] == "keygen"
                else (None, None, None)
            ),
            row["operation"],
            row["stack_bytes"],
            row["published_stack_bytes"],
            round(row["cycles"] / 1e6),
            row["published_megacycles"],
            row["ratio"] and f"{row['ratio']:.2f}×{'*' * (not row['published_standard'])}",
        ]
        for row in rows
    ]
    header = ["set", "program", "bytes", "", "stack", "theirs", "M cycles", "theirs", "ratio"]
    return Table(
        "bbc23_table4",
        "Table 4: stack and cycles for each budget",
        f'{UNITS}. "bytes" is what our budget covers: the whole '
        "program's peak stack and writable static data. Neither side counts key and ciphertext "
        f"buffers. A * and {TWEAKED} are outside the standard, with BBC23's tweaked generator. "
        "An empty cell is one that the paper does not reach.",
        rows,
        header,
        lines,
    )


def _hokg18(runs: Runs) -> Table:
    rows = []
    for cell in published.table("hokg18_software"):
        generator = "AES" if cell["prng"] == "aes" else "SHAKE"
        name = names.parameter_set(f"eFrodoKEM-{cell['n']}-{generator}").name
        if run := runs.get((FASTEST, name)):
            usage = run.result.operations[cell["operation"]]
            cycles = run.result.operation_cycles[cell["operation"]]
            rows.append(
                {
                    "parameter_set": name,
                    "operation": cell["operation"],
                    "stack_bytes": usage.stack_bytes,
                    "published_stack_bytes": int(cell["stack_bytes"]),
                    "instructions": usage.instructions,
                    "published_cycles": int(cell["cycles"]),
                    "cycles": cycles,
                    "ratio": round(cycles / int(cell["cycles"]), 2),
                }
            )
    return Table(
        "hokg18_software",
        f"{FASTEST} beside HOKG18's Tables 5 and 6",
        f"{UNITS}. HOKG18 implements Round 1, whose cSHAKE stands here under today's SHAKE.",
        rows,
        ["set", "", "stack", "theirs", "cycles", "theirs", "ratio"],
        [
            [
                *list(row.values())[:4],
                row["cycles"],
                row["published_cycles"],
                f"{row['ratio']:.2f}×",
            ]
            for row in rows
        ],
    )


def _kernels(runs: Runs) -> Table:
    rows: list[Row] = []
    lines = []
    for run in runs.values():
        functions = run.result.profile.functions if run.result.profile else []
        own = {function.name: function.own_cycles for function in functions}
        parts = {kernel: own.get(function, 0) for kernel, function in _KERNELS.items()}
        parts["rest"] = run.cycles - sum(parts.values())
        about = {"parameter_set": run.parameter_set, "program": run.program}
        rows.append(about | {f"{part}_cycles": cycles for part, cycles in parts.items()})
        lines.append([*about.values(), *(f"{n / run.cycles:.0%}" for n in parts.values())])
    return Table(
        "kernels",
        "Where our cycles go",
        "Shares of the three operations together, from the profile. The products are those with A. "
        "The rest is mostly sampling and packing.",
        rows,
        ["set", "program", "AES", "Keccak", "products", "rest"],
        lines,
    )
