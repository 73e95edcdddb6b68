"""Presets, design files, `extends`, overrides, and the errors of each."""

import os
import pickle
import runpy
import subprocess
import sys

import pytest

from frodosim import DesignError, load_design
from frodosim.design.design_files import MAX_EXTENDS_DEPTH, preset_names

FAST = 'extends = "dls26-t64"\ndescription = "Café"\n\n[aes]\ncores = 2\nfeed = "streaming"\n'


@pytest.fixture
def write(tmp_path):
    def write(content, name="mine.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize(("lanes", "unroll"), [(16, 1), (32, 2), (64, 3)])
def test_the_papers_presets_differ_from_the_defaults_only_in_lanes_and_unroll(write, lanes, unroll):
    changes = {"matrix.lanes": lanes, "shake.unroll": unroll}
    assert load_design(f"DLS26-T{lanes}") == load_design(write(""), changes)


def test_a_file_overrides_its_parent_and_overrides_override_the_file(write):
    write(FAST, "parents/fast.toml")
    write('extends = "fast.toml"\naes.cores = 3\nmatrix.lanes = 8', "parents/middle.toml")
    design = load_design(write('extends = "parents/middle.toml"'), {"matrix.lanes": 24})
    names = ("shake.unroll", "aes.feed", "aes.cores", "matrix.lanes")
    assert [design[name] for name in names] == [3, "streaming", 3, 24]
    assert design.label == "mine (matrix.lanes=24)"


def test_only_the_finished_design_need_be_valid(write):
    path = write("matrix.adder_stages = 6")
    assert load_design(path, {"matrix.lanes": 64})["matrix.adder_stages"] == 6
    with pytest.raises(DesignError, match=r"mine\.toml: .*adder_stages"):
        load_design(path)


@pytest.mark.parametrize("name", preset_names())
def test_what_show_prints_loads_again(cli, write, name):
    shown = load_design(write(cli("show", name).out))
    assert (shown, shown.description) == (load_design(name), load_design(name).description)


def test_show_keeps_auto_and_any_description(cli, write):
    text = cli("show", write(r'description = "\"<b>\\ \u001b[31m\n😀 \u009b"')).out
    assert 'block_cycles = "auto"' in text
    assert not {"\x1b", "\x9b"} & set(text)
    assert load_design(write(text)).description == '"<b>\\ \x1b[31m\n😀 \x9b'


def test_show_writes_utf_8_in_any_locale(write):
    command = [sys.executable, "-m", "frodosim", "show", write('description = "Güneysu"')]
    shown = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "Güneysu".encode() in shown


def test_an_empty_file_is_the_default_design_and_reports_say_so(cli, write):
    assert "sets nothing, so this is dls26-t16" in cli("run", write("")).out


def test_designs_lists_every_preset(cli):
    listed = [design["name"] for design in cli("designs", "--json").json["designs"]]
    assert listed[listed.index("dls26-t16") :][:3] == ["dls26-t16", "dls26-t32", "dls26-t64"]
    assert all(name in cli("designs").out for name in listed)


def test_set_reads_every_kind_of_knob(cli):
    settings = (
        "matrix.lanes = 24",
        "aes.feed=Streaming",
        "schedule.rehash_pk=False",
        "sampler.lanes=auto",
        "supports.parameter_sets=frodokem-976-aes,FrodoKEM-640-AES",
    )
    knobs = cli("show", "dls26-t16", "--json", *(f"--set={each}" for each in settings)).json[
        "knobs"
    ]
    assert [knobs[each.partition("=")[0].strip()] for each in settings] == [
        *(24, "streaming", False, "auto"),
        ["FrodoKEM-640-AES", "FrodoKEM-976-AES"],
    ]


@pytest.mark.parametrize(
    "content",
    [
        FAST.encode("utf-8-sig"),
        FAST.encode("utf-16"),
        FAST.encode("utf-16-be"),
        FAST.encode("cp1252"),
        FAST.replace("\n", "\r\n"),
        FAST.replace("\n", "\r"),
        FAST.replace(" = ", "\xa0=\xa0"),
        FAST.replace("[aes]", "[AES]").replace("streaming", "Streaming"),
        FAST.replace("= 2", '= "2"'),
        "format = 1\n" + FAST,
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, content):
    design = load_design(write(content))
    assert design == load_design("dls26-t64", {"aes.cores": 2, "aes.feed": "streaming"})
    assert design.description == "Café"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[matrix]\nlane = 3", "unknown key matrix.lane. Did you mean matrix.lanes?"),
        ("unroll = 3", "Did you mean shake.unroll?"),
        ('extend = "dls26-t16"', "Did you mean extends?"),
        ("[matrx]", "unknown key matrx"),
        ("shake.unroll = 5", "shake.unroll"),
        ("matrix.lanes = 0", "512"),
        ("matrix.lanes = 99999999999999999999999", "512"),
        ("matrix.lanes = true", "matrix.lanes"),
        ("matrix.lanes = 2.5", "matrix.lanes"),
        ("matrix.lanes = nan", "matrix.lanes"),
        ("matrix.lanes = [1, 2]", "matrix.lanes"),
        ('matrix.lanes = 2\n"matrix.lanes" = 3', "given twice"),
        ('aes.feed = "fast"', "streaming"),
        ("aes.feed = streaming", "Put text in quotes."),
        ("aes.feed = “streaming”", "straight quotes"),
        ("supports.parameter_sets = []", "supports.parameter_sets"),
        ('supports.parameter_sets = ["FrodoKEM-512-AES"]', "unknown parameter set"),
        ('[aes]\nextends = "dls26-t64"', "before the first [section]"),
        ('extends = "dls26-t61"', "unknown design"),
        ('extends = "gone.toml"', "no design file"),
        ('extends = "\\u0000"', "unknown design"),
        ('extends = "./mine.toml"', "circular: mine.toml → mine.toml"),
        ("extends = 3", "extends must be text"),
        ("format = 2", "reads format 1"),
        (b"\x7fELF\0\0\0\1", "is a program"),
    ],
)
def test_a_bad_file_gets_one_message_with_its_name_and_the_cause(cli, write, content, message):
    status, out, err = cli("show", write(content))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "mine.toml" in err
    assert message in err


