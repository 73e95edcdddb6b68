"""The least Keccak and AES hardware that keeps the multiplier from waiting for rows of A."""

import pandas as pd
from matplotlib.figure import Figure

from frodosim.explorer.charts import readable_axis
from frodosim.files.plotting import COLORS, MUTED, styled_figure
from frodosim.papers.studies.study import LANES, UNROLL, Run, Study, Table, claim, listed

_START_UP_CYCLES = 32  # that any design may wait, beyond the making of its first row
_FEEDS = ("chunked", "streaming", "blocking")
_N = 640
_SET = f"FrodoKEM-{_N}-AES"


def conduct(run: Run) -> Study:
    shake, aes = run("feeding-shake").points, run("feeding-aes").points
    lanes = pd.Index(shake[LANES].unique(), name=LANES)
    fed = _fed(shake, [LANES, UNROLL, "shake.cores"])
    cheapest = fed.sort_values("lut", kind="stable").groupby(LANES).first()
    keccak = pd.DataFrame(index=lanes).assign(
        least_unroll_of_one_core=fed[fed["shake.cores"] == 1].groupby(LANES)[UNROLL].min(),
        least_cores_at_unroll_1=fed[fed[UNROLL] == 1].groupby(LANES)["shake.cores"].min(),
        fewest_luts_cores=cheapest["shake.cores"],
        fewest_luts_unroll=cheapest[UNROLL],
    )
    fewest = _fed(aes, [LANES, "aes.feed", "aes.cores"]).pivot_table(
        index=LANES, columns="aes.feed", values="aes.cores", aggfunc="min"
    )
    fewest = fewest.reindex(index=lanes, columns=list(_FEEDS))

    one_set = aes[aes["parameter_set"] == _SET]
    least = one_set.pivot_table(index=LANES, columns="aes.feed", values="cycles", aggfunc="min")
    published = one_set[(one_set["aes.feed"] == "chunked") & (one_set["aes.cores"] == 1)]
    cycles = least[list(_FEEDS)].assign(one_chunked_core=published.set_index(LANES)["cycles"])
    gains = cycles.rdiv(cycles["one_chunked_core"][16])
    widest = one_set[one_set[LANES] == 512].sort_values("cycles").iloc[0]
    small_share = (widest["mac_cycles"] - 8 * _N * _N / 512) / widest["cycles"]

    def needs(column: "pd.Series[float]") -> str:
        known = column.dropna().astype(int).loc[16:]
        return f"{listed(known)} for T = {listed(known.index)}"

    findings = [
        "A design counts as fed if, at all three sizes, it waits only for its first row of A. All "
        "have the paper's distributor, which either loads or emits in a cycle.",
        f"One Keccak core needs an unroll of {needs(keccak['least_unroll_of_one_core'])}. Cores "
        f"with no unrolling, and with buffers to spare, must number "
        f"{needs(keccak['least_cores_at_unroll_1'])}.",
        *(f"With the {feed} feed, AES cores must number {needs(fewest[feed])}." for feed in _FEEDS),
        claim(
            gains["chunked"][64] > 3 > gains["one_chunked_core"][64] and gains.max().max() < 20,
            "More AES cores do restore nearly linear scaling over the paper's range, but not far "
            f"beyond it. From 16 to 64 lanes, {_SET} encapsulation gains "
            f"{gains['one_chunked_core'][64]:.2f}× with one chunked core and "
            f"{gains['chunked'][64]:.2f}× with enough of them, where 4× would be linear. From 16 "
            f"to 512 lanes the best gain is {gains.max().max():.1f}× out of 32×: S′B, which uses "
            f"only 8 lanes, is by then {small_share:.0%} of the cycles.",
        ),
    ]
    tables = [
        Table("shake", "The least Keccak that feeds T lanes. A dash: none.", keccak.reset_index()),
        Table("aes", "The fewest AES cores, by feed. A dash: over 16.", fewest.reset_index()),
        Table("aes_cycles", f"{_SET} encapsulation with up to 16 cores.", cycles.reset_index()),
    ]
    title = "Feeding the multiplier"
    return Study(title, ["feeding-shake", "feeding-aes"], findings, _figure(shake, gains), tables)


def _fed(points: pd.DataFrame, knobs: list[str]) -> pd.DataFrame:
    late = points["stall_row_wait"] - points["row_make_cycles"]
    designs = points.assign(late=late).groupby(knobs, as_index=False)[["late", "lut"]].max()
    return designs[designs["late"] <= _START_UP_CYCLES]


def _figure(shake: pd.DataFrame, gains: pd.DataFrame) -> Figure:
    one_core = shake[(shake["shake.cores"] == 1) & (shake["parameter_set"] == "FrodoKEM-640-SHAKE")]
    waits = one_core.assign(share=100 * one_core["stall_row_wait"] / one_core["cycles"])
    shares = waits.pivot(index=UNROLL, columns=LANES, values="share")
    with styled_figure(10, 4.2) as figure:
        left, right = figure.subplots(1, 2)
        left.imshow(shares, cmap="Oranges", vmin=0, vmax=100, origin="lower", aspect="auto")
        for y, row in enumerate(shares.to_numpy()):
            for x, share in enumerate(row):
                color = "white" if share > 60 else "black"
                left.text(x, y, f"{share:.0f}", ha="center", va="center", color=color)
        left.set_xticks(range(len(shares.columns)), shares.columns)
        left.set_yticks(range(len(shares)), shares.index)
        left.grid(False)
        left.set(title="% of cycles waiting for one Keccak core, n = 640", ylabel="unroll")

        right.plot(gains.index, gains.index / 16, ":", color=MUTED, label="linear")
        for name, color in zip(gains.columns, COLORS, strict=False):
            label = f"up to 16 cores, {name}" if name in _FEEDS else "one core, chunked"
            right.plot(gains[name], "o-", color=color, label=label)
        right.set_xscale("log", base=2)
        right.set_xticks(gains.index, gains.index)
        readable_axis(right, "y", gains.to_numpy().ravel())
        right.set(title=f"{_SET} encapsulation", ylabel="speed-up in cycles over T = 16")
        right.legend()
        for axes in (left, right):
            axes.set_xlabel("lanes, T")
    return figure
