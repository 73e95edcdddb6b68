"""BBC23's trade of memory for time, in hardware."""

import pandas as pd
from matplotlib.figure import Figure

from frodosim.explorer.charts import readable_axis
from frodosim.files.plotting import COLORS, styled_figure
from frodosim.papers.studies.study import LANES, Run, Study, Table, claim

_HELD, _BUFFERS, _KIND = "schedule.s_rows_per_pass", "rows.buffers", "generator.kind"
_KEYS = [LANES, _BUFFERS, _HELD]


def conduct(run: Run) -> Study:
    designs = run("memory").designs
    standard, chunked = (
        designs[designs[_KIND] == kind].set_index(_KEYS).sort_index()
        for kind in ("standard", "shake-chunked")
    )
    kib, cycles = standard["memory_kib"].to_dict(), standard["cycles"].to_dict()

    def slowdown(lanes: int) -> float:
        return float(cycles[lanes, 2, 1] / cycles[lanes, 2, 8])

    compared = ["cycles", "memory_kib"]
    findings = [
        "For FrodoKEM-640-SHAKE on 16 lanes, holding one row of S instead of eight cuts the "
        f"working memory from {kib[16, 2, 8]:.1f} to {kib[16, 2, 1]:.1f} KiB, and takes "
        f"{slowdown(16):.1f} times the cycles. Four rows need {kib[16, 2, 4]:.1f} KiB and "
        f"{cycles[16, 2, 4] / cycles[16, 2, 8]:.2f} times the cycles.",
        claim(
            slowdown(2) < slowdown(4) < slowdown(16),
            "The trade suits a narrow multiplier, which leaves Keccak the time to make A again: "
            f"one row of S takes {slowdown(2):.2f} times the cycles on 2 lanes, and "
            f"{slowdown(4):.2f} times on 4.",
        ),
        f"A FIFO in place of the two row buffers saves {kib[16, 2, 1] - kib[16, 0, 1]:.1f} KiB "
        f"more. The least is {min(kib.values()):.1f} KiB, since the model keeps DLS26's other n × "
        "8 memories whole, where BBC23's software streams them. Keys and ciphertext are not "
        "counted.",
        "Cycles and KiB are exact for the model, while times and mm² are extrapolated.",
        claim(
            standard[compared].equals(chunked[compared]),
            "BBC23's chunked SHAKE, which is **outside the standard**, changes neither memory nor "
            f"cycles in any of the {len(standard)} designs. It lets software walk A by columns, "
            "and this datapath only ever walks it by rows.",
        ),
    ]
    shown = standard[["memory_kib", "memory_mm2", "cycles", "time_ms", "bottleneck"]].reset_index()
    caption = "The standard generator in nangate45. Cycles are the mean of the three operations."
    tables = [Table("memory", caption, shown)]
    return Study("Memory against time", ["memory"], findings, _figure(shown), tables)


def _figure(designs: pd.DataFrame) -> Figure:
    with styled_figure(8, 4.5) as figure:
        axes = figure.subplots()
        for (lanes, group), color in zip(designs.groupby(LANES), COLORS, strict=False):
            for buffers, style, name in ((2, "o-", "two row buffers"), (0, "s--", "FIFO")):
                rows = group[group[_BUFFERS] == buffers]
                x, y = rows["memory_kib"], rows["time_ms"]
                axes.plot(x, y, style, color=color, label=f"{lanes} lanes, {name}")
                for held, *at in zip(rows[_HELD], x, y, strict=True):
                    if buffers:
                        axes.annotate(held, tuple(at), (4, 5), textcoords="offset points", size=8)
        readable_axis(axes, "y", designs["time_ms"])
        axes.set(xlabel="working memory (KiB)", ylabel="time (ms)")
        axes.set_title("FrodoKEM-640-SHAKE in nangate45, labelled by the rows of S held")
        figure.legend(loc="outside lower center", ncols=3)
    return figure
