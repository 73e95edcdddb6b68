"""How long each step takes by itself, as docs/timing.md has them."""

from frodosim.equations.sheet import Sheet

PK_BYTES = "16 + n * log_q"
B_PRIME_BYTES = "n * log_q"
AFTER_B_PRIME_BYTES = "8 * log_q + salt_bytes + secret_bytes"


def write_periods(s: Sheet) -> None:
    s.let("P", "shake.block_cycles", "Keccak's block period")
    own = s["shake.hash_core"] == "separate" and s["shake.hash_unroll"] != "auto"
    s.let("Ph", "24 / shake.hash_unroll + 1" if own else "P", "the same, to hash and to sample")


def write_sizes(s: Sheet) -> None:
    s.let("n", str(s["n"]), "rows and columns of A")
    s.let("T", f"min(matrix.lanes, matrix.{s['operation']}_lanes)", "lanes: elements in a word")
    write_periods(s)
    s.let("R", "memory.read_latency", "from address to data")
    s.let("r", "schedule.s_rows_per_pass", "rows of S held in a pass")
    padded = s["matrix.packing == 'padded' or rows.buffers == 0"]
    s.let("M", "r * ceil(n / T)" if padded else "ceil(r * n / T)", "words in r rows of S")
    slowed = s["memory.result_ram"] == "single-port" and s["operation"] != "keygen"
    s.let("beat", "2" if slowed else "1", "cycles a beat of products")
    s.let("drain", "R + 3 + matrix.adder_stages", "the end of a product")
    if s["operation"] != "keygen":
        s.let("L", "min(T, matrix.small_product_lanes)", "lanes of the small products")
        s.let("V", "ceil(8 / T)", "words in a row of 8 elements")
        s.let("Mb", "8 * ceil(n / T)" if padded else "ceil(8 * n / T)", "words in B′")


def write_decrypt(s: Sheet) -> list[str]:
    """Writes the steps of decryption, and returns their symbols in order."""
    masked = s["matrix.masked_decrypt"]
    beats = "ceil(128 * n / min(T, 2 * L))" if masked else "ceil(64 * n / L)"
    s.let("K", "8 * ceil(16 / T)" if masked else "8 * V", "words of sums")
    s.let("clear", "K + 4", "the sums")
    s.let("Qs", f"beat * {beats} + drain", "B′S")
    s.let("subtract", "K + R + 2", "C − B′S")
    s.let("decode", "R + 9", "the message")
    return ["clear", "Qs", "subtract", "decode"]


def write_small_product(s: Sheet, product: str | None = None) -> None:
    s.let("copy_b", "M + R + 2", "B′ out of the result memory")
    s.let("copy_e", "r * V + R + 2", "E″ + Encode(u) into it")
    s.let("Q", product or "beat * ceil(8 * r * n / L) + drain", "S′B")


SEEDS = "Ph + 4"
COMPARE = "8 * V + Mb + 2 * (R + 2)"


def pk_hash(s: Sheet) -> str:
    """Key generation hashes B in words, and the other operations in rows."""
    words = "ceil(8 * n / T) + R + Ph + 1" if s["operation"] == "keygen" else "n + R + Ph + 2"
    return words + permutations(s, PK_BYTES)


def ss_hash(s: Sheet) -> str:
    waits = permutations(s, f"{B_PRIME_BYTES} + {AFTER_B_PRIME_BYTES}")
    return f"Mb + 8 * V + (salt_bytes > 0) + R + Ph + 5{waits}"


def permutations(s: Sheet, input_bytes: str) -> str:
    """What waiting for each full block adds to a hash."""
    return f" + Ph * (({input_bytes}) // rate_bytes)" if s["shake.absorb"] == "blocking" else ""
