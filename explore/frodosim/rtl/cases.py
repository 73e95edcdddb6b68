"""Lock-step's inputs: a known answer, and directed cases for what those rarely reach."""

import hashlib
from collections.abc import Callable
from itertools import count

import numpy as np

from frodosim._core import ParameterSet
from frodosim.design import Design, load_design, names
from frodosim.errors import InputError, quoted, suggest
from frodosim.files import StrPath
from frodosim.files.arguments import as_whole
from frodosim.simulation.drbg import RECORDS
from frodosim.simulation.trial import Trial, run_trial

KNOWN, TAILS = "known_answer", "sampler_tails"
DAMAGED_B_PRIME, DAMAGED_C = "damaged_b_prime", "damaged_c"
CASES = {
    KNOWN: "the known answer",
    TAILS: "a seed that draws every value of the sampler",
    DAMAGED_B_PRIME: "a ciphertext with a bit of B′ flipped",
    DAMAGED_C: "a ciphertext with a bit of C flipped",
}

_NBAR = 8
_DOMAINS = {"keygen": b"\x5f", "encaps": b"\x96"}  # before seedSE, in the sampler's stream


def known_trial(design: Design | StrPath, parameter_set: str, operation: str, record: int) -> Trial:
    """The model's run on the inputs of a known answer."""
    chosen = names.parameter_set(parameter_set), names.operation(operation)
    return run_trial(
        load_design(design), *chosen, record=as_whole(record, "record", 0, RECORDS - 1)
    )


def cases_of(operation: str) -> list[str]:
    return list(CASES) if operation == "decaps" else [KNOWN, TAILS]


def case_trial(known: Trial, case: str) -> Trial:
    """The model's run of a case, with the keys of the `known` answer."""
    operation = known.result.operation
    if case not in cases_of(operation):
        hint = suggest(case, cases_of(operation)) if case not in CASES else ""
        listed = ", ".join(cases_of(operation))
        raise InputError(f"{operation} has no case {quoted(case)}.{hint} It has {listed}.")
    if case == KNOWN:
        return known
    given = _with_tails(known) if case == TAILS else {"ct": _damaged(known, case)}
    return run_trial(known.design, known.parameter_set, operation, given, known.record)


def _damaged(known: Trial, case: str) -> bytes:
    """With the lowest bit of the matrix's last entry flipped.

    The message stays the same, so that this one entry is all that differs from the re-encryption.
    """
    sizes, ct = known.parameter_set, bytearray(known.inputs["ct"])
    entries = _NBAR * (sizes.n if case == DAMAGED_B_PRIME else sizes.n + _NBAR)
    ct[entries * sizes.log_q // 8 - 1] ^= 1
    return bytes(ct)


def _with_tails(known: Trial) -> dict[str, bytes]:
    sizes, operation = known.parameter_set, known.result.operation
    if operation == "keygen":
        found = _search(sizes, operation, lambda bits: bits[sizes.secret_bytes :])
        return {"randomness": found}
    pkh = _shake(sizes, known.inputs["pk"], sizes.secret_bytes)
    found = _search(sizes, "encaps", lambda bits: _shake(sizes, pkh + bits, sizes.seed_se_bytes))
    if operation == "encaps":
        return {"randomness": found}
    sender = known.design.replace({"supports.operations": "all"})
    return {"ct": run_trial(sender, sizes, "encaps", {"randomness": found}, known.record).result.ct}


def _search(sizes: ParameterSet, operation: str, seed_se: Callable[[bytes], bytes]) -> bytes:
    """The first randomness, of a fixed series, for which S and E hold every possible value."""
    bounds = np.array(sizes.cdf[:-1])
    signs = np.tile([1, -1], 1 << 15)
    samples = signs * np.searchsorted(bounds, np.arange(1 << 16) >> 1)
    length = getattr(sizes, f"{operation}_random_bytes")

    def has_all(randomness: bytes) -> bool:
        seed = _DOMAINS[operation] + seed_se(randomness)[: sizes.seed_se_bytes]
        uniform = np.frombuffer(_shake(sizes, seed, 2 * 2 * _NBAR * sizes.n), "<u2")
        drawn = np.flatnonzero(np.bincount(samples[uniform] + len(bounds)))
        return len(drawn) == 2 * len(bounds) + 1

    return next(filter(has_all, (_shake(sizes, b"%d" % turn, length) for turn in count())))


def _shake(sizes: ParameterSet, message: bytes, length: int) -> bytes:
    return (hashlib.shake_128 if sizes.n == 640 else hashlib.shake_256)(message).digest(length)
