"""The files that users of earlier releases hold still open, whole."""

import json
import pickle
import shutil
import tomllib

import pandas as pd
import pytest

from frodosim import load_design
from frodosim.explorer.journal import Journal
from frodosim.explorer.sensitivity import Sensitivity
from frodosim.explorer.spec import load_spec


@pytest.fixture
def stored(root, tmp_path):
    return shutil.copytree(root / "tests/stored/format-1", tmp_path / "stored")


@pytest.mark.parametrize("name", ["design.toml", "sweep/best.toml"])
def test_a_design_keeps_every_value(stored, name):
    written, design = tomllib.loads((stored / name).read_text()), load_design(stored / name)
    sections = {key: value for key, value in written.items() if isinstance(value, dict)}
    knobs = {f"{key}.{knob}": v for key, values in sections.items() for knob, v in values.items()}
    assert len(knobs) >= 4 and {knob: design[knob] for knob in knobs} == knobs
    assert design.description == written["description"]


def test_a_spec_means_what_it_meant(stored):
    then = json.loads((stored / "sweep/sweep.json").read_text())["spec"]
    spec = load_spec(stored / "spec.toml")
    now = spec.as_json()
    now["base"] = {knob: now["base"][knob] for knob in then["base"]}
    assert {key: now[key] for key in then} == then
    assert spec.technology.capacity["lut"] == 70560


def test_a_journal_gives_every_line(stored):
    path = stored / "sweep/journal.txt"
    assert Journal(path).count == len(path.read_text().splitlines()) == 5


def test_a_sweep_goes_on_in_its_folder_with_every_row_and_column(cli, stored):
    folder = stored / "sweep"
    (folder / "notes.txt").write_text("mine")
    then = {name: pd.read_csv(folder / name) for name in ("designs.csv", "points.csv")}
    ran = cli("sweep", stored / "spec.toml", "--out", folder)
    assert ran.status == 0
    assert "another build of frodosim, so nothing was reused" in ran.out
    for name, table in then.items():
        now = pd.read_csv(folder / name)[table.columns]
        same = ["design", "matrix.lanes", "shake.unroll", "status"]
        pd.testing.assert_frame_equal(now[same], table[same])
    assert then["designs.csv"]["status"].tolist() == ["ok", "invalid", "rejected", "invalid"]
    assert (folder / "notes.txt").read_text() == "mine"
    assert "another build" not in cli("sweep", stored / "spec.toml", "--out", folder).out


@pytest.fixture
def service(root, tmp_path):
    return shutil.copytree(root / "tests/stored/0.1.0-second/service", tmp_path / "service")


def test_a_sweep_with_a_service_goes_on_in_its_folder_with_every_row_and_column(cli, service):
    folder = service / "sweep"
    then = {name: pd.read_csv(folder / name) for name in ("designs.csv", "points.csv")}
    meant = json.loads((folder / "sweep.json").read_text())["spec"]
    assert Journal(folder / "journal.txt").count == 6
    assert cli("sweep", service / "spec.toml", "--out", folder, "--jobs=1").status == 0
    means = json.loads((folder / "sweep.json").read_text())["spec"]
    assert all(means[key] == meant[key] for key in meant.keys() - {"base"})
    for name, table in then.items():
        now = pd.read_csv(folder / name)[table.columns]
        same = table.columns.intersection(["design", "matrix.lanes", "status", "cycles", "engines"])
        pd.testing.assert_frame_equal(now[same], table[same])


@pytest.mark.skipif(pd.__version__ < "3", reason="pandas 3 pickled it, and no older one reads that")
def test_a_pickled_sweep_keeps_its_tables_and_its_decision(service):
    found = pickle.loads((service / "exploration.pickle").read_bytes())
    table = pd.read_csv(service / "sweep/designs.csv")
    assert found.designs["system_lut"].tolist() == pytest.approx(table["system_lut"], nan_ok=True)
    assert found.best == load_design(service / "sweep/best.toml")
    assert found.sensitivity.index[0] == "matrix.lanes"
    assert (found.contest.odds.shortlist, found.contest.odds.risks) == ([2], ())
    assert found.lead(2, 4, "system_lut").share == pytest.approx(1 - 64_963 / 80_808, abs=1e-5)


def test_pickled_obstacles_load(root):
    found = pickle.loads((root / "tests/stored/0.1.0-second/obstacles.pickle").read_bytes())
    nearest = {each.knob: each.nearest for each in found}
    assert (nearest["matrix.packing"], nearest["aes.feed"]) == ("padded", "streaming")


def test_a_pickled_sensitivity_and_sizing_load(service):
    steps = pickle.loads((service / "sensitivity.pickle").read_bytes())
    assert isinstance(steps, Sensitivity) and steps.workload == "keygen on FrodoKEM-640-SHAKE"
    assert steps.knobs[0].swing >= steps.knobs[-1].swing
    sized = pickle.loads((service / "sizing.pickle").read_bytes())
    assert (sized.engines, sized.unsettled) == (1, None)
