"""The bottleneck is the right one, and its advice saves cycles."""

import re

import pytest

import frodosim
from frodosim import _core, costs
from frodosim.design import names
from frodosim.explain import bottleneck, bottleneck_reason, limits
from frodosim.explain.advice import advise
from frodosim.rtl import is_buildable, nearest_buildable
from frodosim.simulation.checked import run_checked
from random_designs import random_design, seeds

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


def test_more_aes_rounds_are_advised_only_where_they_set_the_pace():
    # A chunk takes 26 cycles, or 105 / unroll if that is more: 21 with five rounds, 53 with two.
    assert explained("dls26-t64", AES, {"aes.unroll": 2}).changes == {"aes.unroll": 10}
    assert explained("dls26-t64", AES, {"aes.unroll": 5}).changes == {"aes.feed": "streaming"}


def test_more_aes_cores_are_not_advised_once_a_row_is_one_chunk():
    knobs = {"matrix.lanes": 320, "aes.cores": 8, "aes.latency_cycles": 100}  # 8 × 84 > 640
    assert explained("dls26-t64", AES, knobs).changes == {"distributor.mode": "continuous"}


def test_streaming_is_not_advised_where_it_would_wait_for_a_lone_buffer():
    # Two chunks take 144 cycles. A stream would take 100, and then wait 81 for the multiplier.
    knobs = {"aes.cores": 4, "aes.chunk_cycles": 72, "aes.unroll": 2, "rows.buffers": 1}
    found = explained("dls26-t64", AES, knobs | {"distributor.mode": "continuous"})
    assert found.changes == {"aes.cores": 8}


def test_a_product_that_ends_before_the_errors_are_sampled_is_no_limit():
    # The errors are 61 blocks of 1,000 cycles, and the product 640 rows of about 95.
    knobs = {"schedule.overlap_sampling": True, "shake.block_cycles": 1000, "aes.cores": 4}
    design = frodosim.load_design("dls26-t64", knobs)
    result = run(design, AES)
    assert run(design.replace({"aes.cores": 16}), AES).cycles == result.cycles
    found = limits(design, AES, result)
    assert found[0].reason == "sampling" and "ends before it does" in found[0].cause
    assert not {"row_wait", "multiplier"} & {limit.reason for limit in found}


def test_a_calibrated_knob_is_named_first_and_no_hardware_is_advised():
    found = explained("dls26-t64", AES)
    assert found.sentence.startswith('The pace is set by a calibrated knob, aes.feed = "chunked".')
    assert "213 cycles to make one, 81 to use it" in found.sentence
    assert found.changes == {"aes.feed": "streaming"}
    assert "calibrated" not in explained("dls26-t16", AES).sentence


@pytest.mark.parametrize(
    "drawn",
    [range(60), pytest.param(range(60, 2000), marks=pytest.mark.full)],
    ids=["some", "many"],
)
def test_the_advice_saves_cycles_on_random_designs(drawn):
    advised = 0
    for seed in drawn:
        design, set_name = random_design(seed)
        operation = _core.OPERATIONS[seed % 3]
        result = run(design, set_name, operation)
        found = limits(design, set_name, result)
        assert sum(limit.cycles for limit in found) == result.cycles, seed
        assert bottleneck_reason(design, set_name, result) == found[0].reason
        changed = [design.replace(limit.changes) for limit in found]  # each is a valid design
        if found[0].changes:
            advised += 1
            assert run(changed[0], set_name, operation).cycles < result.cycles, (seed, found[0])
    assert advised > 0.9 * len(drawn)


STARVED = {
    "matrix.lanes": 128,
    "shake.unroll": 4,
    "aes.feed": "streaming",
    "distributor.mode": "continuous",
}


@pytest.mark.parametrize("buffers", [0, 2])
def test_a_starved_multiplier_waits_for_rows_whatever_holds_them(buffers):
    # One AES core makes a row in 80 cycles, and 128 lanes use it in 41.
    found = explained("dls26-t64", AES, STARVED | {"rows.buffers": buffers})
    assert (found.reason, found.changes) == ("row_wait", {"aes.cores": 2})


# Each makes one side of the product with A as fast as the knobs allow, and leaves the other alone.
FAST_ROWS = {
    "shake.block_cycles": 2,
    "aes.feed": "streaming",
    "aes.latency_cycles": 1,
    "aes.cores": 16,
    "aes.unroll": 10,
    "rows.buffers": 32,
    "distributor.mode": "continuous",
}
FAST_MULTIPLIER = {
    "matrix.lanes": 512,
    "matrix.row_gap_cycles": 0,
    "memory.result_ram": "two-single-port",
} | {f"matrix.{operation}_lanes": "auto" for operation in _core.OPERATIONS}
IN_TURN = {"schedule.overlap_sampling": False, "generator.kind": "standard"}


