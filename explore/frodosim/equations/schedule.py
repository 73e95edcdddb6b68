"""The closed form of each phase, where the steps run one after another."""

from frodosim import _core
from frodosim.equations import rows, steps
from frodosim.equations.overlap import Overlap
from frodosim.equations.sampling import write_sampling
from frodosim.equations.sheet import Sheet


def write_schedule(s: Sheet) -> None:
    steps.write_sizes(s)
    overlap = Overlap(s)
    if overlap.sampling or overlap.hashing:
        overlap.write()
    else:
        _write_in_turn(s)
    phases = [term.symbol for term in s.terms if term.symbol in _core.PHASES]
    s.let("cycles", " + ".join(phases), "the whole operation")


def _write_in_turn(s: Sheet) -> None:
    operation = s["operation"]
    if operation == "decaps":
        s.let("decrypt", " + ".join(steps.write_decrypt(s)), "the whole decryption")
    if operation != "keygen":
        hashes = operation == "encaps" or s["schedule.rehash_pk"]
        s.let("hash_pk", steps.pk_hash(s) if hashes else "0", "seedA, then B by rows")
    s.let("seeds", steps.SEEDS, "one short hash")
    s.let("sample", " + ".join(write_sampling(s, overlapped=False)), "every pass's stream")
    rows.write_rows(s)
    product = _each_pass(s, "2 + G + span + U + drain")
    if operation == "keygen":
        s.let("multiply_a", product, "AS + E")
        s.let("hash_pk", f"{steps.pk_hash(s)} + 1", "seedA and B; then done")
        return
    s.let("multiply_a", product, "S′A + E′")
    steps.write_small_product(s)
    back = " + copy_e" if s["r"] < 8 else ""  # C goes back the way that E″ came
    s.let("multiply_b", _each_pass(s, f"copy_b + copy_e + Q{back}"), "C")
    if operation == "decaps":
        s.let("compare", steps.COMPARE, "C, then B′")
    s.let("hash_ss", f"{steps.ss_hash(s)} + 1", "the secret; then done")


def _each_pass(s: Sheet, formula: str) -> str:
    return formula if s["r"] == 8 else f"8 / r * ({formula})"
