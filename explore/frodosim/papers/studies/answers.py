"""What the studies by search share: a winner in plain words, its proof, and the figure."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from frodosim.characterize import synthesise_whole
from frodosim.costs import estimate
from frodosim.design import DEFAULT_SET, Design
from frodosim.errors import CheckError, counted
from frodosim.explorer.charts import readable_axis
from frodosim.explorer.columns import figure, system_column
from frodosim.explorer.exploration import Exploration
from frodosim.explorer.space import DATAFLOW
from frodosim.explorer.verdicts import nearest_miss, why_none
from frodosim.files.plotting import COLORS, INK, styled_figure
from frodosim.papers.studies import peers
from frodosim.papers.studies.study import LANES, Study, Table, claim, listed
from frodosim.rtl import lockstep_suite
from frodosim.simulation.checked import run_checked


class Answer(NamedTuple):
    """A search, and the design that it recommends, or else its nearest miss."""

    title: str
    file: str
    found: Exploration

    @property
    def place(self) -> int:
        best = self.found.recommended
        if (place := best.winner if best else nearest_miss(self.found)) is None:
            raise CheckError(f"{self.found.spec.name}: {why_none(self.found)}")
        return place

    @property
    def design(self) -> Design:
        return self.found.design(self.place)

    @property
    def row(self) -> dict[str, Any]:
        return self.found.row(self.place)

    @property
    def link(self) -> str:
        return f"[{described(self.design)}]({self.file})"


def described(design: Design) -> str:
    hardware = design.hardware
    kind = "an array" if design[DATAFLOW] == "array" else "DLS26's dataflow"
    cores = [counted(hardware.shake_cores, "Keccak core")]
    if (fold := design.in_effect["shake.fold"]) > 1:
        cores[0] += f" folded {fold} times"
    cores += [counted(hardware.aes_cores, "AES core")] * bool(hardware.aes_cores)
    return f"{kind} with {listed([counted(design[LANES], 'lane'), *cores])}"


def study_of(title: str, answers: Sequence[Answer], findings: list[str], *others: Answer) -> Study:
    """Adds the proof of each answer. `others` have no RTL, and so no proof."""
    proofs, rows = [], []
    for answer in answers:
        ours, miss = _synthesised(answer)
        suite = lockstep_suite(answer.design, coverage=False)
        text = (
            f"**{answer.title}, proved.** Its RTL agrees with the model in all {len(suite.cases)} "
            f"cases of `lockstep --suite`. Yosys maps one engine to {ours.lut:,.0f} UltraScale+ "
            f"LUTs, which the estimate misses by {miss:+.1%}."
        )
        proofs.append(claim(suite.agrees and answer.found.recommended, text))
        rivals = [peers.dls26(64, ours.parameter_set)]
        rows += [ours, *rivals, *peers.lightsec25() * (ours.parameter_set == DEFAULT_SET)]
    caption = (
        "One engine, beside DLS26's best and, where it has the set, the open design LightSEC25. "
        "Cycles are an encapsulation's. Compare only rows of one set, and mind the tool: Vivado "
        "needs about half the LUTs that Yosys does for LightSEC25. DLS26 has no key buffers here."
    )
    table = Table("synthesis", caption, pd.DataFrame(each.row() for each in dict.fromkeys(rows)))
    files = {answer.file: answer.design.to_toml() for answer in (*answers, *others)}
    searches = [*answers, *others]
    specs = [each.found.spec.name for each in searches]
    return Study(title, specs, findings + proofs, _figure(searches), [table], files)


def _synthesised(answer: Answer) -> tuple[peers.Engine, float]:
    design, parameter_set = answer.design, answer.found.spec.parameter_sets[0]
    if DEFAULT_SET in answer.found.spec.parameter_sets:
        parameter_set = DEFAULT_SET
    total = synthesise_whole(design, progress=True).total
    cycles = run_checked(design, parameter_set, "encaps")["encaps"].cycles
    area = total["lut"], total["dsp"], total["bram"] + total["io_bram"]
    miss = estimate(design, "ultrascale-yosys").area["lut"] / total["lut"] - 1
    return peers.Engine(f"Ours, {answer.title}", "Yosys", parameter_set, *area, cycles), miss


def _figure(searches: Sequence[Answer]) -> Figure:
    with styled_figure(1.5 + 4.5 * len(searches), 4.4) as drawn:
        panels = drawn.subplots(1, len(searches), squeeze=False)[0]
        handles: dict[str, Any] = {}
        for axes, answer in zip(panels, searches, strict=True):
            _draw(axes, answer)
            axes.set_title(f"{answer.title}, on {answer.found.spec.technology.name}")
            handles |= dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))
        drawn.legend(handles.values(), handles, loc="outside lower center", ncols=3)
    return drawn


def _draw(axes: Axes, answer: Answer) -> None:
    found, best = answer.found, answer.row
    technology = found.spec.technology
    x = system_column(technology) if found.spec.service else technology.area_column
    y = "p99_ms" if found.spec.service else "time_ms"
    designs = found.designs.dropna(subset=[x, y])
    dataflows = designs.get(DATAFLOW, pd.Series(found.spec.base[DATAFLOW], designs.index))
    for dataflow, color in zip(("array", "rows"), COLORS, strict=False):
        for is_built, label, alpha in ((False, "with no RTL", 0.25), (True, "buildable", 1)):
            rows = designs[(dataflows == dataflow) & (designs["buildable"] == is_built)]
            style: dict[str, Any] = {"color": color, "alpha": alpha, "s": 12, "linewidths": 0}
            if len(rows):
                axes.scatter(rows[x], rows[y], label=f"{dataflow}, {label}", **style)
    axes.scatter(best[x], best[y], s=170, facecolors="none", edgecolors=INK, label="the answer")
    readable_axis(axes, "x", designs[x])
    readable_axis(axes, "y", designs[y])
    axes.set(xlabel=figure(x).title, ylabel=figure(y).title)
