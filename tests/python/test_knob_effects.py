"""What each knob does, worked out by hand from docs/timing.md.

Unless a case says otherwise, it is FrodoKEM-640-SHAKE on dls26-t16: T = 16 and P = 25. A row of A
is 8 blocks, the last with 4 words, so it is made in G = 8 * 25 + 1 + 4 + 3 = 208 cycles. It is used
in 320, and a gap of 1 follows. Key generation samples 122 blocks, the last with 5 words.
"""

from typing import NamedTuple

import pytest

from frodosim import Accelerator, DesignError, InputError, Recording, _core, load_design
from frodosim.design.knobs import KNOBS
from frodosim.simulation.checked import run_checked
from frodosim.simulation.transfer import transfer_cycles

SHAKE, AES = "FrodoKEM-640-SHAKE", "FrodoKEM-640-AES"
WIDE = {"matrix.lanes": 64}  # a row is used in 80 + 1 cycles, and its last block has 1 word


class Effect(NamedTuple):
    knob: str
    value: object
    operation: str
    change: dict  # in cycles, by phase; no other phase may change
    base: dict = {}  # noqa: RUF012
    parameter_set: str = SHAKE


# 8 lanes: twice the words. The last block of a row has 7.
HALVED = {"multiply_a": 640 * 320 + (7 - 4)}

