"""The streaming array's RTL under Verilator, against the model and the closed forms."""

import itertools
import random
import re
import subprocess

import pytest

from frodosim import _core, equations, load_design
from frodosim.characterize import yosys
from frodosim.characterize.modules import Module, elaboration
from frodosim.design.buildable import parameters
from frodosim.rtl import verilator
from frodosim.rtl.cases import case_trial, cases_of, known_trial
from frodosim.rtl.checking import check_program
from frodosim.rtl.sources import DATAFLOWS, bundled, design_sources, plusargs, vectors, write_texts
from frodosim.simulation.checked import known_rows
from frodosim.simulation.trial import run_trial

ARRAY = DATAFLOWS["array"]
OPERATIONS = ("keygen", "encaps", "decaps")
SETS = [each.name for each in _core.parameter_sets()]
SET = "FrodoKEM-640-SHAKE"
# Three cores divide no n, so the last group is short.
SMALL = load_design(
    "array-t32", {"matrix.lanes": 48, "shake.cores": 3, "supports.parameter_sets": [SET]}
)

pytestmark = pytest.mark.xdist_group("array_rtl")


def build(design):
    return verilator.build(design_sources(design), testbench=ARRAY.testbench)


def said(program, trial, folder, *more):
    """What the testbench prints."""
    write_texts(folder, vectors(trial))
    command = [program, *plusargs(trial, "."), *more, "+verilator+rand+reset+2"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def assert_in_step(program, trial):
    verdict = check_program(program, trial)
    assert verdict.agrees, verdict
    point = trial.design, trial.parameter_set, trial.result.operation
    assert verdict.rtl_cycles == trial.result.cycles == equations.cycles(*point)
    assert verdict.writes > 3000


def assert_stalls_keep_the_bytes(program, trial, folder, seed):
    cycles = re.search(r"PASS cycles=(\d+)", said(program, trial, folder, f"+stalls={seed}"))
    assert int(cycles[1]) > trial.result.cycles


@pytest.fixture(scope="module")
def small():
    return build(SMALL)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_design_that_is_no_preset_is_in_step(small, operation):
    assert_in_step(small, known_trial(SMALL, SET, operation, 0))


@pytest.mark.parametrize("operation", OPERATIONS)
def test_both_streams_may_stall(small, operation, tmp_path):
    assert_stalls_keep_the_bytes(small, known_trial(SMALL, SET, operation, 1), tmp_path, seed=7)


@pytest.mark.parametrize("cycle", [1, 700, 40_000])
def test_a_reset_in_mid_operation_leaves_no_trace(small, cycle, tmp_path):
    trial = known_trial(SMALL, SET, "decaps", 0)
    assert f"PASS cycles={trial.result.cycles}" in said(
        small, trial, tmp_path, f"+reset_at={cycle}"
    )


def test_no_address_or_enable_depends_on_the_key_or_on_rejection(small, tmp_path):
    def control(trial):
        return re.search(r"control=\w+\nPASS.*", said(small, trial, tmp_path, "+control"))[0]

    known = known_trial(SMALL, SET, "decaps", 0)
    damaged = [case_trial(known, case) for case in ("damaged_b_prime", "damaged_c")]
    assert all(each.rejected for each in damaged)
    assert len({control(t) for t in (known, *damaged, known_trial(SMALL, SET, "decaps", 1))}) == 1
    assert control(known_trial(SMALL, SET, "encaps", 0))[:24] != control(known)[:24]


@pytest.mark.parametrize("entry", [13, -13, 256, -32768])
def test_a_key_with_a_wide_entry_gives_no_secret(small, entry, tmp_path):
    known = known_trial(SMALL, SET, "decaps", 0)
    sk = known.inputs["sk"]
    wide = sk[:-18] + entry.to_bytes(2, "little", signed=True) + sk[-16:]
    trial = known._replace(inputs=known.inputs | {"sk": wide})
    assert f"PASS cycles={known.result.cycles}" in said(small, trial, tmp_path, "+refused")


def test_a_set_that_was_left_out_is_not_started(small, tmp_path):
    for name in ("FrodoKEM-640-AES", "FrodoKEM-976-SHAKE"):
        assert "leaves out" in said(small, known_trial("array-t32", name, "keygen", 0), tmp_path)


@pytest.mark.parametrize("parameter", ["WORD=3", "CORES=9", "MAX_N=512"])
def test_a_parameter_out_of_range_stops_the_build(parameter, tmp_path):
    sources = bundled("array", testbench=False)
    write_texts(tmp_path, sources)
    command = ["verilator", "--lint-only", "--top-module", ARRAY.top, f"-G{parameter}", *sources]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode
    assert f"{parameter.split('=')[0]} must be" in ran.stderr


@pytest.mark.full
@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("preset", ["array-t32", "array-t64", "array-t128"])
def test_the_presets_are_in_step_and_reject(preset, name):
    design = load_design(preset)
    program, known = build(design), {op: known_trial(design, name, op, 0) for op in OPERATIONS}
    for trial in known.values():
        assert_in_step(program, trial)
    case = random.Random(name).choice(known_rows("rejection", name))
    ct = bytearray(known["decaps"].inputs["ct"])
    ct[int(case["byte_offset"])] ^= int(case["xor_mask"])
    rejected = run_trial(design, known["decaps"].parameter_set, "decaps", {"ct": bytes(ct)})
    assert rejected.result.ss.hex() == case["ss"]
    assert_in_step(program, rejected)


@pytest.mark.full
@pytest.mark.parametrize("seed", range(12))
def test_a_random_design_is_in_step(seed, tmp_path):
    rng = random.Random(seed)
    cores, name = seed % 8 + 1, rng.choice(SETS)
    knobs = {
        "shake.cores": cores,
        "matrix.lanes": 8 * cores * rng.choice([1, 2, 4] if cores > 2 else [2, 4]),
        "matrix.multiplier": rng.choice(["dsp", "logic"]),
        "aes.cores": rng.randint(1, 3),
        "supports.parameter_sets": [name, rng.choice(SETS)],
    }
    design = load_design("array-t32", knobs)
    program = build(design)
    for operation in OPERATIONS:
        known = known_trial(design, name, operation, seed)
        trial = case_trial(known, rng.choice(cases_of(operation)))
        assert_in_step(program, trial)
        assert_stalls_keep_the_bytes(program, trial, tmp_path, seed + 1)


WIDE = load_design("array-t64", {"matrix.multiplier": "dsp"})


@pytest.mark.full
@pytest.mark.parametrize(
    ("design", "sets"),
    [(SMALL, [SET]), (WIDE, ["FrodoKEM-640-AES"])],
)
def test_yosys_reads_the_same_circuit_as_verilator(tmp_path, design, sets):
    """Its front end has misread SystemVerilog in silence, so its reading runs beside the source."""
    script, files = elaboration(
        Module(ARRAY.top, parameters(design)), bundled("array", testbench=False)
    )
    script += ["proc; opt -fast; memory_collect; opt_clean -purge", f"rename {ARRAY.top} as_read"]
    with yosys.run(ARRAY.top, [*script, "write_verilog -noattr read.v"], files) as folder:
        # A module with no parameters keeps its name, which the source has too.
        as_read = re.sub(r"\b(frodo_\w+)(?= *[(\w\\])", r"read_\1", (folder / "read.v").read_text())
    sources, bench = design_sources(design), f"tb/{ARRAY.testbench}.sv"
    beside = """
      logic [16*WORD+2:0] theirs;
      as_read beside (.*, .supported_o(), .busy_o(), .refused_o(), .done_o(theirs[0]),
          .in_ready_o(theirs[1]), .out_valid_o(theirs[2]), .out_data_o(theirs[3+:16*WORD]));
      always @(posedge clk_i)
        if (logging && theirs !== {out_data_o, out_valid_o, in_ready_o, done_o}) fail("misread");
    endmodule"""
    sources |= {bench: sources[bench].replace("endmodule", beside), "read.v": as_read}
    program = verilator.build(sources, testbench=ARRAY.testbench)
    for name, operation in itertools.product(sets, OPERATIONS):
        assert "PASS" in said(program, known_trial(design, name, operation, 0), tmp_path)
