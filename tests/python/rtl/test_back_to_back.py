"""The reference RTL takes its operation and its set at run time, with no reset in between."""

import re
import subprocess

import pytest

from frodosim import _core, load_design
from frodosim.rtl import verilator
from frodosim.rtl.sources import design_sources, known_trial, plusargs, vectors, write_texts
from frodosim.simulation.checked import known_rows
from frodosim.simulation.trial import run_trial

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


def rejected(design, name):
    case = known_rows("rejection", name)[0]
    ct = bytearray(known_trial(design, name, "decaps", 0).inputs["ct"])
    ct[int(case["byte_offset"])] ^= int(case["xor_mask"])
    return run_trial(design, _core.find_parameter_set(name), "decaps", {"ct": bytes(ct)})


@pytest.mark.parametrize(
    "knobs", [{}, pytest.param(EVERY_KNOB, marks=pytest.mark.full)], ids=["ref-t32", "every knob"]
)
def test_an_operation_leaves_nothing_behind_for_the_next(knobs, tmp_path):
    design = load_design("ref-t32", knobs)
    trials = [
        rejected(design, "FrodoKEM-640-AES"),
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
    said = subprocess.check_output(command, cwd=tmp_path, text=True)
    cycles = [int(count) for count in re.findall(r"PASS cycles=(\d+)", said)]
    assert cycles == [trial.result.cycles for trial in trials]
    assert cycles[0] == cycles[1], "rejection takes as long as acceptance"
