"""The reference RTL under Verilator: its bytes, each of its writes and its total."""

import re
import subprocess

import pytest

from frodosim import _core, load_design
from frodosim.rtl import lockstep, verilator, write_rtl
from frodosim.rtl.checking import check_trial
from frodosim.rtl.drawing import draw_design
from frodosim.rtl.sources import design_sources, known_trial
from frodosim.simulation.checked import known_rows
from frodosim.simulation.trial import run_trial
from frodosim.traces.write_log import model_writes

PRESETS = ("ref-t16", "ref-t32", "ref-t64")
SETS = [each.name for each in _core.parameter_sets()]
RANDOM_DESIGNS = 20


def assert_in_step(verdict):
    """The testbench has also checked the output bytes, which the model took from a known answer."""
    assert verdict.first_difference is None
    assert verdict.rtl_cycles == verdict.model_cycles
    assert verdict.writes > 3000
    assert verdict.notes == []


def rejection(design, name, case):
    """A decapsulation of a damaged ciphertext, whose secret is the reference implementation's."""
    ct = bytearray(known_trial(design, name, "decaps", 0).inputs["ct"])
    ct[int(case["byte_offset"])] ^= int(case["xor_mask"])
    trial = run_trial(
        load_design(design), _core.find_parameter_set(name), "decaps", {"ct": bytes(ct)}
    )
    assert trial.result.ss.hex() == case["ss"]
    return trial


@pytest.mark.parametrize(
    ("name", "operation"), [("eFrodoKEM-640-AES", "keygen"), ("FrodoKEM-640-SHAKE", "encaps")]
)
def test_a_small_design_is_in_step(cli, name, operation):
    ran = cli("lockstep", "ref-t32", "--parameter-set", name, "--operation", operation, "--json")
    assert (ran.status, ran.json["agrees"], ran.json["first_difference"]) == (0, True, None)
    assert ran.json["rtl_cycles"] == ran.json["model_cycles"]


def test_a_small_design_rejects_in_step():
    name = "FrodoKEM-640-AES"
    assert_in_step(check_trial(rejection("ref-t32", name, known_rows("rejection", name)[0])))


