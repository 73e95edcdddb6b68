"""How a sweep decides: formulas, shared errors, ties and near misses, and the knobs that matter."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import frodosim
from frodosim.costs import activity, estimate, load_technology
from frodosim.costs.draws import Plausible
from frodosim.explorer import variation, verdicts
from frodosim.explorer.cover import fewest_covering
from frodosim.explorer.formula_arrays import as_array, over
from frodosim.files.formula import Formula
from frodosim.simulation.checked import run_checked

SET = "FrodoKEM-640-SHAKE"
SMALL = {"base": "fast-t64", "parameter_sets": [SET], "operations": ["encaps"]}
SMALL["technology"] = "xcvu13p"  # which holds them all
GRID = {"matrix.lanes": [32, 64, 128], "shake.unroll": [2, 4, 6], "matrix.adder_stages": [0, 5]}


@pytest.fixture(scope="module")
def explored(tmp_path_factory):
    """Sweeps in one folder, so that no design is simulated twice, and with no page."""
    folder = tmp_path_factory.mktemp("decision")

    def explore(**keys):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("frodosim.explorer.report.page.render_page", lambda found: "")
            return frodosim.explore(SMALL | {"axes": GRID} | keys, folder, jobs=1)

    return explore


@pytest.fixture(scope="module")
def found(explored):
    return explored(objectives=["time_area", "bram"])


@pytest.fixture(scope="module")
def drawn(found):
    """Time × area at the sweep's draws, worked out apart from it: a column for each design."""
    designs = [found.design(index) for index in range(len(found.designs))]
    plausible = Plausible(
        [estimate(design, "xcvu13p") for design in designs],
        [activity(run_checked(design, SET, "encaps")["encaps"]) for design in designs],
    )
    assert found.designs["fits"].all()
    return plausible, plausible.figures(plausible.draw(1000, seed=0))["time_area"]


def test_explore_rejects_what_breaks_a_constraint_and_gives_the_best_of_the_rest(explored):
    found = explored(constraints=["matrix.lanes < 128"])
    wide = found.designs["matrix.lanes"] == 128
    assert found.designs["status"].tolist() == np.where(wide, "rejected", "ok").tolist()
    assert not found.designs[wide][["pareto", "shortlist", "chance_best"]].any(axis=None)
    fastest = found.designs[~wide].nsmallest(1, "time_ms").iloc[0]
    assert {knob: found.best[knob] for knob in GRID} == fastest[list(GRID)].to_dict()


def test_a_formula_is_minimised_and_has_a_column(explored):
    found = explored(objectives=["lut * cycles", "-ops_per_s", "matrix.lanes"])
    designs = found.designs
    assert designs["lut * cycles"].tolist() == (designs["lut"] * designs["cycles"]).tolist()
    assert designs["error of lut * cycles"].tolist() == pytest.approx(designs["area_error"])
    winners = [pick.winner for pick in found.contests[0].picks]
    assert winners[:2] == [designs["lut * cycles"].idxmin(), designs["ops_per_s"].idxmax()]
    assert designs["matrix.lanes"][winners[2]] == 32
    assert list(found.sensitivity["(matrix.lanes)"].sort_values()) == [0, 0, 1]


@pytest.mark.parametrize(
    ("objective", "lanes", "direction"),
    [("ops_per_s / lut", 32, "max"), ("min ops_per_s / lut", 8, "min"), ("max lut", 32, "max")],
)
def test_an_objective_is_ranked_in_the_direction_that_is_printed(
    cli, tmp_path, objective, lanes, direction
):
    spec = tmp_path / "spec.toml"
    spec.write_text(
        f'base = "ref-t16"\nparameter_sets = "{SET}"\noperations = "encaps"\n'
        f'objectives = "{objective}"\naxes.matrix.lanes = [8, 16, 32]'
    )
    said = cli("sweep", spec, "--out", tmp_path / "out", "--jobs=1").out
    assert said.startswith(f"Objective: {direction} {objective.removeprefix(f'{direction} ')}.")
    assert frodosim.load_design(tmp_path / "out/best.toml")["matrix.lanes"] == lanes
    designs = pd.read_csv(tmp_path / "out/designs.csv").set_index("matrix.lanes")
    assert designs["chance_best"].idxmax() == lanes
    assert designs.index[designs["pareto"]].tolist() == [lanes]


