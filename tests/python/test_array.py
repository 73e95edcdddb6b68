"""The streaming array, against the known answers and against docs/array.md worked by hand."""

import hashlib
import random
import re

import numpy as np
import pytest

import frodosim
from frodosim import Accelerator, DesignError, InputError, Recording, load_design
from frodosim.design.knobs import KNOBS
from frodosim.explain.limits import bottleneck, limits
from frodosim.rtl.cases import known_trial
from frodosim.simulation.checked import OUTPUTS, run_checked
from frodosim.traces.golden import write_golden
from frodosim.traces.operation import write_traces
from frodosim.traces.write_log import WRITTEN, Words
from random_designs import SETS, random_array, seeds

SHAKE, AES = "FrodoKEM-640-SHAKE", "FrodoKEM-640-AES"
PRESETS = ("array-t32", "array-t64", "array-t128")


def array(m=2, k=4, **knobs):
    named = {name.replace("_", ".", 1): value for name, value in knobs.items()}
    return load_design("array-t64", {"shake.cores": m, "matrix.lanes": 8 * m * k} | named)


def run(design, operation, name=SHAKE, **options):
    return run_checked(design, name, [operation], **options)[operation]


def lasts(result, step):
    return next(each.end - each.begin for each in result.outcome.steps if each.name == step)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_gives_every_known_answer(preset):
    for name in SETS:
        assert run_checked(preset, name).keys() == {"keygen", "encaps", "decaps"}


@pytest.mark.parametrize("name", [SHAKE, "eFrodoKEM-976-AES", "FrodoKEM-1344-SHAKE"])
def test_damage_anywhere_gives_the_rejection_secret_in_the_same_cycles(name):
    device, good = Accelerator("array-t64", name), run_checked("array-t64", name)
    sk, ct, chosen = good["keygen"].sk, good["encaps"].ct, device.parameter_set
    other, end = Accelerator("ref-t64", name), len(ct) - chosen.salt_bytes
    # B' at both ends, the low bit of C's first and last entries, and the last byte of all.
    for byte in (0, end - 8 * chosen.log_q - 1, end - 8 * chosen.log_q + 1, end - 1, len(ct) - 1):
        damaged = bytearray(ct)
        damaged[byte] ^= 2
        result = device.decaps(sk, damaged)
        assert result.ss == other.decaps(sk, damaged).ss != good["decaps"].ss
        assert result.phases == good["decaps"].phases


@pytest.mark.parametrize(("entry", "taken"), [(12, True), (-12, True), (13, False), (-13, False)])
def test_a_key_is_refused_for_an_entry_that_no_sample_can_be(entry, taken):
    device, good = Accelerator("array-t32", SHAKE), run_checked("array-t32", SHAKE)
    sk = bytearray(good["keygen"].sk)
    sk[-18:-16] = entry.to_bytes(2, "little", signed=True)
    ct = good["encaps"].ct
    if taken:
        assert device.decaps(sk, ct).ss == Accelerator("ref-t16", SHAKE).decaps(sk, ct).ss
    else:
        with pytest.raises(InputError, match=r"entry 5119 .* lanes take -12 to 12"):
            device.decaps(sk, ct)


# At n = 640 a row is 8 Keccak blocks, the last of 52 elements. The first word comes in cycle 26.
@pytest.mark.parametrize(
    ("design", "name", "step", "cycles"),
    [
        # Seven blocks 24 apart, and one 25 after its seed. Then 13 beats, and m + 4 to the write.
        (array(1), SHAKE, "S'A", 26 + 639 * 193 + 7 * 24 + 13 + 5),
        (array(3), SHAKE, "S'A", 26 + 213 * 193 + 7 * 24 + 13 + 7),
        (array(1, shake_fold=4), SHAKE, "S'A", 98 + 639 * (8 * 96 + 1) + 7 * 96 + 13 + 5),
        # 42 words outlast the permutation, so each block costs its words and its load.
        (array(1, 2), SHAKE, "S'A", 26 + 640 * (320 + 8) - 1 + 5),
        # 181 cycles from a group's first beat to its last are 91 laps. Row 1 is written last.
        (array(2), SHAKE, "AS", 26 + 319 * 193 + 182 + 4 + 2 + 1 + 1),
        (array(2), AES, "S'A", 12 + 320 * 160 + 6),
        (array(2), AES, "AS", 12 + 319 * 161 + 160 + 4 + 2 + 1 + 1),
        # One core gives four rows two words each in four cycles.
        (array(4), AES, "S'A", 12 + 160 * 320 - 2 + 8),
        (array(4, aes_cores=2), AES, "S'A", 12 + 160 * 160 + 8),
        # Eight groups, m - 1 apart. The last has 160 beats, which are 54 laps.
        (array(3), SHAKE, "S'B", 2 + 7 * 162 + 54 * 3 + 4 + 2 + 1),
        (array(), SHAKE, "store B", 1280 + 6),
        (array(1, 1), SHAKE, "store B", 5120 + 6),
        (array(), SHAKE, "encode", 16 + 4),
        # Pad, absorb, 24 rounds and the load; then 61 blocks, of which the last gives 20 words.
        (array(), SHAKE, "sample S", 27 + 60 * 24 + 20 + 6),
    ],
)
def test_a_step_takes_what_the_rules_give(design, name, step, cycles):
    operation = "keygen" if step in ("AS", "store B", "sample S") else "encaps"
    assert lasts(run(design, operation, name), step) == cycles


