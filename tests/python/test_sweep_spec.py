"""A spec is read as people write it, and its faults are named before any work starts."""

import pytest

from frodosim.explorer.spec import BUNDLED, load_spec

AXES = '[axes]\n"matrix.lanes" = [16, 32]\n'


@pytest.fixture
def refusal(cli, tmp_path):
    def refuse(text, *options):
        (tmp_path / "spec.toml").write_text(text)
        ran = cli("sweep", tmp_path / "spec.toml", "--out", tmp_path / "out", *options)
        assert (ran.status, ran.out) == (2, "")
        assert not (tmp_path / "out").exists()
        assert ran.err.count("\n") == 1
        return ran.err

    return refuse


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[axes]\n"matrix.lane" = [1]', "Did you mean matrix.lanes?"),
        ("[axes]\nmatrix.lane = [1]", "Did you mean matrix.lanes?"),
        ('[axes]\naes.feed = ["streamng"]', "aes.feed = 'streamng'"),
        ("[axes]\nmatrix.lanes = [1.5]", "matrix.lanes = 1.5 is not allowed"),
        ("[axes]\nmatrix.lanes = []", "matrix.lanes has no values"),
        ("[axes]\nmatrix.lanes = { from = 1, to = 4, step = 0 }", "a range of whole numbers"),
        ('[axes]\nmatrix.lanes = [1]\n"matrix.lanes" = [2]', "given twice"),
        ('constraints = ["luts <= 5"]\n' + AXES, "Did you mean lut?"),
        ('constraints = ["area_mm2 <= 5"]\n' + AXES, "which zynq-ultrascale does not have"),
        ("constraints = [\"cost_basis != 'extrapolate'\"]", "Did you mean extrapolated?"),
        ("constraints = [\"fits and 'tre' == matrix.adder\"]", "Did you mean tree?"),
        ('constraints = ["bottleneck < 3"]', "It is one of multiplier, small_products, row_wait"),
        ("constraints = [\"matrix.lanes == '16'\"]", "Leave out the quotes"),
        ('constraints = ["lut <= 60,000"]\n' + AXES, "stray comma"),
        ('constraints = ["lut - 60000"]\n' + AXES, "neither true nor false"),
        ('objectives = ["time"]\n' + AXES, "Did you mean time_ms?"),
        ('objectives = ["lut * cycle"]', "Did you mean cycles?"),
        ('objectives = ["lut < 5"]', "is not a number. A condition belongs under constraints"),
        ('objectives = ["aes.feed"]', "is not a number"),
        ('objectives = ["time_ms / lut"]', 'Write "max time_ms / lut" or "min time_ms / lut"'),
        ('objectives = ["abs(utilization - 0.9)"]', "does not show which way is better"),
        ('objectives = ["(60000 - lut) * ops_per_s"]', "does not show which way is better"),
        ('objectives = ["-lut"]', "does not show which way is better"),
        ('objectives = ["lut", "max lut"]', "both max and min"),
        ('objectives = ["2 * 3"]', "names no figure"),
        ('objectives = ["area_mm2 * cycles"]', "which zynq-ultrascale does not have"),
        ("[service]\nrate_per_s = 100", "service: p99_ms is missing"),
        ("[service]\nrate_per_s = 0\np99_ms = 1", "rate_per_s must be a number from"),
        ("[service]\nrate = 1\np99_ms = 1", "unknown key 'rate'"),
        ("[service]\nrate_per_s = 1\np99_ms = 1\nbus = 'ring'", "bus must be 'shared' or"),
        ('constraints = ["engines < 3"]', "only a sweep with [service] has"),
        ('objectives = ["system_lut"]', "needs [service]"),
        ("seed = -1", "seed must be a whole number of 0 or more"),
        ('objectives = ["lut"]\ntechnology = "nangate45"\n' + AXES, "unknown objective 'lut'"),
        ('constraint = ["lut < 5"]\n' + AXES, "Did you mean constraints?"),
        (AXES + 'constraints = ["lut < 5"]', "must come before the first [section]"),
        ("[matrix]\nlanes = [16]", "Knobs belong under [axes]"),
        ('parameter_sets = ["FrodoKEM-977-AES"]\n' + AXES, "Did you mean FrodoKEM-976-AES?"),
        ("operations = []\n" + AXES, "operations is empty"),
        ('base = "dls26-t61"\n' + AXES, "unknown design 'dls26-t61'"),
        ('technology = "nangate"\n' + AXES, "Did you mean nangate45?"),
        ('operations = ["encaps"]\n[weights]\ndecaps = 2', "which the sweep does not run"),
        ("[weights]\ndecaps = -1", "must be 0 or more"),
        ("[weights]\ndecaps = nan", "must be 0 or more"),
        ('operations = ["decaps"]\n[weights]\ndecaps = 0', "no work"),
        ("format = 2\n" + AXES, "format = 2"),
        ("", "the spec is empty"),
    ],
)
def test_a_fault_is_named_before_any_work(refusal, text, cause):
    assert cause in refusal(text)


