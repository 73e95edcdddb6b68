"""`fast-t64`: what the knobs win from DLS26's largest design without adding a lane."""

import pytest

from frodosim import load_design
from frodosim.simulation.checked import run_checked


def test_it_decapsulates_in_15_per_cent_fewer_cycles_on_the_same_multiplier():
    fast, published = load_design("fast-t64"), load_design("dls26-t64")
    for knob in ("matrix.lanes", "matrix.row_gap_cycles"):
        assert fast[knob] == published[knob]
    ours, theirs = (run_checked(each, "FrodoKEM-640-SHAKE")["decaps"] for each in (fast, published))
    assert ours.mac_cycles == (8 * 640 * 640 + 2 * 64 * 640) // 64
    assert ours.cycles <= 0.85 * theirs.cycles


def test_it_idealises_nothing_and_sets_no_knob_in_vain():
    assert [note.knob for note in load_design("fast-t64").notes()] == ["matrix.row_gap_cycles"]


@pytest.mark.parametrize("generator", ["AES", "SHAKE"])
@pytest.mark.parametrize("n", [640, 976, 1344])
def test_its_multiplier_never_waits_for_a_row(n, generator):
    results = run_checked("fast-t64", f"FrodoKEM-{n}-{generator}").values()
    assert [each.stalls["row_wait"] for each in results] == [0, 0, 0]