def test_a_formula_has_the_chances_of_the_column_that_it_spells(explored, found):
    spelled = explored(objectives=["time_ms * equivalent_lut", "bram"]).designs
    assert spelled["chance_best"].tolist() == pytest.approx(found.designs["chance_best"], abs=0.002)


def test_a_design_at_which_an_objective_has_no_value_is_rejected(explored):
    designs = explored(objectives=["lut / matrix.adder_stages"]).designs
    assert designs["status"].tolist() == ["rejected", "ok"] * 9
    assert "divides by zero" in designs["reason"][0]


def test_chance_best_is_the_share_of_the_draws_that_a_design_wins(found, drawn):
    wins = np.bincount(drawn[1].argmin(axis=1), minlength=len(found.designs)) / 1000
    assert np.count_nonzero(wins) > 1
    assert found.designs["chance_best"].tolist() == pytest.approx(wins, abs=0.003)


def test_the_shortlist_is_the_fewest_of_which_one_is_nearly_always_near_the_best(found, drawn):
    near = drawn[1] <= 1.02 * drawn[1].min(axis=1, keepdims=True)
    listed = np.flatnonzero(found.designs["shortlist"])
    assert near[:, listed].any(axis=1).mean() >= 0.95
    for fewer in combinations(np.flatnonzero(near.any(axis=0)), len(listed) - 1):
        assert near[:, list(fewer)].any(axis=1).mean() < 0.95


def test_a_shortlist_without_the_winner_says_why(found):
    odds = found.contests[0].odds._replace(shortlist=[3, 4])
    assert "left off" not in verdicts.coverage(odds, 3)
    assert "Design 6 is left off" in verdicts.coverage(odds, 5)


def test_the_price_that_is_named_does_change_the_winner(found, drawn):
    plausible, upsets = drawn[0], found.contests[0].odds.upsets
    ends = np.vstack([-np.eye(len(plausible.prices)), np.eye(len(plausible.prices))])
    winners = plausible.figures(ends)["time_area"].argmin(axis=1).reshape(2, -1)
    changing = (winners != found.recommended.winner).any(axis=0)
    assert {each.price for each in upsets} == set(np.array(plausible.prices)[changing])
    for price, end, design, _ in upsets:
        assert winners[int(end == "dear"), plausible.prices.index(price)] == design


def test_a_shared_error_cancels_in_a_lead(explored):
    axes = {"matrix.lanes": 128, "matrix.adder_stages": 5, "schedule.rehash_pk": [True, False]}
    found = explored(axes=axes, operations="decaps")
    slow, fast = found.designs.to_dict("records")
    lead = found.recommended.lead
    assert lead.share == pytest.approx(1 - fast["cycles"] / slow["cycles"], abs=1e-5)
    assert fast["frequency_error"] > lead.share  # their own ranges overlap
    assert lead.low == pytest.approx(lead.high) and not found.recommended.overlaps
    assert found.designs["chance_best"].tolist() == [0, 1]


def test_another_seed_draws_other_prices(explored, found):
    other = explored(objectives=["time_area", "bram"], seed=1).designs["chance_best"]
    assert 0 < abs(other - found.designs["chance_best"]).max() < 0.1


def test_a_tie_is_called_a_tie_and_is_shared(explored):
    found = explored(objectives=["bram"])
    least = found.designs["bram"] == found.designs["bram"].min()
    assert least.sum() == 6
    assert verdicts.verdict(found, found.recommended).startswith("6 designs tie at ")
    assert found.designs["chance_best"].tolist() == pytest.approx(least / 6)
    assert np.flatnonzero(found.designs["shortlist"]).tolist() == [found.recommended.winner]
    assert found.recommended.winner == found.designs[least]["time_area"].idxmin()