def test_constraints_may_name_the_words_that_a_column_or_knob_takes():
    texts = ["sampler.lanes == 'auto'", "aes.feed != 'chunked'", "'row_wait' != bottleneck"]
    assert len(load_spec({"format": "1", "constraints": texts}).constraints) == 3


@pytest.mark.parametrize(
    ("text", "column", "direction"),
    [
        ("ops_per_s / (lut + 100 * dsp)", None, "max"),
        ("1 / time_ms", None, "max"),
        ("utilization * frequency_mhz / matrix.lanes", None, "max"),
        ("power_w / ops_per_s", None, "min"),
        ("-ops_per_s", None, "min"),
        ("log2(lut) * time_ms * (1 + area_error)", None, "min"),
        ("max(lut, ff / 2)", None, "min"),
        ("max (lut, min(ff, 2))", None, "min"),
        ("max max(lut, ff)", "max(lut, ff)", "max"),
        ("max(time_ms / lut)", "(time_ms / lut)", "max"),
        ("Maximize  time_ms / lut", "time_ms / lut", "max"),
        ("min utilization", "utilization", "min"),
        ("max matrix.lanes", "(matrix.lanes)", "max"),
        ("max_frequency_mhz", None, "max"),
    ],
)
def test_an_objective_has_the_direction_that_it_states_or_that_its_figures_share(
    text, column, direction
):
    assert load_spec({"objectives": text}).as_json()["directions"] == {column or text: direction}


def test_a_constraint_is_never_run_as_code(refusal, tmp_path):
    witness = tmp_path / "witness"
    refusal(f"constraints = [\"open('{witness}', 'w') == 1\"]\n{AXES}")
    assert not witness.exists()


def test_over_a_million_points_are_refused_with_their_number(refusal):
    axes = "[axes]\nmatrix.lanes = { from = 1, to = 512 }\nsampler.lanes = { from = 1, to = 109 }"
    message = refusal(axes)
    assert "1,004,544 points" in message
    assert "--max-points" in message


def test_a_vast_range_is_counted_and_not_listed(refusal):
    assert "36,000,000,000 points" in refusal("axes.matrix.lanes = { from = 1, to = 2000000000 }")


def test_the_limit_moves(refusal):
    assert "36 points" in refusal(AXES, "--max-points", "35")
    large = {"axes": {"matrix.lanes": range(1, 513), "sampler.lanes": range(1, 110)}}
    assert load_spec(large, max_points=1_004_544).design_count == 55_808


def test_defaults_are_the_salted_sets_and_time_against_area():
    spec = load_spec({"technology": "nangate45"})
    assert sorted(spec.parameter_sets) == sorted(
        f"FrodoKEM-{n}-{source}" for n in (640, 976, 1344) for source in ("AES", "SHAKE")
    )
    assert spec.operations == ["keygen", "encaps", "decaps"]
    assert spec.objectives == ["time_ms", "area_mm2"]


def test_a_spec_as_people_save_it_reads_like_a_clean_one(tmp_path):
    clean = {
        "parameter_sets": ["FrodoKEM-640-AES"],
        "operations": ["keygen", "encaps"],
        "axes": {"matrix.lanes": [8, 16, 24], "aes.feed": ["streaming"]},
        "weights": {"encaps": 3},
    }
    saved = (
        'Parameter_Sets = "frodokem-640-aes"\noperations = ["KeyGen", "Encap"]\n'
        '[axes.matrix]\nlanes = [8, "16", 24.0, 8]\n[axes.aes]\nfeed = "Streaming"\n'
        "[weights]\nEncap = 3.0\n"
    )
    (tmp_path / "saved.toml").write_bytes(saved.replace("\n", "\r\n").encode("utf-16"))
    assert load_spec(tmp_path / "saved.toml").as_json() == load_spec(clean).as_json()


def test_base_and_technology_are_found_beside_the_spec(tmp_path):
    (tmp_path / "mine.toml").write_text("matrix.lanes = 24")
    (tmp_path / "part.toml").write_text('extends = "zynq-ultrascale"\ndevice.lut = 1234')
    (tmp_path / "spec.toml").write_text('base = "mine.toml"\ntechnology = "part.toml"')
    spec = load_spec(tmp_path / "spec.toml")
    assert (spec.base["matrix.lanes"], spec.technology.capacity["lut"]) == (24, 1234)


def test_every_bundled_spec_loads_by_its_name():
    found = [path.stem for path in BUNDLED.glob("*.toml")]
    assert found
    assert [load_spec(name).name for name in found] == found
