"""`compare`: what differs, what it buys and costs, and whose figures are whose."""

import pytest

from frodosim.design.design_files import preset_names


def test_it_gives_what_differs_and_what_that_buys(cli):
    small, large = cli("compare", "dls26-t16", "dls26-t64", "--json").json["designs"]
    assert large["differs"] == {"matrix.lanes": 64, "shake.unroll": 3}
    # DLS26's Tables 2, 4 and 5.
    assert large["speed_ratio"] == pytest.approx((1.09 + 1.12 + 1.15) / (0.32 + 0.35 + 0.38), 0.02)
    assert (small["lut"], large["lut"]) == (14_469 + 4_086 + 7_569, 46_561)
    assert (large["same_assumptions"], large["time_overlaps"]) == (True, False)


def test_every_preset_can_stand_beside_the_others(cli):
    ran = cli("compare")
    speed, estimates, published, *_ = ran.out.split("\n\n")
    assert ran.status == 0
    assert all(name in speed and name in estimates for name in preset_names())
    assert "hmor21-k16 *" in speed
    assert "* Not standard, generator.kind (hmor21-" in ran.out
    assert "Not like for like" in ran.out
    # HOKG18's area on its own device is shown as published, and never as an estimate.
    assert "20,586" not in estimates
    assert any("Artix-7" in line and "20,586" in line for line in published.splitlines())


def test_a_changed_design_does_not_inherit_the_published_figures(cli):
    ran = cli("compare", "dls26-t64", "--set", "shake.block_cycles=5", "--json")
    before, after = ran.json["designs"]
    assert before["published"]["lut"] == 46_561
    assert (after["published"], after["same_assumptions"]) == (None, False)


def test_an_unsupported_set_is_named(cli):
    ran = cli("compare", "dls26-t16", "--set", "supports.parameter_sets=FrodoKEM-976-AES")
    assert ran.status == 2
    assert "does not support FrodoKEM-640-SHAKE" in ran.err