def test_with_no_answer_the_nearest_miss_is_named(explored):
    found = explored(constraints=["ops_per_s >= 1e6", "lut < 1e6"], objectives=["lut"])
    fastest = found.designs.loc[found.designs["ops_per_s"].idxmax()]
    assert found.best is None
    assert f"The nearest miss is design {fastest['design']} " in verdicts.why_none(found)
    assert f"ops_per_s is {fastest['ops_per_s']:.6g}." in verdicts.why_none(found)


def test_a_nearest_miss_that_does_not_fit_comes_with_the_nearest_that_does(
    explored, found, tmp_path
):
    brams = (found.designs["bram"] + found.designs["io_bram"])[found.designs["matrix.lanes"] == 128]
    (tmp_path / "part.toml").write_text(
        f'extends = "zynq-ultrascale"\ndevice.bram = {brams.min() - 1}'
    )
    goal = 1.1 * found.designs["ops_per_s"].max()
    part = load_technology(tmp_path / "part.toml")
    missed = explored(constraints=[f"ops_per_s >= {goal}", "fits"], technology=part)
    rates = missed.designs.set_index("design")["ops_per_s"]
    overall, fitting = rates.idxmax(), rates[missed.designs["fits"].tolist()].idxmax()
    said = verdicts.why_none(missed).split("Of the designs that fit")
    assert f"design {overall} " in said[0] and "the device has" in said[0]
    assert f"design {fitting} " in said[1]


@pytest.mark.parametrize(
    ("device", "axes", "nearest"),
    [
        ("bram = 30", {"matrix.lanes": 61, "rows.buffers": [2, 0]}, 1),  # a FIFO needs no BRAM
        ("lut = 900_000", {"matrix.lanes": 16, "clock.mhz": [900, 500, 700]}, 1),
    ],
)
def test_of_designs_that_do_not_fit_the_nearest_lacks_the_least(
    explored, tmp_path, device, axes, nearest
):
    (tmp_path / "part.toml").write_text(f'extends = "zynq-ultrascale"\ndevice.{device}')
    missed = explored(
        axes=axes, technology=load_technology(tmp_path / "part.toml"), objectives="lut"
    )
    assert (missed.best, verdicts.nearest_miss(missed)) == (None, nearest)


def test_an_fpgas_area_counts_its_dsps_and_brams(explored):
    found = explored(constraints=["device_share <= 0.6"], technology="xczu7ev")
    designs = found.designs
    brams = designs["bram"] + designs["io_bram"]
    equivalent = designs["lut"] + 400 * designs["dsp"] + 800 * brams
    assert found.spec.objectives == ["time_ms", "equivalent_lut"]
    assert designs["time_area"].tolist() == pytest.approx(designs["time_ms"] * equivalent, rel=1e-4)
    share = np.maximum(brams / 312, designs["lut"] / 230_400)  # of the xczu7ev
    assert 0 < (share <= 0.6).mean() < 1
    assert (designs["status"] == "ok").tolist() == (share <= 0.6).tolist()


def test_a_technology_with_no_power_gives_no_energy(explored, cli):
    found = explored(technology="ultrascale-yosys", axes={"matrix.lanes": [32, 64]})
    assert found.best and found.designs["energy_uj"].isna().all()
    with pytest.raises(frodosim.InputError, match=r"names energy_uj\. No power was measured"):
        explored(technology="ultrascale-yosys", objectives="energy_uj")
    options = ["ref-t16", "--technology=ultrascale-yosys", "--operation=keygen"]
    for words in (["compare"], ["sensitivity", "--parameter-set=FrodoKEM-640-AES"]):
        ran = cli(*words, *options)
        assert ran.status == 0 and "µJ" not in ran.out and "nan" not in ran.out


def test_a_better_design_that_just_fails_is_named_and_so_is_a_winner_that_just_passes(
    explored, found
):
    fastest = found.designs.loc[found.designs["time_ms"].idxmin()]
    under = explored(constraints=[f"lut < {fastest['lut']}"])
    assert (
        f"A near miss: design {fastest['design']} " in verdicts.case_for(under, under.contest)[-1]
    )
    at_the_limit = explored(constraints=[f"lut <= {fastest['lut']}"])
    assert at_the_limit.designs["chance_best"].sum() == pytest.approx(1)  # the next takes over
    assert at_the_limit.designs["chance_best"][fastest["design"] - 1] < 0.56
    assert at_the_limit.contest.odds.chance_allowed == pytest.approx(0.5, abs=0.06)
    assert (
        "meets the constraints at only" in verdicts.case_for(at_the_limit, at_the_limit.contest)[1]
    )


