"""Designs whose A is outside the standard: right by a second computation, and always marked."""

from functools import partial

import pytest

import reference_kem
from frodosim import load_design
from frodosim.simulation.checked import run_checked
from frodosim.simulation.drbg import known_randomness

SET = "FrodoKEM-640-SHAKE"


def test_the_second_trivium_gives_estreams_vector():
    key, iv = bytes.fromhex("0053A6F94C9FF24598EB"), bytes.fromhex("0D74DB42A91077DE45AC")
    assert (
        reference_kem.trivium(key, [iv], 16).tobytes().hex() == "f4cd954a717f26a7d6930830c4e7cf08"
    )


@pytest.mark.parametrize(
    ("preset", "knobs", "make_a"),
    [
        # The known answer, which vouches for the second computation itself.
        ("dls26-t16", {}, reference_kem.standard_a),
        ("dls26-t64", {"generator.kind": "shake-chunked"}, reference_kem.chunked_a),
        (
            "dls26-t16",
            {"generator.kind": "shake-chunked", "shake.cores": 2, "schedule.s_rows_per_pass": 2},
            reference_kem.chunked_a,
        ),
        ("hmor21-k16", {}, partial(reference_kem.trivium_a, cores=8)),
        (
            "dls26-t16",
            {"generator.kind": "trivium", "matrix.lanes": 77, "matrix.keygen_lanes": 10},
            partial(reference_kem.trivium_a, cores=39),
        ),
        pytest.param(
            "hmor21-k1", {}, partial(reference_kem.trivium_a, cores=1), marks=pytest.mark.full
        ),
    ],
)
def test_the_bytes_are_those_of_a_second_computation(preset, knobs, make_a):
    keys, sent, got = run_checked(load_design(preset, knobs), SET).values()
    randomness = known_randomness(SET, 0)
    expected = reference_kem.exchange(make_a, randomness.keygen, randomness.encaps)
    assert (keys.pk, keys.sk, sent.ct, sent.ss) == expected
    assert got.ss == sent.ss


@pytest.mark.parametrize("form", [[], ["--json"]], ids=["text", "json"])
@pytest.mark.parametrize("kind", ["trivium", "shake-chunked"])
@pytest.mark.parametrize(
    "command",
    [
        ["show"],
        ["run"],
        ["equations"],
        ["compare", "dls26-t32"],
        ["regress", "--parameter-set", SET, "--design"],
    ],
    ids=lambda command: command[0],
)
def test_every_report_says_that_it_is_not_standard(cli, tmp_path, command, kind, form):
    def says_so(generator):
        (tmp_path / "mine.toml").write_text(f"generator.kind = '{generator}'")
        ran = cli(*command, tmp_path / "mine.toml", *form)
        assert ran.status == 0
        text = " ".join(ran.out.replace("#", "").split())
        return any(w in text for w in ("outside the standard", "nonstandard", '"standard": false'))

    assert says_so(kind)
    assert not says_so("standard")
