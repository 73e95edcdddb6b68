"""`ultrascale-yosys` against the designs that were synthesised after its prices were fixed."""

import csv
from itertools import combinations

import numpy as np
import pytest

from frodosim.characterize.whole import synthesise_whole
from frodosim.costs import estimate
from frodosim.costs.fitting import design_of
from frodosim.files.configs import CONFIGS
from frodosim.rtl.buildable import built_knobs
from frodosim.rtl.drawing import draw_design
from frodosim.simulation.checked import run_checked

FIGURES = ("lut", "ff", "dsp", "bram", "io_bram")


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


def test_the_table_has_todays_estimates(rows):
    """New prices need a new test, on new seeds: see tools/blind_test.py."""
    for row in rows:
        ours = estimate(design_of(row), "ultrascale-yosys").columns()
        assert [ours[name] for name in FIGURES] == [float(row[f"estimated_{n}"]) for n in FIGURES]
        assert ours["area_error"] == float(row["area_error"])


def test_luts_are_within_ten_percent_and_five_on_average(rows):
    misses = abs(column(rows, "estimated_lut") / column(rows, "lut") - 1)
    assert misses.max() <= 0.10
    assert misses.mean() <= 0.05


@pytest.mark.parametrize("name", ["dsp", "bram", "io_bram"])
def test_dsps_and_brams_are_exact(rows, name):
    assert list(column(rows, f"estimated_{name}")) == list(column(rows, name))


def test_the_ranges_hold_ten_of_the_twelve(rows):
    off = abs(column(rows, "lut") / column(rows, "estimated_lut") - 1)
    assert sum(off <= column(rows, "area_error")) >= 10


def test_tau_counts_pairs():
    assert kendall_tau([1, 2, 3, 4], [1, 3, 2, 4]) == (5 - 1) / 6


@pytest.mark.parametrize("parameter_set", ["FrodoKEM-640-SHAKE", "FrodoKEM-640-AES"])
def test_the_estimates_rank_luts_times_cycles_as_synthesis_does(rows, parameter_set):
    runs = (run_checked(design_of(row), parameter_set, "encaps") for row in rows)
    cycles = np.array([run["encaps"].cycles for run in runs])
    assert kendall_tau(cycles * column(rows, "estimated_lut"), cycles * column(rows, "lut")) >= 0.9


@pytest.mark.full
def test_the_smallest_design_is_still_synthesised_as_the_table_says(rows):
    row = min(rows, key=lambda row: int(row["lut"]))
    total = synthesise_whole(design_of(row)).total
    assert [total[name] for name in FIGURES] == [float(row[name]) for name in FIGURES]