EFFECTS = [
    # 256 words for 320, and one word fewer in the last block of a row and of the samples.
    Effect(
        "matrix.lanes", 20, "keygen", {"sample": -1, "multiply_a": -640 * 64 - 1, "hash_pk": -64}
    ),
    Effect("matrix.keygen_lanes", 8, "keygen", HALVED | {"sample": 10 - 5, "hash_pk": 320}),
    Effect("matrix.encaps_lanes", 8, "encaps", HALVED | {"multiply_b": 320, "hash_ss": 320}),
    Effect(
        "matrix.decaps_lanes",
        8,
        "decaps",
        HALVED | {"multiply_b": 320, "compare": 320, "hash_ss": 320},
    ),
    # 8 * ceil(640 / 48) = 112 words, for ceil(5120 / 48) = 107.
    Effect(
        "matrix.packing",
        "padded",
        "encaps",
        {"multiply_a": 640 * 5, "multiply_b": 5, "hash_ss": 5},
        {"matrix.lanes": 48, "shake.unroll": 3},
    ),
    Effect("matrix.row_gap_cycles", 5, "keygen", {"multiply_a": 639 * 4}),
    Effect("matrix.small_product_lanes", 16, "decaps", {"decrypt": -2560, "multiply_b": -2560}),
    Effect("matrix.adder_stages", 3, "decaps", {"decrypt": 3, "multiply_a": 3, "multiply_b": 3}),
    # With no idle lanes B′S runs twice, and 8 more words of sums are cleared and subtracted.
    Effect("matrix.masked_decrypt", True, "decaps", {"decrypt": 5120 + 8 + 8}, {"matrix.lanes": 8}),
    # P = 13. Only the first row of A is waited for.
    Effect(
        "shake.unroll",
        2,
        "keygen",
        {"seeds": -12, "sample": -122 * 12, "multiply_a": -8 * 12, "hash_pk": -12},
    ),
    # G = 408, which now sets the pace.
    Effect(
        "shake.block_cycles",
        50,
        "keygen",
        {"seeds": 25, "sample": 122 * 25, "multiply_a": 200 + 639 * (408 - 321), "hash_pk": 25},
    ),
    # G = 205. Rows come in 320 pairs, and the second of the last pair waits for the first.
    Effect("shake.cores", 2, "keygen", {"multiply_a": -320 * 205 + 81}, WIDE | {"rows.buffers": 4}),
    # Full blocks of 168 bytes: 57 in the public key's 9616, and 58 in the ciphertext and k's 9768.
    Effect("shake.absorb", "blocking", "encaps", {"hash_pk": 57 * 25, "hash_ss": 58 * 25}),
    # E's 61 blocks are hidden, and so is the first row of A with its set-up.
    Effect(
        "shake.hash_core",
        "separate",
        "keygen",
        {"sample": -61 * 25, "multiply_a": -(2 + 208)},
        {"schedule.overlap_sampling": True},
    ),
    # G = 8 * 26 + 1 + 1 + 3 = 213 becomes 4 * 26 + 1 + 3 + 3 = 111.
    Effect("aes.cores", 2, "keygen", {"multiply_a": 640 * (111 - 213)}, WIDE, AES),
    # G = 10 + 80 loads + the last word + 3 = 94.
    Effect("aes.feed", "streaming", "keygen", {"multiply_a": 640 * (94 - 213)}, WIDE, AES),
    # G = 9 + 79 * 12 + a load + a word + 3 = 962.
    Effect("aes.feed", "blocking", "keygen", {"multiply_a": 640 * (962 - 213)}, WIDE, AES),
    Effect("aes.chunk_cycles", 30, "keygen", {"multiply_a": 640 * 8 * 4}, WIDE, AES),
    Effect(
        "aes.latency_cycles",
        20,
        "keygen",
        {"multiply_a": 640 * 80 * 10},
        {"aes.feed": "blocking"},
        AES,
    ),
    # 8 cores give a word a block, so the first row takes 36 + 40 loads + 40 words + 3.
    Effect("generator.kind", "trivium", "keygen", {"multiply_a": 119 - 208}),
    # It takes the place of AES, whose first row has 8 chunks of 26 cycles.
    Effect("generator.kind", "shake-chunked", "keygen", {"multiply_a": -8}, {}, AES),
    # No hand-over after the first row, and then 8 * 25 cycles a row for 205.
    Effect("distributor.mode", "continuous", "keygen", {"multiply_a": -3 - 639 * 5}, WIDE),
    Effect("rows.buffers", 1, "keygen", {"multiply_a": 639 * (208 + 320 - 321)}),
    # The first word can be read 27 cycles after a request. A row's last word is written 16 beats
    # before they end, and the next request comes 4 cycles later: a pause of 15, not 1.
    Effect("rows.buffers", 0, "keygen", {"multiply_a": 27 - 208 + 639 * (15 - 1)}),
    # The distributor sets the pace: 122 loads and 5120 words, for 121 periods, a load and 5 words.
    Effect("sampler.lanes", 2, "keygen", {"sample": 122 + 5120 - (121 * 25 + 1 + 5)}),
    Effect(
        "memory.result_ram",
        "single-port",
        "decaps",
        {"decrypt": 5120, "multiply_a": 640 * 320, "multiply_b": 5120},
    ),
    # Two cycles more for every step that reads a memory.
    Effect(
        "memory.read_latency",
        3,
        "decaps",
        {"decrypt": 6, "hash_pk": 2, "multiply_a": 2, "multiply_b": 6, "compare": 4, "hash_ss": 2},
    ),
    # A hash that follows the multiplier cannot read B's last word ahead of time.
    Effect(
        "memory.read_latency",
        8,
        "keygen",
        {"multiply_a": 7, "hash_pk": 7},
        {"schedule.overlap_hashing": True},
        AES,
    ),
    # Two passes at the pace of G. The second samples S's 61 blocks again.
    Effect(
        "schedule.s_rows_per_pass",
        4,
        "keygen",
        {
            "sample": 24 + 60 * 25 + 1 + 5,
            "multiply_a": 2 * (2 + 640 * 208 + 160 + 4) - (2 + 208 + 639 * 321 + 320 + 4),
        },
    ),
    # AES leaves SHAKE free. Its first row takes 8 * 26 + 1 + 4 + 3 = 216.
    Effect(
        "schedule.overlap_sampling",
        True,
        "keygen",
        {"sample": -61 * 25, "multiply_a": -(2 + 216)},
        {},
        AES,
    ),
    # The public key's hash is 1 + 641 words + 25 + 1 cycles. It outlasts only the 12 that clear
    # the sums, and is charged with those. B′ is a set-up of 4 and 320 words.
    Effect(
        "schedule.overlap_hashing",
        True,
        "decaps",
        {"decrypt": -12, "hash_pk": 12 - 668, "hash_ss": -324},
    ),
    Effect("schedule.rehash_pk", False, "decaps", {"hash_pk": -668}),
    # P = 49, so a row is made in 8 * 49 + 8 = 400 cycles, and every one is waited for.
    Effect(
        "shake.fold",
        2,
        "keygen",
        {
            "seeds": 24,
            "sample": 122 * 24,
            "multiply_a": (640 * 400 + 320) - (208 + 640 * 321 - 1),
            "hash_pk": 24,
        },
    ),
    # Hashing and sampling have P = 9, and A keeps its 25.
    Effect(
        "shake.hash_unroll",
        3,
        "keygen",
        {"seeds": -16, "sample": -122 * 16, "hash_pk": -16},
        {"shake.hash_core": "separate"},
    ),
    # Each of a row's 80 blocks comes 5 cycles after the one before, and not 1.
    Effect(
        "aes.unroll",
        2,
        "keygen",
        {"multiply_a": 640 * 79 * 4},
        WIDE | {"aes.feed": "streaming"},
        AES,
    ),
    # A chunk is 10.5 blocks of 10 cycles, and a row is 8 chunks.
    Effect("aes.unroll", 1, "keygen", {"multiply_a": 640 * 8 * (105 - 26)}, WIDE, AES),
    # S and B leave in 20 bursts each, of 128 and 120 beats. test_external_memory.py has the rest.
    Effect(
        "memory.io",
        "external",
        "keygen",
        {"sample": 20 * (4 + 128) + 3, "hash_pk": 20 * (4 + 120) + 3},
    ),
]

