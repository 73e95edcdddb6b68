"""The write log: every word, in the cycle that docs/timing.md gives it."""

import numpy as np
import pytest

from frodosim import InputError, Recording, load_design
from frodosim.simulation.checked import run_checked
from random_designs import random_design, seeds

SET = "FrodoKEM-640-SHAKE"
WORDS = Recording(words=True)


def outcome(operation, knobs=None, recording=WORDS, resolution="cycle"):
    design = load_design("dls26-t64", knobs)
    return run_checked(design, SET, [operation], resolution, recording=recording)[operation].outcome


def written(ran, step_name, memory):
    """The cycles of a step's writes to a memory, counted from the step's first."""
    step = next(each for each in ran.steps if each.name == step_name)
    cycles = ran.write_log[memory]["cycle"]
    return list(cycles[(cycles >= step.begin) & (cycles < step.end)] - step.begin)


@pytest.mark.parametrize("latency", [1, 3])
def test_a_word_is_written_when_it_leaves_its_pipeline(latency):
    ran = outcome("decaps", {"memory.read_latency": latency, "matrix.adder_stages": 2})
    assert written(ran, "clear sums", "result0") == [1 + beat + 2 for beat in range(8)]
    assert written(ran, "B'S", "result1")[:9] == [beat + latency + 2 for beat in (*range(8), 16)]
    assert written(ran, "subtract from C", "e_double_prime") == [
        beat + latency + 1 for beat in range(8)
    ]
    assert written(ran, "encode", "e_double_prime") == [
        8 * row + 7 + latency + 1 for row in range(8)
    ]
    assert written(ran, "copy B' out", "b_prime") == [beat + latency + 1 for beat in range(80)]


def test_the_last_word_of_b_is_written_in_the_last_cycle_of_its_product():
    ran = outcome("keygen", {"matrix.adder_stages": 2})
    product = next(step for step in ran.steps if step.name == "AS")
    assert ran.write_log["result0"]["cycle"][-1] == product.end - 1
    # The hash takes seedA, and then writes each word of B a cycle after it.
    assert written(ran, "hash pk", "public_key") == [1 + word + 1 for word in range(80)]


def test_a_single_port_is_never_read_and_written_in_one_cycle():
    recording = Recording(accesses=True, words=True)
    ran = outcome("encaps", {"matrix.row_gap_cycles": 0, "shake.unroll": 24}, recording)
    for memory in ("result0", "result1"):
        reads, writes = ran.read_log[memory]["cycle"], ran.write_log[memory]["cycle"]
        assert len(reads) == ran.accesses[memory][0]
        assert len(np.intersect1d(reads, writes)) == 0


@pytest.mark.parametrize("seed", seeds(4, 40))
def test_replaying_the_log_gives_the_memories_at_the_end(seed):
    design, set_name = random_design(5000 + seed, {"matrix.lanes": 100 + seed}, 400_000)
    recording = Recording(golden=True, words=True)
    for result in run_checked(design, set_name, resolution="cycle", recording=recording).values():
        first, *_, last = result.outcome.snapshots
        for memory, log in result.outcome.write_log.items():
            assert (np.diff(log["cycle"]) >= 0).all()
            lane = np.arange(log["data"].shape[1])
            first_lane = log["first_lane"][:, None]
            used = (lane >= first_lane) & (lane < first_lane + log["lanes"][:, None])
            cells = np.array(first.memories[memory])
            cells[(log["address"][:, None] * len(lane) + lane)[used]] = log["data"][used]
            assert list(cells) == last.memories[memory], memory


def test_a_window_keeps_its_own_cycles_and_burst_keeps_none():
    whole = outcome("keygen").write_log["row_buffer0"]
    part = outcome("keygen", recording=Recording(words=True, window=(5000, 6000)))
    inside = (whole["cycle"] >= 5000) & (whole["cycle"] < 6000)
    assert inside.any()
    assert np.array_equal(part.write_log["row_buffer0"]["data"], whole["data"][inside])
    with pytest.raises(InputError, match="needs cycle resolution"):
        outcome("keygen", resolution="burst")


def test_each_step_names_the_memories_that_it_touched():
    ran = outcome("encaps", {"schedule.s_rows_per_pass": 4}, None, "burst")
    touched = {step.name: (step.reads, step.writes) for step in ran.steps}
    assert touched["copy B' out"] == (["result0", "e"], ["b_prime"])
    assert touched["sample errors"] == ([], ["e", "e_double_prime"])
    assert ran.io_accesses["public_key"] == (0, 80)
    assert ran.io_accesses["ciphertext"] == (81, 0)