def test_an_error_names_the_file_that_set_the_knob(write):
    write("shake.unroll = 5", "parent.toml")
    with pytest.raises(DesignError, match=r"parent\.toml: shake\.unroll"):
        load_design(write('extends = "parent.toml"\nmatrix.lanes = 8'))


def test_extends_may_be_as_deep_as_its_limit_and_no_deeper(write):
    chain = [write("matrix.lanes = 7", "0.toml")]
    for depth in range(1, MAX_EXTENDS_DEPTH + 2):
        chain.append(write(f'extends = "{depth - 1}.toml"', f"{depth}.toml"))
    assert load_design(chain[-2])["matrix.lanes"] == 7
    with pytest.raises(DesignError, match="limit of 64"):
        load_design(chain[-1])


def test_a_design_cannot_be_changed_and_survives_pickling():
    design = load_design("dls26-t32", {"aes": {"cores": 2}})
    design["supports.parameter_sets"].clear()
    design.knobs["supports.parameter_sets"].clear()
    assert design.replace({"aes.cores": 3}) != design
    copy = pickle.loads(pickle.dumps(design))
    assert {design: "found"}[copy] == "found"
    assert (copy.label, len(copy["supports.parameter_sets"])) == ("dls26-t32 (aes.cores=2)", 12)


def test_the_knob_reference_is_current(root):
    page = runpy.run_path(str(root / "tools" / "knob_reference.py"))["page"]()
    assert (root / "docs" / "knobs.md").read_text() == page, "run tools/knob_reference.py"
