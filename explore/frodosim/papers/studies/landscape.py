"""Time against area for every published FPGA design, beside our front."""

from statistics import fmean

import pandas as pd
from matplotlib.figure import Figure

from frodosim.design import load_design
from frodosim.explorer.charts import label_point, readable_axis
from frodosim.explorer.ranking import as_costs, non_dominated
from frodosim.files.plotting import COLORS, styled_figure
from frodosim.papers import published
from frodosim.papers.studies.study import LANES, Run, Study, Table, on_equal_terms
from frodosim.simulation.checked import is_standard

_FIGURES = ["time_ms", "lut"]
_LABEL_LEFT = "hmor21-k16"  # to its right is dls26-t16


def conduct(run: Run) -> Study:
    found = on_equal_terms(run, run("landscape"))
    feasible = found.designs[found.designs["status"] == "ok"]
    plain = feasible[feasible["matrix.adder_stages"] == 0]
    fronts = {
        "our front, with the measured adder": plain[
            non_dominated(as_costs(found.spec, plain, _FIGURES))
        ],
        "our front, with pipelined adders": feasible[feasible["pareto"]],
    }
    fronts = {
        name: rows.drop_duplicates(_FIGURES).sort_values("lut") for name, rows in fronts.items()
    }
    papers = pd.DataFrame(
        {
            "design": each.design,
            "device": each.device,
            "time_ms": fmean(each.time_ms.values()),
            **{key: getattr(each, key) for key in ("lut", "dsp", "bram", "frequency_mhz")},
            "standard": is_standard(load_design(each.design)),
            "source": each.source.partition(";")[0],
        }
        for each in published.implementations(640)
    )
    measured_adder, pipelined = fronts.values()
    paper = papers.set_index("design").loc["dls26-t64"].to_dict()
    equal = found.published.set_index("name").loc["dls26-t64"].to_dict()
    fastest = pipelined.iloc[-1]

    def within(front: pd.DataFrame) -> str:
        best = front[front["lut"] <= equal["lut"]].iloc[-1]
        return f"{best['time_ms']:.3f} ms ± {best['frequency_error']:.0%}"

    findings = [
        "Times are the mean of the three operations for n = 640 with SHAKE, and areas include the "
        "cores that make random bits. Published designs stand as their authors measured them. The "
        "Artix-7 is an older and slower device than the Zynq UltraScale+, and its designs are each "
        "three modules for one size, so they are context and not rivals.",
        "Our fronts are estimates for the Zynq UltraScale+, extrapolated from DLS26's three "
        "designs. They support all twelve sets and idealise nothing. On those terms, which include "
        f"a streaming AES feed, dls26-t64 takes {equal['time_ms']:.3f} ms and {equal['lut']:,.0f} "
        f"LUTs, and not the published {paper['time_ms']:.3f} ms and {paper['lut']:,}.",
        f"Within those LUTs, our best takes {within(measured_adder)} with the same adder and "
        f"{within(pipelined)} with a pipelined one. The fastest of the sweep has {fastest[LANES]} "
        f"lanes and {fastest['lut']:,.0f} LUTs, and takes {fastest['time_ms']:.3f} ms ± "
        f"{fastest['frequency_error']:.0%}.",
        "HMOR21 makes A with Trivium, which is **outside the standard**. Only its k = 16 is shown, "
        "as the areas for smaller k were not available. DGA25 is known only from DLS26's account.",
    ]
    columns = [*found.varying_axes(), *_FIGURES, "cost_basis", "area_error", "frequency_error"]
    ours = pd.concat({name: rows[columns] for name, rows in fronts.items()}, names=["front"])
    tables = [
        Table("published", "The published designs.", papers),
        Table("front", "Our fronts.", ours.reset_index(level=0), on_page=False),
    ]
    title = "The published designs and our front"
    return Study(title, ["landscape"], findings, _figure(papers, fronts), tables)


def _figure(papers: pd.DataFrame, fronts: dict[str, pd.DataFrame]) -> Figure:
    with styled_figure(9, 5.4) as figure:
        axes = figure.subplots()
        for (name, rows), color in zip(fronts.items(), (COLORS[0], COLORS[2]), strict=True):
            label = f"{name} (estimated, Zynq UltraScale+)"
            axes.step(rows["lut"], rows["time_ms"], ".-", where="post", color=color, label=label)
        for device, rows in papers.groupby("device", sort=False):
            star = "Zynq" in str(device)
            axes.plot(
                *(rows["lut"], rows["time_ms"], "*" if star else "D"),
                color=COLORS[1] if star else COLORS[6],
                markersize=12 if star else 6,
                fillstyle="full" if star else "none",
                label=f"as published, on {device}",
            )
        for row in papers.to_dict("records"):
            name = row["design"] + ("" if row["standard"] else "\n(not standard)")
            place = {"xytext": (-8, -4), "ha": "right"} if row["design"] == _LABEL_LEFT else {}
            label_point(axes, name, row["lut"], row["time_ms"], **place)
        axes.set_xscale("log")
        axes.set_xticks([20e3, 30e3, 50e3, 70e3, 100e3, 150e3])
        axes.xaxis.set_major_formatter("{x:,.0f}")
        readable_axis(axes, "y", papers["time_ms"])
        axes.minorticks_off()
        axes.set(
            xlabel="LUTs", ylabel="time (ms), mean of the three operations", xlim=(15e3, 170e3)
        )
        axes.set_title("FrodoKEM-640-SHAKE on FPGAs")
        axes.legend(loc="upper right", bbox_to_anchor=(1, 0.85))
    return figure
