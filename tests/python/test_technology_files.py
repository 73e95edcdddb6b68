"""Users' own technologies: the documented examples work, and a bad file names its fault."""

import re
import subprocess
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frodosim import InputError, load_design
from frodosim.costs import estimate, load_technology, technology_names
from frodosim.files.configs import CONFIGS

ZYNQ = (CONFIGS / "technology/zynq-ultrascale.toml").read_text()
NANGATE = (CONFIGS / "technology/nangate45.toml").read_text()


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("technology") / "mine.toml"

    def load(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return load_technology(path)

    return load


@pytest.fixture(scope="module")
def examples(root):
    return re.findall(r"```toml\n(.*?)```", (root / "docs/technologies.md").read_text(), re.DOTALL)


def columns(technology, preset="dls26-t64", overrides=None):
    return estimate(load_design(preset, overrides), technology).columns()


@pytest.mark.parametrize("name", technology_names())
def test_a_bundled_file_passes_the_checks_that_it_is_spared(load, name):
    checked = load((CONFIGS / f"technology/{name}.toml").read_text())
    assert columns(checked, "fast-t64") == columns(name, "fast-t64")


def test_a_bundled_technology_loads_without_the_slow_libraries():
    code = (
        "import sys, frodosim.costs as c; c.estimate('fast-t64', 'nangate45'); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"pydantic", "numpy"} & {*loaded.stdout.split()}


def test_another_device_keeps_the_areas_and_has_a_clock_that_nobody_measured(load, examples):
    bundled, other = columns("zynq-ultrascale"), columns(load(examples[0]))
    assert (other["frequency_basis"], other["frequency_error"]) == ("extrapolated", 0.5)
    assert other["power_basis"] == other["cost_basis"] == "extrapolated"
    changed = {name for name in bundled if bundled[name] != other[name]}
    assert {name.rpartition("_")[2] for name in changed} == {"basis", "error"}
    assert not columns(load(examples[0]), overrides={"matrix.lanes": 128})["fits"]


def test_ones_own_results_are_the_measured_ones(load, examples):
    technology = load(examples[1])
    for row in tomllib.loads(examples[1])["accelerator"]:
        ours = columns(technology, row["design"], row["set"])
        names = ("core_lut", "core_ff", "dsp", "bram", "frequency_mhz", "core_power_w")
        assert [ours[name] for name in names] == list(row.values())[2:]
        assert ours["cost_basis"] == "measured"
    assert columns(technology)["cost_basis"] == "interpolated"


def test_assumed_prices_do_not_move_a_measured_design(load):
    technology = load('extends = "zynq-ultrascale"\nassumed.sampler_lane = { lut = 90 }')
    assert columns(technology)["lut"] == 46561
    assert columns(technology, overrides={"sampler.lanes": 56})["lut"] == 46561 - 8 * 90


def test_a_steep_trend_of_clocks_does_not_run_to_an_endless_one(load):
    technology = load(ZYNQ.replace("mhz = 168", "mhz = 20"))
    narrow = columns(technology, overrides={"matrix.lanes": 1, "shake.unroll": 1})
    assert narrow["frequency_mhz"] == pytest.approx(193 * 1.033**4, rel=1e-4)


def test_a_file_saved_on_windows_in_another_letter_case_reads_the_same(load):
    text = ZYNQ.replace("lut =", "LUT =").replace("mhz", "MHz").replace('"fpga"', '"FPGA"')
    saved = load(text.replace("27835", '"27835"').replace("\n", "\r\n"), "utf-16")
    assert columns(saved) == columns(load_technology(" Zynq-UltraScale"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2\nnew = 1", "reads format 1"),
        ('"fpga"', '"cpld"', 'kind must be "fpga" or "asic"'),
        ("format = 1", 'extends = "artix"', "extends must be one of artix7, nangate45, osu018,"),
        ("format = 1", 'extends = "nangate45"', 'kind must be "asic"'),
        ("lut = 20012", "luts = 20012", "accelerator 2: unknown key 'luts'. Did you mean lut?"),
        ("lut = 20012,", "", "accelerator 2: lut is missing"),
        ("lut = 20012", "lut = 20.012", "lut must be a whole number"),
        ("lut = 20012", 'lut = "20,012"', "lut must be a number"),
        ("lut = 20012", "lut = 2012", "its blocks alone come to"),
        ("mhz = 178", "mhz = 0", "mhz must be a number"),
        ("mhz = 178", "mhz = nan", "mhz must be a number"),
        ("power_w = 3.02", "power_w = 0.3", "above assumed.static_power_w"),
        ('"dls26-t32"', '"dls26-t33"', "accelerator 2: unknown design"),
        ('"dls26-t32"', '"dls26-t16"', "a second design with 16 lanes"),
        ("unroll = 2", "unroll = 1", "unroll = 1 is there twice"),
        ("lanes = 32,", "lanes = 32, multiplier_bits = 5,", "needs a second row"),
    ],
)
def test_a_bad_file_names_the_place_and_the_cause(load, old, new, message):
    with pytest.raises(InputError, match=f"mine.toml: .*{re.escape(message)}"):
        load(ZYNQ.replace(old, new))


def test_an_unknown_technology_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean nangate45"):
        load_technology("nangate")


VALUES = ["0", "-1", "1", "1e-9", "1e9", "1e300", "inf", "true", '"x"', "[]", "{}", "[1]", "3"]


@given(st.sampled_from([ZYNQ, NANGATE]), st.data())
def test_any_one_changed_value_is_refused_or_gives_usable_costs(load, text, data):
    values = list(re.finditer(r'(?m)(?<== )(?:[\d.e-]+|"[^"]*"|\{[^}]*\})(?=,| \}|$|  #)', text))
    old, new = data.draw(st.sampled_from(values)), data.draw(st.sampled_from(VALUES))
    try:
        technology = load(text[: old.start()] + new + text[old.end() :])
    except InputError as error:
        assert "mine.toml" in str(error)
        return
    for lanes in (1, 24, 512):
        ours = columns(technology, overrides={"matrix.lanes": lanes})
        assert all(value >= 0 for value in ours.values() if not isinstance(value, str))
        assert ours["frequency_mhz"] > 0 and ours[technology.area_column] > 0
