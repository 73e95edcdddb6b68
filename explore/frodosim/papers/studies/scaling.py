"""DLS26's Tables 4, 5 and 6, from 1 to 512 lanes."""

import pandas as pd
from matplotlib.figure import Figure

from frodosim.explorer.charts import readable_axis
from frodosim.files.plotting import COLORS, styled_figure
from frodosim.papers.published import DLS26_UNROLLS
from frodosim.papers.studies.study import LANES, UNROLL, Run, Study, Table, claim, listed

_NEAR_ENOUGH = 1.05  # the least unroll within this of the fastest is the one to build
_TIMING = [LANES, UNROLL, "parameter_set", "operation", "cycles", "frequency_mhz", "time_ms"]
_TRUST = ["cost_basis", "area_error", "frequency_error"]
_FPGA = ["core_lut", "lut", "ff", "dsp", "bram", "core_power_w", "frequency_mhz", *_TRUST, "fits"]
_ASIC = ["core_logic_mm2", "memory_mm2", "area_mm2", "core_power_w", "frequency_mhz", *_TRUST]


def conduct(run: Run) -> Study:
    fpga, asic = (_chosen(run(f"scaling-{kind}").points) for kind in ("fpga", "asic"))
    shake, asic_shake, aes = _cell(fpga, "SHAKE"), _cell(asic, "SHAKE"), _cell(fpga, "AES")
    cycles, time = shake["cycles"], shake["time_ms"]
    fastest, asic_fastest = (_fastest(each) for each in (shake[shake["fits"]], asic_shake))
    findings = [
        claim(
            all(shake[UNROLL][lanes] == unroll for lanes, unroll in DLS26_UNROLLS.items()),
            "Each T gets the least unroll that comes within 5% of its fastest on the SHAKE sets. "
            "That rule picks the paper's own unrolls at T = 16, 32 and 64. The AES rows have the "
            "calibrated chunked feed and an unroll of 1, as the paper's do.",
        ),
        f"For FrodoKEM-640-SHAKE encapsulation, 64 lanes take {cycles[1] / cycles[64]:.1f} times "
        "fewer cycles than one. Eight times as many again gain only "
        f"{cycles[64] / cycles[512]:.1f} times more: at T = 512 the multiplier works in "
        f"{shake['utilization'][512]:.0%} of the cycles.",
        f"The clock falls as the adder deepens. The least time that fits is at T = {fastest} on "
        f"the FPGA ({time[fastest]:.3f} ms, against {time[64]:.3f} ms at T = 64) and at T = "
        f"{asic_fastest} on the ASIC ({asic_shake['time_ms'][asic_fastest]:.3f} ms, against "
        f"{asic_shake['time_ms'][64]:.3f} ms).",
        f"With one AES core, FrodoKEM-640-AES is fastest at T = {_fastest(aes)}. From "
        f"T = 32 to 512 its cycles fall by only {1 - aes['cycles'][512] / aes['cycles'][32]:.0%}.",
        f"T = {listed(shake.index[~shake['fits']])} do not fit the paper's FPGA. Costs outside "
        f"T = 16 to 64 are extrapolated, with ranges of up to ±{shake['area_error'].max():.0%} for "
        f"FPGA area and ±{asic_shake['area_error'].max():.0%} for ASIC area. All of this keeps the "
        "paper's [idealisations](../idealisations).",
    ]
    encaps = fpga[fpga["operation"] == "encaps"]
    wide = encaps.pivot(index=LANES, columns="parameter_set", values="cycles")
    wide = wide[encaps["parameter_set"].unique()].rename(columns=lambda name: name[9:])
    tables = [
        Table("table4", "Table 4: the FPGA.", shake.reset_index()[[LANES, UNROLL, *_FPGA]]),
        Table(
            "table6_area", "Table 6: the ASIC.", asic_shake.reset_index()[[LANES, UNROLL, *_ASIC]]
        ),
        Table("encaps_cycles", "Cycles of an encapsulation on the FPGA.", wide.reset_index()),
        Table("table5", "Table 5 in full.", fpga[[*_TIMING, "ops_per_s"]], on_page=False),
        Table("table6", "Table 6 in full.", asic[[*_TIMING, "ops_per_s"]], on_page=False),
    ]
    title = "DLS26's tables from 1 to 512 lanes"
    return Study(title, ["scaling-fpga", "scaling-asic"], findings, _figure(fpga, asic), tables)


def _fastest(by_lanes: pd.DataFrame) -> int:
    return int(by_lanes.sort_values("time_ms", kind="stable").index[0])


def _chosen(points: pd.DataFrame) -> pd.DataFrame:
    is_shake = points["parameter_set"].str.endswith("SHAKE")
    times = points[is_shake].pivot_table(index=LANES, columns=UNROLL, values="time_ms")
    unrolls = times.le(_NEAR_ENOUGH * times.min(axis=1), axis=0).idxmax(axis=1)
    return points[points[UNROLL] == points[LANES].map(unrolls).where(is_shake, 1)]


def _cell(points: pd.DataFrame, source: str, n: int = 640) -> pd.DataFrame:
    """One set's encapsulation, by lanes."""
    wanted = points["parameter_set"] == f"FrodoKEM-{n}-{source}"
    return points[wanted & (points["operation"] == "encaps")].set_index(LANES)


def _figure(fpga: pd.DataFrame, asic: pd.DataFrame) -> Figure:
    with styled_figure(10, 4.2) as figure:
        panels = figure.subplots(1, 2)
        for axes, points, title in zip(panels, (fpga, asic), ("FPGA", "ASIC"), strict=True):
            axes.axvspan(16, 64, color="#F1F1F1", label="published range", zorder=0)
            for n, color in zip((640, 976, 1344), COLORS, strict=False):
                for source, style in (("SHAKE", "o-"), ("AES", "s--")):
                    time = _cell(points, source, n)["time_ms"]
                    axes.plot(time, style, color=color, markersize=3.5, label=f"{n}-{source}")
            axes.set_xscale("log", base=2)
            axes.set_xticks(time.index, time.index)
            readable_axis(axes, "y", points["time_ms"])
            axes.set(title=f"Encapsulation on the {title}", xlabel="lanes, T", ylabel="time (ms)")
        panels[0].legend(ncols=2)
    return figure
