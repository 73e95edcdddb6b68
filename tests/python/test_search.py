"""`search` finds what a sweep of everything would, and never by a trick."""

import pandas as pd
import pytest

import frodosim
from frodosim.costs import assumptions
from frodosim.design.knobs import KNOBS
from frodosim.explorer import verdicts
from frodosim.rtl import is_buildable
from frodosim.serve import serve

SET = "FrodoKEM-640-AES"
BRIEF = {"parameter_sets": SET, "operations": "decaps", "objectives": "time_area"}
FIXED = {knob: [value] for knob, value in frodosim.load_design("ref-t16").knobs.items()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("search")


@pytest.fixture(scope="module")
def found(folder):
    return frodosim.search(BRIEF | {"base": "dls26-t16"}, folder, jobs=2, designs=160)


def test_it_recommends_a_design_that_the_rtl_builds_and_that_beats_the_presets(found, folder):
    assert len(found.designs) <= 160
    assert is_buildable(found.best) and frodosim.load_design(folder / "best.toml") == found.best
    presets = [frodosim.explore(BRIEF | {"base": f"ref-t{t}"}, jobs=1).row(0) for t in (32, 64)]
    assert found.row(found.recommended.winner)["time_area"] < min(p["time_area"] for p in presets)


def test_a_better_design_that_the_rtl_does_not_build_is_shown_beside_it():
    axes = FIXED | {"matrix.lanes": [16, 32], "memory.sample_bits": [16, 5]}
    found = frodosim.search(BRIEF | {"technology": "nangate45", "axes": axes}, jobs=1)
    assert (len(found.designs), found.best["memory.sample_bits"]) == (4, 16)
    said = verdicts.case_for(found, found.contest)[-1]
    assert "Design 1, which it does not build, is better by" in said
    assert said.endswith("with memory.sample_bits=5.")


def test_it_tries_no_trick(found):
    for design in map(found.design, found.designs.index):
        is_array = design["matrix.dataflow"] == "array"
        assert assumptions(design) == f"matrix.row_gap_cycles={0 if is_array else 1}"
        assert design["memory.io"] == "streamed" or not is_array
        assert {note.kind for note in design.assumptions()} <= {"calibrated"}
        assert design["memory.io"] != "external" and design["aes.latency_cycles"] == 10
        assert design["bus.width_bits"] in (32, 64, 128, 256, 512, 1024)
        assert SET in design["supports.parameter_sets"]
        assert "decaps" in design["supports.operations"]


def test_it_asks_for_no_more_than_is_built(found):
    assert [note for note in found.best.notes() if note.kind == "capped"] == []
    for design in map(found.design, found.designs.index[found.designs["matrix.adder"] == "tree"]):
        own = (design[f"matrix.{each}_lanes"] for each in ("keygen", "encaps", "decaps"))
        assert all(each == "auto" or each < design["matrix.lanes"] for each in own)


def test_the_same_seed_gives_the_same_bytes_with_other_jobs_and_after_a_stop(
    found, folder, tmp_path
):
    (tmp_path / "sweep.json").write_bytes((folder / "sweep.json").read_bytes())
    lines = (folder / "journal.txt").read_text().splitlines(keepends=True)
    (tmp_path / "journal.txt").write_text("".join(lines[::2]))
    again = frodosim.search(BRIEF | {"base": "dls26-t16"}, tmp_path, jobs=1, designs=160)
    assert again.reused == len(lines[::2])
    for name in ("designs.csv", "points.csv", "best.toml", "report.html"):
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes()


def test_a_requirement_of_the_base_and_the_values_of_an_axis_are_kept():
    base = frodosim.load_design("ref-t16", {"matrix.masked_decrypt": True})
    spec = BRIEF | {"base": base, "axes": {"matrix.lanes": [8, 24], "aes.cores": 2}}
    found = frodosim.search(spec, jobs=1, designs=30)
    for design in map(found.design, found.designs.index):
        assert design["matrix.masked_decrypt"] and design["aes.cores"] == 2
        assert design["matrix.dataflow"] == "rows"  # an array would ignore the knob
        assert design["matrix.lanes"] in (8, 24)
    assert "RTL builds no design" in verdicts.case_for(found, found.contest)[-1]


def test_a_budget_that_nothing_meets_gives_the_nearest_miss(cli, tmp_path):
    spec = f'parameter_sets = "{SET}"\noperations = "encaps"\nconstraints = "lut <= 100"'
    (tmp_path / "spec.toml").write_text(spec)
    ran = cli("search", tmp_path / "spec.toml", "--out", tmp_path / "out", "--designs=30", "--json")
    assert (ran.status, ran.json["recommended"]) == (0, None)
    assert ran.json["nearest_miss"]["lut"] == pd.read_csv(tmp_path / "out/designs.csv")["lut"].min()


def test_a_ranking_of_two_circuits_says_so(found):
    assert "priced as DLS26's RTL, and the arrays as the reference" in verdicts.warnings(found)[0]


def test_a_sweep_with_no_axes_points_to_search():
    found = frodosim.explore(BRIEF, jobs=1)
    assert "use `search`" in verdicts.case_for(found, found.contest)[-1]


@pytest.mark.full
def test_under_a_load_the_winner_is_sized_as_serve_sizes_it():
    spec = {"parameter_sets": SET, "operations": "encaps", "axes": {"bus.width_bits": 256}}
    found = frodosim.search(spec | {"service": {"rate_per_s": 3000, "p99_ms": 2}}, designs=200)
    row, alone = (
        found.row(found.recommended.winner),
        serve(found.best, 3000, p99_ms=2, parameter_set=SET),
    )
    assert (row["engines"], row["p99_ms"]) == (alone.engines, alone.p99_ms)
    assert found.designs["sustained_ops_per_s"].nunique() >= len(found.designs) / 2


@pytest.mark.full
def test_no_one_knob_improves_the_winner_by_over_1_percent():
    found = frodosim.search(BRIEF | {"constraints": "buildable"})
    best = found.row(found.recommended.winner)["time_area"]
    for name in found.spec.axes:
        knob = KNOBS[name]
        if knob.kind in ("integer", "boolean", "choice"):
            numbers = range(knob.minimum, min(knob.maximum, 130) + 1)
            values = [False, True] if knob.kind == "boolean" else knob.choices or numbers
            near = frodosim.explore(BRIEF | {"base": found.best, "axes": {name: values}}).designs
            assert not (near.query("buildable and fits")["time_area"] < 0.99 * best).any(), name


SPACES = {
    "fpga": BRIEF
    | {
        "axes": FIXED
        | {
            "matrix.lanes": range(8, 129, 8),
            "shake.unroll": [1, 2, 3, 4, 6],
            "aes.cores": [1, 2],
            "matrix.adder_stages": [0, 1],
            "sampler.lanes": [1, 2, 4, 8],
            "distributor.mode": ["alternating", "continuous"],
            "schedule.overlap_hashing": [False, True],
        }
    },
    "asic": {
        "parameter_sets": "FrodoKEM-640-SHAKE",
        "operations": "encaps",
        "technology": "nangate45",
        "objectives": "time_ms",
        "constraints": "area_mm2 <= 1",
        "axes": FIXED
        | {
            "matrix.lanes": [4, 8, 10, 16, 20, 32, 40, 64, 80, 128],
            "shake.unroll": [1, 2, 3, 4],
            "shake.cores": [1, 2],
            "rows.buffers": [0, 1, 2, 4],
            "schedule.s_rows_per_pass": [2, 8],
            "memory.sample_bits": [16, 5],
            "matrix.adder_stages": [0, 2],
            "memory.result_ram": ["two-single-port", "single-port"],
            "aes.unroll": 1,
        },
    },
}


@pytest.mark.full
@pytest.mark.parametrize("name", SPACES)
def test_a_tenth_of_a_space_comes_within_1_percent_of_its_best(name, tmp_path, monkeypatch):
    monkeypatch.setattr("frodosim.explorer.report.page.render_page", lambda found: "")
    spec = SPACES[name] | {"base": "ref-t16"}
    whole = frodosim.explore(spec, tmp_path)  # whose journal spares the searches their simulations
    goal, count = whole.spec.objectives[0], len(whole.designs)
    best = whole.row(whole.recommended.winner)[goal]
    searches = (
        frodosim.search(spec | {"seed": s}, tmp_path, designs=count // 10) for s in range(10)
    )
    ratios = [each.row(each.recommended.winner)[goal] / best for each in searches]
    assert count > 5000 and sum(ratio <= 1.01 for ratio in ratios) >= 9, ratios
