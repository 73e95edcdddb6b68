"""Lock-step's inputs: a known answer, and directed cases for what those rarely reach."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from frodosim._core import ParameterSet
from frodosim.design import Design, load_design, names
from frodosim.errors import InputError, quoted, suggest
from frodosim.files import StrPath
from frodosim.files.arguments import as_whole
from frodosim.simulation.drbg import RECORDS
from frodosim.simulation.trial import Trial, run_trial

KNOWN, TAILS = "known_answer", "sampler_tails"
DAMAGED_B_PRIME, DAMAGED_C = "damaged_b_prime", "damaged_c"
DAMAGED_TOP_BIT, EDGES, EXTREMES = "damaged_top_bit", "decoding_edges", "extreme_values"
BOUNDS = tuple(f"sampler_bounds_{part}" for part in (1, 2, 3, 4))
CASES = {
    KNOWN: "the known answer",
    TAILS: "a seed that draws every value of the sampler",
    DAMAGED_B_PRIME: "a ciphertext with a bit of B′ flipped",
    DAMAGED_C: "a ciphertext with a bit of C flipped",
    DAMAGED_TOP_BIT: "a ciphertext that differs from its re-encryption only in a top bit",
    EDGES: "a ciphertext that lies on each side of every rounding edge",
    EXTREMES: "a ciphertext of ones, and a key with the widest entries",
    **dict.fromkeys(BOUNDS, "a seed that draws each side of a quarter of the sampler's bounds"),
}

_NBAR, _SEED_A_BYTES = 8, 16
_DOMAINS = {"keygen": b"\x5f", "encaps": b"\x96"}  # before seedSE, in the sampler's stream


def known_trial(design: Design | StrPath, parameter_set: str, operation: str, record: int) -> Trial:
    """The model's run on the inputs of a known answer."""
    chosen = names.parameter_set(parameter_set), names.operation(operation)
    return run_trial(
        load_design(design), *chosen, record=as_whole(record, "record", 0, RECORDS - 1)
    )


def cases_of(operation: str) -> list[str]:
    """Those that lock-step runs by default."""
    return [KNOWN, TAILS, *[DAMAGED_B_PRIME, DAMAGED_C] * (operation == "decaps")]


def further_cases_of(operation: str) -> list[str]:
    """Those that the suite adds."""
    return list({"keygen": BOUNDS, "decaps": (DAMAGED_TOP_BIT, EDGES, EXTREMES)}.get(operation, ()))


def case_trial(known: Trial, case: str) -> Trial:
    """The model's run of a case, with the keys of the `known` answer."""
    operation = known.result.operation
    if case not in (possible := cases_of(operation) + further_cases_of(operation)):
        hint, listed = suggest(case, possible) if case not in CASES else "", ", ".join(possible)
        raise InputError(f"{operation} has no case {quoted(case)}.{hint} It has {listed}.")
    if case == KNOWN:
        return known
    if case in BOUNDS:
        given = _at_bounds(known.parameter_set, BOUNDS.index(case))
    elif case in (DAMAGED_B_PRIME, DAMAGED_C):
        given = {"ct": _damaged(known, case)}
    else:
        makers = {TAILS: _with_tails, DAMAGED_TOP_BIT: _top_bit, EDGES: _edges, EXTREMES: _extremes}
        given = makers[case](known)
    return run_trial(known.design, known.parameter_set, operation, given, known.record)


def key_with(known: Trial, entries: Sequence[int]) -> bytes:
    """The secret key, with these as the last entries of S."""
    sk, new = known.inputs["sk"], np.array(entries, "<i2").tobytes()
    end = len(sk) - known.parameter_set.secret_bytes
    return sk[: end - len(new)] + new + sk[end:]


