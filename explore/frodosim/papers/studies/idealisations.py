"""What packed rows and free absorption hide in DLS26's tables."""

import pandas as pd
from matplotlib.figure import Figure

from frodosim.files.plotting import COLORS, styled_figure
from frodosim.papers.published import DLS26_UNROLLS
from frodosim.papers.studies.study import LANES, UNROLL, Run, Study, Table, claim

_CELL = ["parameter_set", LANES, "operation"]
_CASES = {
    "as_published": ("packed", "ideal"),
    "padded": ("padded", "ideal"),
    "blocking": ("packed", "blocking"),
    "both": ("padded", "blocking"),
}


def conduct(run: Run) -> Study:
    points = run("idealisations").points
    is_shake = points["parameter_set"].str.endswith("SHAKE")
    points = points[points[UNROLL] == points[LANES].map(DLS26_UNROLLS).where(is_shake, 1)]
    by_case = points.set_index(_CELL).groupby(["matrix.packing", "shake.absorb"])
    table = pd.DataFrame({name: by_case.get_group(case)["cycles"] for name, case in _CASES.items()})
    added = 100 * (table.div(table["as_published"], axis=0) - 1).drop(columns="as_published")
    clock = by_case.get_group(_CASES["both"])["frequency_mhz"]
    full = table.assign(added_percent=added["both"], fpga_time_ms=table["both"] / clock / 1e3)

    def worst(case: str) -> str:
        name, lanes, operation = added.sort_values(case, kind="stable").index[-1]
        return f"{added[case].max():.1f}% ({name} {operation} at T = {lanes})"

    padded = added.reset_index().query("padded != 0")
    by_lanes = added["both"].groupby(LANES).mean()
    findings = [
        f"With padded rows and hashing that waits for Keccak, the paper's {len(table)} cells take "
        f"{added['both'].mean():.1f}% more cycles on average, and at most {worst('both')}.",
        claim(
            padded["parameter_set"].str.contains("976").all() and 16 not in set(padded[LANES]),
            "Padding matters only where T does not divide n, which is n = 976 at T = 32 and 64. "
            f"Alone it adds at most {worst('padded')}.",
        ),
        f"Blocking absorption adds from {added['blocking'].min():.1f}% to {worst('blocking')}.",
        claim(
            by_lanes.is_monotonic_increasing,
            "The wider the design, the more is hidden: on average "
            + ", ".join(f"{mean:.1f}% at T = {lanes}" for lanes, mean in by_lanes.items())
            + ". As in the paper, the AES rows have an unroll of 1.",
        ),
    ]
    encaps = full.reset_index().query("operation == 'encaps'").drop(columns="operation")
    tables = [
        Table("encaps", "Cycles of an encapsulation.", encaps.sort_values(LANES, kind="stable")),
        Table("table5", "Every cell of Tables 5 and 6.", full.reset_index(), on_page=False),
    ]
    return Study("What the idealisations hide", ["idealisations"], findings, _figure(added), tables)


def _figure(added: pd.DataFrame) -> Figure:
    means = added.groupby(_CELL[:2], sort=False).mean()
    with styled_figure(10, 4.2) as figure:
        panels = figure.subplots(1, len(DLS26_UNROLLS), sharey=True, sharex=True)
        for axes, lanes in zip(panels, DLS26_UNROLLS, strict=True):
            rows = means.xs(lanes, level=LANES)[::-1]
            names = [name.removeprefix("FrodoKEM-") for name in rows.index]
            blocking = rows["blocking"]
            axes.barh(names, blocking, color=COLORS[0], label="blocking absorption")
            axes.barh(
                names, rows["both"] - blocking, left=blocking, color=COLORS[1], label="padding"
            )
            axes.set(title=f"T = {lanes}", xlabel="% more cycles, mean of the operations")
        panels[0].legend(loc="lower right")
    return figure