# Knobs that show elsewhere than in the phases, each with a test below.
UNTIMED = set()


def of_knob(*knobs):
    UNTIMED.update(knobs)
    return lambda test: test


def design(knobs):
    return load_design("dls26-t16", knobs)


def change(before, after, operation, parameter_set=SHAKE):
    old, new = (
        run_checked(design(knobs), parameter_set, [operation])[operation].phases
        for knobs in (before, after)
    )
    return {phase: new[phase] - old[phase] for phase in old if new[phase] != old[phase]}


@of_knob("matrix.multiplier")
def test_what_a_lane_is_made_of_changes_no_cycle():
    assert change({}, {"matrix.multiplier": "logic"}, "decaps") == {}


def test_every_declared_knob_has_a_test_here():
    assert {each.knob for each in EFFECTS if each.change} | UNTIMED == KNOBS.keys() - {
        "matrix.dataflow"
    }


@pytest.mark.parametrize("effect", EFFECTS, ids=lambda each: f"{each.knob}={each.value}")
def test_a_knob_moves_these_phases_and_no_others(effect):
    knob, value, operation, expected, base, parameter_set = effect
    assert change(base, base | {knob: value}, operation, parameter_set) == expected


@of_knob("clock.mhz", "clock.gating")
def test_the_clock_changes_no_cycle():
    assert change({}, {"clock.mhz": 50, "clock.gating": True}, "decaps") == {}


def test_a_folded_core_cannot_be_unrolled():
    with pytest.raises(DesignError, match=r"shake.fold = 2 needs shake.unroll = 1"):
        design({"shake.fold": 2, "shake.unroll": 2})


def bits_by_memory(knobs):
    return {each.name: each.width_bits * each.depth for each in design(knobs).hardware.memories}


def test_double_buffers_are_a_second_set_and_change_no_cycle():
    single, double = bits_by_memory({}), bits_by_memory({"memory.io": "double"})
    buffers = ("public_key", "secret_key", "ciphertext")
    assert double == single | {f"{name}_next": single[name] for name in buffers}
    assert change({}, {"memory.io": "double"}, "decaps") == {}


@of_knob("memory.sample_bits")
def test_narrow_samples_shrink_the_memories_of_s_and_e_alone():
    narrow = {"memory.sample_bits": 5}
    assert bits_by_memory(narrow) == bits_by_memory({}) | dict.fromkeys(
        ("s", "e", "secret_key"), 5 * 8 * 1344
    )
    assert change({}, narrow, "decaps") == {}


@of_knob("supports.operations")
@pytest.mark.parametrize(
    ("operation", "memories", "units"),
    [
        ("keygen", {"result1", "b_prime", "e_double_prime", "ciphertext"}, ["adder"]),
        ("encaps", {"secret_key"}, ["mover", "codec"]),
        ("decaps", set(), ["mover", "codec", "comparator"]),
    ],
)
def test_one_operation_alone_drops_these_memories_and_keeps_these_units(operation, memories, units):
    alone = {"supports.operations": [operation]}
    assert set(bits_by_memory({})) - set(bits_by_memory(alone)) == memories
    assert design(alone).hardware.units == units
    assert change({}, alone, operation) == {}
    other = "encaps" if operation == "keygen" else "keygen"
    with pytest.raises(InputError, match=f"{other} .* supports.operations"):
        _core.Simulator(design(alone).core).run(SHAKE, other)


@pytest.mark.parametrize("narrowed", ["keygen", "encaps", "decaps"])
def test_one_operations_lanes_leave_the_others_alone(narrowed):
    for operation in {"keygen", "encaps", "decaps"} - {narrowed}:
        assert change({}, {f"matrix.{narrowed}_lanes": 8}, operation) == {}


def test_a_dual_port_ram_does_the_work_of_two_single_ports():
    dual = {"memory.result_ram": "dual-port"}
    assert change({}, dual, "decaps") == {}
    ports = [
        [each.ports for each in design(knobs).hardware.memories if each.role == "result"]
        for knobs in ({}, dual)
    ]
    assert ports == [[1, 1], [2]]


