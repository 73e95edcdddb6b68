"""The reference RTL takes its operation and its set at run time, and a reset at any time."""

import re
import subprocess

import pytest

from frodosim import load_design
from frodosim.rtl import verilator
from frodosim.rtl.cases import case_trial, known_trial
from frodosim.rtl.checking import check_program
from frodosim.rtl.sources import design_sources, plusargs, vectors, write_texts
from frodosim.simulation.accelerator import Recording

pytestmark = pytest.mark.full

EVERY_KNOB = {
    "matrix.lanes": 64,
    "shake.unroll": 3,
    "matrix.adder_stages": 2,
    "matrix.multiplier_bits": 5,
    "matrix.small_product_lanes": 64,
    "sampler.lanes": 16,
    "schedule.rehash_pk": False,
    "distributor.mode": "continuous",
    "memory.result_ram": "dual-port",
    "schedule.overlap_hashing": True,
}


@pytest.mark.parametrize("knobs", [{}, EVERY_KNOB], ids=["ref-t32", "every knob"])
def test_an_operation_leaves_nothing_behind_for_the_next(knobs, tmp_path):
    design = load_design("ref-t32", knobs)
    trials = [
        case_trial(known_trial(design, "FrodoKEM-640-AES", "decaps", 0), "damaged_c"),
        known_trial(design, "FrodoKEM-640-AES", "decaps", 1),
        known_trial(design, "eFrodoKEM-976-AES", "keygen", 2),
        known_trial(design, "eFrodoKEM-640-SHAKE", "encaps", 3),
    ]
    jobs = []
    for turn, trial in enumerate(trials):
        write_texts(tmp_path / str(turn), vectors(trial))
        jobs.append(f"{trial.parameter_set.name} {trial.result.operation} {turn}\n")
    (tmp_path / "jobs").write_text("".join(jobs[1:]))

    command = [verilator.build(design_sources(design)), *plusargs(trials[0], "0"), "+then=jobs"]
    command.append("+short_items")  # a 16-byte secret is read in one transfer
    said = subprocess.check_output(command, cwd=tmp_path, text=True)
    cycles = [int(count) for count in re.findall(r"PASS cycles=(\d+)", said)]
    assert cycles == [trial.result.cycles for trial in trials]
    assert cycles[0] == cycles[1], "rejection takes as long as acceptance"


def assert_survives_resets(design, name, operation, cycles_of):
    """One cycle of reset, and a start in the next, with the inputs as they were."""
    program, trial = (
        verilator.build(design_sources(design)),
        known_trial(design, name, operation, 0),
    )
    steps = trial.replay("cycle", Recording()).outcome.steps
    cycles = sorted({cycle for step in steps for cycle in cycles_of(step)})
    assert cycles
    for cycle in cycles:
        verdict = check_program(program, trial, plusargs=[f"+reset_at={cycle}"])
        assert verdict.first_difference is None, f"after a reset in cycle {cycle}"


@pytest.mark.parametrize(
    ("knobs", "name", "operation"),
    [
        ({}, "FrodoKEM-640-SHAKE", "decaps"),
        (EVERY_KNOB, "FrodoKEM-640-AES", "keygen"),
        (EVERY_KNOB, "FrodoKEM-640-AES", "encaps"),
    ],
)
def test_a_reset_in_any_step_leaves_nothing_behind(knobs, name, operation):
    def cycles_of(step):
        return (step.begin + step.end) // 2, step.end - 2

    assert_survives_resets(load_design("ref-t32", knobs), name, operation, cycles_of)
