"""No command replaces a file that it did not write, unless it is told to."""

import re
import shutil
from pathlib import Path

import pytest

import frodosim
from frodosim import InputError
from frodosim.files import write_atomic

MINE = "my own work\n"
SET = "--parameter-set=FrodoKEM-640-AES"
SPEC = 'parameter_sets = "FrodoKEM-640-AES"\noperations = "encaps"\naxes.matrix.lanes = [64]'
WRITERS = {
    "k/ct.bin": f"run dls26-t64 {SET} --record=0 --out=k",
    "k/sk.bin": f"run dls26-t64 {SET} --record=0 --out=k",
    "d/outputs/sk.hex": f"run dls26-t64 {SET} --operation=keygen --dump=d",
    "t.json": f"run dls26-t64 {SET} --trace=t.json",
    "t.vcd": f"run dls26-t64 {SET} --trace=t.vcd --window=0:50",
    "k/FrodoKEM-640-AES.rsp": f"kat dls26-t64 {SET} --count=1 --out=k",
    "j.xml": f"regress --design=dls26-t64 {SET} --junit=j.xml",
    "r/design.toml": f"rtl ref-t16 {SET} --out=r",
    "s.csv": "serve dls26-t64 --rate=500 --requests=200 --trace=s.csv",
    "p/hokg18.csv": "reproduce hokg18 --out=p",
    "kit/link.ld": "vp --copy-kit=kit",
}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", WRITERS)
def test_a_users_file_is_replaced_only_by_force(cli, name):
    path, words = Path(name), WRITERS[name].split()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(MINE)
    refused = cli(*words)
    assert refused.status == 2 and name in refused.err and "--force" in refused.err
    assert files() == {path: MINE.encode()}
    assert cli(*words, "--force").status == 0
    assert path.read_bytes() != MINE.encode()


def test_its_own_file_is_replaced_until_it_is_edited():
    write_atomic("f", "first")
    write_atomic("f", "second")
    Path("f").write_text("edited")
    write_atomic("f", "edited")  # which loses nothing
    Path("f").write_text(MINE)
    with pytest.raises(InputError, match="edited since"):
        write_atomic("f", "third")
    with frodosim.overwriting():
        write_atomic("f", "third")
    Path("f").write_text(MINE)  # as from version control
    with pytest.raises(InputError):
        write_atomic("f", "fourth")


def test_without_a_cache_it_writes_and_replaces_nothing(monkeypatch):
    Path("cache").touch()
    monkeypatch.setenv("FRODOSIM_CACHE", "cache")
    write_atomic("f", "first")
    with pytest.raises(InputError, match="--force"):
        write_atomic("f", "second")


def test_a_dump_is_replaced_where_it_was_moved_to_but_not_once_it_is_edited(cli):
    dump = "run", "dls26-t64", SET, "--dump"
    assert cli(*dump, "d", "--operation=keygen").status == 0
    shutil.copytree("d", "moved")
    assert cli(*dump, "moved", "--operation=encaps").status == 0
    assert not Path("moved/outputs/sk.hex").exists()
    Path("d/outputs/sk.hex").write_text(MINE)
    before = files()
    assert cli(*dump, "d", "--operation=encaps").status == 2
    assert files() == before


def test_a_dump_does_not_remove_the_key_that_it_was_given(cli):
    dump = "run", "dls26-t64", SET, "--dump=d"
    assert cli(*dump, "--operation=keygen").status == 0
    assert "also uses it" in cli(*dump, "--operation=encaps", "--sk=d/outputs/sk.hex").err
    assert Path("d/outputs/sk.hex").exists()


def test_a_sweep_keeps_a_recommended_design_that_was_edited(cli):
    Path("spec.toml").write_text(SPEC)
    assert cli("sweep", "spec.toml", "--out=s", "--jobs=1").status == 0
    Path("s/best.toml").write_text(MINE)
    Path("spec.toml").write_text(SPEC.replace("64]", "32]"))
    before = files()
    assert "best.toml" in cli("sweep", "spec.toml", "--out=s", "--jobs=1").err
    assert files() == before


def test_only_the_commands_own_scratch_files_bypass_the_check(root):
    """A new way of writing must go through frodosim.files, or be listed here with its reason."""
    scratch = ("files/", "bench/", "characterize/", "rtl/verilator.py")
    direct = r"\.write_(text|bytes)\(|\.to_csv\(|\.savefig\(|shutil\.(copy|move)"
    package = root / "explore/frodosim"
    sources = {p.relative_to(package).as_posix(): p.read_text() for p in package.rglob("*.py")}
    writers = [name for name, text in sources.items() if re.search(direct, text)]
    assert [name for name in writers if not name.startswith(scratch)] == []
