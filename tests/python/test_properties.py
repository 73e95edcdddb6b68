"""What holds for every design, tried on seeded random ones over all knobs together."""

import random

import pytest

from frodosim import Accelerator, Recording, _core, load_design
from frodosim.design.knobs import KNOBS
from frodosim.simulation.checked import OUTPUTS, known_rows, run_checked
from random_designs import random_design, seeds

COUNTS = ("cycles", "phases", "mac_cycles", "stalls", "phase_mac_cycles", "busy", "accesses")


def counts(result):
    steps = [
        (step.name, step.begin, step.end, step.reads, step.writes) for step in result.outcome.steps
    ]
    return {name: getattr(result.outcome, name) for name in COUNTS} | {"steps": steps}


def outputs(result):
    return [getattr(result, field) for field in OUTPUTS[result.operation]]


def test_the_designs_of_the_quick_run_vary_every_knob():
    designs = [random_design(seed)[0] for seed in range(40)]
    for name, knob in KNOBS.items():
        seen = {str(design[name]) for design in designs}
        if name in ("supports.operations", "matrix.dataflow", "matrix.multiplier"):
            continue  # which have tests of their own
        seen |= {"streamed"} if name == "memory.io" else set()  # which only an array is
        assert len(seen) >= (len(knob.choices) if knob.kind == "choice" else 2), name


@pytest.mark.parametrize("seed", seeds(40, 400))
def test_bytes_are_the_known_answers_and_every_cycle_is_counted_once(seed):
    design, set_name = random_design(seed, {"generator.kind": "standard"})
    for result in run_checked(design, set_name, count=seed % 100).values():
        assert result.cycles == sum(result.phases.values())
        assert result.cycles == result.mac_cycles + sum(result.stalls.values())
        assert min(*result.phases.values(), *result.stalls.values()) >= 0


@pytest.mark.parametrize("seed", seeds(8, 60))
def test_all_resolutions_agree_in_bytes_and_in_every_interval(seed):
    # Few lanes or a slow core mean millions of clock edges, which only the full run takes.
    quick = {"matrix.lanes": 64 + 13 * seed} if seed < 8 else {}
    design, set_name = random_design(seed, quick, most_cycles=300_000 if quick else 4_000_000)
    burst, *stepped = (
        run_checked(design, set_name, resolution=each, recording=Recording(tracks=True))
        for each in ("burst", "cycle", "clocked")
    )
    for operation, expected in burst.items():
        for got in (each[operation] for each in stepped):
            assert outputs(got) == outputs(expected)
            assert counts(got) == counts(expected)
            for field in ("tracks", "stall_spans", "phase_spans", "traffic"):
                assert getattr(got.outcome, field) == getattr(expected.outcome, field), field


@pytest.mark.parametrize("seed", seeds(6, 120))
def test_dropping_other_operations_changes_no_byte_and_no_cycle(seed):
    design, set_name = random_design(7000 + seed)
    known = run_checked(design, set_name)
    for operation, expected in known.items():
        alone = design.replace({"supports.operations": [operation]})
        got = run_checked(alone, set_name, [operation])[operation]
        assert (outputs(got), got.phases) == (outputs(expected), expected.phases)


@pytest.mark.parametrize("seed", seeds(15, 150))
def test_cycles_do_not_depend_on_keys_messages_or_validity(seed):
    design, set_name = random_design(1000 + seed)
    known = run_checked(design, set_name)
    rng = random.Random(seed)
    accelerator = Accelerator(design, set_name, mask_seed=seed)
    sizes = accelerator.parameter_set
    keys = accelerator.keygen(rng.randbytes(sizes.keygen_random_bytes))
    sent = accelerator.encaps(keys.pk, rng.randbytes(sizes.encaps_random_bytes))
    damaged = bytearray(sent.ct)
    damaged[rng.randrange(len(damaged))] ^= 1 << rng.randrange(8)
    got = [accelerator.decaps(keys.sk, ct) for ct in (sent.ct, damaged, bytes(len(damaged)))]
    assert [each.ss == sent.ss for each in got] == [True, False, False]
    for result in (keys, sent, *got):
        assert counts(result) == counts(known[result.operation])


