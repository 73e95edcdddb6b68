"""The row law: the cycles to make a row of A, to use one, and to get through all n."""

from frodosim.equations.recurrence import Rows, write_span
from frodosim.equations.sheet import Sheet
from frodosim.equations.steps import write_periods
from frodosim.equations.streams import Run, block_costs, write_stream

# Elements in a block, cycles from the request to the first offer, and cycles between offers.
_CHUNK = "max(aes.chunk_cycles, ceil(105 / aes.unroll) * (aes.unroll < 10))"
_AES_DEPTH = "max(aes.latency_cycles, 10 / aes.unroll)"
_SOURCES = {
    "shake": ("84", "P", "P"),
    "chunked": ("84 * aes.cores", _CHUNK, _CHUNK),
    "streaming": ("8 * aes.cores", _AES_DEPTH, "10 / aes.unroll"),
    "blocking": ("8 * aes.cores", f"{_AES_DEPTH} - 1", f"{_AES_DEPTH} + 2"),
    "trivium": ("2 * ceil(matrix.lanes / 2)", "36", "1"),
}


def source(s: Sheet) -> str:
    """What makes A: "shake", "trivium", or one of the feeds of AES."""
    if s["generator.kind"] == "trivium":
        return "trivium"
    return str(s["aes.feed"]) if s["uses_aes and generator.kind == 'standard'"] else "shake"


def cores(s: Sheet) -> int:
    """How many rows can be in the making at once."""
    return int(s["min(shake.cores, max(rows.buffers, 1))"]) if source(s) == "shake" else 1


def recurrence(s: Sheet) -> Rows:
    return Rows(s, source(s))


def core_row_cycles(s: Sheet) -> int:
    """From row to row of one core, were its words ever so wide and always taken at once."""
    write_periods(s)
    block, first, period = (s[each] for each in _SOURCES[source(s)])
    blocks = -(-s["n"] // block)
    if s["distributor.mode"] == "continuous":
        return int(blocks * period)
    return int((0 if source(s) == "trivium" else first) + (blocks - 1) * period + 5)


def write_rows(s: Sheet, *, from_idle: bool = True) -> None:
    """Writes G and U, and for a pass that starts `from_idle`, `span`.

    `span` runs from the multiplier's start on row 0 to that on the last.
    """
    block, first, period = _SOURCES[source(s)]
    s.let("b", block, "elements in a block of A")
    s.let("f", first, "from request to first offer")
    s.let("p", period, "from one offer to the next")
    s.let("U", "beat * M", "to use a row of A")
    s.let("gap", "matrix.row_gap_cycles", "the pause after it")
    continuous, buffers = s["distributor.mode"] == "continuous", s["rows.buffers"]
    costs = _write_first_row(s, continuous=continuous)
    if not from_idle:
        return
    if buffers == 0 or (continuous and (buffers == 1 or cores(s) > 1)):
        write_span(s, recurrence(s).one_pass([0] * cores(s), 0, s["n"]))
    elif continuous:
        _write_continuous(s, costs)
    elif source(s) == "trivium":
        _write_trivium(s)
    else:
        _write_alternating(s)


def _write_first_row(s: Sheet, *, continuous: bool) -> list[int]:
    """Returns what each block costs the distributor. A FIFO hands over its first word alone."""
    fifo, turns = s["rows.buffers"] == 0, not continuous and source(s) != "streaming"
    piece = Run(min(s["T"], s["n"]) if fifo else s["n"], s["T"])
    costs = block_costs([piece], s["b"], loads_take_turns=turns)
    after = (0 if continuous or fifo else 3) + (not turns)  # the hand-over, and the first load
    made = f"f + {write_stream(s, 'a', costs, 'p')} + {after}"
    s.let("G", made, f"to make {'the first word' if fifo else 'a row'} of A")
    return costs


def _write_alternating(s: Sheet) -> None:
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
    made = "ceil(n * n / b) - ceil(n / b) + (n - 1) * (ceil(n / T) + 3)"
    s.let("rest", made, "to make the other rows")
    turns = " + (n - 1) * U" if s["rows.buffers"] == 1 else ""
    _let_span(s, f"max(rest{turns}, (n - 1) * (U + gap))")


def _write_continuous(s: Sheet, costs: list[int]) -> None:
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
