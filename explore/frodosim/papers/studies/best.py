"""The best designs that the reference RTL builds, against the best of the `ref-*` presets."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from frodosim.characterize.synthesis import synthesise
from frodosim.costs.draws import Plausible
from frodosim.design import Design, load_design
from frodosim.explorer.chances import CONFIDENCE, DRAWS
from frodosim.explorer.charts import draw_contest
from frodosim.explorer.columns import FIGURES
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.ranking import in_order, with_range
from frodosim.files.plotting import styled_figure
from frodosim.papers.studies.study import LANES, Run, Study, Table, claim, listed
from frodosim.rtl import lockstep

_PRESETS = ("ref-t16", "ref-t32", "ref-t64")
_LOCKSTEP_RUNS = {  # every operation, and both sources of A
    "keygen": "FrodoKEM-640-SHAKE",
    "encaps": "FrodoKEM-640-AES",
    "decaps": "FrodoKEM-640-SHAKE",
}
_GOALS = ("time_area", "energy_uj")
_SHOWN = ("cycles", "frequency_mhz", "time_ms", *_GOALS)
_WIDEST = 128  # that the reference RTL builds


class Entrant(NamedTuple):
    """One design of a sweep."""

    name: str
    found: Exploration
    place: int

    @property
    def design(self) -> Design:
        return self.found.design(self.place)

    @property
    def row(self) -> dict[Any, Any]:
        return self.found.row(self.place)


class Match(NamedTuple):
    """A sweep's winner by one goal, and the best preset by that goal."""

    kind: str
    goal: str
    ours: Entrant
    preset: Entrant


def conduct(run: Run) -> Study:
    sweeps, matches = {}, []
    for kind in ("fpga", "asic"):
        found = run(f"best-{kind}")
        presets = [_preset(run, found, name) for name in _PRESETS]
        rows = pd.DataFrame([each.row | {"name": each.name} for each in presets])
        sweeps[kind] = replace(found, published=rows)
        allowed = found.designs[found.designs["status"] == "ok"]
        for goal in _GOALS:
            ours = Entrant("ours", found, int(in_order(found.spec, allowed, [goal]).index[0]))
            matches.append(Match(kind, goal, ours, presets[int(rows[goal].argmin())]))
    with ThreadPoolExecutor() as pool:  # the work is in Verilator's processes
        agreed = list(pool.map(_passes_lockstep, {match.ours.design for match in matches}))
    runs = listed([f"{operation} of {name}" for operation, name in _LOCKSTEP_RUNS.items()])
    findings = [
        "The workload is the six salted sets and the three operations, equally. The yardsticks are "
        "the `ref-*` presets, which are DLS26's designs with nothing idealised. A lead's range "
        "holds 95% of plausible prices. Area is LUTs on the FPGA, so DSPs and BRAMs need only fit.",
        claim(
            all(agreed),
            "The reference RTL builds every winner, and agrees with the model on every write and "
            f"on the total in {runs}.",
        ),
        *map(_finding, matches),
        "The estimates price each change on top of DLS26's own RTL. The syntheses are of ours, "
        "which is larger: it also packs, absorbs and serves the key buffers. Neither was placed or "
        "routed, so every clock here is an estimate.",
    ]
    estimates = [_estimate(match, each) for match in matches for each in (match.ours, match.preset)]
    on_fpga = [match for match in matches if match.kind == "fpga"]
    syntheses = [
        _synthesis(match, each) for match in on_fpga for each in (match.ours, match.preset)
    ]
    tables = [
        Table("best", "The winners and the best presets, as estimated.", pd.DataFrame(estimates)),
        Table("synthesis", "The FPGA's, as Yosys synthesises them.", pd.DataFrame(syntheses)),
    ]
    files = {_file(match): match.ours.design.to_toml() for match in matches}
    specs = [f"best-{kind}" for kind in sweeps]
    return Study("The best designs", specs, findings, _figure(sweeps), tables, files)


