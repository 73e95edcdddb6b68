"""The files that users of earlier releases hold still open, whole."""

import json
import shutil
import tomllib

import pandas as pd
import pytest

from frodosim import load_design
from frodosim.explorer.journal import Journal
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
