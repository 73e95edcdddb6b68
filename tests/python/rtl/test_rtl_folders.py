"""A folder from `frodosim rtl`: writing it again, and building it."""

import re
import shutil
import subprocess
import tempfile

import pytest

from frodosim.errors import InputError
from frodosim.rtl import verilator, write_rtl


def test_an_edited_file_is_replaced_only_by_force(cli, tmp_path):
    assert cli("rtl", "ref-t16", "--out", tmp_path).status == 0
    assert cli("rtl", "ref-t32", "--out", tmp_path, "--operation=keygen").status == 0
    assert re.search(r"LANES += 32,", (tmp_path / "frodo_accelerator.sv").read_text())
    (tmp_path / "sampler.sv").write_text("// mine")
    refused = cli("rtl", "ref-t16", "--out", tmp_path)
    assert (refused.status, (tmp_path / "sampler.sv").read_text()) == (2, "// mine")
    assert "sampler.sv is not as frodosim wrote it" in refused.err
    assert cli("rtl", "ref-t16", "--out", tmp_path, "--force").status == 0


def test_a_folder_holds_the_last_runs_vectors_and_the_users_files(cli, tmp_path):
    for words in ([], ["--operation=keygen"], ["--record=1"]):
        assert cli("rtl", "ref-t16", "--out", tmp_path, *words).status == 0
    assert {path.name for path in tmp_path.glob("vectors/outputs/*")} == {"ct.hex", "ss.hex"}
    (tmp_path / "vectors/outputs/ct.hex").write_text("mine")
    assert cli("rtl", "ref-t16", "--out", tmp_path, "--operation=keygen").status == 0
    assert (tmp_path / "vectors/outputs/ct.hex").read_text() == "mine"


def test_an_earlier_releases_log_is_read_and_its_folder_brought_up_to_date(cli, root, tmp_path):
    shutil.unpack_archive(root / "tests/stored/0.1.0-second/rtl.tar.xz", tmp_path)
    ignored = [f"--ignore=row_buffer{i}" for i in (0, 1)]
    ran = cli("lockstep", "ref-t16", tmp_path / "log.csv", "--operation=keygen", *ignored, "--json")
    assert (ran.status, ran.json["rtl_cycles"]) == (0, ran.json["model_cycles"])
    assert cli("rtl", "ref-t16", "--out", tmp_path / "rtl").status == 0
    assert not (tmp_path / "rtl/leaf").exists()


def test_rtl_that_does_not_build_is_refused_with_verilators_message(cli, tmp_path):
    write_rtl("ref-t16", tmp_path)
    (tmp_path / "sampler.sv").write_text("module sampler(;")
    ran = cli("lockstep", "ref-t16", "--rtl", tmp_path, "--operation=keygen")
    assert ran.status == 2
    assert "sampler.sv:1" in ran.err


def test_a_changed_header_is_built_again_even_among_spaces(monkeypatch, tmp_path):
    (folder := tmp_path / "my rtl").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    (folder / "testbench.f").write_text("# mine\ntb.sv\n")
    (folder / "tb.sv").write_text(
        f'`include "{tmp_path}/value.vh"\n'
        "module frodo_tb; initial begin $display(`VALUE); $finish; end endmodule\n"
    )
    (tmp_path / "value.vh").write_text('`define VALUE "first"\n')
    assert subprocess.check_output([verilator.build(folder)], text=True).split()[0] == "first"
    (tmp_path / "value.vh").write_text("`define VALUE undeclared\n")
    with pytest.raises(InputError, match=r"tb\.sv:2.*undeclared"):
        verilator.build(folder)


@pytest.mark.parametrize(
    ("version", "reason"),
    [(None, "apt install verilator"), ("Verilator 4.038 2020-07-11", "needs Verilator 5")],
)
def test_a_missing_or_old_verilator_is_named_in_a_line(cli, monkeypatch, tmp_path, version, reason):
    if version:
        (tmp_path / "verilator").write_text(f"#!/bin/sh\necho {version}\n")
        (tmp_path / "verilator").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    ran = cli("lockstep", "ref-t16", "--operation=keygen")
    assert ran.status == 2
    assert reason in ran.err
    assert len(ran.err) < 120
