"""`lockstep --suite`: which cases it runs, what they reach, and what it reports."""

import hashlib
from xml.etree import ElementTree

import numpy as np
import pytest

from frodosim import _core, load_design
from frodosim.rtl.cases import BOUNDS, case_trial, known_trial
from frodosim.rtl.suite import plan
from frodosim.simulation.trial import run_trial
from reference_kem import CDF

SET = "FrodoKEM-640-SHAKE"
TINY = ("array-t32", f"--set=supports.parameter_sets={SET}")


@pytest.fixture(scope="module")
def decaps():
    return known_trial("array-t32", SET, "decaps", 0)


@pytest.mark.parametrize("preset", ["ref-t16", "array-t64"])
def test_every_set_has_every_operation_and_damaged_ciphertexts(preset):
    cases = plan(load_design(preset))
    for each in _core.parameter_sets():
        assert {(each.name, op, "known_answer") for op in _core.OPERATIONS} <= {*cases}
        assert (each.name, "decaps", "damaged_c") in cases
    edges = [case.parameter_set for case in cases if case.name == "decoding_edges"]
    assert sorted(_core.find_parameter_set(name).n for name in edges) == [640, 976, 1344]


def test_the_seeds_draw_both_sides_of_every_bound():
    known, drawn = known_trial("array-t32", SET, "keygen", 0), set()
    for case in BOUNDS:
        seed_se = case_trial(known, case).inputs["randomness"][16:48]
        drawn |= {*np.frombuffer(hashlib.shake_128(b"\x5f" + seed_se).digest(20480), "<u2") >> 1}
    assert {bound + side for bound in CDF[:-1] for side in (0, 1)} <= drawn


def test_the_top_bit_is_all_that_is_wrong_with_its_ciphertext(decaps):
    damaged = case_trial(decaps, "damaged_top_bit")
    sk, ct = damaged.inputs["sk"], damaged.inputs["ct"]
    mended = {"sk": sk, "ct": bytes([ct[0] ^ 0x80]) + ct[1:]}
    assert damaged.rejected
    assert not run_trial(decaps.design, decaps.parameter_set, "decaps", mended).rejected


def test_c_lies_on_both_sides_of_every_rounding_edge(decaps):
    bits = f"{int.from_bytes(case_trial(decaps, 'decoding_edges').inputs['ct'][:-32]):0960b}"
    entries = {int(bits[i : i + 15], 2) for i in range(0, len(bits), 15)}
    assert entries == {4095, 4096, 12287, 12288, 20479, 20480, 28671, 28672}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--suite", "log.csv"], "takes no log"),
        (["--junit", "report.xml"], "need --suite"),
        (["--map", "map.toml"], "give the log too"),
        (["--suite", "--case=stals"], "Did you mean stalls"),
        (["--suite", "--parameter-set=FrodoKEM-976-AES"], "supports.parameter_sets"),
    ],
)
def test_options_that_do_not_go_together_are_refused(cli, words, cause):
    ran = cli("lockstep", *TINY, *words)
    assert ran.status == 2
    assert cause in ran.err


@pytest.mark.full
def test_the_array_passes_with_most_of_it_covered(cli, tmp_path):
    ran = cli("lockstep", *TINY, "--suite", "--json", "--junit", tmp_path / "suite.xml")
    assert (ran.status, ran.json["agrees"]) == (0, True)
    suite = ElementTree.parse(tmp_path / "suite.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == (str(len(ran.json["cases"])), "0")
    for share in (ran.json["coverage"][kind] for kind in ("line", "toggle")):
        assert 0.85 * share["points"] < share["covered"] < share["points"]
        assert not any(place.startswith(("tb/", "monitor/")) for place in share["missed"])


@pytest.mark.full
def test_a_wrong_bound_in_a_copy_of_rows_fails_only_the_cases_that_meet_it(cli, tmp_path):
    assert cli("rtl", "ref-t16", "--out", tmp_path / "copy").status == 0
    lane = tmp_path / "copy/common/frodo_sampler_lane.sv"
    lane.write_text(lane.read_text().replace("15'd32745", "15'd32744"))
    report = tmp_path / "suite.xml"
    options = "--suite", "--no-coverage", f"--parameter-set={SET}", "--operation=keygen"
    assert (
        cli("lockstep", "ref-t16", "--rtl", tmp_path / "copy", *options, "--junit", report).status
        == 1
    )
    tests = {
        each.get("name"): each.find("failure")
        for each in ElementTree.parse(report).iter("testcase")
    }
    assert "should be" in tests[f"{SET} keygen sampler_bounds_2"].get("message")
    assert None in tests.values()