@pytest.mark.parametrize("seed", seeds(6, 60))
def test_nothing_depends_on_what_ran_before(seed):
    design, _ = random_design(2000 + seed, {"supports.parameter_sets": "all"})
    rng = random.Random(seed)
    used = _core.Simulator(design.core)  # unlike an Accelerator, it changes sets between runs
    for _ in range(5):
        sizes, operation = rng.choice(_core.parameter_sets()), rng.choice(_core.OPERATIONS)
        fresh = Accelerator(design, sizes)
        inputs = {"randomness": rng.randbytes(sizes.keygen_random_bytes)}
        if operation != "keygen":
            keys = fresh.keygen(**inputs)
            inputs = {"pk": keys.pk, "randomness": rng.randbytes(sizes.encaps_random_bytes)}
        if operation == "decaps":
            inputs = {"sk": keys.sk, "ct": fresh.encaps(**inputs).ct}
        expected = getattr(Accelerator(design, sizes), operation)(**inputs).outcome
        outcome = used.run(sizes.name, operation, **inputs)
        for field in (*OUTPUTS[operation], *COUNTS):
            assert getattr(outcome, field) == getattr(expected, field)


@pytest.mark.parametrize("seed", seeds(4, 40))
def test_a_damaged_ciphertext_gives_the_official_rejection_secret(seed):
    design, set_name = random_design(3000 + seed, {"generator.kind": "standard"})
    known, accelerator = run_checked(design, set_name), Accelerator(design, set_name)
    for case in known_rows("rejection", set_name):
        damaged = bytearray(known["encaps"].ct)
        damaged[int(case["byte_offset"])] ^= int(case["xor_mask"])
        got = accelerator.decaps(known["keygen"].sk, damaged)
        assert (got.ss.hex(), counts(got)) == (case["ss"], counts(known["decaps"]))


# Each knob's values in rising order, and what makes the knob matter.
MORE = {
    "shake.cores": ([1, 2, 3, 4, 7, 16], {"generator.kind": "shake-chunked", "rows.buffers": 7}),
    "shake.unroll": ([1, 2, 3, 4, 6, 8, 12, 24], {"shake.block_cycles": "auto", "shake.fold": 1}),
    "aes.cores": ([1, 2, 3, 4, 7, 16], {"generator.kind": "standard"}),
    "rows.buffers": ([1, 2, 3, 4, 7, 32], {}),
}


@pytest.mark.parametrize("knob", MORE)
@pytest.mark.parametrize("seed", seeds(3, 30))
def test_more_cores_unroll_or_buffers_never_cost_cycles(seed, knob):
    values, fixed = MORE[knob]
    design, set_name = random_design(4000 + seed, fixed | {"supports.parameter_sets": "all"})
    if knob == "aes.cores":
        set_name = set_name.replace("SHAKE", "AES")
    runs = [run_checked(design.replace({knob: value}), set_name) for value in values]
    for operation in _core.OPERATIONS:
        cycles = [each[operation].cycles for each in runs]
        assert cycles == sorted(cycles, reverse=True), (design, operation)


def test_one_more_core_never_delays_the_one_that_hashes():
    # Three cores keep up, and the hash of B′ is what ends last. Each further core frees the
    # hashing one a row sooner, whether or not their number divides n.
    knobs = {"shake.block_cycles": 100, "shake.absorb": "blocking", "rows.buffers": 8}
    knobs |= {"matrix.small_product_lanes": 16, "schedule.overlap_hashing": True}
    design = load_design("dls26-t16", knobs)
    runs = [
        run_checked(design.replace({"shake.cores": cores}), "FrodoKEM-640-SHAKE")["decaps"].cycles
        for cores in (3, 4, 5)
    ]
    assert runs[0] - runs[1] == runs[1] - runs[2] == 320 + 1
