"""Energy follows what a run did, and no figure is given where nothing backs it."""

import pytest

from frodosim import load_design
from frodosim.costs import activity, estimate
from frodosim.simulation.checked import run_checked

SET = "FrodoKEM-640-SHAKE"
MEASURED = {"matrix.multiplier_bits": 5}
WIRES = 1.5  # the allowance on nangate45's gate-level figures


@pytest.fixture(scope="module")
def decaps():
    return run_checked(load_design("dls26-t16"), SET, ["decaps"])["decaps"]


def asic(overrides=None):
    return estimate(load_design("dls26-t16", MEASURED | (overrides or {})), "nangate45")


@pytest.mark.parametrize(
    ("block", "unit", "busy_pj", "idle_pj"),
    [("matrix", "matrix", 24.5, 5.3), ("shake", "shake0", 47.7, 13.8)],
)
def test_a_cycle_in_nangate45_costs_what_its_toggles_do(block, unit, busy_pj, idle_pj):
    energy = asic().energy({"cycles": 1000, unit: 600}).blocks[block]
    assert 1e6 * energy.active_uj == pytest.approx(600 * WIRES * busy_pj, rel=0.01)
    assert 1e6 * energy.idle_uj == pytest.approx(400 * WIRES * idle_pj, rel=0.01)


@pytest.mark.parametrize(
    ("lanes", "memory", "read_pj", "write_pj"),
    [(16, "row_buffer0", 7, 11), (16, "s", 18, 31), (32, "s", 27, 59), (64, "s", 80, 111)],
)
def test_an_access_costs_a_third_more_than_cactis_fast_cells(lanes, memory, read_pj, write_pj):
    cost = asic({"matrix.lanes": lanes})
    for kind, pj in (("reads", read_pj), ("writes", write_pj)):
        energy = cost.energy({"cycles": 1, f"{memory}.{kind}": 1e6}).blocks[memory]
        assert energy.uj == pytest.approx(4 / 3 * pj, rel=0.06)


def test_a_core_that_is_never_used_costs_its_clock_and_with_gating_only_its_leakage(decaps):
    plain, gated = (asic({"clock.gating": on}).energy(decaps).blocks["aes"] for on in (False, True))
    assert plain.active_uj == 0 < plain.idle_uj
    assert gated.uj == gated.leakage_uj == plain.leakage_uj > 0


@pytest.mark.parametrize("technology", ["sky130", "nangate45"])
def test_an_idle_keccak_core_clocks_the_same_state_however_many_rounds_it_has(technology):
    costs = (estimate(load_design("ref-t16", {"shake.unroll": u}), technology) for u in (1, 4))
    one, four = (cost.energy({"cycles": 1000}).blocks["shake"].idle_uj for cost in costs)
    assert four == pytest.approx(one)


def test_a_slower_clock_changes_only_the_leakage(decaps):
    slow, fastest = (asic(each).energy(decaps) for each in ({"clock.mhz": 50}, {}))
    assert slow.leakage_uj == pytest.approx(fastest.leakage_uj * 438 / 50)
    assert slow.uj - slow.leakage_uj == pytest.approx(fastest.uj - fastest.leakage_uj)


@pytest.mark.parametrize("technology", ["zynq-ultrascale", "nangate45"])
def test_the_quick_total_is_the_blocks_sum_and_every_access_is_priced(technology):
    design = load_design("fast-t64", {"shake.cores": 2, "schedule.s_rows_per_pass": 4})
    cost = estimate(design, technology)
    for name in (SET, "FrodoKEM-640-AES"):
        counts = activity(run_checked(design, name, ["decaps"])["decaps"])
        assert cost.energy_uj(counts) == pytest.approx(cost.energy(counts).uj)
        assert all(cost.uj_a_count[count] > 0 for count in counts if "." in count)


def test_an_fpgas_power_is_the_energy_of_a_run_in_which_everything_always_works():
    cost = estimate("dls26-t16", "zynq-ultrascale")
    working = [name for block in cost.blocks if block.group != "io" for name in block.drain.work]
    counts = {"cycles": 193} | {name: 193 / 2 if "." in name else 193 for name in working}
    assert cost.energy_uj(counts) == pytest.approx(cost.power_w, rel=1e-4)  # in one microsecond


@pytest.mark.parametrize("technology", ["ultrascale-yosys", "artix7", "xc7a35t"])
def test_where_no_power_was_measured_there_is_no_figure(cli, decaps, technology):
    cost = estimate("ref-t16", technology)
    assert cost.power_w is cost.energy(decaps) is cost.energy_uj(decaps) is None
    report = cli("run", "ref-t64", "--technology", technology).out
    assert "µJ" not in report and " W " not in report


def test_a_given_clock_is_exact_and_one_that_is_not_met_does_not_fit():
    slow, fast = asic({"clock.mhz": 50}), asic({"clock.mhz": 439})
    columns = slow.columns()
    assert (columns["frequency_mhz"], columns["frequency_error"]) == (50, 0)
    assert (columns["max_frequency_mhz"], columns["area_basis"]) == (438, "measured")
    assert columns["fits"] and asic({"clock.mhz": 438}).columns()["fits"]
    leakage_w = 0.022 * 0.128 + 0.035 * 0.842
    assert columns["core_power_w"] == round(leakage_w + (1.30 - leakage_w) * 50 / 438, 4)
    assert fast.overflows == ["is given 439 MHz, and its matrix block meets 438"]
