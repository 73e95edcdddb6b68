"""memory.io = "external", worked out by hand from docs/timing.md for FrodoKEM-640 on dls26-t16.

An 8 x n matrix is 20 bursts of 256 elements. One takes 4 + 120 cycles at 15 bits an element, and
4 + 128 for S. C is one burst of 4 + 30. Every step then drains for 3.
"""

from itertools import pairwise

import pytest

from frodosim import load_design
from frodosim.simulation.checked import run_checked
from random_designs import random_design, seeds

SET = "FrodoKEM-640-SHAKE"
EXTERNAL = {"memory.io": "external"}
MATRIX, SECRET, C = 20 * 124 + 3, 20 * 132 + 3, 34 + 3
BURST_BY_BURST = 20 * (124 + 3)


def outcome(operation, knobs):
    return run_checked(load_design("dls26-t16", knobs), SET, [operation])[operation].outcome


@pytest.mark.parametrize(
    ("operation", "extra"),
    [
        ("keygen", {"sample": SECRET, "hash_pk": MATRIX}),
        (
            "encaps",
            {
                "hash_pk": BURST_BY_BURST,
                "multiply_b": BURST_BY_BURST + 19 * 4,
                "hash_ss": MATRIX + C,
            },
        ),
        (
            "decaps",
            {
                "decrypt": MATRIX + SECRET + C,
                "hash_pk": BURST_BY_BURST,
                "multiply_b": BURST_BY_BURST + 19 * 4,
                "compare": C + BURST_BY_BURST + 19 * 3,
                "hash_ss": BURST_BY_BURST + C,
            },
        ),
    ],
)
def test_each_phase_waits_for_its_own_bursts(operation, extra):
    buffered, external = outcome(operation, {}).phases, outcome(operation, EXTERNAL).phases
    assert external == {phase: cycles + extra.get(phase, 0) for phase, cycles in buffered.items()}


def test_a_narrow_datapath_holds_the_bus_for_a_cycle_a_word():
    bursts = outcome("keygen", EXTERNAL | {"matrix.lanes": 1}).traffic
    assert {end - begin for begin, end, *_ in bursts} == {4 + 256}


def test_only_a_window_is_left_of_the_buffers():
    memories = load_design("dls26-t16", EXTERNAL).hardware.memories
    built = [(each.name, each.width_bits * each.depth) for each in memories if each.role == "io"]
    assert built == [("io_window", 256 * 16)]


@pytest.mark.parametrize("seed", seeds(5, 60))
def test_every_element_crosses_the_bus_as_often_as_it_is_needed(seed):
    design, set_name = random_design(6000 + seed, EXTERNAL)
    results = run_checked(design, set_name)
    matrix = 8 * int(set_name.split("-")[1])
    passes = 8 // design["schedule.s_rows_per_pass"]
    expected = {
        "keygen": {("secret_key", True): matrix, ("public_key", True): matrix},
        "encaps": {("public_key", False): (1 + passes) * matrix, ("ciphertext", True): matrix + 64},
        "decaps": {
            ("ciphertext", False): 3 * (matrix + 64),
            ("secret_key", False): matrix,
            ("public_key", False): (design["schedule.rehash_pk"] + passes) * matrix,
        },
    }
    for operation, result in results.items():
        bursts, moved = result.outcome.traffic, {}
        for _, _, memory, write, _, count in bursts:
            moved[memory, write] = moved.get((memory, write), 0) + count
        assert moved == expected[operation]
        assert all(first[1] <= second[0] for first, second in pairwise(bursts))
        assert sorted(each[3] for each in bursts) == [each[3] for each in bursts]  # reads first