def test_a_design_is_not_dominated_by_one_that_does_not_fit(explored, found, tmp_path):
    limit = found.designs.query("`matrix.lanes` == 64")["bram"].max() + 40
    (tmp_path / "small.toml").write_text(f'extends = "zynq-ultrascale"\ndevice.bram = {limit}')
    designs = explored(technology=load_technology(tmp_path / "small.toml"), objectives=["cycles"])
    front = designs.designs.query("pareto")
    assert set(front["fits"]) == {False, True}
    assert front.query("fits")["cycles"].max() == designs.designs.query("fits")["cycles"].min()


def test_buildable_is_a_column_and_a_constraint(explored):
    axes = {"matrix.lanes": [16, 20], "shake.unroll": [1, 5]}
    designs = explored(base="ref-t16", axes=axes, constraints=["buildable"]).designs
    assert designs["buildable"].tolist() == [True, False, False, False]
    assert designs["status"].tolist() == ["ok", "invalid", "rejected", "invalid"]


@given(st.lists(st.integers(1, 1023), min_size=1, max_size=8), st.integers(1, 10))
def test_no_cover_is_smaller_than_the_one_found(sets, wanted):
    def covered(places):
        return int(np.bitwise_or.reduce([0, *(sets[place] for place in places)])).bit_count()

    needed = min(wanted, covered(range(len(sets))))
    chosen = fewest_covering(sets, needed)
    assert covered(chosen) >= needed
    assert all(covered(each) < needed for each in combinations(range(len(sets)), len(chosen) - 1))


def test_a_cover_is_not_merely_greedy():
    assert fewest_covering([0b011110, 0b000111, 0b111000], 6) == [1, 2]


@pytest.mark.parametrize(
    ("value", "shares"),
    [
        (lambda a, b, c: 2**a * 8**b, [0.1, 0.9, 0]),  # variances of 1 and 9, in doublings
        (lambda a, b, c: 2 ** (a ^ c), [0.5, 0, 0.5]),  # neither does anything alone
        (lambda a, b, c: 3 * a - c, [0.9, 0, 0.1]),  # not all positive, and so not in ratios
        (lambda a, b, c: 7, [0, 0, 0]),
    ],
)
def test_each_axis_gets_its_share_of_the_variation(value, shares):
    rows = [(*each, value(*each), "ok") for each in product([0, 1], repeat=3)]
    designs = pd.DataFrame([*rows, (2, 0, 0, np.nan, "invalid")], columns=[*"abcy", "status"])
    assert variation.shares(designs, list("abc"), ["y"])["y"].tolist() == pytest.approx(shares)


@pytest.mark.parametrize(
    "text",
    [
        "ceil(a / 4) * 2 ** -b + a % 3 - a // 2",
        "min(a, b, 5) + max(a, b) + abs(-a) + floor(log2(a))",
        "a if k.k == 'auto' else k.k * b",
        "1 < a <= b or not (a != 2 and true)",
    ],
)
def test_a_formula_over_arrays_has_its_exact_values(text):
    table = pd.DataFrame({"a": [1, 2, 7, 9], "b": [3, 1, 7, 2], "k.k": ["auto", 4, 8, "auto"]})
    formula = Formula(text, table.columns)
    arrays = {name: as_array(table[name].to_numpy()) for name in table.columns}
    exact = [float(formula.evaluate(row)) for row in table.to_dict("records")]
    assert over(formula, arrays).tolist() == pytest.approx(exact)


@pytest.mark.full
def test_the_shortlist_of_a_large_sweep_has_at_most_ten_designs():
    designs = frodosim.explore("landscape-rows").designs
    assert 1 <= designs["shortlist"].sum() <= 10
    assert designs["chance_best"].sum() == pytest.approx(1)
