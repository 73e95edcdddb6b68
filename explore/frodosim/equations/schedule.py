"""The closed form of each phase, step by step as docs/timing.md has them."""

from itertools import accumulate

from frodosim import _core
from frodosim.equations import rows
from frodosim.equations.sampling import write_sampling
from frodosim.equations.sheet import NoClosedFormError, Sheet

_PK_BYTES = "16 + n * log_q"
_B_PRIME_BYTES = "n * log_q"
_AFTER_B_PRIME_BYTES = "8 * log_q + salt_bytes + secret_bytes"


def write_schedule(s: Sheet) -> None:
    operation = s["operation"]
    core_is_free = rows.source(s) != "shake" or s["shake.hash_core"] == "separate"
    sampling = s["schedule.overlap_sampling"] and core_is_free
    hashing = s["schedule.overlap_hashing"] and (core_is_free or operation != "keygen")
    if (sampling or hashing) and s["schedule.s_rows_per_pass"] < 8:
        raise NoClosedFormError("overlap with several passes (schedule.s_rows_per_pass below 8)")

    _write_sizes(s)
    if operation == "decaps":
        _write_decrypt(s, overlapped=hashing)
    elif operation == "encaps":
        s.let("hash_pk", _pk_hash(s), "seedA, then B by rows")
    s.let("seeds", "P + 4", "one short hash")
    write_sampling(s, overlapped=sampling)
    rows.write_rows(s)
    product = _product(s, overlapped=sampling)
    if operation == "keygen":
        s.let("multiply_a", product, "AS + E")
        s.let("hash_pk", _keygen_hash(s, overlapped=hashing), "seedA and B; then done")
    elif hashing:
        s.let("product", product, "S′A + E′")
        _write_overlapped_ending(s, core_is_free=core_is_free)
    else:
        s.let("multiply_a", product, "S′A + E′")
        _write_ending(s)
    phases = [term.symbol for term in s.terms if term.symbol in _core.PHASES]
    s.let("cycles", _sum(phases), "the whole operation")


def _write_sizes(s: Sheet) -> None:
    s.let("n", str(s["n"]), "rows and columns of A")
    s.let("T", f"min(matrix.lanes, matrix.{s['operation']}_lanes)", "lanes: elements in a word")
    s.let("P", "shake.block_cycles", "Keccak's block period")
    s.let("R", "memory.read_latency", "from address to data")
    s.let("r", "schedule.s_rows_per_pass", "rows of S held in a pass")
    padded = s["matrix.packing"] == "padded"
    s.let("M", "r * ceil(n / T)" if padded else "ceil(r * n / T)", "words in r rows of S")
    slowed = s["memory.result_ram"] == "single-port" and s["operation"] != "keygen"
    s.let("beat", "2" if slowed else "1", "cycles a beat of products")
    s.let("drain", "R + 3 + matrix.adder_stages", "the end of a product")
    if s["operation"] != "keygen":
        s.let("L", "min(T, matrix.small_product_lanes)", "lanes of the small products")
        s.let("V", "ceil(8 / T)", "words in a row of 8 elements")
        s.let("Mb", "8 * ceil(n / T)" if padded else "ceil(8 * n / T)", "words in B′")


def _write_decrypt(s: Sheet, *, overlapped: bool) -> None:
    masked = s["matrix.masked_decrypt"]
    beats = "ceil(128 * n / min(T, 2 * L))" if masked else "ceil(64 * n / L)"
    s.let("K", "8 * ceil(16 / T)" if masked else "8 * V", "words of sums")
    s.let("clear", "K + 4", "the sums")
    s.let("Qs", f"beat * {beats} + drain", "B′S")
    s.let("subtract", "K + R + 2", "C − B′S")
    s.let("decode", "R + 9", "the message")
    steps = ["clear", "Qs", "subtract", "decode"]
    if overlapped and s["schedule.rehash_pk"]:
        s.let("Hp", _pk_hash(s), "pk's hash, beside them")
        s.let("decrypt", _sum(_outlasting(s, steps, "Hp")), "the steps that end after it")
        s.let("hash_pk", f"max(Hp, {_sum(steps)}) - decrypt", "the rest")
    else:
        s.let("decrypt", _sum(steps), "the whole decryption")
        s.let("hash_pk", _pk_hash(s) if s["schedule.rehash_pk"] else "0", "seedA, then B by rows")


def _product(s: Sheet, *, overlapped: bool) -> str:
    if not overlapped:
        return _each_pass(s, "2 + G + span + U + drain")
    if s["span > (n - 1) * (U + gap)"]:
        raise NoClosedFormError("overlapped sampling where the multiplier waits for rows of A")
    # The encoder, or the hash of B, follows the errors and must be done in time too.
    if s["sample_all + max(ceil(8 * n / T), 64) + R + 3 >= sample + span"]:
        raise NoClosedFormError("overlapped sampling that lasts about as long as the product")
    return "max(2 + G - sample, 0) + span + U + drain"


def _keygen_hash(s: Sheet, *, overlapped: bool) -> str:
    if not overlapped:
        return f"ceil(8 * n / T) + R + P + 2{_permutations(s, _PK_BYTES)}"
    if s["shake.absorb"] == "blocking":
        return _blocking_hash_of_b(s)
    return "ceil(8 * n / T) - 8 * (n - 1) // T + R + P + 1"  # only B's last row is left


