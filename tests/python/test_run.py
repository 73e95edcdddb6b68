"""The `run` command: its report, the user's own bytes, and how it says that they were checked."""

import hashlib

import pytest

import frodosim
from frodosim.simulation.checked import run_checked
from frodosim.simulation.drbg import known_randomness

SET = "FrodoKEM-640-AES"
SECRETS = ["ee5ba8cebb0b41e9030ca1fbc3beadb9", "42ee40211952277a40d6ac097897ebee"]  # official


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: cli("run", "dls26-t16", "--parameter-set", SET, *line.split())


@pytest.fixture
def known(run, tmp_path):
    """Record 0 as k/pk.bin, k/sk.bin, k/ct.bin and k/ss.bin."""
    assert run("--record 0 --out k").status == 0
    return {path.stem: path.read_bytes() for path in (tmp_path / "k").iterdir()}


def test_a_design_alone_gives_the_answer_and_then_the_reasons(cli):
    ran = cli("run", "dls26-t16")
    cycles = run_checked("dls26-t16", "FrodoKEM-640-SHAKE")["encaps"].cycles
    assert ran.out.startswith(f"dls26-t16 · FrodoKEM-640-SHAKE · encaps    {cycles:,} cycles")
    order = ["matrix.lanes = 32", "match the known answer", "multiply_a", "transfer cycles"]
    order += ["row_wait", "distributor0", "row_buffer0", "LUTs", "Idealised: shake.absorb"]
    places = [ran.out.index(text) for text in order]
    assert (places, ran.status, ran.err) == (sorted(places), 0, "")


def test_the_default_set_is_one_that_the_design_supports(cli):
    ran = cli("run", "dls26-t64", "--set", "supports.parameter_sets=eFrodoKEM-976-AES", "--json")
    assert ran.json["parameter_set"] == "eFrodoKEM-976-AES"


@pytest.mark.parametrize("operation", ["keygen", "encaps", "decaps"])
def test_json_has_the_fields_of_a_result(run, operation):
    report = run(f"--operation {operation} --json").json
    result = run_checked("dls26-t16", SET)[operation]
    for field in ("cycles", "phases", "mac_cycles", "stalls", "utilization"):
        assert report[field] == getattr(result, field)
    for field in ("pk", "sk", "ct", "ss"):
        assert report.get(field, "") == getattr(result, field).hex()
    assert (report["check"], report["rejected"]) == ("known_answer", False)


def test_time_follows_the_technology_and_transfers_stay_apart(run):
    fpga, asic = run("--json").json, run("--json --technology nangate45").json
    assert fpga["time_ms"] == pytest.approx(1.12, abs=0.01)  # DLS26, Table 5
    assert asic["time_ms"] < fpga["time_ms"]
    assert "area_mm2" in asic["cost"]
    wide = run("--json --set bus.width_bits=256").json
    assert wide["cycles"] == fpga["cycles"]
    assert 0 < wide["transfer_cycles"] < fpga["transfer_cycles"] / 4


def test_what_if_is_a_simulation_of_the_advice(run):
    tried = run("--json").json["what_if"][0]
    design = frodosim.load_design("dls26-t16", tried["changes"])
    assert tried["cycles"] == run_checked(design, SET)["encaps"].cycles


def test_a_change_that_relieves_two_limits_is_tried_once(cli):
    tried = cli("run", "umvm25", "--operation", "keygen", "--json").json["what_if"]
    assert [each["changes"] for each in tried].count({"shake.block_cycles": "auto"}) == 1


def test_a_record_gives_its_official_secret(run):
    assert [run(f"--record {n} --json").json["ss"] for n in (0, 1)] == SECRETS


def test_keys_made_by_one_command_serve_the_next(run, tmp_path):
    assert run("--operation KeyGen --out alice --json").json["check"] == "other_party"
    assert run("--pk alice/pk.bin --out bob --json").json["check"] == "none"
    got = run("--sk alice/sk.bin --ct bob/ct.bin")
    assert f"ss = {(tmp_path / 'bob/ss.bin').read_bytes().hex()}" in got.out
    assert "not checked" in got.out
    assert sorted(path.name for path in (tmp_path / "bob").iterdir()) == ["ct.bin", "ss.bin"]


def test_written_keys_are_fresh_and_private_and_never_overwritten(run, tmp_path):
    run("--out a"), run("--out b")
    secret_key = (tmp_path / "a/sk.bin").read_bytes()
    assert secret_key != (tmp_path / "b/sk.bin").read_bytes()
    assert {(tmp_path / f"a/{name}.bin").stat().st_mode & 0o777 for name in ("sk", "ss")} == {0o600}
    before = {path: path.read_bytes() for path in (tmp_path / "a").iterdir()}
    assert "holds another secret key" in run("--out a").err
    assert {path: path.read_bytes() for path in before} == before


