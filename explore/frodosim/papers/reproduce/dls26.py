"""DLS26: its cycle counts, its published RTL, and its areas, clocks and powers."""

from functools import partial
from pathlib import Path

from frodosim.papers.reproduce import dls26_costs, dls26_cycles, dls26_rtl
from frodosim.papers.reproduce.report import Report, Row


def report(paper: str) -> Report:
    shake, aes = dls26_cycles.operations("shake"), dls26_cycles.operations("aes")
    matrix, rtl, costs = dls26_cycles.matrix_unit(), dls26_rtl.table(), dls26_costs.table()
    return Report(
        paper,
        [
            *dls26_cycles.findings(shake, aes, matrix),
            *dls26_rtl.findings(rtl),
            *dls26_costs.findings(costs),
        ],
        [shake, aes, matrix, rtl, costs],
        {"dls26_cycles.png": partial(_draw, shake.rows, aes.rows)},
    )


def _draw(shake: list[Row], aes: list[Row], path: Path) -> None:
    from frodosim.papers.reproduce.dls26_figure import draw  # matplotlib is slow to import

    draw(shake, aes, path)