def _blocking_hash_of_b(s: Sheet) -> str:
    """Permutations may leave a backlog, so the hash ends by the row of B that delays it most."""
    n, lanes, pace = s["n"], s["T"], s["U + gap"]
    words, blocks = s["ceil(8 * n / T)"], s[f"({_PK_BYTES}) // rate_bytes"]

    def tail(row: int) -> int:
        done = 8 * row // lanes
        full = (128 + done * lanes * s["log_q"]) // (8 * s["rate_bytes"])
        return int(words - done + s["P"] * (blocks - full))

    row = max(range(n), key=lambda i: (tail(i) + i * pace, i))
    s.found("k_b", "argmax of k * (U + gap) + tail(k)", row, "which row of B binds")
    s.found("tail_b", "tail(k_b)", tail(row), "hashing left at that row")
    left = "tail_b - (n - 1 - k_b) * (U + gap)"
    if row < n - 1 and s["span > (n - 1) * (U + gap)"]:
        raise NoClosedFormError("a hash of B that falls behind a multiplier that waits for rows")
    if s["schedule.overlap_sampling"]:
        from_its_start = s["sample_all - sample + 1 - multiply_a"] + tail(0)
        if from_its_start > s[left]:
            raise NoClosedFormError("a hash of B that never makes up its wait for the sampler")
    return f"{left} + R + P + 1"


def _write_small_product(s: Sheet) -> list[str]:
    s.let("copy_b", "M + R + 2", "B′ out of the result memory")
    s.let("copy_e", "r * V + R + 2", "E″ + Encode(u) into it")
    s.let("Q", "beat * ceil(8 * r * n / L) + drain", "S′B")
    return ["copy_b", "copy_e", "Q"]


def _write_compare(s: Sheet) -> None:
    if s["operation"] == "decaps":
        s.let("compare", "8 * V + Mb + 2 * (R + 2)", "C, then B′")


def _write_ending(s: Sheet) -> None:
    steps = _write_small_product(s)
    if s["r"] < 8:
        steps.append("copy_e")  # C goes back the way that E″ came
    s.let("multiply_b", _each_pass(s, _sum(steps)), "C")
    _write_compare(s)
    waits = _permutations(s, f"{_B_PRIME_BYTES} + {_AFTER_B_PRIME_BYTES}")
    s.let("hash_ss", f"Mb + 8 * V + (salt_bytes > 0) + R + P + 6{waits}", "the secret; then done")


def _write_overlapped_ending(s: Sheet, *, core_is_free: bool) -> None:
    steps = _write_small_product(s)
    s.let("Hb", f"Mb + R + 3{_permutations(s, _B_PRIME_BYTES)}", "to absorb B′")
    start = _b_prime_hash_start(s, core_is_free=core_is_free)
    s.let("Eb", f"{start} + Hb - product", "its end, after the product's")
    kept, product = _outlasting(s, steps, "Eb"), "product"
    if s["operation"] == "encaps":
        kept = ["copy_b", *kept]  # it ends before the hash begins
    elif s["Eb >= 0"]:
        product = start
    s.let("multiply_a", product, "what the hash leaves to it")
    s.let("multiply_b", _sum(kept), "likewise")
    _write_compare(s)
    s.let(
        "shown", f"product + max(Eb, {_sum(steps)}) - multiply_a - multiply_b", "the hash's share"
    )
    waits = _permutations(s, f"{_B_PRIME_BYTES} % rate_bytes + {_AFTER_B_PRIME_BYTES}")
    s.let(
        "hash_ss", f"shown + 8 * V + (salt_bytes > 0) + R + P + 2{waits}", "the secret; then done"
    )


def _b_prime_hash_start(s: Sheet, *, core_is_free: bool) -> str:
    """When B′ and the core are both free, counted from the start of `multiply_a`."""
    if s["operation"] == "encaps":
        return "product + copy_b"
    if core_is_free:
        return "sample_all - sample" if s["schedule.overlap_sampling"] else "0"
    if rows.cores(s) > 1 or s["distributor.mode"] == "continuous":
        raise NoClosedFormError("hashing overlapped on one of several cores, or a continuous one")
    made = "2 + max(n * G, (n - 1 - rows.buffers) * period + U + 2 * G)"
    s.let("made", made, "until the last row is made")
    return "made"


def _pk_hash(s: Sheet) -> str:
    return f"n + R + P + 2{_permutations(s, _PK_BYTES)}"


def _permutations(s: Sheet, input_bytes: str) -> str:
    """What waiting for each full block adds to a hash."""
    return f" + P * (({input_bytes}) // rate_bytes)" if s["shake.absorb"] == "blocking" else ""


def _outlasting(s: Sheet, steps: list[str], hash_end: str) -> list[str]:
    """Of steps that run in turn beside a hash, those that end after it and keep their cycles."""
    ends = accumulate(s[step] for step in steps)
    return [step for step, end in zip(steps, ends, strict=True) if end > s[hash_end]]


def _each_pass(s: Sheet, formula: str) -> str:
    return formula if s["r"] == 8 else f"8 / r * ({formula})"


def _sum(symbols: list[str]) -> str:
    return " + ".join(symbols) or "0"