def test_a_full_hash_holds_the_whole_path():
    """At 16 bits a block is 17 words, and one is absorbed every 25 cycles."""
    result = run(
        array(), "decaps", "FrodoKEM-976-SHAKE", resolution="cycle", recording=Recording(words=True)
    )
    written = result.outcome.write_log["sums"]["cycle"][: 976 * 2]
    assert written[0] == 2 + 4
    assert set(np.diff(written[100:])) == {1, 1 + 25 - 17}


def test_the_streams_carry_each_byte_once_and_in_order():
    def strings(operation, write):
        joined = []
        for _, _, item, writes, offset, size in run(array(), operation).outcome.streams:
            if writes == write:
                follows = joined and joined[-1][::2] == (item, offset)
                joined.append((item, joined.pop()[1] if follows else offset, offset + size))
        return joined

    s, pk, sk = 16, 16 + 9616, 19888
    assert strings("keygen", False) == [("randomness", 0, 64)]
    assert strings("keygen", True) == [
        ("sk", pk, sk - 16),
        ("sk", 0, pk),
        ("pk", 0, 9616),
        ("sk", sk - 16, sk),
    ]
    assert strings("encaps", False) == [("pk", 0, 9616), ("randomness", 0, 48)]
    assert strings("decaps", False) == [
        ("ct", 0, 9752),
        ("sk", 0, s),
        ("sk", pk, sk),
        ("sk", s, pk),
    ]


def test_the_write_log_has_a_columns_lanes_and_the_output():
    result = run(array(), "keygen", resolution="cycle", recording=Recording(words=True))
    log = result.outcome.write_log
    sums = Words.of(log["sums"])
    assert list(np.flatnonzero(sums.lane_state[1] == WRITTEN)) == [16, 20, 24, 28]  # E, rows 4 to 7
    assert list(np.flatnonzero(sums.lane_state[-1] == WRITTEN)) == list(range(3, 32, 4))
    assert sums.address[-1] == 159
    assert (
        log["output"]["data"].tobytes()
        == result.sk[9632:-16] + result.sk[:9632] + result.pk + result.sk[-16:]
    )


def test_a_dump_has_a_in_words_and_b_in_tiles(tmp_path):
    def words(path):
        lines = (tmp_path / path).read_text().split()
        return np.array([np.frombuffer(bytes.fromhex(line), ">u2")[::-1] for line in lines])

    trial = known_trial(array(4), SHAKE, "keygen", 0)
    write_golden(trial, tmp_path)
    a, pk = words("a.hex"), trial.result.pk
    assert a.shape == (640 * 160, 4)
    assert a[-160:].astype("<u2").tobytes() == hashlib.shake_128(b"\x7f\x02" + pk[:16]).digest(1280)
    bits = np.unpackbits(np.frombuffer(pk[16:], np.uint8)).reshape(640, 8, 15)
    b = bits @ (1 << np.arange(14, -1, -1))
    tiles = words(next(tmp_path.glob("*_multiply_a/sums.hex"))).reshape(160, 8, 4)
    assert (tiles.transpose(0, 2, 1).reshape(640, 8) & 0x7FFF == b).all()


def test_a_waveform_has_the_arrays_blocks_streams_and_memories(tmp_path):
    write_traces(known_trial(array(4), SHAKE, "keygen", 0), [tmp_path / "a.vcd"], (0, 4000))
    scopes = re.findall(r"\$scope module (\w+)", (tmp_path / "a.vcd").read_text())
    assert {"matrix", "mover", "shake3", "input", "output", "sums", "s", "strings"} <= set(scopes)