def product_cycles(result):
    steps = result.outcome.steps
    return sum(s.end - s.begin for s in steps if (s.unit, s.phase) == ("matrix", "multiply_a"))


@pytest.mark.parametrize("seed", seeds(40, 1000))
def test_relieving_the_named_side_saves_at_least_as_much_as_the_other(seed):
    design, set_name = random_design(seed, IN_TURN | {"matrix.lanes": 4 + seed * 7 % 61})
    operation = _core.OPERATIONS[seed % 3]
    result = run(design, set_name, operation)
    sides = {"row_wait", "multiplier", "row_gap", "result_port"}
    named = next(each.reason for each in limits(design, set_name, result) if each.reason in sides)
    rows, multiplier = (
        product_cycles(run(design.replace(knobs), set_name, operation))
        for knobs in (FAST_ROWS, FAST_MULTIPLIER)
    )
    relieved, other = (rows, multiplier) if named == "row_wait" else (multiplier, rows)
    assert relieved <= other + product_cycles(result) / 100  # a closer tie may go either way


def advised(design, set_name, technology="zynq-ultrascale", operation="encaps"):
    priced_in, result = costs.load_technology(technology), run(design, set_name, operation)
    return advise(design, names.parameter_set(set_name), result, priced_in)


@pytest.mark.parametrize("seed", seeds(24, 600))
def test_the_headline_advice_can_be_built_and_saves_time_or_there_is_none(seed):
    design, set_name = random_design(seed)
    if seed % 4 == 0:
        design = nearest_buildable(design)
    technology, operation = ("zynq-ultrascale", "nangate45")[seed % 2], _core.OPERATIONS[seed % 3]
    advice = advised(design, set_name, technology, operation)
    if advice.best is None:
        assert advice.sentence.endswith("No change that was tried saves time and can be built.")
        return

    def figures(each):
        cost = costs.estimate(each, technology)
        idealised = {note.knob for note in each.notes(set_name) if note.kind == "idealised"}
        return (
            run(each, set_name, operation).cycles / cost.frequency_mhz,
            not cost.overflows,
            idealised,
        )

    changed = design.replace(advice.best.changes)
    (time, fits, idealised), (was, fitted, were) = figures(changed), figures(design)
    assert time < was and fits >= fitted and idealised <= were
    assert is_buildable(changed) >= is_buildable(design)


@pytest.mark.parametrize("seed", seeds(6, 200))
def test_no_step_slows_another_of_the_designs_sets_without_saying_so(seed):
    design, set_name = random_design(seed)
    design = design.replace({"supports.parameter_sets": [set_name, SHAKE, "FrodoKEM-976-AES"]})

    def time(each, name):
        return run(each, name, "encaps").cycles / costs.estimate(each, "nangate45").frequency_mhz

    for option in advised(design, set_name, "nangate45").options:
        changed = design.replace(option.changes)
        if time(changed, set_name) < time(design, set_name):
            worst = max(
                time(changed, n) / time(design, n) for n in design["supports.parameter_sets"]
            )
            assert worst <= (option.harm.time_ratio + 1e-9 if option.harm else 1.005)


def test_a_keccak_that_slows_the_clock_is_advised_with_what_it_costs_the_aes_sets():
    design = frodosim.load_design("ref-t64", {"matrix.lanes": 128, "shake.unroll": 3})
    advice = advised(design, SHAKE)
    assert "shake.unroll" in advice.best.changes
    assert re.search(r"But FrodoKEM-\d+-AES would take \d+% longer\.$", advice.sentence)


def test_fewer_cycles_at_a_slower_clock_are_no_advice():
    design = frodosim.load_design("fast-t64", {"matrix.lanes": 128, "shake.unroll": 6})
    best = advised(design, "FrodoKEM-976-SHAKE").best
    assert best is None or "shake.unroll" not in best.changes


def test_a_keccak_period_that_was_set_outright_is_shortened_by_unrolling_at_its_price():
    design = frodosim.load_design("dls26-t64", {"shake.unroll": 1, "shake.block_cycles": 25})
    best = advised(design, SHAKE).best
    assert best.changes == {"shake.unroll": 3, "shake.block_cycles": "auto"}
    assert best.cost.columns()["lut"] > costs.estimate(design, "zynq-ultrascale").columns()["lut"]
