"""What the bus adds to each phase, where keys and ciphertext stay in the host's RAM."""

from collections.abc import Callable

from frodosim.equations.sheet import Sheet

_WINDOW_ELEMENTS = 256


class Host:
    """Each method gives what to add to a formula: " + symbol", or nothing with buffers."""

    def __init__(self, s: Sheet) -> None:
        self._s, self.is_external = s, s["memory.io"] == "external"

    def move(self, symbol: str, matrix: str, meaning: str, bits: str = "log_q") -> str:
        """A matrix that crosses the bus whole, in one step."""
        word = "min(T, 8)" if matrix == "C" else "T"
        bursts = self._each_burst(matrix, word, lambda count: _burst(count, word, bits))
        return self._add(symbol, f"{bursts} + R + 2", meaning)

    def window(self, symbol: str, matrix: str, restart: str, meaning: str) -> str:
        """A matrix that a step takes burst by burst. The step pays its `restart` for each."""
        word = "8" if matrix == "B" else "T"
        bursts = self._each_burst(
            matrix, word, lambda count: f"{_burst(count, word, 'log_q')} + R + 2 + {restart}"
        )
        return self._add(symbol, f"{bursts} - ({restart})", meaning)

    def small_product(self) -> str:
        """S′B, which drains after each burst of B."""
        return self._each_burst("B", "8", lambda count: " + ".join(_fetch_and_multiply(count)))

    def small_product_steps(self) -> list[str]:
        """The same, step by step."""
        full, rest = divmod(8 * self._s["n"], _WINDOW_ELEMENTS)
        bursts = [_WINDOW_ELEMENTS] * full + [rest] * (rest > 0)
        return [step for count in bursts for step in _fetch_and_multiply(count)]

    def _add(self, symbol: str, formula: str, meaning: str) -> str:
        if not self.is_external:
            return ""
        if symbol not in (term.symbol for term in self._s.terms):
            self._s.let(symbol, formula, meaning)
        return f" + {symbol}"

    def _each_burst(self, matrix: str, word: str, cycles: Callable[[int], str]) -> str:
        """The sum over a matrix's bursts, none of which runs on past a padded row."""
        s = self._s
        rows = {"B′": 8, "S": s["r"]}.get(matrix, 1)
        elements = {"C": 64, "B′": 8 * s["n"], "S": s["r * n"]}.get(matrix, 8 * s["n"])
        runs = rows if s["(matrix.packing == 'padded' or rows.buffers == 0) and n % T > 0"] else 1
        burst = max(1, _WINDOW_ELEMENTS // s[word]) * s[word]
        full, rest = divmod(elements // runs, burst)
        parts = [(runs * full, burst), (runs * (rest > 0), rest)]
        return " + ".join(f"{times} * ({cycles(count)})" for times, count in parts if times)


def _burst(count: int, word: str, bits: str) -> str:
    beats = f"ceil({count} * {bits} / bus.width_bits)"
    return f"bus.latency_cycles + max(ceil({count} / {word}), {beats})"


def _fetch_and_multiply(count: int) -> tuple[str, str]:
    return f"{_burst(count, '8', 'log_q')} + R + 2", f"beat * ceil(r * {count} / L) + drain"
