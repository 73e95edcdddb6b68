"""The closed form of each phase, where the steps run one after another."""

from frodosim import _core
from frodosim.equations import rows, steps
from frodosim.equations.host import Host
from frodosim.equations.overlap import Overlap
from frodosim.equations.sampling import write_sampling
from frodosim.equations.sheet import NoClosedFormError, Sheet


def write_schedule(s: Sheet) -> None:
    steps.write_sizes(s)
    host = Host(s)
    overlap = Overlap(s, host)
    if overlap.sampling or overlap.hashing:
        if host.is_external and s["operation"] != "encaps":
            raise NoClosedFormError('overlap with memory.io = "external", but in encapsulation')
        overlap.write()
    elif s["operation"] == "keygen":
        _write_keygen(s, host)
    else:
        if s["operation"] == "decaps":
            _write_decrypt(s, host)
        _write_encrypt(s, host)
        _write_ending(s, host)
    phases = [term.symbol for term in s.terms if term.symbol in _core.PHASES]
    s.let("cycles", " + ".join(phases), "the whole operation")


def _write_keygen(s: Sheet, host: Host) -> None:
    s.let("seeds", steps.SEEDS, "one short hash")
    out = host.move("store_s", "S", "a pass's rows of S, out", bits="16")
    streams = " + ".join(stream + out for stream in write_sampling(s, overlapped=False))
    s.let("sample", streams, "every pass's stream")
    _write_product(s, "AS + E")
    out = host.move("store_b", "B", "B, out")
    s.let("hash_pk", f"{steps.pk_hash(s)}{out} + 1", "seedA and B; then done")


def _write_decrypt(s: Sheet, host: Host) -> None:
    fetches = host.move("fetch_b", "all of B′", "B′, in")
    fetches += host.move("fetch_s", "all of S", "S, in", bits="16")
    fetches += host.move("move_c", "C", "C, over the bus")
    s.let("decrypt", " + ".join(steps.write_decrypt(s)) + fetches, "the whole decryption")


def _write_encrypt(s: Sheet, host: Host) -> None:
    if s["operation == 'encaps' or schedule.rehash_pk"]:
        fetches = host.window("bursts_pk", "B", "R - 1", "B, in for its hash")
        s.let("hash_pk", steps.pk_hash(s) + fetches, "seedA, then B by rows")
    else:
        s.let("hash_pk", "0", "the secret key holds it")
    s.let("seeds", steps.SEEDS, "one short hash")
    s.let("sample", " + ".join(write_sampling(s, overlapped=False)), "every pass's stream")
    _write_product(s, "S′A + E′")
    steps.write_small_product(s, host.small_product() if host.is_external else None)
    back = " + copy_e" if s["r"] < 8 else ""  # C goes back the way that E″ came
    s.let("multiply_b", _each_pass(s, f"copy_b + copy_e + Q{back}"), "C")


def _write_ending(s: Sheet, host: Host) -> None:
    c = host.move("move_c", "C", "C, over the bus")
    if s["operation"] == "encaps":
        moves = host.move("store_b", "B′", "B′, out") + c
    else:
        fetches = host.window("bursts_compare", "B′", "R + 2", "B′, in to be compared")
        s.let("compare", steps.COMPARE + c + fetches, "C, then B′")
        moves = host.window("bursts_ss", "B′", "R - 1", "B′, in for its hash")
        moves += c and f"{c} + R - 1"
    s.let("hash_ss", f"{steps.ss_hash(s)}{moves} + 1", "the secret; then done")


def _write_product(s: Sheet, meaning: str) -> None:
    rows.write_rows(s)
    s.let("multiply_a", _each_pass(s, "2 + G + span + U + drain"), meaning)


def _each_pass(s: Sheet, formula: str) -> str:
    return formula if s["r"] == 8 else f"8 / r * ({formula})"
