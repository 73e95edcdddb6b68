"""Each uncertain price is drawn once for all designs."""

import numpy as np
import pytest

from frodosim import load_design
from frodosim.costs import estimate
from frodosim.costs.draws import Plausible

COUNTS = {"cycles": 1000, "matrix": 800, "shake0": 500, "s.reads": 800}
WIDE = {"matrix.lanes": 128, "shake.unroll": 6, "matrix.adder_stages": 2}
SETTINGS = [{}, WIDE, WIDE | {"aes.cores": 2}, {"matrix.lanes": 24}, {"clock.mhz": 100}]


def priced(technology, settings=SETTINGS):
    costs = [estimate(load_design("dls26-t16", each), technology) for each in settings]
    return costs, Plausible(costs, [COUNTS] * len(costs))


@pytest.mark.parametrize("technology", ["zynq-ultrascale", "nangate45"])
def test_the_middle_of_every_range_gives_the_tables_figures_and_the_ends_their_ranges(technology):
    costs, plausible = priced(technology)
    middle = plausible.figures(np.zeros((1, len(plausible.prices))))
    drawn = plausible.figures(np.sign(plausible.draw(4000)))
    area = "lut" if technology == "zynq-ultrascale" else "area_mm2"
    for i, cost in enumerate(costs):
        columns, energy = cost.columns(), cost.energy(COUNTS)
        for name in (area, cost.technology.area_column, "frequency_mhz", "power_w"):
            assert middle[name][0, i] == pytest.approx(columns[name], rel=1e-4)
        assert middle["energy_uj"][0, i] == pytest.approx(energy.uj)
        for name, error in ((area, "area_error"), ("time_ms", "frequency_error")):
            dearest = drawn[name][:, i].max() / middle[name][0, i]
            assert dearest == pytest.approx(1 + columns[error], abs=1e-4)


def test_a_measured_design_and_a_given_clock_do_not_move():
    _, plausible = priced("zynq-ultrascale")
    drawn = plausible.figures(plausible.draw(50))
    assert np.ptp(drawn["time_area"][:, 0]) == np.ptp(drawn["frequency_mhz"][:, 4]) == 0
    assert np.ptp(drawn["time_area"][:, 1]) > 0


def test_designs_that_share_their_blocks_keep_their_order_though_their_ranges_overlap():
    costs, plausible = priced("zynq-ultrascale")
    one, two = costs[1:3]
    high, low = 1 + one.area_trust.error, 1 - two.area_trust.error
    assert one.area["lut"] * high > two.area["lut"] * low
    luts = plausible.figures(plausible.draw(500))["lut"]
    assert (luts[:, 1] < luts[:, 2]).all()


def test_a_price_is_drawn_by_its_name_and_the_seed_whichever_designs_there_are():
    (_, many), (_, few) = priced("nangate45"), priced("nangate45", [WIDE])
    assert len(few.prices) < len(many.prices)
    shared = [many.prices.index(name) for name in few.prices]
    assert (many.draw(20, seed=3)[:, shared] == few.draw(20, seed=3)).all()
    assert (few.draw(20, seed=4) != few.draw(20, seed=3)).all()


def test_the_draws_reach_the_fit_of_the_resources_and_of_a_given_clock():
    nearly_full = {"matrix.lanes": 32, "shake.unroll": 8, "shake.cores": 2, "rows.buffers": 2}
    costs, plausible = priced("xczu3eg", [{}, nearly_full, {"clock.mhz": 190}])
    drawn = plausible.figures(plausible.draw(400))
    assert 0.9 < costs[1].device_share < 1.5
    chances = drawn["fits"].mean(axis=0)
    assert chances[0] == 1 and 0 < chances[2] < 1
    assert (drawn["fits"][:, 1] == (drawn["lut"][:, 1] <= 70560)).all()
