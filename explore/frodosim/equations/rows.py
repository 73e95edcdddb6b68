"""The row law: the cycles to make a row of A, to use one, and to get through all n."""

from frodosim.equations.sheet import NoClosedFormError, Sheet
from frodosim.equations.streams import Run, block_costs, write_stream

# Elements in a block, cycles from the request to the first offer, and cycles between offers.
_SOURCES = {
    "shake": ("84", "P", "P"),
    "chunked": ("84 * aes.cores", "aes.chunk_cycles", "aes.chunk_cycles"),
    "streaming": ("8 * aes.cores", "aes.latency_cycles", "1"),
    "blocking": ("8 * aes.cores", "aes.latency_cycles - 1", "aes.latency_cycles + 2"),
    "trivium": ("2 * ceil(matrix.lanes / 2)", "36", "1"),
}


def source(s: Sheet) -> str:
    """What makes A: "shake", "trivium", or one of the feeds of AES."""
    if s["generator.kind"] == "trivium":
        return "trivium"
    return str(s["aes.feed"]) if s["uses_aes and generator.kind == 'standard'"] else "shake"


def cores(s: Sheet) -> int:
    """How many rows can be in the making at once."""
    return int(s["min(shake.cores, rows.buffers)"]) if source(s) == "shake" else 1


def write_rows(s: Sheet) -> None:
    """Writes G and U, and `span`: from the multiplier's start on row 0 to that on the last."""
    if s["rows.buffers"] == 0:
        raise NoClosedFormError("a FIFO in place of row buffers (rows.buffers = 0)")
    block, first, period = _SOURCES[source(s)]
    s.let("b", block, "elements in a block of A")
    s.let("f", first, "from request to first offer")
    s.let("p", period, "from one offer to the next")
    s.let("U", "beat * M", "to use a row of A")
    s.let("gap", "matrix.row_gap_cycles", "the pause after it")
    if s["distributor.mode"] == "continuous":
        _write_continuous(s)
    elif source(s) == "trivium":
        _write_trivium(s)
    else:
        _write_alternating(s)


def _write_first_row(s: Sheet, *, loads_take_turns: bool, hand_over: int) -> list[int]:
    costs = block_costs([Run(s["n"], s["T"])], s["b"], loads_take_turns=loads_take_turns)
    after = hand_over + (not loads_take_turns)  # the load that no word hides
    s.let("G", f"f + {write_stream(s, 'a', costs, 'p')} + {after}", "to make a row of A")
    return costs


def _write_alternating(s: Sheet) -> None:
    _write_first_row(s, loads_take_turns=source(s) != "streaming", hand_over=3)
    if cores(s) > 1:
        _write_several_cores(s)
        return
    made = "G + U" if s["rows.buffers"] == 1 else "G"
    s.let("period", f"max({made}, U + gap)", "from row to row")
    _let_span(s, "(n - 1) * period")


def _write_several_cores(s: Sheet) -> None:
    """The longest chain of waits: for a core, for a buffer, and for the multiplier."""
    rows, buffers, count = s["n"] - 1, s["rows.buffers"], cores(s)
    make, use, paced = s["G"], s["U"], s["U + gap"]

    def length(waits: tuple[int, int]) -> int:
        x, y = waits
        return int(x * make + y * (make + use) + (rows - x * count - y * buffers) * paced)

    # For each y the length is linear in x, so only the ends of its range matter.
    x, y = max(
        ((x, y) for y in range(rows // buffers + 1) for x in (0, (rows - y * buffers) // count)),
        key=length,
    )
    s.let("c", "min(shake.cores, rows.buffers)", "cores at work")
    s.found("x", "argmax of span", x, "waits for a core")
    s.found("y", "argmax of span", y, "waits for a buffer")
    _let_span(s, "x * G + y * (G + U) + (n - 1 - x * c - y * rows.buffers) * (U + gap)")


def _write_trivium(s: Sheet) -> None:
    """Leftovers carry from row to row, so rows differ by a load."""
    _write_first_row(s, loads_take_turns=True, hand_over=3)
    made = "ceil(n * n / b) - ceil(n / b) + (n - 1) * (ceil(n / T) + 3)"
    s.let("rest", made, "to make the other rows")
    turns = " + (n - 1) * U" if s["rows.buffers"] == 1 else ""
    _let_span(s, f"max(rest{turns}, (n - 1) * (U + gap))")


def _write_continuous(s: Sheet) -> None:
    if s["rows.buffers"] == 1 or cores(s) > 1:
        raise NoClosedFormError("a continuous distributor with one row buffer or several cores")
    costs = _write_first_row(s, loads_take_turns=False, hand_over=0)
    if source(s) == "blocking":
        paced = sum(max(cost, s["p"]) for cost in costs)
        s.found("next", "sum of max(p, a block's work)", paced, "to make each further row")
    else:
        s.found("work", "tail(0)", sum(costs), "work on a whole row")
        s.let("next", "max(ceil(n / b) * p, work)", "to make each further row")
    s.let("period", "max(next, U + gap)", "from row to row")
    _let_span(s, "(n - 1) * period")


def _let_span(s: Sheet, formula: str) -> None:
    s.let("span", formula, "from first row to last")
