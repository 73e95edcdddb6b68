"""HOKG18, HMOR21, UMVM25 and DGA25: each a preset of the same model, against its own counts."""

from collections.abc import Callable

from frodosim.design import load_design
from frodosim.errors import CheckError
from frodosim.files.progress import track
from frodosim.papers import published
from frodosim.papers.reproduce import artix7
from frodosim.papers.reproduce.report import (
    Finding,
    Report,
    Row,
    Table,
    calibrated_knobs,
    error_percent,
    signed,
    speed,
    worst_within,
)
from frodosim.simulation.accelerator import Accelerator
from frodosim.simulation.checked import run_checked
from frodosim.simulation.result import Result

HOKG18_PERCENT, HMOR21_PERCENT, UMVM25_PERCENT = 1.0, 2.0, 5.0
HMOR21_MULTIPLIERS = (1, 4, 8, 16)
_DGA25_ARRAYS = {"keygen": (24, 3), "encaps": (32, 2), "decaps": (32, 2)}  # lanes and cores

Cell = dict[str, str]
Runs = dict[tuple[str, str], dict[str, Result]]  # by preset and set, then by operation


def report(paper: str) -> Report:
    papers: dict[str, Callable[[], tuple[list[Finding], list[Table]]]] = {
        "hokg18": _hokg18,
        "hmor21": _hmor21,
        "umvm25": _umvm25,
        "dga25": _dga25,
    }
    findings, tables = papers[paper]()
    return Report(paper, findings, [*tables, artix7.table(paper)])


def _hokg18() -> tuple[list[Finding], list[Table]]:
    table = _table(
        "hokg18",
        "Table 4: one multiplier, and A made again for each row of S",
        "The paper counts multiplications only, and leaves out its start-up and its last hash. "
        "Our totals have both.",
        _cells("hokg18"),
    )
    return _against_multiplications(table, HOKG18_PERCENT), [table]


