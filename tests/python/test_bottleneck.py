"""The bottleneck is the right one, and its advice saves cycles."""

import pytest

import frodosim
from frodosim import _core
from frodosim.explain import bottleneck, limits
from frodosim.simulation.checked import run_checked
from random_designs import random_design

SHAKE, AES = "FrodoKEM-640-SHAKE", "FrodoKEM-640-AES"


def run(design, set_name, operation="encaps"):
    return run_checked(design, set_name, [operation])[operation]


def explained(preset, set_name, knobs=None):
    design = frodosim.load_design(preset, knobs)
    return bottleneck(design, set_name, run(design, set_name))


@pytest.mark.parametrize(
    ("preset", "set_name", "knobs", "reason", "knob"),
    [
        ("dls26-t16", SHAKE, {}, "multiplier", "matrix.lanes"),
        ("dls26-t16", SHAKE, {"matrix.encaps_lanes": 4}, "multiplier", "matrix.encaps_lanes"),
        ("dls26-t64", SHAKE, {"shake.unroll": 1}, "row_wait", "shake.unroll"),
        ("dls26-t64", SHAKE, {"rows.buffers": 1, "shake.unroll": 2}, "row_wait", "rows.buffers"),
        (
            "dls26-t64",
            SHAKE,
            {"schedule.s_rows_per_pass": 1},
            "row_wait",
            "schedule.s_rows_per_pass",
        ),
        ("dls26-t64", AES, {"aes.feed": "blocking"}, "row_wait", "aes.feed"),
        ("dls26-t64", AES, {"aes.feed": "streaming", "matrix.lanes": 256}, "row_wait", "aes.cores"),
        (
            "dls26-t64",
            SHAKE,
            {"memory.result_ram": "single-port"},
            "result_port",
            "memory.result_ram",
        ),
        (
            "dls26-t64",
            AES,
            {
                "aes.feed": "streaming",
                "aes.cores": 16,
                "matrix.lanes": 256,
                "matrix.small_product_lanes": 1,
            },
            "small_products",
            "matrix.small_product_lanes",
        ),
    ],
)
def test_a_planted_bottleneck_is_found(preset, set_name, knobs, reason, knob):
    found = explained(preset, set_name, knobs)
    assert (found.reason, found.knob) == (reason, knob)
    assert knob in found.sentence


def test_a_small_steady_wait_is_the_bottleneck_since_more_lanes_would_gain_nothing():
    found = explained("dls26-t16", SHAKE, {"matrix.lanes": 26})  # 197 + 1 cycles a row, against 206
    assert (found.reason, found.changes) == ("row_wait", {"shake.unroll": 2})


def test_more_lanes_come_with_a_generator_that_keeps_up_only_where_one_is_needed():
    assert explained("dls26-t16", SHAKE).changes == {"matrix.lanes": 32, "shake.unroll": 2}
    assert explained("dls26-t16", SHAKE, {"shake.unroll": 2}).changes == {"matrix.lanes": 32}


def test_a_calibrated_knob_is_named_first_and_no_hardware_is_advised():
    found = explained("dls26-t64", AES)
    assert found.sentence.startswith('The pace is set by a calibrated knob, aes.feed = "chunked".')
    assert "213 cycles to make one, 81 to use it" in found.sentence
    assert found.changes == {"aes.feed": "streaming"}
    assert "calibrated" not in explained("dls26-t16", AES).sentence


@pytest.mark.parametrize(
    "seeds",
    [range(60), pytest.param(range(60, 2000), marks=pytest.mark.full)],
    ids=["some", "many"],
)
def test_the_advice_saves_cycles_on_random_designs(seeds):
    advised = 0
    for seed in seeds:
        design, set_name = random_design(seed)
        operation = _core.OPERATIONS[seed % 3]
        result = run(design, set_name, operation)
        found = limits(design, set_name, result)
        assert sum(limit.cycles for limit in found) == result.cycles, seed
        changed = [design.replace(limit.changes) for limit in found]  # each is a valid design
        if found[0].changes:
            advised += 1
            assert run(changed[0], set_name, operation).cycles < result.cycles, (seed, found[0])
    assert advised > 0.9 * len(seeds)
