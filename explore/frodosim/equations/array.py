"""The cycles of the streaming array, from the rules in docs/array.md."""

from collections import defaultdict

from frodosim.equations.array_sponge import Sponge
from frodosim.equations.sheet import Sheet

_TO_BYTES, _TO_MEMORY = 6, 4  # from a slot's issue to its move's end


def write_array(s: Sheet) -> None:
    _write_sizes(s)
    steps = _Steps(s)
    {"keygen": _keygen, "encaps": _encaps, "decaps": _decaps}[s["operation"]](steps)
    phases = steps.phases
    phases[next(iter(phases))].insert(0, "2")
    phases[steps.phase].append("1")
    for phase, terms in phases.items():
        s.let(phase, " + ".join(terms), "its steps")
    s.let("cycles", " + ".join(phases), "the whole operation")


def _write_sizes(s: Sheet) -> None:
    s.let("n", str(s["n"]), "rows and columns of A")
    s.let("m", "shake.cores", "rows of A in a group")
    s.let("k", "matrix.lanes / (8 * m)", "elements in a word")
    s.let("P", "24 * shake.fold", "a Keccak permutation")
    s.let("X", "8 * n / k", "slots of a large matrix")
    s.let("C", "64 / k", "slots of an 8 × 8 matrix")
    s.let("secret", "secret_bytes / (2 * k)", "words of s, u, k, pkh or ss")
    s.let("salt", "salt_bytes / (2 * k)", "words of the salt")
    s.let("seed_se", "max(secret, salt)", "words of seedSE")
    s.let("ring_end", "k // 2 + 5", "from a last lap to the end of its first write")


class _Steps:
    """Writes each step's cycles as a term, and books it to the phase in hand."""

    def __init__(self, s: Sheet) -> None:
        self.s, self.phase = s, ""
        self.phases: dict[str, list[str]] = defaultdict(list)
        self._sponge = Sponge(s["P"], s["rate_bytes / (2 * k)"])
        self._now = 0

    def fixed(self, symbol: str, formula: str, meaning: str) -> None:
        self._book(symbol, formula, self.s[formula], meaning)

    def hash(self, symbol: str, *moves: str) -> None:
        """A move is its slots. X and C are packed."""
        sizes = [(self.s[move], self.s["log_q"] if move in "XC" else 16) for move in moves]
        end = self._sponge.absorb(self._now, [size for size in sizes if size[0]], _TO_BYTES)
        self._book(
            symbol, f"the absorbing law on {', '.join(moves)}", end - self._now, "into core 0"
        )

    def squeeze(self, symbol: str, words: str, tail: int = _TO_BYTES) -> None:
        end = self._sponge.squeeze(self._now, self.s[words]) + tail
        self._book(symbol, f"the squeezing law on {words}", end - self._now, "out of core 0")

    def small_product(self, symbol: str, meaning: str) -> None:
        self.fixed(symbol, "2 + 7 * (n / k + m - 1) + m * ceil(n / k / m) + ring_end", meaning)

    def product_with_a(self) -> None:
        s, ring = self.s, self.s["operation"] == "keygen"
        s.let("groups", "ceil(n / m)", "of rows of A")
        (_write_aes_rows if s["uses_aes"] else _write_shake_rows)(s, ring)
        if ring:
            laps = "m * ceil(span / m) + ring_end + (n - 1) % m"
            self.fixed("product", f"last_group + {laps}", "AS + E")
        else:
            self.fixed("product", "last_group + span + m + 4", "S′A + E′")

    def _book(self, symbol: str, how: str, cycles: int, meaning: str) -> None:
        self.s.found(symbol, how, cycles, meaning)
        self.phases[self.phase].append(symbol)
        self._now += cycles


def _write_shake_rows(s: Sheet, ring: bool) -> None:
    s.let("blocks", "ceil(n / 84)", "in a row")
    s.let("tail", "(n - 84 * (blocks - 1)) / k", "words in its last block")
    s.let("Q", "max(P, 84 / k + 1)", "from one block to the next")
    s.let("turn", "max(P, tail) + 1", "from a row's last block to the next row's first")
    s.let("wait", "max(0, tail + m - turn - 1)" if ring else "0", "of a first block, for the ring")
    s.let("Q0", "max(P, 84 / k + 1 + wait)", "from that block to the next")
    s.let("G", "Q0 + (blocks - 2) * Q + turn", "from one group to the next")
    s.let("span", "G - turn + tail - wait", "from a group's first beat to the end of its last")
    s.let("last_group", "P + 2 + (groups - 1) * G + Q - Q0 + wait", "its first beat")