def _hmor21() -> tuple[list[Finding], list[Table]]:
    """Its law is HOKG18's count over k. Only k = 16 has printed figures, and they are rates."""
    cells = []
    for k in HMOR21_MULTIPLIERS:
        for cell in _cells("hmor21-k16"):
            same = {key: cell[key] for key in ("parameter_set", "operation")}
            one_lane = int(published.row("other_timing", design="hokg18", **same)["cycles"])
            printed = cell if k == 16 else cell | {"freq_mhz": "", "ops_per_s": ""}
            cells.append(printed | {"design": f"hmor21-k{k}", "cycles": str(one_lane // k)})
    runs = _simulate(cells)
    table = _table(
        "hmor21",
        "k multipliers fed by Trivium, with no row buffer",
        "Outside the standard: A comes from Trivium, so there is no known answer, and the two "
        "parties' secrets are compared instead. The paper's count is its law, HOKG18's over k. "
        "Rates were available for k = 16 only, and a clock for its decapsulation only. "
        "Absorption is idealised, since the paper counts no time for it.",
        cells,
        runs,
    )
    masking = _masking(runs)
    most = max(row["added_percent"] for row in masking.rows)
    added = Finding("masking, which the paper takes as free", f"up to {most:.2f}% more cycles")
    outside = Finding("A from Trivium, outside the standard", "the two secrets agree")
    return [*_against_multiplications(table, HMOR21_PERCENT), added, outside], [table, masking]


def _umvm25() -> tuple[list[Finding], list[Table]]:
    table = _table(
        "umvm25",
        "Table V: high-level synthesis, which makes a row and then multiplies it",
        "The Keccak period and the lanes are fitted to these three counts, so their agreement is "
        "no independent test.",
        _cells("umvm25"),
    )
    errors = [row["error_percent"] for row in table.rows]
    return [worst_within(f"{len(errors)} cycle counts", errors, UMVM25_PERCENT)], [table]


def _dga25() -> tuple[list[Finding], list[Table]]:
    cells = _cells("dga25")
    table = _table(
        "dga25",
        "24 lanes for key generation and 32 otherwise",
        "Known only from DLS26's account, which gives its lanes and its cycles in thousands, but "
        "neither its hash core nor its schedule. The preset has a plain Keccak and DLS26's "
        "schedule, and nothing is fitted to the counts.",
        cells,
    )
    rows = [_as_array(cell, *_DGA25_ARRAYS[cell["operation"]]) for cell in cells]
    arrays = Table(
        "dga25_array",
        "The same counts, as streaming arrays",
        "Its lanes serve all eight rows of S at once, as an array's do. Encapsulation and "
        "decapsulation take two elements from each of two rows of A, as DLS26 says. Key "
        "generation takes three of one row, which no array does, so one from each of three rows "
        "stands in. A plain Keccak core for each row is a guess, and no number is fitted.",
        rows,
        ["", "lanes", "cores", "paper", "ours", "error"],
        [[*list(row.values())[:-1], signed(row["error_percent"])] for row in rows],
    )
    findings = [
        Finding(what, ", ".join(signed(row["error_percent"], digits=1) for row in each.rows))
        for what, each in (("3 counts, known only from DLS26", table), ("as arrays", arrays))
    ]
    return findings, [table, arrays]


def _as_array(cell: Cell, lanes: int, cores: int) -> Row:
    design = load_design("array-t32", {"matrix.lanes": lanes, "shake.cores": cores})
    operation, paper = cell["operation"], int(cell["cycles"])
    cycles = run_checked(design, cell["parameter_set"], [operation])[operation].cycles
    return {
        "operation": operation,
        "lanes": lanes,
        "cores": cores,
        "published_cycles": paper,
        "cycles": cycles,
        "error_percent": error_percent(cycles, paper),
    }


def _cells(design: str) -> list[Cell]:
    return published.table("other_timing", design=design)


def _against_multiplications(table: Table, bound: float) -> list[Finding]:
    """For a paper that counts multiplications: ours must equal it, and the total be just above."""
    count = len(table.rows)
    equal = sum(row["mac_cycles"] == row["published_cycles"] for row in table.rows)
    errors = [row["error_percent"] for row in table.rows]
    return [
        Finding("multiplier's cycles", f"{equal} of {count} equal", "all", equal == count),
        worst_within("totals, with start-up and hashing", errors, bound),
    ]


def _simulate(cells: list[Cell]) -> Runs:
    pairs = dict.fromkeys((cell["design"], cell["parameter_set"]) for cell in cells)
    return {pair: run_checked(*pair) for pair in track(pairs, "simulating")}


def _table(name: str, title: str, note: str, cells: list[Cell], runs: Runs | None = None) -> Table:
    runs = runs or _simulate(cells)
    rows = [_row(cell, runs[cell["design"], cell["parameter_set"]]) for cell in cells]
    knobs = dict.fromkeys(knob for row in rows for knob in row["calibrated"].split("; ") if knob)
    header = ["design", "set", "", "paper", "multiplying", "total", "error", "ops/s", "paper's"]
    note = f"{note} Calibrated in each row: {'; '.join(knobs) or 'nothing'}."
    return Table(name, title, note, rows, header, [_line(row) for row in rows])


def _row(cell: Cell, results: dict[str, Result]) -> Row:
    design, result = load_design(cell["design"]), results[cell["operation"]]
    paper, clock, rate = int(cell["cycles"]), cell["freq_mhz"], cell["ops_per_s"]
    return {
        **{key: cell[key] for key in ("design", "parameter_set", "operation")},
        "published_cycles": paper,
        "mac_cycles": result.mac_cycles,
        "cycles": result.cycles,
        "error_percent": error_percent(result.cycles, paper),
        **(speed(result.cycles, int(clock)) if clock else dict.fromkeys(speed(1, 1))),
        "published_ops_per_s": int(rate) if rate else None,
        "generator": design["generator.kind"],
        "calibrated": calibrated_knobs(design, cell["parameter_set"]),
    }


def _line(row: Row) -> list[object]:
    return [
        row["design"],
        row["parameter_set"].removeprefix("FrodoKEM-"),
        *(row[key] for key in ("operation", "published_cycles", "mac_cycles", "cycles")),
        signed(row["error_percent"]),
        row["ops_per_s"] and f"{row['ops_per_s']:,.1f}",
        row["published_ops_per_s"],
    ]


def _masking(runs: Runs) -> Table:
    """Decapsulates the same ciphertexts again, masked."""
    rows: list[Row] = []
    for (preset, parameter_set), plain in track(runs.items(), "masking"):
        design = load_design(preset, {"matrix.masked_decrypt": True})
        accelerator = Accelerator(design, parameter_set, mask_seed=0)
        masked, before = accelerator.decaps(plain["keygen"].sk, plain["encaps"].ct), plain["decaps"]
        if masked.ss != before.ss:
            raise CheckError(f"{preset} {parameter_set}: masking changed the shared secret.")
        rows.append(
            {
                "design": preset,
                "parameter_set": parameter_set,
                "cycles": before.cycles,
                "masked_cycles": masked.cycles,
                "added_cycles": masked.cycles - before.cycles,
                "added_percent": error_percent(masked.cycles, before.cycles),
            }
        )
    return Table(
        "hmor21_masking",
        "What masking adds to decapsulation",
        "With matrix.masked_decrypt, B′S is computed once for each of two shares of S.",
        rows,
        ["design", "set", "unmasked", "masked", "added", ""],
        [[*list(row.values())[:-1], signed(row["added_percent"])] for row in rows],
    )
