"""The cycles of the sampling stream, which gives S, then E, then E″."""

from frodosim.equations.sheet import Sheet
from frodosim.equations.streams import Run, block_costs, write_stream


def write_sampling(s: Sheet, *, overlapped: bool) -> list[str]:
    """Returns the symbol of each pass's stream. With overlap, the first stops after S."""
    s.let("Ts", "min(T, sampler.lanes)", "samples in a word")
    held, word = s["r"], s["Ts"]
    errors = [Run(8 * s["n"], word)] if s["operation"] == "keygen" else _rows(s, 8)
    if s["operation"] != "keygen":
        errors += [Run(8, min(word, 8))] * 8
    whole = _stream(s, "se", [*_rows(s, held), *_skipped(s, 8 - held), *errors])
    s.let("sample_all" if overlapped else "sample_0", whole, "S and the errors")
    for index in range(0 if overlapped else 1, 8 // held):
        runs = [*_skipped(s, index * held), *_rows(s, held)]
        s.let(f"sample_{index}", _stream(s, f"s{index}", runs), f"S alone, for pass {index}")
    return [f"sample_{index}" for index in range(8 // held)]


def _rows(s: Sheet, count: int) -> list[Run]:
    padded = s["(matrix.packing == 'padded' or rows.buffers == 0) and n % T > 0"]
    return [Run(s["n"], s["Ts"])] * count if padded else [Run(count * s["n"], s["Ts"])]


def _skipped(s: Sheet, count: int) -> list[Run]:
    return [Run(count * s["n"], s["Ts"])] if count else []


def _stream(s: Sheet, name: str, runs: list[Run]) -> str:
    costs = block_costs(runs, s["rate_bytes"] // 2, loads_take_turns=True)
    return f"Ph - 1 + {write_stream(s, name, costs, 'Ph')}"
