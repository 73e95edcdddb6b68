"""The values inside an operation, which name the wrong step when a known answer fails."""

import csv
import hashlib
import json

import numpy as np
import pytest

from frodosim import Recording
from frodosim.simulation.checked import known_rows, run_checked
from random_designs import SETS

QUICK = ("FrodoKEM-640-AES", "eFrodoKEM-640-SHAKE", "FrodoKEM-976-SHAKE")

# The operation, the phase after which a matrix is there, and its memory, in the order of making.
# V = S′B + E″ is never there: the message joins E″ first.
PLACES = {
    "S^T": ("keygen", "sample", "s"),
    "E": ("keygen", "sample", "e"),
    "B": ("keygen", "multiply_a", "result0"),
    "S'": ("encaps", "sample", "s"),
    "E'": ("encaps", "sample", "e"),
    "E''": ("encaps", "sample", "e_double_prime"),
    "B'": ("encaps", "multiply_a", "result0"),
    "C": ("encaps", "multiply_b", "result0"),
}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=() if n in QUICK else pytest.mark.full) for n in SETS]
)
def test_each_step_gives_the_references_value(shared, monkeypatch, name):
    expected = json.loads((shared / "kat/intermediates.json").read_text())[name]
    # Go on past wrong outputs, to the step that caused them.
    monkeypatch.setattr("frodosim.simulation.checked.check_known", lambda *_: None)
    results = run_checked(
        "dls26-t64", name, ["keygen", "encaps"], "cycle", recording=Recording(golden=True)
    )
    keygen, encaps = (each.outcome for each in results.values())
    n = expected["matrices"]["A_row_0"]["shape"][1]

    def check(matrix, entries):
        reference = expected["matrices"][matrix]
        entries = np.array(entries[: np.prod(reference["shape"])]) % (1 << (15 if n == 640 else 16))
        assert entries[:8].tolist() == reference["first8"], matrix
        assert hashlib.sha256(entries.astype("<u2")).hexdigest() == reference["sha256"], matrix

    assert keygen.registers["seed_a"].hex() == expected["seedA"]
    a = np.frombuffer(keygen.matrix_a, "<u2").astype(int)
    check("A_row_0", a)
    check("A_row_last", a[-n:])
    for matrix, (operation, phase, memory) in PLACES.items():
        if matrix == "S'":
            assert keygen.registers["pkh"].hex() == expected["pkh"]
            assert encaps.registers["seed_se"].hex() == expected["encaps_seedSE"]
            assert encaps.registers["k"].hex() == expected["k"]
        snapshots = {each.phase: each for each in results[operation].outcome.snapshots}
        check(matrix, snapshots[phase].memories[memory])


def test_the_packaged_rejection_cases_and_digests_are_all_of_the_references(shared):
    def reference(table):
        return list(csv.DictReader((shared / "kat" / table).read_text().splitlines()))

    def packaged(table):
        return [row for name in SETS for row in known_rows(table, name)]

    assert sorted(map(str, packaged("rejection"))) == sorted(map(str, reference("rejection.csv")))
    ours, theirs = packaged("files"), reference("digests.csv")
    assert {r["set"]: r["sha256"] for r in ours} == {r["set"]: r["sha256"] for r in theirs}