def test_the_testbench_fails_on_a_wrong_byte(tmp_path):
    written = write_rtl("ref-t32", tmp_path, operation="keygen")
    program = verilator.build(design_sources(load_design("ref-t32")))
    (pk := tmp_path / "vectors/outputs/pk.hex").write_text("00" + pk.read_text()[2:])
    ran = subprocess.run([program, *written.plusargs], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode != 0
    assert "FAIL byte 0 of" in ran.stdout


@pytest.mark.parametrize(
    "design",
    [
        "ref-t16",
        *(pytest.param(name, marks=pytest.mark.full) for name in PRESETS[1:]),
        *(
            pytest.param(draw_design(seed), marks=pytest.mark.full, id=f"seed{seed}")
            for seed in range(6)
        ),
    ],
)
def test_the_written_rtl_is_free_of_lint(design, tmp_path):
    written = write_rtl(design, tmp_path)
    command = ["verilator", "--lint-only", "-Wall", "--top-module", written.top, "-f", "files.f"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")


def test_an_edited_file_is_replaced_only_by_force(cli, tmp_path):
    assert cli("rtl", "ref-t16", "--out", tmp_path).status == 0
    assert cli("rtl", "ref-t32", "--out", tmp_path, "--operation=keygen").status == 0
    assert re.search(r"LANES += 32,", (tmp_path / "frodo_accelerator.sv").read_text())
    (tmp_path / "sampler.sv").write_text("// mine")
    refused = cli("rtl", "ref-t16", "--out", tmp_path)
    assert (refused.status, (tmp_path / "sampler.sv").read_text()) == (2, "// mine")
    assert "sampler.sv is not as frodosim wrote it" in refused.err
    assert cli("rtl", "ref-t16", "--out", tmp_path, "--force").status == 0


def test_rtl_that_does_not_build_is_refused_with_verilators_message(cli, tmp_path):
    write_rtl("ref-t16", tmp_path)
    (tmp_path / "sampler.sv").write_text("module sampler(;")
    ran = cli("lockstep", "ref-t16", "--rtl", tmp_path, "--operation=keygen")
    assert ran.status == 2
    assert "sampler.sv:1" in ran.err


def test_a_missing_verilator_is_named(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    ran = cli("lockstep", "ref-t16", "--operation=keygen")
    assert ran.status == 2
    assert "apt install verilator" in ran.err


@pytest.mark.full
def test_the_leaf_modules_give_known_vectors_under_icarus(root, tmp_path):
    sources = [
        root / "tests/verilog/leaf_tb.sv",
        *root.glob("rtl/common/*.sv"),
        *root.glob("rtl/common/monitor/*"),
    ]
    subprocess.run(["iverilog", "-g2012", *sources], cwd=tmp_path, check=True)
    assert "PASS" in subprocess.check_output(["vvp", "a.out"], cwd=tmp_path, text=True)


@pytest.mark.full
@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_gives_the_known_answers_in_step(preset, name):
    for operation in _core.OPERATIONS:
        assert_in_step(lockstep(preset, None, name, operation))
    # Between them, the presets damage each part of the ciphertext.
    cases = known_rows("rejection", name)
    case = cases[(SETS.index(name) + len(cases) // 3 * PRESETS.index(preset)) % len(cases)]
    assert_in_step(check_trial(rejection(preset, name, case)))


@pytest.mark.full
@pytest.mark.parametrize("seed", range(RANDOM_DESIGNS))
def test_a_random_design_is_in_step(seed):
    design = draw_design(seed, unrolls=(1, 2, 3, 4, 6, 8, 12, 24), aes_cores=(1, 2, 3, 5, 11))
    for turn, operation in enumerate(_core.OPERATIONS):
        # One operation takes any set, and the others a small one, which is far quicker to simulate.
        names = SETS if turn == seed // 2 % 3 else [name for name in SETS if "640" in name]
        name = names[(seed + 5 * turn) % len(names)]
        assert_in_step(lockstep(design, None, name, operation, record=seed))


@pytest.mark.full
def test_faults_planted_in_the_rtl_are_named_at_their_own_cycles(tmp_path):
    """One build has a fault in each operation, on the 100th-last write to result0."""
    cycles = {}
    for operation in _core.OPERATIONS:
        trial = known_trial("ref-t32", "FrodoKEM-640-SHAKE", operation, 0)
        cycles[operation] = int(model_writes(trial)["result0"].cycle[-100])

    def at(operation, later=0):
        return (
            f"MEMORY == frodo_pkg::RESULT0 && frodo_tb.operation == frodo_pkg::{operation.upper()}"
            f" && frodo_tb.cycle == {cycles[operation] + later}"
        )

    write_rtl("ref-t32", tmp_path)
    memory = tmp_path / "word_memory.sv"
    faulty, count = re.subn(
        r"\.place\(write_place\), \.data, \.strobes\s*\);",
        f""".place(meant.place), .data(meant.data), .strobes(meant.strobes));
        always_ff @(posedge clk) delayed <= meant;
        assign {{write_place, data, strobes}} =
            {at("keygen")} || {at("decaps")} ? '0 : {at("keygen", 1)} ? delayed :
            {at("encaps")} ? {{meant.place, meant.data ^ (WIDTH'(1) << 83), meant.strobes}} : meant;
        """,
        memory.read_text(),
    )
    assert count == 1
    fields = "frodo_pkg::place_t place; logic [WIDTH-1:0] data; logic [STROBES-1:0] strobes;"
    memory.write_text(
        faulty.replace(
            "  write_mux #", f"  struct packed {{{fields}}} meant, delayed;\n  write_mux #"
        )
    )

    def found(operation, **options):
        first = lockstep("ref-t32", operation=operation, rtl=tmp_path, **options).first_difference
        return first and (first.kind, first.cycle, first.memory, first.lane)

    assert found("keygen") == ("late", cycles["keygen"], "result0", None)
    assert found("encaps") == ("data", cycles["encaps"], "result0", 5)
    assert found("decaps") == ("missing", cycles["decaps"], "result0", None)
    assert found("keygen", order_only=True) is None
    assert found("encaps", order_only=True) == ("data", cycles["encaps"], "result0", 5)
