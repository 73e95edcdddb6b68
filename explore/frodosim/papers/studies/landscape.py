"""Cycles against area for both dataflows, beside the published FPGA designs."""

import re

import pandas as pd
from matplotlib.figure import Figure

from frodosim.characterize.characterisation import DATA
from frodosim.characterize.fitting import design_of
from frodosim.design import DEFAULT_SET
from frodosim.explorer.charts import label_point, readable_axis
from frodosim.explorer.ranking import as_costs, non_dominated
from frodosim.files.plotting import COLORS, INK, styled_figure
from frodosim.files.tables import read_table
from frodosim.papers.studies import peers
from frodosim.papers.studies.study import LANES, Run, Study, Table, claim
from frodosim.simulation.checked import run_checked

_SPECS = {"array": "landscape-array", "rows": "landscape-rows"}
_AREA = "equivalent_lut"
_FIGURES = ["cycles", _AREA]
_TO_THE_LEFT = re.compile("DLS26|, SHAKE|LightSEC25 Vivado")  # labels that would cross a front


def conduct(run: Run) -> Study:
    fronts = {dataflow: _front(run, spec) for dataflow, spec in _SPECS.items()}
    least = {name: (rows["cycles"] * rows[_AREA]).min() / 1e9 for name, rows in fronts.items()}
    ours, open_design = _synthesised(), peers.lightsec25()
    theirs = [peers.dls26(lanes, DEFAULT_SET) for lanes in (16, 32, 64)]
    theirs += [*open_design, *peers.artix7_designs()]
    best = min(ours, key=lambda each: each.area_cycles)
    rival = next(each for each in open_design if each.tool == best.tool)
    findings = [
        claim(
            best.area_cycles < min(each.area_cycles for each in theirs),
            f"**The array has the least area × cycles.** Synthesised whole, {best.design} has "
            f"{best.area_cycles:.2f} × 10⁹, and LightSEC25 {rival.area_cycles:.1f} under the "
            "same Yosys.",
        ),
        f"By the estimates, the best array reaches {least['array']:.2f}, and the best buildable "
        f"design of DLS26's dataflow {least['rows']:.1f}. The arrays have only SHAKE, where the "
        "RTL of that dataflow always has AES too.",
        "Cycles are those of a FrodoKEM-640-SHAKE encapsulation. An equivalent LUT count adds 400 "
        "for a DSP, and 800 for a BRAM. Clocks differ, and are left out.",
        "Mind the tool: Vivado needs about half the LUTs that Yosys does for LightSEC25. DLS26 "
        "stands with its Keccak and no key buffers, and our `rows` designs with both. HOKG18, "
        "UMVM25 and DGA25 are each three modules for one size, on an Artix-7. HMOR21 printed no "
        "cycles, and is outside the standard.",
    ]
    front = pd.concat(fronts, names=["dataflow"]).reset_index(level=0)
    measured = pd.DataFrame(each.row() for each in (*ours, *theirs))
    tables = [
        Table("published", "What was synthesised.", measured.drop(columns="parameter_set")),
        Table("front", "Our fronts, as estimated.", front, on_page=False),
    ]
    title = "Both dataflows, and the published designs"
    return Study(title, [*_SPECS.values()], findings, _figure(fronts, ours, theirs), tables)


def _front(run: Run, spec: str) -> pd.DataFrame:
    found = run(spec)
    rows = found.designs[found.designs["status"] == "ok"]
    rows = rows[non_dominated(as_costs(found.spec, rows, _FIGURES))].drop_duplicates(_FIGURES)
    return rows.sort_values(_AREA)[[*found.varying_axes(), *_FIGURES, "area_error"]]


def _synthesised() -> list[peers.Engine]:
    engines = []
    for _, row in read_table(DATA / "array_xcup_whole.csv").rows:
        design = design_of(row)
        name = f"array-t{design[LANES]}, {'all sets' if design.hardware.aes_cores else 'SHAKE'}"
        cycles = run_checked(design, DEFAULT_SET, "encaps")["encaps"].cycles
        area = int(row["lut"]), int(row["dsp"]), float(row["bram"])
        engines.append(peers.Engine(name, "Yosys", DEFAULT_SET, *area, cycles))
    return engines


def _figure(
    fronts: dict[str, pd.DataFrame], ours: list[peers.Engine], theirs: list[peers.Engine]
) -> Figure:
    groups = [
        ("ours, synthesised whole by Yosys", ours, "*", COLORS[0]),
        ("published, under Yosys", [e for e in theirs if e.tool == "Yosys"], "D", INK),
        ("published, under Vivado", [e for e in theirs if e.tool == "Vivado"], "s", COLORS[2]),
    ]
    with styled_figure(9, 6) as figure:
        axes = figure.subplots()
        for (name, rows), color in zip(fronts.items(), COLORS, strict=False):
            label = f"our {name} front, estimated for Yosys"
            axes.step(rows[_AREA], rows["cycles"], ".-", where="post", color=color, label=label)
        for label, engines, marker, color in groups:
            points = zip(*((each.equivalent_lut, each.cycles) for each in engines), strict=True)
            axes.plot(*points, marker, color=color, ms=12 if marker == "*" else 6, label=label)
            for each in engines:
                is_left = _TO_THE_LEFT.search(f"{each.design} {each.tool}")
                place = {"xytext": (-8, -8), "ha": "right"} if is_left else {}
                label_point(axes, each.design, each.equivalent_lut, each.cycles, size=8, **place)
        readable_axis(axes, "x", [10e3, *(each.equivalent_lut for each in theirs)])
        readable_axis(axes, "y", [each.cycles for each in theirs])
        axes.set(xlabel="equivalent LUTs", ylabel="cycles", xlim=(10e3, None))
        axes.set_title("A FrodoKEM-640-SHAKE encapsulation on FPGAs")
        figure.legend(loc="outside lower center", ncols=3)
    return figure