def _preset(run: Run, found: Exploration, name: str) -> Entrant:
    """On the sweep's workload, and with its multipliers."""
    bits = "matrix.multiplier_bits"
    spec = replace(found.spec, base=load_design(name), axes={bits: [found.design(0)[bits]]})
    return Entrant(name, run(spec), 0)


def _passes_lockstep(design: Design) -> bool:
    """Builds the design's RTL with Verilator, and runs it."""
    return all(lockstep(design, None, name, op).agrees for op, name in _LOCKSTEP_RUNS.items())


def _lead(match: Match) -> str:
    """With the errors that the two designs share cancelled."""
    pair = [(each.found.bills, each.place) for each in (match.ours, match.preset)]
    plausible = Plausible([b.cost(i) for b, i in pair], [b.activity(i) for b, i in pair])
    draws = np.vstack([np.zeros(len(plausible.prices)), plausible.draw(DRAWS)])
    ours, theirs = plausible.figures(draws)[match.goal].T
    nominal, *drawn = 1 - ours / theirs
    low, high = np.quantile(drawn, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return f"{nominal:.0%} ({low:.0%} to {high:.0%})"


def _file(match: Match) -> str:
    return f"{match.kind}-{FIGURES[match.goal].label.replace(' × ', '-')}.toml"


def _finding(match: Match) -> str:
    ours, preset, found = match.ours, match.preset, match.ours.found
    text = (
        f"**{match.kind.upper()}, {FIGURES[match.goal].label}:** "
        f"[{found.setting_text(ours.place)}]({_file(match)}) has "
        f"{with_range(ours.row, match.goal)}. It leads {preset.name} by {_lead(match)}."
    )
    if match.goal == _GOALS[0]:
        text += f" Designs on the sweep's shortlist: {found.designs['shortlist'].sum()}."
    if match.kind == "fpga":
        mine, theirs = (_synthesis(match, each) for each in (ours, preset))
        by_cycles, by_time = (1 - mine[k] / theirs[k] for k in ("LUTs × Mcycles", "LUTs × ms"))
        text += (
            f" Synthesised, its lead in LUTs × cycles is {by_cycles:.0%}, and with the estimated "
            f"clocks its lead in LUTs × time is {by_time:.0%}."
        )
    return text + " The RTL builds no wider design." * bool(ours.row[LANES] == _WIDEST)


def _estimate(match: Match, entrant: Entrant) -> dict[str, Any]:
    technology = entrant.found.spec.technology
    return {
        "technology": technology.name,
        "best by": match.goal,
        "design": entrant.name,
        "lanes": entrant.design[LANES],
        "area": entrant.row[technology.area_column],
        **{column: entrant.row[column] for column in _SHOWN},
    }


def _synthesis(match: Match, entrant: Entrant) -> dict[str, Any]:
    total = synthesise(entrant.design, progress=True).total
    return {
        "best by": match.goal,
        "design": entrant.name,
        **{name: total[name] for name in ("lut", "ff", "dsp", "bram", "io_bram")},
        "LUTs × Mcycles": total["lut"] * entrant.row["cycles"] / 1e6,
        "LUTs × ms": total["lut"] * entrant.row["time_ms"],
    }


def _zoom(axes: Axes, found: Exploration) -> None:
    """Leaves out the designs that are far worse than all of the presets."""
    y, x = ((0.9 * found.designs[g].min(), 1.1 * found.published[g].max()) for g in _GOALS)
    axes.set(xlim=x, ylim=y)


def _figure(sweeps: dict[str, Exploration]) -> Figure:
    with styled_figure(10, 4.4) as figure:
        for axes, (kind, found) in zip(figure.subplots(1, 2), sweeps.items(), strict=True):
            draw_contest(axes, found, found.contests[0], "energy_uj", "time_area")
            unit = "LUTs" if kind == "fpga" else "mm²"
            _zoom(axes, found)
            axes.set(title=found.spec.technology.name, ylabel=f"time × area (ms × {unit})")
        handles, labels = figure.axes[0].get_legend_handles_labels()
        labels[labels.index("published")] = "the ref-* presets"
        figure.legend(handles, labels, loc="outside lower center", ncols=5)
    return figure
