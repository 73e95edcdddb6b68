"""The prices against the designs that were synthesised whole."""

import csv
import runpy
from itertools import combinations

import numpy as np
import pytest

from frodosim.characterize.digests import WHOLE, block_digests
from frodosim.characterize.fitting import by_design, design_of, fit_flow
from frodosim.characterize.technology_text import text_of
from frodosim.characterize.whole import synthesise_whole
from frodosim.costs import estimate
from frodosim.design.buildable import built_knobs
from frodosim.files.configs import CONFIGS
from frodosim.rtl.drawing import draw_design
from frodosim.simulation.checked import run_checked

COUNTED = ("dsp", "bram", "io_bram")
FIRST_RTL = ["blind_test", "xcup_whole"]  # tables of 0.1.0's RTL, which has been retimed since


def table(name):
    with (CONFIGS / f"synthesis/{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def rows():
    return table("blind")


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def estimated(rows, name, technology="ultrascale-yosys"):
    return np.array([estimate(design_of(row), technology).columns()[name] for row in rows])


def misses(rows, name, technology="ultrascale-yosys"):
    return abs(estimated(rows, name, technology) / column(rows, name) - 1)


def kendall_tau(first, second):
    """Pairs in the same order less pairs in opposite orders, over all pairs."""
    pairs = combinations(zip(first, second, strict=True), 2)
    return np.mean([np.sign((a - c) * (b - d)) for (a, b), (c, d) in pairs])


def test_twelve_designs_were_drawn_by_seed_and_no_price_was_fitted_to_any(root, rows):
    draw = {"array": runpy.run_path(str(root / "tools/blind_test.py"))["draw_array"]}
    drawn = [draw.get(row["matrix.dataflow"], draw_design)(int(row["seed"])) for row in rows]
    fitted = table("xcup") + table("xcup_terms") + table("xcup_whole") + table("array_xcup")
    knobs = [*map(built_knobs, drawn)]
    assert len(rows) == 12 and knobs == [built_knobs(design_of(row)) for row in rows]
    assert not any(built_knobs(design_of(row)) in knobs for row in fitted)


def test_the_prices_and_the_rtl_are_those_that_were_tested_blind(rows):
    assert list(estimated(rows, "lut")) == list(column(rows, "estimated_lut")), "draw anew"
    assert all(row["digest"] == block_digests(row["matrix.dataflow"])[WHOLE] for row in rows)


def test_the_blind_designs_are_priced_anew_within_their_targets(rows):
    assert misses(rows, "lut").max() <= 0.08 and misses(rows, "lut").mean() <= 0.03
    assert [list(estimated(rows, name)) for name in COUNTED] == [
        list(column(rows, name)) for name in COUNTED
    ]
    timed = [row for row in rows if row["delay_ns"]]
    periods = 1000 / estimated(timed, "frequency_mhz", "sky130") / column(timed, "delay_ns")
    assert len(timed) == 4 and abs(periods - 1).max() <= 0.15


def test_the_logics_energy_is_within_a_quarter_of_the_gate_level_runs(rows):
    switched = [row for row in rows if row["energy_uj"]]
    for row in switched:
        cost = estimate(design := design_of(row), "sky130")
        blocks = cost.energy(run_checked(design, row["parameter_set"], "encaps")["encaps"]).blocks
        logic = sum(blocks[each.name].uj for each in cost.blocks if "logic_mm2" in each.area)
        assert logic == pytest.approx(float(row["energy_uj"]), rel=0.25), row["seed"]
    assert len(switched) == 4


@pytest.mark.parametrize("name", FIRST_RTL)
def test_the_bill_predicts_the_first_rtl_from_its_own_blocks_as_well_as_ever(name, tmp_path):
    flow = fit_flow(by_design(table("xcup_terms")), "fpga", None, table("xcup_whole"))
    (prices := tmp_path / "first.toml").write_text(text_of(flow, "xcup"))
    luts = misses(table(name), "lut", prices)
    assert luts.max() <= 0.0785 and luts.mean() <= 0.019  # what 0.1.0 reached
    assert misses(table(name), "ff", prices).max() <= 0.02


@pytest.mark.parametrize("name", FIRST_RTL)
def test_the_prices_of_the_retimed_rtl_stay_near_the_first(name):
    rows = table(name)
    assert misses(rows, "lut").max() <= 0.085 and misses(rows, "lut").mean() <= 0.021
    # Design 1402 was synthesised before the RTL marked `e` to be kept.
    rows = [row for row in rows if row["seed"] != "1402"]
    for counted in COUNTED:
        assert list(estimated(rows, counted)) == list(column(rows, counted))


@pytest.mark.parametrize("parameter_set", ["FrodoKEM-640-SHAKE", "FrodoKEM-640-AES"])
def test_the_estimates_rank_luts_times_cycles_as_synthesis_does(parameter_set):
    rows = table("blind_test")
    runs = (run_checked(design_of(row), parameter_set, "encaps") for row in rows)
    cycles = np.array([run["encaps"].cycles for run in runs])
    assert kendall_tau(cycles * estimated(rows, "lut"), cycles * column(rows, "lut")) >= 0.9


@pytest.mark.full
def test_the_smallest_design_is_still_synthesised_as_the_table_says(rows):
    row = min(rows, key=lambda row: int(row["lut"]))
    total = synthesise_whole(design_of(row)).total
    for name in ("lut", "ff", *COUNTED):
        assert total[name] == pytest.approx(float(row[name]), rel=0.01)
