"""The reference RTL under Verilator: its bytes, each of its writes and its total."""

import re
import shutil
import subprocess

import pytest

from frodosim import _core, load_design
from frodosim.rtl import lockstep, verilator, write_rtl
from frodosim.rtl.cases import case_trial, known_trial
from frodosim.rtl.checking import check_program, check_trial
from frodosim.rtl.drawing import draw_design
from frodosim.simulation.accelerator import Recording
from frodosim.simulation.checked import known_rows
from frodosim.simulation.trial import run_trial
from frodosim.traces.write_log import model_writes

PRESETS = ("ref-t16", "ref-t32", "ref-t64")
SETS = [each.name for each in _core.parameter_sets()]
RANDOM_DESIGNS = 20
ONE = ["--case=known_answer"]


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


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """A design that is no preset, with two faults that show only in eFrodoKEM, to save a build."""
    knobs = {
        "matrix.lanes": 40,
        "sampler.lanes": 10,
        "matrix.adder_stages": 1,
        "matrix.multiplier_bits": 5,
        "distributor.mode": "continuous",
        "memory.result_ram": "dual-port",
        "schedule.overlap_hashing": True,
    }
    design = load_design("ref-t32", knobs)
    folder = write_rtl(design, tmp_path_factory.mktemp("faulty")).folder
    plant(folder / "registers.sv", "rejected ? s : k", "rejected && salted ? s : k")
    never_12 = "uniform[16*i+:16] - (!frodo_tb.set_salted && &uniform[16*i+1+:15] ? 16'd2 : 16'd0)"
    plant(folder / "sampler.sv", "uniform[16*i+:16]", never_12)
    return design, folder


def plant(path, right, wrong):
    assert path.read_text().count(right) == 1
    path.write_text(path.read_text().replace(right, wrong))


def test_a_design_that_is_no_preset_accepts_and_rejects_in_step(faulty):
    design, folder = faulty
    verdict = lockstep(design, None, "FrodoKEM-640-SHAKE", "decaps", rtl=folder)
    assert_in_step(verdict)
    assert len(verdict.agreeing_cases) == 4
    assert verdict.unchecked == ["the other operations and parameter sets"]


@pytest.mark.parametrize("operation", ["keygen", "encaps"])
def test_so_are_its_other_operations(cli, faulty, operation):
    _, folder = faulty
    words = "--rtl", folder, "--parameter-set=FrodoKEM-640-AES", "--operation", operation
    ran = cli("lockstep", folder / "design.toml", *words, *ONE, "--json")
    assert (ran.status, ran.json["agrees"], ran.json["first_difference"]) == (0, True, None)
    assert ran.json["rtl_cycles"] == ran.json["model_cycles"]


def test_a_reset_in_a_comparison_does_not_reject_the_next_ciphertext(faulty):
    design, folder = faulty
    trial = known_trial(design, "FrodoKEM-640-AES", "decaps", 0)
    steps = trial.replay("cycle", Recording()).outcome.steps
    *_, of_c = (step for step in steps if step.unit == "comparator")
    reset = f"+reset_at={of_c.begin + 4}"
    assert check_program(verilator.build(folder), trial, plusargs=[reset]).first_difference is None


def test_rtl_that_never_rejects_fails_and_so_does_its_log(cli, faulty, tmp_path):
    design, folder = faulty
    run = "eFrodoKEM-640-SHAKE", "decaps"
    written = write_rtl(design, tmp_path, *run, case="damaged_c")
    command = [verilator.build(folder), *written.plusargs, "+write_log=log.csv"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode != 0
    words = [f"--parameter-set={run[0]}", "--operation=decaps", "--case=damaged_c"]
    ran = cli("lockstep", tmp_path / "design.toml", tmp_path / "log.csv", *words)
    assert ran.status == 1
    assert "the shared secret should be" in " ".join(ran.out.split())


def test_a_sampler_that_never_gives_12_passes_a_known_answer_and_still_fails(faulty):
    design, folder = faulty
    verdict = lockstep(design, None, "eFrodoKEM-640-SHAKE", "keygen", rtl=folder)
    assert (verdict.agreeing_cases, verdict.case) == (["known_answer"], "sampler_tails")
    found = verdict.first_difference
    assert (found.expected, found.got) in (("000c", "000b"), ("fff4", "fff5"))


@pytest.mark.parametrize("operation", _core.OPERATIONS)
@pytest.mark.parametrize(
    ("name", "most"),
    [("eFrodoKEM-640-AES", 12), ("FrodoKEM-976-AES", 10), ("FrodoKEM-1344-AES", 6)],
)
def test_the_directed_seed_draws_every_value(name, most, operation):
    trial = case_trial(known_trial("ref-t64", name, operation, 1), "sampler_tails")
    writes = model_writes(trial)
    drawn = {value for memory in "se" for value in writes[memory].data.view("i2").ravel().tolist()}
    assert drawn == set(range(-most, most + 1))
    assert not trial.rejected


@pytest.mark.parametrize("case", ["damaged_b_prime", "damaged_c"])
@pytest.mark.parametrize("name", ["FrodoKEM-640-AES", "eFrodoKEM-976-AES"])
def test_a_damaged_ciphertext_is_rejected_for_its_one_entry_alone(name, case):
    known = known_trial("ref-t64", name, "decaps", 0)
    damaged = case_trial(known, case)
    assert damaged.rejected
    made, made_again = (model_writes(each)["b_prime"].data for each in (known, damaged))
    assert (made == made_again).all()


def test_the_testbench_fails_on_a_wrong_byte(faulty, tmp_path):
    design, folder = faulty
    written = write_rtl(design, tmp_path, "FrodoKEM-640-AES", "keygen")
    program = verilator.build(folder)
    (pk := tmp_path / "vectors/outputs/pk.hex").write_text("00" + pk.read_text()[2:])
    ran = subprocess.run([program, *written.plusargs], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode != 0
    assert "FAIL byte 0 of" in ran.stdout


@pytest.mark.full
def test_a_folder_from_an_earlier_release_is_held_to_rejection_too(root, tmp_path):
    shutil.unpack_archive(root / "tests/stored/0.1.0-second/rtl.tar.xz", tmp_path)
    verdict = lockstep("ref-t16", operation="decaps", rtl=tmp_path / "rtl")
    assert_in_step(verdict)
    assert "damaged_c" in verdict.agreeing_cases
    plant(tmp_path / "rtl/comparator.sv", "!forget && (rejected || differing != '0)", "1'b0")
    verdict = lockstep("ref-t16", operation="decaps", rtl=tmp_path / "rtl")
    assert verdict.case == "damaged_b_prime"
    assert "the shared secret is wrong" in verdict.first_difference.text


@pytest.mark.full
@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_gives_the_known_answers_in_step(preset, name):
    for operation in _core.OPERATIONS:
        assert_in_step(lockstep(preset, None, name, operation, case="sampler_tails"))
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
        assert_in_step(lockstep(design, None, name, operation, record=seed, case="known_answer"))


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
        options |= {"operation": operation, "rtl": tmp_path, "case": "known_answer"}
        first = lockstep("ref-t32", **options).first_difference
        return first and (first.kind, first.cycle, first.memory, first.lane)

    assert found("keygen") == ("late", cycles["keygen"], "result0", None)
    assert found("encaps") == ("data", cycles["encaps"], "result0", 5)
    assert found("decaps") == ("missing", cycles["decaps"], "result0", None)
    assert found("keygen", order_only=True) is None
    assert found("encaps", order_only=True) == ("data", cycles["encaps"], "result0", 5)
