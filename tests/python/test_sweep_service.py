"""[service] in a sweep: each design is sized, and ranked as a whole system."""

import re

import pytest

import frodosim
from frodosim.costs import estimate
from frodosim.explorer import verdicts
from frodosim.serve import fewest_engines, serve

SET, RATE, P99_MS = "FrodoKEM-640-SHAKE", 5000, 1.5
SPEC = {
    "base": "fast-t64",
    "parameter_sets": SET,
    "operations": "encaps",
    "technology": "xczu19eg",
    "axes": {"matrix.lanes": [8, 32, 64, 128], "bus.width_bits": 128},
    "constraints": ["matrix.lanes < 128"],
    "service": {"rate_per_s": RATE, "p99_ms": P99_MS},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("service")


@pytest.fixture(scope="module")
def found(folder):
    return frodosim.explore(SPEC, folder, jobs=1)


def test_a_design_gets_what_serve_gives_it(found):
    row = found.row(1)
    alone = serve(found.design(1), RATE, p99_ms=P99_MS, parameter_set=SET, technology="xczu19eg")
    assert (row["engines"], row["p99_ms"]) == (alone.engines, alone.p99_ms)
    assert row["engines"] > RATE * row["time_ms"] / 1000
    assert row["system_lut"] > row["engines"] * row["lut"]
    assert (
        row["device_share"]
        >= row["engines"] * estimate(found.design(1), "xczu19eg").device_share - 1e-4
    )


def test_the_smallest_system_wins_and_what_cannot_serve_says_why(found):
    designs = found.designs
    assert designs["status"].tolist() == ["rejected", "ok", "ok", "rejected"]
    assert designs["reason"][0].startswith("fails [service]: a request takes ")
    assert designs["engines"].notna().tolist() == [False, True, True, False]
    assert found.recommended.winner == designs["system_equivalent_lut"].idxmin()
    assert designs["chance_best"].sum() == pytest.approx(1, abs=0.01)


def test_it_is_the_whole_system_that_must_fit_and_meet_the_constraints(found, folder):
    journal = (folder / "journal.txt").read_bytes()
    fewer = found.designs["engines"].min()
    again = frodosim.explore(
        SPEC | {"constraints": [*SPEC["constraints"], f"engines <= {fewer}"]}, folder
    )
    assert (again.designs["status"] == "ok").tolist() == (
        found.designs["engines"] == fewer
    ).tolist()
    assert (folder / "journal.txt").read_bytes() == journal  # nothing was sized again
    two = {"axes": {"matrix.lanes": [32, 64], "bus.width_bits": 128}, "technology": "xczu3eg"}
    small = frodosim.explore(SPEC | two, folder)
    assert small.best is None and small.points["fits"][0]
    assert "the device has" in verdicts.why_none(small)


def test_a_slower_clock_that_needs_a_second_engine_reaches_the_chances_and_the_report(tmp_path):
    design = frodosim.load_design("fast-t64", {"bus.width_bits": 256})
    cost, mix = estimate(design, "artix7"), {(SET, "encaps"): 1}
    room = 'extends = "artix7"\n[device]\nlut = 900_000\nff = 900_000\nbram = 900\ndsp = 100'
    (tmp_path / "room.toml").write_text(room)
    alone = serve(design, 1, requests=1, technology="artix7")
    rate = 0.7 * alone.capacity_per_s
    target = 1.2 * serve(design, rate, technology="artix7").p99_ms
    service = {"rate_per_s": rate, "p99_ms": target}
    spec = {"base": design, "parameter_sets": SET, "operations": "encaps", "service": service}
    found = frodosim.explore(spec | {"technology": str(tmp_path / "room.toml")}, jobs=1)

    said = " ".join(verdicts.case_for(found, found.contest))
    edge = re.search(r"Below about ([\d,]+) MHz, .* it takes 2, which do not fit", said)
    mhz = float(edge[1].replace(",", ""))
    assert fewest_engines(design, mix, 0.97 * mhz, rate, target).engines == 2
    assert cost.frequency_mhz > mhz > 0.9 * cost.frequency_mhz
    assert 0.3 < found.designs["chance_best"][0] == found.contest.odds.chance_allowed < 0.8
    assert "no design is left" in said and "No one price" not in said


def test_a_target_that_nothing_meets_names_the_quickest_design(folder, found):
    hopeless = frodosim.explore(
        SPEC | {"service": {"rate_per_s": 1, "p99_ms": 0.01}, "constraints": []}, folder
    )
    assert f"design {hopeless.designs['time_ms'].idxmin() + 1} " in verdicts.why_none(hopeless)