@of_knob("matrix.adder")
def test_a_cascade_has_15_levels_to_pipeline_where_a_tree_has_4():
    cascade = {"matrix.adder": "cascade"}
    assert [design(each).hardware.adder_levels for each in ({}, cascade)] == [4, 15]
    assert change({}, cascade | {"matrix.adder_stages": 15}, "keygen") == {"multiply_a": 15}
    with pytest.raises(DesignError, match=r"adder_stages = 5 .* matrix\.adder has"):
        design({"matrix.adder_stages": 5})


@of_knob("matrix.multiplier_bits")
@pytest.mark.parametrize(("entry", "fits"), [(15, True), (-16, True), (16, False), (-17, False)])
@pytest.mark.parametrize("knob", ["matrix.multiplier_bits", "memory.sample_bits"])
def test_5_bits_give_the_wide_designs_secret_or_refuse_the_key(knob, entry, fits):
    wide = Accelerator("dls26-t16", AES)
    narrow = Accelerator(design({knob: 5}), AES)
    known = run_checked(narrow.design, AES)
    sk, ct = bytearray(known["keygen"].sk), known["encaps"].ct
    sk[-18:-16] = entry.to_bytes(2, "little", signed=True)  # the last of S, before pkh
    secret = wide.decaps(sk, ct).ss
    if fits:
        assert narrow.decaps(sk, ct).ss == secret
    else:
        with pytest.raises(InputError, match=knob):
            narrow.decaps(sk, ct)


def test_a_5_bit_multiplier_cannot_take_a_random_share():
    with pytest.raises(DesignError, match=r"masked_decrypt.*multiplier_bits"):
        design({"matrix.multiplier_bits": 5, "matrix.masked_decrypt": True})


def test_masking_is_free_where_8_lanes_were_idle():
    assert change({}, {"matrix.masked_decrypt": True}, "decaps") == {}


def test_the_shares_follow_their_seed_and_the_secret_does_not():
    masked = load_design("dls26-t64", {"matrix.masked_decrypt": True})
    known = run_checked(masked, AES)

    def sums(seed):
        accelerator = Accelerator(masked, AES, "cycle", mask_seed=seed)
        got = accelerator.decaps(
            known["keygen"].sk, known["encaps"].ct, recording=Recording(golden=True)
        )
        assert got.ss == known["encaps"].ss
        decrypted = next(each for each in got.outcome.snapshots if each.phase == "decrypt")
        return tuple(decrypted.memories["result0"][:128])

    seeded = sums(1)
    assert seeded == sums(1)
    assert len({seeded, sums(2), sums(None), sums(None)}) == 4


@of_knob("supports.parameter_sets")
def test_supporting_one_small_set_shrinks_the_memories_and_drops_aes():
    def built(knobs):
        hardware = design(knobs).hardware
        depths = {each.name: each.depth for each in hardware.memories}
        return hardware.aes_cores, depths["row_buffer0"], depths["s"]

    assert built({}) == (1, 1344 // 16, 8 * 1344 // 16)
    assert built({"supports.parameter_sets": [SHAKE]}) == (0, 640 // 16, 8 * 640 // 16)


def test_holding_fewer_rows_of_s_shrinks_its_memory_and_the_sums():
    memories = design({"schedule.s_rows_per_pass": 2}).hardware.memories
    depths = {each.name: each.depth for each in memories}
    assert [depths[name] for name in ("s", "result0", "result1")] == [2 * 1344 // 16] * 3
    assert depths["b_prime"] == 8 * 1344 // 16


@of_knob("bus.width_bits", "bus.latency_cycles")
@pytest.mark.parametrize(
    ("knobs", "cycles"),
    [
        # Key generation moves 64, 9616 and 19888 bytes, in bursts of up to 256 beats.
        ({}, 16 + 2404 + 4972 + 4 * (1 + 10 + 20)),
        ({"bus.latency_cycles": 100}, 16 + 2404 + 4972 + 100 * (1 + 10 + 20)),
        ({"bus.width_bits": 64}, 8 + 1202 + 2486 + 4 * (1 + 5 + 10)),
        ({"bus.width_bits": 96}, 6 + 803 + 1660 + 4 * (1 + 5 + 10)),  # two bursts a page
    ],
)
def test_the_bus_costs_a_cycle_a_beat_and_its_latency_a_burst(knobs, cycles):
    assert transfer_cycles(design(knobs), SHAKE, "keygen") == cycles
    assert change({}, knobs, "keygen") == {}
