"""The best design for time × area and for energy, against the paper's on equal terms."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from frodosim.explorer.charts import draw_contest
from frodosim.explorer.columns import FIGURES
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.ranking import pick, with_range
from frodosim.files.plotting import styled_figure
from frodosim.papers.studies.study import LANES, Run, Study, Table, claim, on_equal_terms

_GOALS = ("time_area", "energy_uj")
_SHOWN = ("time_ms", "frequency_mhz", *_GOALS, "cost_basis")


def conduct(run: Run) -> Study:
    sweeps = {kind: on_equal_terms(run, run(f"best-{kind}")) for kind in ("fpga", "asic")}
    findings = [
        claim(
            all(
                {*found.published["assumptions"]} == {each.assumptions for each in found.contests}
                for found in sweeps.values()
            ),
            "The workload is the six salted sets and the three operations, equally. Ours and the "
            "paper's designs alike have padded rows, blocking absorption, and an AES core that "
            "gives a block a cycle, as the paper's text says. Area is LUTs on the FPGA, so DSPs "
            "and BRAMs need only fit.",
        ),
        "Ours also have the cheap changes that the specs fix, such as wide small products, a "
        "continuous distributor, and no second hash of the public key. These rest on assumed "
        "prices, and no pipelined adder was ever measured. Every design here is extrapolated: "
        "read the winners as what to synthesise next.",
    ]
    rows, files = [], {}
    for kind, found in sweeps.items():
        feasible = found.designs[found.designs["status"] == "ok"]
        cautious = feasible[(feasible["matrix.adder_stages"] == 0) & (feasible[LANES] <= 64)]
        for goal in _GOALS:
            ours, near = (pick(each, goal, _GOALS) for each in (feasible, cautious))
            theirs = found.published.sort_values(goal).to_dict("records")[0]
            best, safe = found.row(ours.winner), found.row(near.winner)
            file = f"{kind}-{FIGURES[goal].label.replace(' × ', '-')}.toml"
            files[file] = found.design(ours.winner).to_toml()
            findings.append(
                f"**{kind.upper()}, {FIGURES[goal].label}:** [{found.setting_text(ours.winner)}]"
                f"({file}) has {with_range(best, goal)}, {_lead(best, theirs, goal)}. "
                f"{ours.rivals} other designs of ours are within its range.{_edge(found, best)} "
                "With the measured adder and 64 lanes at most, the best is "
                f"{_lead(safe, theirs, goal)}."
            )
            named = {"ours": best, "ours, measured adder": safe, theirs["name"]: theirs}
            rows += [_row(found, goal, name, row) for name, row in named.items()]
    caption = "The winners, and the best of the paper's three designs."
    tables = [Table("best", caption, pd.DataFrame(rows))]
    specs = [f"best-{kind}" for kind in sweeps]
    return Study("The best designs", specs, findings, _figure(sweeps), tables, files)


def _edge(found: Exploration, row: dict[Any, Any]) -> str:
    widest = row[LANES] == max(found.spec.axes[LANES])
    return " No wider design was searched." if widest else ""


def _lead(ours: dict[Any, Any], theirs: dict[Any, Any], goal: str) -> str:
    error = FIGURES[goal].error
    clear = ours[goal] * (1 + ours[error]) < theirs[goal] * (1 - theirs[error])
    saving = 1 - ours[goal] / theirs[goal]
    return (
        f"{abs(saving):.0%} {'below' if saving >= 0 else 'above'} {theirs['name']}, "
        f"{'beyond' if clear else 'within'} their ranges of error"
    )


def _row(found: Exploration, goal: str, name: str, row: dict[Any, Any]) -> dict[str, Any]:
    technology = found.spec.technology
    return {
        "technology": technology.name,
        "best by": goal,
        "design": name,
        **{knob: row[knob] for knob in found.varying_axes()},
        "area": row[technology.area_column],
        **{column: row[column] for column in _SHOWN},
    }


def _zoom(axes: Axes, found: Exploration) -> None:
    """Leaves out the designs that are far worse than all of the paper's."""
    y, x = ((0.85 * found.designs[g].min(), 1.15 * found.published[g].max()) for g in _GOALS)
    axes.set(xlim=x, ylim=y)


def _figure(sweeps: dict[str, Exploration]) -> Figure:
    with styled_figure(10, 4.4) as figure:
        for axes, (kind, found) in zip(figure.subplots(1, 2), sweeps.items(), strict=True):
            draw_contest(axes, found, found.contests[0], "energy_uj", "time_area")
            unit = "LUTs" if kind == "fpga" else "mm²"
            _zoom(axes, found)
            axes.set(title=found.spec.technology.name, ylabel=f"time × area (ms × {unit})")
        handles, labels = figure.axes[0].get_legend_handles_labels()
        labels[labels.index("published")] = "the paper's, on equal terms"
        figure.legend(handles, labels, loc="outside lower center", ncols=5)
    return figure