def _write_aes_rows(s: Sheet, ring: bool) -> None:
    s.let("Q", "max(8 / k, ceil(m / aes.cores))", "from one block of each row to the next")
    s.let("span", "(n / 8 - 1) * Q + 8 / k", "from a group's first beat to the end of its last")
    s.let(
        "G", "max(n / 8 * Q, span + m - 1)" if ring else "n / 8 * Q", "from one group to the next"
    )
    s.let("last_group", "12 + (groups - 1) * G", "its first beat")


def _keygen(steps: _Steps) -> None:
    steps.phase = "seeds"
    steps.fixed("take_s", "secret + 6", "s, in")
    steps.phase = "sample"
    steps.hash("seed_sampler", "seed_se")
    steps.squeeze("sample_s", "X")
    steps.squeeze("sample_e", "X", _TO_MEMORY)
    steps.phase = "seeds"
    steps.hash("absorb_z", "8 / k")
    steps.squeeze("make_seed_a", "8 / k")
    steps.phase = "multiply_a"
    steps.product_with_a()
    steps.phase = "hash_pk"
    steps.fixed("give_sk", "secret + 8 / k + X + 3 * 6", "s and pk, out")
    steps.hash("absorb_pk", "8 / k", "X")
    steps.squeeze("make_pkh", "secret")


def _encaps(steps: _Steps) -> None:
    steps.phase = "hash_pk"
    steps.hash("absorb_pk", "8 / k", "X")
    steps.squeeze("make_pkh", "secret")
    _make_seeds(steps)
    _sample_s(steps)
    _multiply_b(steps)
    steps.phase = "sample"
    steps.squeeze("sample_e", "X", _TO_MEMORY)
    steps.squeeze("sample_e2", "C", _TO_MEMORY)
    steps.fixed("encode", "C + 4", "u, onto C")
    steps.phase = "multiply_a"
    steps.product_with_a()
    steps.phase = "hash_ss"
    steps.hash("absorb_ct", "X", "C", "salt", "secret")
    steps.squeeze("make_ss", "secret")


def _decaps(steps: _Steps) -> None:
    ciphertext = "X", "4 * log_q / k", "salt", "secret"
    steps.phase = "decrypt"
    steps.hash("take_ct", *ciphertext)
    steps.squeeze("make_rejected", "secret")
    steps.fixed("take_s", "X + 4", "S, in")
    steps.small_product("product_s", "B′S")
    steps.fixed("decode", "C + 6", "C − B′S")
    _make_seeds(steps)
    steps.phase = "hash_ss"
    steps.hash("absorb_ct", *ciphertext)
    steps.squeeze("make_accepted", "secret")
    _sample_s(steps)
    steps.squeeze("sample_e", "X", _TO_MEMORY)
    steps.fixed("unpack_c", "C + 4", "c2, into C")
    steps.squeeze("sample_e2", "C", _TO_MEMORY)
    steps.fixed("encode", "C + 6", "u, onto C")
    steps.phase = "multiply_a"
    steps.fixed("take_seed_a", "8 / k + 6", "seedA, in")
    steps.product_with_a()
    steps.phase = "compare"
    steps.fixed("take_b", "X + 4", "B, in, as the difference is tested")
    _multiply_b(steps)
    steps.phase = "compare"
    steps.fixed("choose", "2 * (C + 4) + secret + 4 + secret + 6", "test C, and pick the secret")


def _make_seeds(steps: _Steps) -> None:
    steps.phase = "seeds"
    steps.hash("absorb_seeds", "secret", "secret", "salt")
    steps.squeeze("make_seed_se", "seed_se")
    steps.squeeze("make_k", "secret")


def _sample_s(steps: _Steps) -> None:
    steps.phase = "sample"
    steps.hash("seed_sampler", "seed_se")
    steps.squeeze("sample_s", "X", _TO_MEMORY)


def _multiply_b(steps: _Steps) -> None:
    steps.phase = "multiply_b"
    steps.small_product("product_b", "S′B")
