"""What a sweep's tables hold, and how it chooses."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import frodosim
from frodosim.costs import estimate
from frodosim.explorer import measure, verdicts
from frodosim.explorer.ranking import non_dominated
from frodosim.explorer.report import heat
from frodosim.explorer.spec import load_spec
from frodosim.explorer.sweeping import explore
from frodosim.simulation import checked
from frodosim.simulation.checked import run_checked

SET = "FrodoKEM-640-SHAKE"
SMALL = {"parameter_sets": [SET], "operations": ["encaps"]}


def explored(**keys):
    return explore(load_spec(SMALL | keys), jobs=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("sweep")
    spec = {
        "description": "=1+1",
        "parameter_sets": [SET],
        "operations": ["encaps", "decaps"],
        "constraints": ["lut <= 45000"],
        "axes": {"matrix.lanes": [16, 64], "shake.unroll": [1, 3, 5]},
        "weights": {"decaps": 9},
    }
    returned = frodosim.sweep(spec, out=out, jobs=2)
    return out, returned, pd.read_csv(out / "points.csv"), pd.read_csv(out / "designs.csv")


def test_points_have_the_documented_columns_in_a_fixed_order(folder):
    _, returned, points, _ = folder
    assert " ".join(points.columns[:20]) == (
        "matrix.lanes shake.unroll parameter_set operation status reason cycles utilization "
        "bottleneck frequency_mhz time_ms ops_per_s power_w energy_uj assumptions cost_basis "
        "lut ff dsp bram"
    )
    assert points["shake.unroll"].tolist() == [1, 1, 3, 3, 5, 5] * 2
    assert points["operation"].tolist() == ["encaps", "decaps"] * 6
    pd.testing.assert_frame_equal(
        returned.select_dtypes("number"),
        points.drop(columns="reason").select_dtypes("number"),
        check_dtype=False,
    )


def test_the_published_design_gets_its_published_figures(folder):
    row = folder[2].query("`matrix.lanes` == 64 and `shake.unroll` == 3").iloc[0]
    result = run_checked("dls26-t64", SET, "encaps")["encaps"]
    assert row["cycles"] == result.cycles
    assert (row["core_lut"], row["lut"], row["frequency_mhz"]) == (27_835, 46_561, 168)
    assert row["time_ms"] == pytest.approx(0.35, abs=0.005)
    assert row["ops_per_s"] == pytest.approx(1000 / row["time_ms"])
    assert row["energy_uj"] == pytest.approx(
        estimate("dls26-t64", "zynq-ultrascale").energy(result).uj
    )
    assert row["mac_cycles"] + row.filter(like="stall_").sum() == row["cycles"]
    assert row["cost_basis"] == "measured"


def test_the_bus_limits_the_sustained_rate():
    narrow, wide = explored(axes={"bus.width_bits": [32, 256]}).points.to_dict("records")
    assert narrow["transfer_cycles"] >= (9616 + 9752) / 4  # pk in and ct out, 4 bytes a beat
    assert narrow["sustained_ops_per_s"] == pytest.approx(
        193e6 / (narrow["cycles"] + narrow["transfer_cycles"])
    )
    assert narrow["sustained_ops_per_s"] < wide["sustained_ops_per_s"] < wide["ops_per_s"]


def test_invalid_and_rejected_designs_are_rows_with_their_reasons(folder):
    _, _, points, designs = folder
    assert designs["status"].tolist() == ["ok", "ok", "invalid", "ok", "rejected", "invalid"]
    assert "shake.unroll" in designs["reason"][2]
    assert designs["reason"][4] == "fails lut <= 45000: lut is 46561"
    assert points["status"].tolist() == (["ok"] * 4 + ["invalid"] * 2) * 2
    assert not designs["pareto"][[2, 4, 5]].any()


def test_a_design_is_judged_on_its_weighted_and_its_worst_figures(folder):
    _, _, points, designs = folder
    for column in ("time_ms", "energy_uj"):
        encaps, decaps = points[column][:2]
        assert designs[column][0] == pytest.approx(0.1 * encaps + 0.9 * decaps)
        assert designs[f"worst_{column}"][0] == pytest.approx(decaps)


def test_the_recommendation_is_the_fastest_that_meets_the_constraints(folder):
    assert frodosim.load_design(folder[0] / "best.toml") == frodosim.load_design(
        "dls26-t16", {"matrix.lanes": 64}
    )


def test_a_description_is_no_formula_in_a_spreadsheet(folder):
    with (folder[0] / "designs.csv").open() as file:
        assert {row["description"] for row in csv.DictReader(file)} == {"'=1+1"}


def test_the_folder_records_its_format_its_spec_and_the_version(folder):
    manifest = json.loads((folder[0] / "sweep.json").read_text())
    assert (manifest["format"], manifest["version"]) == (1, frodosim.__version__)
    assert manifest["spec"]["constraints"] == ["lut <= 45000"]


def test_a_design_that_lacks_one_set_of_the_workload_is_invalid():
    found = explored(
        parameter_sets=[SET, "FrodoKEM-640-AES"], axes={"supports.parameter_sets": [[SET], "all"]}
    )
    assert found.points["status"].tolist() == ["ok", "invalid", "ok", "ok"]
    assert found.designs["status"].tolist() == ["invalid", "ok"]


def test_an_operation_that_a_design_lacks_spoils_only_its_own_point():
    found = explored(operations=["keygen", "encaps"], axes={"supports.operations": "encaps"})
    assert found.points["status"].tolist() == ["invalid", "ok"]
    assert "supports.operations" in found.designs["reason"][0]


@pytest.mark.parametrize(
    "axis",
    [
        {"shake.block_cycles": [2, "auto"]},
        {"shake.absorb": ["ideal", "blocking"]},
        {"matrix.packing": ["packed", "padded"]},
        {"generator.kind": ["trivium", "standard"]},
    ],
)
def test_a_speed_up_with_no_price_neither_ousts_a_design_nor_is_recommended(axis):
    found = explored(axes=axis | {"matrix.lanes": 48})
    free, honest = found.designs.to_dict("records")
    assert free["time_ms"] < honest["time_ms"]
    assert honest["pareto"]
    assert found.recommended.winner == 1


def test_what_does_not_fit_the_device_is_flagged_and_not_recommended():
    found = explored(axes={"matrix.lanes": [64, 512], "shake.cores": 8, "rows.buffers": 9})
    assert found.designs["time_ms"][1] < found.designs["time_ms"][0]
    assert not found.designs["fits"][1]
    assert 1 not in [each.winner for contest in found.contests for each in contest.picks]


def test_a_rate_is_maximised():
    found = explored(objectives=["ops_per_s"], axes={"matrix.lanes": [8, 16, 4]})
    assert found.designs["pareto"].tolist() == [False, True, False]


@given(st.lists(st.tuples(*[st.integers(0, 4)] * 3), min_size=1, max_size=25))
def test_a_front_is_what_nothing_dominates(rows):
    def dominated(row):
        return any(other != row and all(map(int.__le__, other, row)) for other in rows)

    assert non_dominated(np.array(rows)).tolist() == [not dominated(row) for row in rows]


@pytest.mark.parametrize(("operation", "field"), [("keygen", "sk"), ("decaps", "ss")])
def test_wrong_bytes_fail_the_point(monkeypatch, operation, field):
    right = checked.known_rows("records", SET)[0]
    monkeypatch.setitem(right, field, "0" * len(right[field]))
    point = f"{SET} {operation}"
    answer = measure.measure(measure.Task("key", measure.fingerprint(), {}, [point]))
    assert not answer.points
    assert f"{field} is not that of known-answer record 0" in answer.failures[point]


def test_json_is_one_document_and_names_a_generator_outside_the_standard(cli, tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text(f'parameter_sets = ["{SET}"]\naxes.generator.kind = ["shake-chunked"]')
    document = cli("sweep", spec, "--out", tmp_path / "out", "--json").json
    assert document["recommended"]["generator.kind"] == "shake-chunked"
    assert "outside the standard" in document["nonstandard"]
    for text in (
        cli("sweep", spec, "--out", tmp_path / "out").out,
        (tmp_path / "out" / "report.html").read_text(),
    ):
        assert "generator.kind = shake-chunked are outside the standard" in text


@pytest.mark.parametrize(
    ("text", "said"),
    [("axes.shake.unroll = [5]", "No design is valid"), ('constraints = ["lut < 1"]', "meets")],
)
def test_a_sweep_with_no_answer_says_why(cli, tmp_path, text, said):
    (tmp_path / "spec.toml").write_text(f'parameter_sets = ["{SET}"]\n{text}')
    assert said in cli("sweep", tmp_path / "spec.toml", "--out", tmp_path / "out").out
    assert said in (tmp_path / "out" / "report.html").read_text()
    assert not (tmp_path / "out" / "best.toml").exists()


def test_an_idealised_recommendation_says_what_to_change_and_marks_what_is_calibrated():
    ideal, real = explored(), explored(base="fast-t64")
    assert 'shake.absorb = "blocking"' in verdicts.advice(ideal) and not verdicts.advice(real)
    assert [each.split(":")[0] for each in real.contests[0].caveats] == [
        "Calibrated, matrix.row_gap_cycles"
    ]


def test_the_heat_map_is_over_the_axes_that_move_the_stalls():
    axes = {"bus.width_bits": [32, 64], "matrix.lanes": [16, 64], "shake.unroll": [1, 3]}
    assert heat.by_axes(explored(axes=axes)).corner == "shake.unroll ↓ matrix.lanes →"


def test_a_design_that_does_not_fit_says_what_it_lacks():
    small, large = explored(axes={"matrix.lanes": [16, 512]}).designs["overflows"]
    assert small == "" and large.endswith("bram, and the device has 312")
