"""Users' own technologies: the documented examples work, and a bad file names its fault."""

import math
import re
import tomllib
from pathlib import Path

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
    return re.findall(r"```toml\n(.*?)```", (root / "docs/costs.md").read_text(), re.DOTALL)


def columns(technology, preset="dls26-t64", overrides=None):
    return estimate(load_design(preset, overrides), technology).columns()


@pytest.mark.parametrize("name", technology_names())
def test_a_bundled_file_passes_the_checks_that_it_is_spared(load, name):
    checked = load((CONFIGS / f"technology/{name}.toml").read_text())
    assert columns(checked, "fast-t64") == columns(name, "fast-t64")


def test_another_device_keeps_the_areas_and_has_a_clock_that_nobody_measured(load, examples):
    bundled, other = columns("zynq-ultrascale"), columns(load(examples[0]))
    assert (other["frequency_basis"], other["frequency_error"]) == ("extrapolated", 0.5)
    assert other["power_basis"] == other["cost_basis"] == "extrapolated"
    changed = {name for name in bundled if bundled[name] != other[name]}
    assert {name.rpartition("_")[2] for name in changed} == {"basis", "error", "share"}
    assert not columns(load(examples[0]), overrides={"matrix.lanes": 128})["fits"]


def test_ones_own_results_are_the_measured_ones(load, examples):
    technology = load(examples[1])
    for row in tomllib.loads(examples[1])["accelerator"]:
        ours = columns(technology, row["design"])
        assert (ours["core_logic_mm2"], ours["frequency_mhz"]) == (row["logic_mm2"], row["mhz"])
        assert ours["core_power_w"] == round(row["logic_power_w"] + row["memory_power_w"], 4)
        assert ours["cost_basis"] == "measured"
    assert columns(technology, "ref-t32", {"matrix.lanes": 48})["frequency_basis"] == "interpolated"


def test_assumed_prices_do_not_move_a_measured_design(load):
    technology = load('extends = "zynq-ultrascale"\nassumed.sampler_lane = { lut = 90 }')
    assert columns(technology)["lut"] == 46561
    assert 46561 - 8 * 90 <= columns(technology, overrides={"sampler.lanes": 56})["lut"] < 46561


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
        ("format = 1", 'extends = "artix"', "extends must be one of artix7, ecp5, nangate45,"),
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
        assert all(value >= 0 for value in ours.values() if isinstance(value, int | float))
        assert ours["frequency_mhz"] > 0 and ours[technology.area_column] > 0


INPUTS = Path(__file__).parent / "technologies"
OWN = (INPUTS / "own_macros.toml").read_text()


def without(text, *keys):
    return re.sub(rf"(?ms)^({'|'.join(keys)}) = (\[.*?^\]|[^\n]*)\n", "", text)


@pytest.mark.parametrize("left_out", [["format"], ["matrix", "shake", "aes"]])
def test_whole_results_and_macros_are_enough_and_a_memory_costs_its_best_tiling(load, left_out):
    technology, written = load(without(OWN, *left_out)), tomllib.loads(OWN)
    for row in written["accelerator"]:
        ours = columns(technology, row["design"])
        assert (ours["core_logic_mm2"], ours["frequency_mhz"]) == (row["logic_mm2"], row["mhz"])
        assert ours["core_power_w"] == round(row["logic_power_w"] + row["memory_power_w"], 4)
        assert ours["area_basis"] != "measured"  # its total of memory is under the tilings' sum
    design = load_design("ref-t32", {"matrix.masked_decrypt": True})
    blocks = {block.name: block for block in estimate(design, technology).blocks}
    for memory in (each for each in design.hardware.memories if each.read_bits):
        best = min(
            math.ceil(memory.width_bits / macro["width_bits"])
            * math.ceil(memory.depth / macro["depth"])
            * macro["memory_mm2"]
            for macro in written["memory"]["macros"]
        )
        assert blocks[memory.name].area == {"memory_mm2": pytest.approx(best)}
    # Masking takes a Trivium core, which alone is 0.004 mm² at 45 nm.
    added = sum(b.area.get("logic_mm2", 0) for b in blocks.values() if b.group == "core") - 0.021
    assert 0 < added < 0.002
    sources = {line.price.source for block in blocks.values() for line in block.lines}
    assert not any("DLS26" in source for source in sources)


def test_results_may_include_the_cores_and_need_no_power(load):
    text = without(OWN, "matrix", "shake", "aes", "logic_power_w", "memory_power_w")
    ours = columns(load(text.replace("\nmhz =", "\nwith_cores = true\nmhz =")), "ref-t32")
    assert (ours["logic_mm2"], ours["power_w"]) == (0.021, None)


def test_a_memory_with_two_ports_takes_a_macro_that_has_them(load):
    dual = "{width_bits=128, depth=512, ports=2, memory_mm2=0.02},"
    technology = load(OWN.replace("macros = [", f"macros = [{dual}"))
    blocks = estimate(load_design("ref-t32", {"memory.result_ram": "dual-port"}), technology).blocks
    assert next(b.area for b in blocks if b.name == "result0") == {"memory_mm2": 4 * 0.02}


def test_a_design_is_no_faster_than_its_matrix_unit_alone():
    narrow = columns(INPUTS / "no_dsp.toml", "ref-t64", {"matrix.multiplier_bits": 5})
    assert 120 < narrow["frequency_mhz"] <= 130 and narrow["dsp"] == 0
    assert columns(INPUTS / "no_dsp.toml")["frequency_mhz"] == 168


@pytest.mark.parametrize(
    ("name", "column", "then"), [("xcup", "lut", 51_155), ("osu018", "logic_mm2", 10.681104)]
)
def test_a_characterised_file_of_the_last_release_keeps_its_areas(root, name, column, then):
    ours = columns(root / f"tests/stored/0.1.0-second/characterised-{name}.toml", "ref-t32")
    assert ours[column] == pytest.approx(then, rel=1e-6)
    bundled = columns("osu018" if name == "osu018" else "ultrascale-yosys", "ref-t32")
    # The file has only Keccak's delay as one block, which is less than its period when timed whole.
    assert ours["frequency_mhz"] == pytest.approx(bundled["frequency_mhz"], rel=0.2)
