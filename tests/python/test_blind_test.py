"""`ultrascale-yosys` against the designs that were synthesised after its prices were fixed."""

import csv
from itertools import combinations

import numpy as np
import pytest

from frodosim.characterize.fitting import design_of
from frodosim.characterize.whole import synthesise_whole
from frodosim.costs import estimate
from frodosim.files.configs import CONFIGS
from frodosim.rtl.buildable import built_knobs
from frodosim.rtl.drawing import draw_design
from frodosim.simulation.checked import run_checked

FIGURES = ("lut", "ff", "dsp", "bram", "io_bram")
WORST_MISS, MEAN_MISS = 0.0785, 0.019  # those of the first prices that were tested blind


def table(name):
    with (CONFIGS / f"synthesis/{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def rows():
    return table("blind_test")


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def kendall_tau(first, second):
    """Pairs in the same order less pairs in opposite orders, over all pairs."""
    pairs = combinations(zip(first, second, strict=True), 2)
    return np.mean([np.sign((a - c) * (b - d)) for (a, b), (c, d) in pairs])


def test_twelve_designs_were_drawn_by_seed_and_no_price_was_fitted_to_any(rows):
    drawn = [built_knobs(draw_design(int(row["seed"]))) for row in rows]
    fitted = [built_knobs(design_of(row)) for row in table("xcup") + table("xcup_whole")]
    assert len(rows) >= 12
    assert drawn == [built_knobs(design_of(row)) for row in rows]
    assert not any(knobs in fitted for knobs in drawn)


def estimated(rows, name):
    return np.array([estimate(design_of(r), "ultrascale-yosys").columns()[name] for r in rows])


@pytest.mark.parametrize("name", ["blind_test", "xcup_whole"])
def test_the_designs_that_were_synthesised_whole_are_priced_anew_within_their_targets(name):
    rows = table(name)
    luts = column(rows, "lut") / estimated(rows, "lut")
    misses = abs(1 / luts - 1)
    assert misses.max() <= WORST_MISS and misses.mean() <= MEAN_MISS
    assert sum(abs(luts - 1) <= estimated(rows, "area_error")) >= 11
    assert abs(estimated(rows, "ff") / column(rows, "ff") - 1).max() <= 0.02
    # Design 1402 was synthesised before the RTL marked `e` to be kept.
    rows = [row for row in rows if row["seed"] != "1402"]
    for counted in ("dsp", "bram", "io_bram"):
        assert list(estimated(rows, counted)) == list(column(rows, counted))


@pytest.mark.parametrize("parameter_set", ["FrodoKEM-640-SHAKE", "FrodoKEM-640-AES"])
def test_the_estimates_rank_luts_times_cycles_as_synthesis_does(rows, parameter_set):
    runs = (run_checked(design_of(row), parameter_set, "encaps") for row in rows)
    cycles = np.array([run["encaps"].cycles for run in runs])
    assert kendall_tau(cycles * estimated(rows, "lut"), cycles * column(rows, "lut")) >= 0.9


@pytest.mark.full
def test_the_smallest_design_is_still_synthesised_as_the_table_says(rows):
    row = min(rows, key=lambda row: int(row["lut"]))
    total = synthesise_whole(design_of(row)).total
    # The table is of 0.1.0's RTL, whose control has been retimed since.
    committed = [float(row[name]) for name in FIGURES]
    assert [total[name] for name in FIGURES] == pytest.approx(committed, rel=0.03)
