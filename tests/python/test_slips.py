"""Ordinary slips with names and arguments: each is refused at once, and costs the user no file."""

import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

import frodosim
from frodosim import costs, kat, vp
from frodosim.errors import DesignError, InputError
from frodosim.explorer.spec import load_spec
from frodosim.files import read_text, write_atomic
from frodosim.files.tables import read_table
from frodosim.simulation import checked
from frodosim.vp.programs import find_program

SET = "FrodoKEM-640-AES"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "line",
    [
        "kat dls26-t16 --count 1 --out",
        "study adders --out",
        "vp --copy-kit",
        "run dls26-t16 --dump",
        "compare dls26-t16 --operation",
        "sweep adders --out o --scheduler",
    ],
)
def test_an_unset_shell_variable_is_refused(cli, tmp_path, line):
    ran = cli(*line.split(), "")
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert f"{line.split()[-1]}: it is empty" in ran.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("vp my.elf --log-registers ./my.elf", "also uses it"),
        ("vp --entropy my.elf --log-registers link", "also uses it"),
        ("vp --log-registers a.json --trace a.json", "also uses it"),
        ("vp --trace a.vcd --trace a.png", "give --trace once"),
        ("vp --log-registers .", "is a directory"),
        ("vp --trace my.elf/a.vcd", "my.elf is not a folder"),
        ("regress my.elf --junit link", "also uses it"),
        ("regress --equations my.elf --junit my.elf", "also uses it"),
        ("study adders --out my.elf", "my.elf is not a folder"),
    ],
)
def test_a_bad_output_is_refused_before_the_work(cli, tmp_path, line, message):
    shutil.copy(find_program("kem"), "my.elf")
    (tmp_path / "link").symlink_to("my.elf")
    ran = cli(*line.split())
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err
    assert (tmp_path / "my.elf").read_bytes() == find_program("kem").read_bytes()


def test_a_sweep_does_not_replace_its_own_base(tmp_path):
    write_atomic("out/best.toml", "matrix.lanes = 24")
    write_atomic("mine.toml", 'extends = "out/best.toml"')
    with pytest.raises(InputError, match="which this sweep would replace"):
        frodosim.sweep({"base": "mine.toml"}, out=tmp_path / "out")


def test_a_read_only_file_is_kept(tmp_path, monkeypatch):
    write_atomic("kept.csv", "old")
    (tmp_path / "kept.csv").chmod(0o444)
    if os.geteuid() == 0:  # root may write anything
        monkeypatch.setattr(os, "access", lambda path, mode: path.stat().st_mode & 0o200)
    with pytest.raises(InputError, match="permission denied"):
        write_atomic("kept.csv", "new")
    assert read_text("kept.csv") == "old"


def test_empty_rows_under_a_table_count_against_no_limit():
    write_atomic("sheet.csv", "a,b\n1,2;\n" + ",\n" * 1_048_574)
    assert [row.cells for row in read_table("sheet.csv").rows] == [{"a": "1", "b": "2;"}]
    write_atomic("gap.csv", "a,b\n" + "\n" * 1_000_000 + "1,2\n")
    with pytest.raises(InputError, match="limit of 1,000,000 lines"):
        read_table("gap.csv")


def test_a_tilde_that_names_no_user_is_part_of_the_name(cli, tmp_path):
    assert cli("run", "dls26-t16", "--out", "~keys").status == 0
    assert (tmp_path / "~keys" / "ct.bin").is_file()
    write_atomic("~old.csv", "text")
    assert read_text("~old.csv") == (tmp_path / "~old.csv").read_text() == "text"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: frodosim.load_design("dls26-t16").replace([1]), "must be a mapping"),
        (lambda: frodosim.Accelerator("dls26-t16", SET).keygen(recording=True), "Recording"),
        (lambda: checked.run_checked("dls26-t16", SET, count=-1), "count must be"),
        (lambda: kat.make_file("dls26-t16", SET, 1.5), "whole number"),
        (lambda: kat.check_file("dls26-t16", None), "None is not the name of a file"),
        (lambda: frodosim.sweep("adders", out=3), "3 is not the name of a file"),
        (lambda: frodosim.sweep("adders", scheduler=""), "address is empty"),
        (lambda: frodosim.sweep("adders", max_points=0), "max_points"),
        (lambda: load_spec({"axes": {"matrix.lanes": range(10**30)}}), "1 to 512"),
        (lambda: load_spec({"axes": {"matrix.adder": {"from": 0, "to": 1}}}), "cannot be a range"),
        (lambda: vp.run(max_cycles="5"), "max_cycles"),
        (lambda: vp.run(entropy=5), "entropy must be bytes"),
        (lambda: vp.run(gdb=-1), "port"),
        (lambda: vp.run(inject=[1]), "unknown fault"),
        (lambda: vp.Peripheral().write_memory(vp.Peripheral.RAM, 5), "must be bytes, not int"),
        (lambda: vp.Peripheral().write("CONFIG", 1.5), "whole number"),
        (lambda: vp.Peripheral().advance(float("nan")), "whole number"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises((InputError, DesignError), match=message):
        call()


def test_numbers_may_be_numpys_or_floats_and_one_name_needs_no_list():
    device = vp.Peripheral()
    device.advance(1e6)
    device.advance(np.int64(2))
    assert device.cycle == 1_000_002
    assert load_spec({"weights": {"decaps": np.int64(9)}}).weights["decaps"] == 9
    assert list(checked.run_checked("dls26-t16", SET, "keygen")) == ["keygen"]
    assert costs.estimate("dls26-t64", "zynq-ultrascale").columns()["core_lut"] == 27_835


def test_closed_streams_are_no_fault():
    line = ["sh", "-c", '"$0" -m frodosim designs >&- 2>&-', sys.executable]
    assert subprocess.run(line).returncode == 0


def test_ctrl_c_while_the_program_loads_is_no_traceback():
    script = (
        "import signal, sys, frodosim.__main__;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "sys.addaudithook(lambda event, about: event == 'import' and about[0] == 'frodosim.cli'"
        " and signal.raise_signal(signal.SIGINT));"
        "frodosim.__main__.main()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, b"")


def test_a_table_or_a_dump_may_begin_with_a_tilde_that_names_no_user(cli, tmp_path):
    (tmp_path / "~counts.csv").write_text(
        f"design,parameter_set,operation,cycles\ndls26-t64,{SET},keygen,1\n"
    )
    assert cli("regress", "~counts.csv").status == 1
    assert cli("run", "dls26-t64", "--dump", "~golden").status == 0
    assert (tmp_path / "~golden" / "a.hex").exists()