def test_hex_reads_like_raw_bytes(run, known, tmp_path):
    (tmp_path / "pk.txt").write_text(f"pk = {known['pk'].hex().upper()}\r\n", encoding="utf-8-sig")
    (tmp_path / "u.txt").write_text(known_randomness(SET).encaps.hex(" "))
    report = run("--pk pk.txt --randomness u.txt --sk k/sk.bin --json").json
    assert (report["ss"], report["check"]) == (SECRETS[0], "other_party")


def test_a_damaged_ciphertext_is_reported_as_rejected(run, known, tmp_path):
    damaged = bytes([known["ct"][0] ^ 1]) + known["ct"][1:]
    (tmp_path / "ct").write_bytes(damaged)
    report = run("--ct ct --record 0 --json").json
    assert report["ss"] == hashlib.shake_128(damaged + known["sk"][:16]).hexdigest(16)
    assert (report["rejected"], report["check"]) == (True, "none")


def test_a_key_of_another_set_fails_the_check(run, known):
    ran = run("--sk k/sk.bin --parameter-set FrodoKEM-640-SHAKE --out x")
    assert (ran.status, ran.out, "secrets differ" in ran.err) == (1, "", True)


def test_every_caveat_is_said_and_the_description_stays_text(cli, tmp_path):
    (tmp_path / "odd.toml").write_text(
        'description = "[b]mine\\u001b[2J"\ngenerator.kind = "trivium"\n'
        "aes.cores = 2\nsampler.lanes = 99\n"
    )
    out = " ".join(cli("run", tmp_path / "odd.toml").out.split())
    for text in (
        "[b]mine\\x1b[2J",
        "outside the standard, so no known answer applies",
        "other party's secret, which matches",
        "Nonstandard: generator.kind",
        "Calibrated: matrix.row_gap_cycles",
        "Capped: sampler.lanes",
        "Unused: aes.cores",
    ):
        assert text in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--pk k/ct.bin", "holds 9,752 bytes, but the pk of FrodoKEM-640-AES encaps has 9,616"),
        ("--pk missing", "cannot read missing"),
        ("--ct k/ct.bin", "add --sk"),
        ("--operation keygen --pk k/pk.bin", "keygen takes no --pk"),
        ("--pk other/pk.bin --sk k/sk.bin", "not a pair"),
        ("--record 100", "from 0 to 99"),
        ("--operation sign", "unknown operation"),
        ("--technology nangate", "nangate45"),
        ("--out k/pk.bin", "not a folder"),
    ],
)
def test_bad_input_gets_one_message(run, known, line, message):
    run("--record 1 --out other")
    ran = run(line)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_a_key_needs_its_parameter_set(cli, known):
    assert "add --parameter-set" in cli("run", "dls26-t16", "--pk", "k/pk.bin").err


@pytest.mark.parametrize("command", ["run", "compare"])
def test_a_masked_design_is_told_what_is_left_unmasked(cli, command):
    masked = cli(command, "dls26-t16", "--set", "matrix.masked_decrypt=true").out
    assert "B′S only. Keccak, the sampler, decode and compare are not" in " ".join(masked.split())
    assert "Masking" not in cli(command, "dls26-t16").out


def test_the_report_says_whether_the_reference_rtl_builds_the_design(cli):
    assert cli("run", "ref-t16", "--json").json["buildable"]
    assert "reference RTL builds this design" in cli("run", "ref-t16").out
    assert "--set shake.absorb=blocking" in " ".join(cli("run", "dls26-t16").out.split())


def test_energy_is_shown_by_block_and_an_unused_core_only_idles(cli):
    document = cli("run", "dls26-t16", "--technology", "nangate45", "--json").json
    parts = [uj for block in document["energy"].values() for uj in block.values()]
    assert sum(parts) == pytest.approx(document["energy_uj"])
    assert document["energy"]["aes"]["active_uj"] == 0 < document["energy"]["shake"]["active_uj"]
    assert "DLS26, Table 4" in " ".join(cli("run", "dls26-t16").out.split())


def test_a_clock_that_the_design_cannot_meet_is_said_not_to_fit(cli):
    assert (
        "Does not fit: the design is given 900 MHz"
        in cli("run", "ref-t16", "--set", "clock.mhz=900").out
    )


@pytest.mark.parametrize("page", ["README.md", "docs/exploring.md"])
def test_the_report_that_a_page_shows_is_the_one_printed(cli, root, page):
    shown = (root / page).read_text().split("$ ./run run ")[1].partition("```")[0].splitlines()
    printed = cli("run", *shown[0].split()[:3]).out.splitlines()
    assert len(shown) > 5 and set(shown[1:]) <= set(printed)