@pytest.mark.parametrize("seed", seeds(30, 300))
def test_a_random_array_gives_the_known_answers_and_counts_every_cycle_once(seed):
    design, name = random_array(seed)
    for result in run_checked(design, name, count=seed % 100).values():
        assert result.cycles == sum(result.phases.values())
        assert result.cycles == result.mac_cycles + sum(result.stalls.values())
        assert max(result.outcome.busy.values()) < result.cycles


@pytest.mark.parametrize("seed", seeds(4, 40))
def test_all_resolutions_agree_in_bytes_and_in_every_interval(seed):
    design, name = random_array(seed, most_cycles=120_000 if seed < 4 else 2_000_000)
    kept = Recording(tracks=True, accesses=True)
    burst, *stepped = (
        run_checked(design, name, resolution=each, recording=kept)
        for each in ("burst", "cycle", "clocked")
    )
    fields = ["cycles", "phases", "stalls", "busy", "accesses", "tracks", "stall_spans", "streams"]
    for other in stepped:
        for operation, result in other.items():
            for field in (*fields, *OUTPUTS[operation]):
                assert getattr(result.outcome, field) == getattr(burst[operation].outcome, field), (
                    field
                )


def test_a_knob_of_the_other_dataflow_says_so_and_changes_nothing():
    plain, rng = run(array(), "decaps"), random.Random(1)
    assert array().notes() == []
    for name, knob in KNOBS.items():
        if "array" not in knob.dataflows:
            values = (
                [not knob.default] if knob.kind == "boolean" else knob.choices or [knob.maximum]
            )
            design = array().replace({name: rng.choice([v for v in values if v != knob.default])})
            assert [note[:2] for note in design.notes()] == [(name, "unused")]
            assert run(design, "decaps").phases == plain.phases
            assert design.in_effect == array()


@pytest.mark.parametrize(
    ("knobs", "note"),
    [
        ({"memory_io": "buffered"}, ("memory.io", "unused", "always streamed")),
        ({"bus_width_bits": 32}, ("bus.width_bits", "capped", "Raised to the 64 bits")),
        ({"m": 4, "aes_cores": 3}, ("aes.cores", "capped", "Capped at 2")),
        (
            {"aes_cores": 2, "supports_parameter_sets": SHAKE},
            ("aes.cores", "unused", "not come from AES"),
        ),
    ],
)
def test_what_an_array_overrules_is_noted(knobs, note):
    (found,) = array(**knobs).notes()
    assert found[:2] == note[:2]
    assert note[2] in found.text


@pytest.mark.parametrize(
    ("preset", "knobs", "message"),
    [
        ("array-t64", {"matrix.lanes": 128}, "shake.cores = 2.* Use 16, 32 or 64"),
        ("array-t64", {"shake.cores": 16, "matrix.lanes": 512}, "Use 1 to 8"),
        ("ref-t64", {"memory.io": "streamed"}, 'needs matrix.dataflow = "array"'),
    ],
)
def test_what_cannot_be_an_array_is_refused(preset, knobs, message):
    with pytest.raises(DesignError, match=message):
        load_design(preset, knobs)


def test_only_the_cores_and_words_that_its_sets_need_are_built():
    def built(sets):
        hardware = array(4, supports_parameter_sets=sets).hardware
        return hardware.shake_cores, hardware.aes_cores, [each.depth for each in hardware.memories]

    assert built("all") == (4, 1, [338, 336, 64])
    assert built(SHAKE) == (4, 0, [162, 160, 64])
    assert built("FrodoKEM-976-AES") == (1, 1, [246, 244, 64])


@pytest.mark.parametrize(
    ("design", "name", "reason", "changes"),
    [
        (array(), SHAKE, "row_wait", {"matrix.lanes": 128, "shake.cores": 4}),
        (array(2, 2, shake_fold=8), SHAKE, "row_wait", {"shake.fold": 1}),
        (array(2, 1), SHAKE, "multiplier", {"matrix.lanes": 32}),
        (array(4), AES, "row_wait", {"aes.cores": 2}),
        (array(), AES, "multiplier", {"matrix.lanes": 128, "shake.cores": 4, "aes.cores": 2}),
        (array(8), SHAKE, "row_wait", {}),
    ],
)
def test_the_bottleneck_is_named_with_its_remedy(design, name, reason, changes):
    found = bottleneck(design, name, run(design, "encaps", name))
    assert (found.reason, found.changes) == (reason, changes)


@pytest.mark.parametrize("seed", seeds(12, 100))
def test_every_remedy_saves_cycles(seed):
    design, name = random_array(seed)
    operation = frodosim._core.OPERATIONS[seed % 3]
    result = run(design, operation, name)
    for limit in limits(design, name, result):
        if limit.changes:
            assert run(design.replace(limit.changes), operation, name).cycles < result.cycles, limit
