"""`frodosim reproduce`: the bounds hold, can be missed, and the saved results are current."""

import csv

import pytest

from frodosim.files.configs import CONFIGS
from frodosim.papers import published
from frodosim.papers.reproduce import reproduce
from frodosim.papers.reproduce.report import error_percent
from frodosim.simulation import checked

REMAKE = "the model has changed: ./run reproduce --out results/reproduction"


@pytest.fixture(scope="module")
def dls26():
    return {table.name: table.rows for table in reproduce("DLS26")[0].tables}


def test_the_error_is_to_the_nearest_end_of_a_range():
    assert [error_percent(x, 200, 250) for x in (198, 200, 230, 255)] == [-1, 0, 0, 2]


def test_the_54_cells_are_within_their_bounds(dls26):
    errors = [abs(row["error_percent"]) for row in dls26["dls26_shake"] + dls26["dls26_aes"]]
    assert len(errors) == 54
    assert max(errors) <= 1.3 and sum(errors) / 54 <= 0.35


def test_times_and_rates_are_at_the_papers_clocks(dls26):
    for row in dls26["dls26_shake"] + dls26["dls26_aes"]:
        for clock in ("fpga", "asic"):
            paper = row[f"published_{clock}_ops_per_s"]
            assert row[f"{clock}_ops_per_s"] == pytest.approx(paper, rel=0.014)
            assert row[f"{clock}_time_ms"] == pytest.approx(1000 / paper, rel=0.014)


def test_aes_rows_name_their_calibration_and_show_what_the_text_would_give(dls26):
    for row in dls26["dls26_aes"]:
        assert "shake.unroll=1" in row["design"] and "aes.chunk_cycles=26" in row["calibrated"]
        assert 8 * row["n"] ** 2 / row["lanes"] < row["streaming_cycles"] < row["cycles"]
        assert row["lanes"] < 64 or row["streaming_cycles"] < row["cycles"] / 2


def test_the_matrix_unit_alone_takes_8n2_over_t(dls26):
    expected = [8 * n * n // lanes for lanes in (16, 32, 64) for n in (640, 976, 1344)]
    assert [row["cycles"] for row in dls26["dls26_matrix_unit"]] == expected


def test_every_rtl_count_is_compared(dls26):
    assert len(dls26["dls26_rtl"]) == 60
    assert max(abs(row["multiply_a_error_percent"]) for row in dls26["dls26_rtl"]) < 0.8


def test_costs_tell_calibration_from_prediction(dls26):
    rows = {(r["table"], r["figure"], r["design"]): r for r in dls26["dls26_costs"]}
    assert {table for table, _, _ in rows} == {2, 3, 4, 6}
    lut, bram = rows[4, "LUT", "dls26-t64"], rows[3, "BRAM", "dls26-t64"]
    assert (lut["role"], lut["ours"]) == ("calibration", 27835)
    assert 1 < abs(lut["left_out_error_percent"]) < 20
    assert (bram["role"], bram["ours"], bram["left_out"]) == ("prediction", 29, None)


@pytest.mark.parametrize(
    "paper", ["dls26", "hokg18", "umvm25", "dga25", pytest.param("hmor21", marks=pytest.mark.full)]
)
def test_a_paper_meets_its_bounds_and_gives_the_saved_results(cli, root, tmp_path, paper):
    ran = cli("reproduce", paper, "--out", tmp_path, "--json")
    assert ran.status == 0 and ran.json["passed"] and list(ran.json["papers"]) == [paper]
    assert sorted(ran.json["files"]) == sorted(map(str, tmp_path.iterdir()))
    for path in tmp_path.glob("*.csv"):
        assert path.read_text() == (root / "results/reproduction" / path.name).read_text(), REMAKE


def test_it_leads_with_the_summary_and_writes_nothing_unasked(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = cli("reproduce", "dga25")
    assert ran.out.startswith("Every run's bytes are right")
    assert "known only from DLS26" in ran.out and "Calibrated" in ran.out
    assert not list(tmp_path.iterdir())


def test_a_missed_bound_gives_status_1(cli, monkeypatch):
    table = published.table
    changed = [row | {"cycles": "3276801"} for row in table("other_timing")[:1]]
    monkeypatch.setattr(
        published,
        "table",
        lambda name, **cells: (
            changed + table(name, **cells)[1:] if name == "other_timing" else table(name, **cells)
        ),
    )
    ran = cli("reproduce", "hokg18")
    assert ran.status == 1
    assert ran.out.startswith("Bounds missed: 1 of 2") and "11 of 12 equal" in ran.out


def test_a_wrong_byte_gives_status_1(cli, monkeypatch):
    known = checked.known_randomness
    monkeypatch.setattr(checked, "known_randomness", lambda name, _: known(name, 1))
    ran = cli("reproduce", "umvm25")
    assert (ran.status, ran.out) == (1, "") and "known-answer" in ran.err


def test_bad_arguments_get_one_message(cli, tmp_path):
    ran = cli("reproduce", "hokg19")
    assert ran.status == 2 and "Did you mean hokg18?" in ran.err
    (tmp_path / "taken").write_text("mine")
    ran = cli("reproduce", "--out", tmp_path / "taken")
    assert ran.status == 2 and "is a file" in ran.err


def test_published_implementations_keep_their_own_device_and_figures():
    listed = {each.design: each for each in published.implementations()}
    assert set(listed) == {
        *("dls26-t16", "dls26-t32", "dls26-t64", "hokg18", "hmor21-k16", "umvm25", "dga25")
    }
    assert (listed["dls26-t64"].lut, listed["dls26-t64"].technology) == (46561, "zynq-ultrascale")
    assert (listed["hokg18"].device, listed["hokg18"].technology) == ("Artix-7", "artix7")
    assert listed["hokg18"].lut == 6621 + 6745 + 7220
    assert listed["hokg18"].time_ms["keygen"] == pytest.approx(19.6, abs=0.05)
    assert listed["umvm25"].time_ms["decaps"] == pytest.approx(31.5359)


def test_the_packaged_figures_are_those_of_the_reference_material(shared):
    for path in (CONFIGS / "published").glob("dls26_*.csv"):
        with (shared / "published" / path.name).open(newline="") as file:
            assert published.table(path.stem) == list(csv.DictReader(file))
