"""What a report says of each knob that is idealised, calibrated, capped or of no use."""

import pytest

from frodosim import load_design

SHAKE, AES = "FrodoKEM-640-SHAKE", "FrodoKEM-640-AES"
PLAIN = {"matrix.row_gap_cycles": 0, "shake.absorb": "blocking"}
STREAMING = {"aes.feed": "streaming"}
PADDED = {"matrix.packing": "padded"}
SMALL = "matrix.small_product_lanes"


def marks(knobs, parameter_set):
    notes = load_design("dls26-t16", PLAIN | knobs).notes(parameter_set)
    return sorted(f"{note.kind} {note.knob}" for note in notes)


CASES = [
    ({}, SHAKE, []),
    ({}, AES, ["calibrated aes.chunk_cycles", "calibrated aes.feed"]),
    (STREAMING, AES, []),
    ({"matrix.row_gap_cycles": 1}, SHAKE, ["calibrated matrix.row_gap_cycles"]),
    ({"generator.kind": "trivium"}, AES, ["nonstandard generator.kind"]),
    ({"generator.kind": "shake-chunked"}, AES, ["nonstandard generator.kind"]),
    # Idealised.
    ({"shake.absorb": "ideal"}, SHAKE, ["idealised shake.absorb"]),
    ({"matrix.lanes": 24}, SHAKE, ["idealised matrix.packing"]),
    ({"matrix.lanes": 24}, "FrodoKEM-1344-SHAKE", []),
    ({"matrix.lanes": 24} | PADDED, SHAKE, []),
    ({"matrix.lanes": 7} | PADDED, SHAKE, [f"idealised {SMALL}"]),
    ({SMALL: 12}, SHAKE, [f"idealised {SMALL}"]),
    ({SMALL: 4}, SHAKE, []),
    ({"matrix.lanes": 32, SMALL: 24}, SHAKE, []),
    ({"matrix.lanes": 10}, SHAKE, []),
    ({"matrix.lanes": 10, "matrix.masked_decrypt": True}, SHAKE, [f"idealised {SMALL}"]),
    ({"matrix.keygen_lanes": 5}, SHAKE, []),
    ({"shake.block_cycles": 24}, SHAKE, ["idealised shake.block_cycles"]),
    ({"shake.block_cycles": 25}, SHAKE, []),
    ({"shake.block_cycles": 26}, SHAKE, ["calibrated shake.block_cycles"]),
    ({"aes.chunk_cycles": 11}, AES, ["calibrated aes.feed"]),
    ({"aes.chunk_cycles": 10}, AES, ["calibrated aes.feed", "idealised aes.chunk_cycles"]),
    # Capped.
    ({SMALL: 16, "sampler.lanes": 16, "matrix.encaps_lanes": 16}, SHAKE, []),
    ({SMALL: 17}, SHAKE, [f"capped {SMALL}"]),
    ({"sampler.lanes": 17}, SHAKE, ["capped sampler.lanes"]),
    ({"matrix.decaps_lanes": 17}, SHAKE, ["capped matrix.decaps_lanes"]),
    ({SMALL: 16, "matrix.encaps_lanes": 8}, SHAKE, [f"capped {SMALL}"]),
    ({SMALL: 16, "matrix.keygen_lanes": 8}, SHAKE, []),
    ({"sampler.lanes": 16, "matrix.keygen_lanes": 8}, SHAKE, ["capped sampler.lanes"]),
    (
        {"matrix.keygen_lanes": 8, "matrix.encaps_lanes": 8, "matrix.decaps_lanes": 8},
        SHAKE,
        ["capped matrix.lanes"],
    ),
    ({"shake.cores": 2}, SHAKE, []),
    ({"shake.cores": 3}, SHAKE, ["capped shake.cores"]),
    ({"shake.cores": 2, "rows.buffers": 0}, SHAKE, ["capped shake.cores"]),
    ({"aes.cores": 8, "aes.chunk_cycles": 30}, AES, ["calibrated aes.feed"]),
    ({"aes.cores": 9, "aes.chunk_cycles": 30}, AES, ["calibrated aes.feed", "capped aes.cores"]),
    ({"aes.cores": 16} | STREAMING, AES, []),
    ({"schedule.overlap_hashing": True}, SHAKE, ["capped schedule.overlap_hashing"]),
    ({"schedule.overlap_hashing": True, "shake.hash_core": "separate"}, SHAKE, []),
    # Unused.
    ({"aes.cores": 2}, SHAKE, ["unused aes.cores"]),
    ({"aes.chunk_cycles": 30} | STREAMING, AES, ["unused aes.chunk_cycles"]),
    (
        {"aes.chunk_cycles": 30, "aes.latency_cycles": 5},
        AES,
        ["calibrated aes.feed", "unused aes.latency_cycles"],
    ),
    ({"shake.cores": 3} | STREAMING, AES, ["unused shake.cores"]),
    ({"shake.hash_core": "separate"} | STREAMING, AES, ["unused shake.hash_core"]),
    ({"shake.unroll": 2, "shake.block_cycles": 13}, SHAKE, ["unused shake.unroll"]),
    (PADDED, SHAKE, ["unused matrix.packing"]),
    ({"matrix.lanes": 24, "rows.buffers": 0}, SHAKE, ["unused matrix.packing"]),
    ({"schedule.overlap_sampling": True}, SHAKE, ["unused schedule.overlap_sampling"]),
    ({"schedule.overlap_sampling": True} | STREAMING, AES, []),
    ({"aes.unroll": 5}, SHAKE, ["unused aes.unroll"]),
    ({"shake.fold": 2, "shake.block_cycles": 49}, SHAKE, ["unused shake.fold"]),
    ({"shake.hash_unroll": 2}, SHAKE, ["unused shake.hash_unroll"]),
    ({"shake.hash_unroll": 2, "shake.hash_core": "separate"}, SHAKE, []),
    (
        {"shake.hash_unroll": 2, "shake.hash_core": "separate", "shake.fold": 4} | STREAMING,
        AES,
        ["unused shake.fold"],
    ),
    (
        {"supports.operations": ["encaps"], "matrix.masked_decrypt": True},
        SHAKE,
        ["unused matrix.masked_decrypt"],
    ),
    ({"supports.operations": ["encaps"], "schedule.overlap_hashing": True}, SHAKE, []),
]


@pytest.mark.parametrize(("knobs", "parameter_set", "expected"), CASES, ids=str)
def test_these_knobs_get_these_marks_and_no_others(knobs, parameter_set, expected):
    assert marks(knobs, parameter_set) == expected


def test_the_report_names_the_knob_that_caps(cli):
    ran = cli("run", "dls26-t16", "--set", "sampler.lanes=16", "--set", "matrix.encaps_lanes=8")
    assert "Capped: sampler.lanes. Capped at the 8 of matrix.encaps_lanes." in ran.out


def test_a_description_is_not_passed_off_as_that_of_a_changed_design(cli):
    assert "\nDLS26 with 16 lanes" in cli("run", "dls26-t16").out
    changed = cli("run", "dls26-t16", "--set", "matrix.lanes=32")
    assert "\nChanged from: DLS26 with 16 lanes" in changed.out
