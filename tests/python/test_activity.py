"""Stalls, busy cycles, accesses and hand-overs, worked out by hand from docs/timing.md.

Unless a test says otherwise, it is FrodoKEM-640-SHAKE on dls26-t16. A row of A is 8 blocks and 40
words, an 8 x n matrix is 320 words, and key generation samples 122 blocks.
"""

import numpy as np
import pytest

from frodosim import Recording, load_design
from frodosim.simulation.checked import run_checked


def outcome(operation, knobs=None, design="dls26-t16", resolution="burst", recording=None):
    chosen = load_design(design, knobs)
    results = run_checked(
        chosen, "FrodoKEM-640-SHAKE", [operation], resolution, recording=recording
    )
    return results[operation].outcome


def test_each_idle_cycle_has_its_reason():
    assert outcome("decaps").stalls == {
        "row_wait": 2 + 208,
        "row_gap": 639,
        "result_port": 0,
        "pipeline": 3 * 4,
        "sampling": 3082,
        "hashing": 668 + 29 + 360,
        "copying": 12 + 323 + 11,
        "coding": 11 + 10,
        "comparing": 11 + 323,
        "control": 1,
    }


def test_a_wait_for_a_row_stays_one_while_a_longer_hash_runs():
    knobs = {"generator.kind": "trivium", "matrix.lanes": 512}
    knobs |= {"shake.block_cycles": 500, "shake.absorb": "blocking"}
    plain = outcome("decaps", knobs)
    beside = outcome(
        "decaps", knobs | {"schedule.overlap_hashing": True, "schedule.rehash_pk": False}
    )
    assert beside.phases["multiply_a"] == 0
    assert beside.stalls["row_wait"] == plain.stalls["row_wait"] > 0


@pytest.mark.parametrize("sampler_lanes", [16, 2], ids=["waiting for blocks", "holding up blocks"])
def test_a_block_is_busy_only_while_it_works(sampler_lanes):
    words = 2 * 5120 // sampler_lanes
    assert outcome("keygen", {"sampler.lanes": sampler_lanes}).busy == {
        "matrix": 640 * 320,
        "sampler": words,
        "mover": 0,
        "codec": 0,
        "comparator": 0,
        "shake0": (1 + 25) + (122 * 25 - 1) + 640 * 8 * 25 + (1 + 320 + 25),
        "aes": 0,
        "distributor0": 122 + words + 640 * (8 + 40),
    }


def test_the_word_units_take_a_cycle_a_word():
    ran = outcome("decaps")
    busy = [ran.busy[name] for name in ("mover", "codec", "comparator")]
    assert busy == [8 + 320 + 8, 8 + 8 + 64, 8 + 320]
    assert [step.end - step.begin for step in ran.steps if step.name == "encode"] == [68]


def test_each_beat_reads_its_operands_and_writes_its_sums():
    large, small = 640 * 320, 5120
    half = (large + small) // 2
    assert outcome("encaps").accesses == {
        "row_buffer0": (large // 2, 320 * 40),
        "row_buffer1": (large // 2, 320 * 40),
        "s": (large + small, 320),
        # B′ and C go out; E′ and E″ come in. In S′B, each row but the first has one bypassed read.
        "result0": (half + 320 + 8 - 319, half + 320 + 8),
        "result1": (half - 320, half),
        "e": (0, 320),
        "b_prime": (320, 320),
        "e_double_prime": (8 + 8, 8 + 8),
        "public_key": (640 + small, 0),
        "secret_key": (0, 0),
        "ciphertext": (0, 320 + 8),
    }


def test_a_hand_over_is_the_one_cycle_of_both_ready_and_valid():
    ran = outcome("keygen", recording=Recording(tracks=True))

    def high(name):
        wire = np.zeros(ran.cycles, bool)
        for begin, end, _ in ran.tracks[name]:
            wire[begin:end] = True
        return wire

    assert (high("shake0.valid") & high("distributor0.ready")).sum() == 122 + 640 * 8
    beats = high("matrix.ready") & high("matrix")
    for buffer in ("row_buffer0", "row_buffer1"):
        assert (high(f"{buffer}.valid") & beats & high(f"{buffer}.read")).sum() == 320


@pytest.mark.parametrize(
    ("design", "knobs", "make"),
    [
        ("dls26-t16", {}, 208),
        ("dls26-t16", {"distributor.mode": "continuous"}, 8 * 25),
        ("fast-t64", {}, 8 * 9),
    ],
)
def test_a_row_takes_as_long_to_make_when_its_core_has_time_to_work_ahead(design, knobs, make):
    assert outcome("keygen", knobs, design).row_make_cycles == make


def test_every_address_is_in_its_memory_when_an_operation_uses_fewer_lanes():
    knobs = {"matrix.lanes": 512, "matrix.encaps_lanes": 100, "shake.unroll": 24}
    log = outcome(
        "encaps", knobs, resolution="cycle", recording=Recording(accesses=True)
    ).access_log
    for memory in load_design("dls26-t16", knobs).hardware.memories:
        addresses = np.frombuffer(log[memory.name], np.int32)[1::3]
        assert addresses.max(initial=0) < memory.depth, memory.name


@pytest.mark.parametrize(("operation", "user"), [("keygen", "hash pk"), ("encaps", "copy B' out")])
def test_late_errors_that_outlast_the_product_are_waited_for(operation, user):
    knobs = {"generator.kind": "trivium", "matrix.lanes": 512, "shake.block_cycles": 1000}
    ran = outcome(operation, knobs | {"schedule.overlap_sampling": True})
    steps = {step.name: step for step in ran.steps}
    assert steps[user].begin == steps["sample errors"].end > ran.mac_cycles + 61 * 1000


def test_a_core_stands_still_until_its_finished_block_can_be_offered():
    # The FIFO takes word k in cycle 21 + 8k. Blocks 3, 4 and 5 are loaded after words 14, 20 and
    # 25, and only then can the next be offered and the one after that begun.
    ran = outcome("keygen", {"rows.buffers": 0}, recording=Recording(tracks=True))
    began = next(step.begin for step in ran.steps if step.name == "AS")
    work = [(b - began, e - began) for b, e, _ in ran.tracks["shake0"] if b >= began]
    resumed = [21 + 8 * word + 2 for word in (14, 20, 25)]
    assert work[:4] == [(2, 2 + 5 * 25), *((cycle, cycle + 25) for cycle in resumed)]
