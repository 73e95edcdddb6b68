"""The other papers' presets, and the sources that a design file gives for calibrated knobs."""

import pickle
import re
import shlex

import pytest

from frodosim import DesignError, load_design
from frodosim.simulation.checked import run_checked

MULTIPLICATIONS = [3_276_800, 3_317_760, 3_358_720]  # HOKG18, Table 4, at n = 640


def calibrated(design):
    return {note.knob: note.text for note in design.notes() if note.kind == "calibrated"}


@pytest.mark.parametrize(
    ("preset", "lanes", "bound"),
    [("hokg18", 1, 1.01), ("hmor21-k4", 4, 1.02), ("hmor21-k8", 8, 1.02), ("hmor21-k16", 16, 1.02)],
)
def test_the_multiplier_hardly_ever_waits(preset, lanes, bound):
    results = run_checked(preset, "FrodoKEM-640-SHAKE").values()
    assert [each.mac_cycles * lanes for each in results] == MULTIPLICATIONS
    assert all(each.cycles <= bound * each.mac_cycles for each in results)


def test_hokg18s_keccak_is_the_slowest_that_keeps_up():
    design = load_design("hokg18")
    slower = design.replace({"shake.block_cycles": design["shake.block_cycles"] + 1})
    waits = [
        run_checked(each, "FrodoKEM-640-SHAKE", ["keygen"])["keygen"].stalls["row_wait"]
        for each in (design, slower)
    ]
    assert waits[0] < 640 and waits[1] > 8 * 640


def test_masking_repeats_the_product_with_s():
    cycles = [
        run_checked(load_design("hmor21-k16", overrides), "FrodoKEM-640-SHAKE")["decaps"].cycles
        for overrides in ({}, {"matrix.masked_decrypt": True})
    ]
    assert cycles[1] - cycles[0] == 64 * 640 // 16


def test_dga25_has_24_lanes_for_keygen_and_32_otherwise():
    results = run_checked("dga25", "FrodoKEM-640-SHAKE").values()
    assert [each.outcome.lanes for each in results] == [24, 32, 32]


@pytest.mark.parametrize(
    ("preset", "words"),
    [
        ("hokg18", "Calibrated: shake.block_cycles"),
        ("hmor21-k16", "outside the standard"),
        ("umvm25", "Fitted to key generation"),
        ("dga25", "known only from DLS26"),
    ],
)
def test_a_report_says_what_the_preset_rests_on(cli, preset, words):
    assert words in " ".join(cli("run", preset).out.split())


def test_a_source_follows_its_value_and_lapses_when_that_changes(tmp_path):
    design = load_design("umvm25")
    (tmp_path / "shown.toml").write_text(design.to_toml())
    (tmp_path / "wider.toml").write_text('extends = "umvm25"\nmatrix.lanes = 4\n')
    assert calibrated(load_design(tmp_path / "shown.toml")) == calibrated(design)
    assert calibrated(pickle.loads(pickle.dumps(design))) == calibrated(design)
    assert calibrated(design.replace({"matrix.lanes": 2})) == calibrated(design)
    for wider in (load_design(tmp_path / "wider.toml"), design.replace({"matrix.lanes": 4})):
        assert set(calibrated(design)) - set(calibrated(wider)) == {"matrix.lanes"}


def test_a_calibrated_knob_may_be_named_without_quotes(tmp_path):
    (tmp_path / "d.toml").write_text('matrix.lanes = 3\n[calibrated]\nmatrix.lanes = "Figure 2"')
    assert calibrated(load_design(tmp_path / "d.toml"))["matrix.lanes"] == "Figure 2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("calibrated = true", "must be a table"),
        ('[calibrated]\n"matrix.lane" = "x"', "Did you mean matrix.lanes?"),
        ('[calibrated]\n"matrix.lanes" = "x"', "which this file does not set"),
        ('matrix.lanes = 3\n[calibrated]\n"matrix.lanes" = 3', "must be its source"),
    ],
)
def test_a_bad_calibration_is_named(tmp_path, text, message):
    (tmp_path / "d.toml").write_text(text)
    with pytest.raises(DesignError, match=re.escape(message)):
        load_design(tmp_path / "d.toml")


def test_the_page_on_a_new_architecture_builds_umvm25(cli, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (root / "docs/designs.md").read_text().partition("## Modelling")[2]
    files, statuses = {"csv": "counts.csv", "toml": "paper.toml"}, []
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "sh":
            statuses += [cli(*shlex.split(line)[1:]).status for line in block.splitlines()]
        else:
            with (tmp_path / files[kind]).open("a") as file:
                file.write(block)
    assert statuses == [0, 0, 0]
    assert load_design("paper.toml") == load_design("umvm25")
