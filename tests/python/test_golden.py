"""`run --dump`: the files hold the right values, in a layout that a Verilog simulator reads."""

import hashlib
import json
import shutil
import subprocess

import pytest

# Record 0 of FrodoKEM-640-AES, from an implementation that ends in the official answer.
SEED_A = "a3b0d78801479de0f67b9cd5bcca3d43"
SHARED_SECRET = "ee5ba8cebb0b41e9030ca1fbc3beadb9"
A_BEGINS = [20996, 1919, 31689, 30170, 31785, 15499, 1672, 10328]
S_BEGINS = [3, 1, 32763, 0, 4, 5, 32767, 32765]
B_BEGINS = [4421, 24538, 30480, 11058, 28507, 6077, 7449, 7756]
C_BEGINS = [22115, 13701, 16906, 21230, 28048, 27996, 3086, 11429]
AES = ("--parameter-set", "FrodoKEM-640-AES")


@pytest.fixture
def dump(cli, tmp_path):
    def run(*words):
        ran = cli("run", "dls26-t64", "--dump", tmp_path, *words)
        assert ran.status == 0, ran.err
        return json.loads((tmp_path / "manifest.json").read_text())

    return run


def first_elements(path):
    word = int(path.read_text().split()[0][-32:], 16)
    return [word >> 16 * lane & 0x7FFF for lane in range(8)]


def simulate(root, folder):
    if not shutil.which("iverilog"):
        pytest.skip("needs Icarus Verilog")
    source = root / "tests/verilog/golden_tb.v"
    subprocess.run(["iverilog", "-o", "tb", source], cwd=folder, check=True)
    return subprocess.run(["vvp", "tb"], cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--set", "matrix.lanes=24"],
        ["--set", "matrix.lanes=24", "--set", "matrix.packing=padded"],
        ["--set", "matrix.encaps_lanes=48", "--parameter-set", "eFrodoKEM-976-AES"],
    ],
    ids=["whole words", "rows share words", "padded", "fewer lanes"],
)
def test_icarus_recomputes_the_product_from_the_dump(dump, root, tmp_path, words):
    dump(*words)
    assert simulate(root, tmp_path) == "0 of 16 entries wrong\n"


def test_the_testbench_notices_lanes_in_the_other_order(dump, root, tmp_path):
    dump()
    words = (tmp_path / "a.hex").read_text().split()
    flipped = ("".join(w[i - 4 : i] for i in range(len(w), 0, -4)) + "\n" for w in words)
    (tmp_path / "a.hex").write_text("".join(flipped))
    assert simulate(root, tmp_path) == "16 of 16 entries wrong\n"


def test_key_generation_dumps_the_known_values(dump, tmp_path):
    dump(*AES, "--operation", "keygen")
    assert "".join((tmp_path / "registers/seed_a.hex").read_text().split()) == SEED_A
    assert first_elements(tmp_path / "a.hex") == A_BEGINS
    assert first_elements(tmp_path / "02_sample/s.hex") == S_BEGINS
    assert first_elements(tmp_path / "03_multiply_a/result0.hex") == B_BEGINS


def test_decapsulation_dumps_every_phase_and_lists_every_file(dump, tmp_path):
    manifest = dump(*AES, "--operation", "decaps")
    assert "".join((tmp_path / "outputs/ss.hex").read_text().split()) == SHARED_SECRET
    assert first_elements(tmp_path / "06_multiply_b/result0.hex") == C_BEGINS
    files = manifest["files"]
    assert {each["phase"] for each in files if "phase" in each} == {"start", *manifest["phases"]}
    assert {tmp_path / each["path"] for each in files} == set(tmp_path.rglob("*.hex"))
    for each in files:
        lengths = [4 * len(line) for line in (tmp_path / each["path"]).read_text().split()]
        assert lengths == [each["width_bits"]] * each["words"]


def test_a_row_of_a_is_shake_of_its_number_and_the_seed(dump, tmp_path):
    dump("--set", "rows.buffers=0", "--set", "schedule.s_rows_per_pass=4")
    seed = bytes.fromhex((tmp_path / "registers/seed_a.hex").read_text())
    row = b"".join(bytes.fromhex(w)[::-1] for w in (tmp_path / "a.hex").read_text().split()[-10:])
    assert row == hashlib.shake_128((639).to_bytes(2, "little") + seed).digest(1280)


def test_every_file_fits_its_memory_when_an_operation_uses_fewer_lanes(dump):
    files = dump("--set", "matrix.encaps_lanes=24", "--set", "rows.buffers=1")["files"]
    assert [each["path"] for each in files if each["words"] > each.get("depth", 1 << 20)] == []


def test_a_padded_row_carries_its_zeros(dump, tmp_path):
    dump("--set", "matrix.lanes=100", "--set", "matrix.packing=padded")
    # A row's seventh word has 40 elements and 60 zeros.
    for path in ("03_sample/s.hex", "04_multiply_a/row_buffer0.hex", "05_multiply_b/b_prime.hex"):
        assert {word[:240] for word in (tmp_path / path).read_text().split()[6::7]} == {"0" * 240}


def test_a_second_dump_replaces_the_first_and_nothing_else(dump, tmp_path):
    dump("--operation", "decaps")
    (tmp_path / "inputs/mine.hex").write_text("00\n")
    files = {tmp_path / each["path"] for each in dump("--operation", "keygen")["files"]}
    assert set(tmp_path.rglob("*.hex")) == files | {tmp_path / "inputs/mine.hex"}
    assert not (tmp_path / "01_decrypt").exists()


@pytest.mark.parametrize("text", ['{"name": "my app"}', "[]", "not JSON"])
def test_another_programs_manifest_is_left_alone(cli, tmp_path, text):
    (tmp_path / "manifest.json").write_text(text)
    ran = cli("run", "dls26-t64", "--dump", tmp_path)
    assert (ran.status, "Choose another folder" in ran.err) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_a_dump_of_real_keys_is_private(dump, tmp_path):
    dump("--out", tmp_path / "keys")
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("*.hex")} == {0o600}
