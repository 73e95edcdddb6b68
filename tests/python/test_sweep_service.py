"""[service] in a sweep: each design is sized, and ranked as a whole system."""

import pytest

import frodosim
from frodosim.explorer import verdicts
from frodosim.serve import serve

SET, RATE, P99_MS = "FrodoKEM-640-SHAKE", 5000, 1.5
SPEC = {
    "base": "fast-t64",
    "parameter_sets": SET,
    "operations": "encaps",
    "technology": "xczu19eg",
    "axes": {"matrix.lanes": [8, 32, 64, 128]},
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


def test_the_smallest_system_wins_and_what_cannot_serve_says_why(found):
    designs = found.designs
    assert designs["status"].tolist() == ["rejected", "ok", "ok", "rejected"]
    assert designs["reason"][0].startswith("fails [service]: a request takes ")
    assert designs["engines"].notna().tolist() == [False, True, True, False]
    assert found.recommended.winner == designs["system_lut"].idxmin()
    assert designs["chance_best"].sum() == pytest.approx(1)


def test_it_is_the_whole_system_that_must_fit_and_meet_the_constraints(found, folder):
    journal = (folder / "journal.txt").read_bytes()
    fewer = found.designs["engines"].min()
    again = frodosim.explore(
        SPEC | {"constraints": [*SPEC["constraints"], f"engines <= {fewer}"]}, folder
    )
    assert (again.designs["status"] == "ok").tolist() == (
        found.designs["engines"] == fewer
    ).tolist()
    small = frodosim.explore(SPEC | {"technology": "xczu3eg"}, folder)
    assert small.best is None and small.points["fits"][1]
    assert "the device has" in verdicts.why_none(small)
    assert (folder / "journal.txt").read_bytes() == journal  # nothing was sized again


def test_a_target_that_nothing_meets_names_the_quickest_design(folder, found):
    hopeless = frodosim.explore(
        SPEC | {"service": {"rate_per_s": 1, "p99_ms": 0.01}, "constraints": []}, folder
    )
    assert f"design {hopeless.designs['time_ms'].idxmin() + 1} " in verdicts.why_none(hopeless)