def _damaged(known: Trial, case: str) -> bytes:
    """With the lowest bit of the matrix's last entry flipped.

    The message stays the same, so that this one entry is all that differs from the re-encryption.
    """
    sizes, ct = known.parameter_set, bytearray(known.inputs["ct"])
    entries = _NBAR * (sizes.n if case == DAMAGED_B_PRIME else sizes.n + _NBAR)
    ct[entries * sizes.log_q // 8 - 1] ^= 1
    return bytes(ct)


def _top_bit(known: Trial) -> dict[str, bytes]:
    """In the first entry of B′. That would change the message, but for a key with S = E = 0."""
    sizes = known.parameter_set
    pk = known.inputs["pk"][:_SEED_A_BYTES].ljust(sizes.pk_bytes, b"\0")
    s, pkh = known.inputs["sk"][: sizes.secret_bytes], _shake(sizes, pk, sizes.secret_bytes)
    ct = _encapsulated(known, {"pk": pk})
    return {"sk": s + pk + bytes(2 * _NBAR * sizes.n) + pkh, "ct": bytes([ct[0] ^ 0x80]) + ct[1:]}


def _edges(known: Trial) -> dict[str, bytes]:
    """With B′ = 0, C is decoded as it stands."""
    sizes = known.parameter_set
    step = 1 << sizes.log_q - sizes.message_bits
    entries = [(i // 2 * step + step // 2 - i % 2) % (1 << sizes.log_q) for i in range(_NBAR**2)]
    c = int("".join(f"{entry:0{sizes.log_q}b}" for entry in entries), 2)
    return {"ct": c.to_bytes(sizes.ct_bytes - sizes.salt_bytes) + bytes(sizes.salt_bytes)}


def _extremes(known: Trial) -> dict[str, bytes]:
    """The model takes any S that the multipliers can hold."""
    sizes, design = known.parameter_set, known.design
    half = 1 << design["matrix.multiplier_bits"] - 1
    entries = [-12, 12, 1] if design["matrix.dataflow"] == "array" else [-half, half - 1, 1]
    return {"sk": key_with(known, entries * (_NBAR * sizes.n // 3)), "ct": b"\xff" * sizes.ct_bytes}


def _at_bounds(sizes: ParameterSet, part: int) -> dict[str, bytes]:
    """One seed would take too long to find for the whole table."""
    bounds = np.array(sizes.cdf[:-1])[part :: len(BOUNDS)]

    def meets_all(randomness: bytes) -> bool:
        uniform = _uniform(sizes, "keygen", randomness[sizes.secret_bytes :]) >> 1
        return all(value in uniform for value in (*bounds, *bounds + 1))

    return {"randomness": _search(sizes, "keygen", meets_all)}


def _with_tails(known: Trial) -> dict[str, bytes]:
    """S and E hold every possible value."""
    sizes, operation = known.parameter_set, known.result.operation
    drawing, bounds = "keygen" if operation == "keygen" else "encaps", np.array(sizes.cdf[:-1])
    samples = np.tile([1, -1], 1 << 15) * np.searchsorted(bounds, np.arange(1 << 16) >> 1)
    pkh = _shake(sizes, known.inputs.get("pk", b""), sizes.secret_bytes)

    def has_all(randomness: bytes) -> bool:
        seed_se = randomness[sizes.secret_bytes :]
        if drawing == "encaps":
            seed_se = _shake(sizes, pkh + randomness, sizes.seed_se_bytes)
        drawn = np.bincount(samples[_uniform(sizes, drawing, seed_se)] + len(bounds))
        return len(np.flatnonzero(drawn)) == 2 * len(bounds) + 1

    given = {"randomness": _search(sizes, drawing, has_all)}
    return {"ct": _encapsulated(known, given)} if operation == "decaps" else given


def _encapsulated(known: Trial, given: dict[str, bytes]) -> bytes:
    sender = known.design.replace({"supports.operations": "all"})
    return run_trial(sender, known.parameter_set, "encaps", given, known.record).result.ct


def _search(sizes: ParameterSet, operation: str, will_do: Callable[[bytes], bool]) -> bytes:
    """The first randomness that will do, of a fixed series."""
    length = getattr(sizes, f"{operation}_random_bytes")
    return next(filter(will_do, (_shake(sizes, b"%d" % turn, length) for turn in count())))


def _uniform(sizes: ParameterSet, operation: str, seed_se: bytes) -> NDArray[np.uint16]:
    """What the sampler is given for S and E."""
    seed = _DOMAINS[operation] + seed_se[: sizes.seed_se_bytes]
    return np.frombuffer(_shake(sizes, seed, 2 * 2 * _NBAR * sizes.n), "<u2")


def _shake(sizes: ParameterSet, message: bytes, length: int) -> bytes:
    return (hashlib.shake_128 if sizes.n == 640 else hashlib.shake_256)(message).digest(length)
