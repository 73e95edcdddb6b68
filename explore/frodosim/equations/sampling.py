"""The cycles of the sampling stream, which gives S, then E, then E″."""

from frodosim.equations.sheet import Sheet
from frodosim.equations.streams import Run, block_costs, write_stream


def write_sampling(s: Sheet, *, overlapped: bool) -> None:
    """Writes `sample`, and with overlap `sample_all`, the length of the whole stream."""
    s.let("Ts", "min(T, sampler.lanes)", "samples in a word")
    held, word = s["r"], s["Ts"]
    errors = [Run(8 * s["n"], word)] if s["operation"] == "keygen" else _rows(s, 8)
    if s["operation"] != "keygen":
        errors += [Run(8, min(word, 8))] * 8
    whole = _stream(s, "se", [*_rows(s, held), *_skipped(s, 8 - held), *errors])
    if overlapped:
        s.let("sample_all", whole, "S and the errors")
        s.let("sample", _stream(s, "s", _rows(s, held)), "S alone; the rest is hidden")
    elif held == 8:
        s.let("sample", whole, "S and the errors")
    else:
        s.let("sample_0", whole, "pass 0's S, and the errors")
        for index in range(1, 8 // held):
            runs = [*_skipped(s, index * held), *_rows(s, held)]
            s.let(f"sample_{index}", _stream(s, f"s{index}", runs), f"S again, for pass {index}")
        s.let("sample", " + ".join(f"sample_{i}" for i in range(8 // held)), "every pass's stream")


def _rows(s: Sheet, count: int) -> list[Run]:
    padded = s["matrix.packing"] == "padded" and s["n % T"]
    return [Run(s["n"], s["Ts"])] * count if padded else [Run(count * s["n"], s["Ts"])]


def _skipped(s: Sheet, count: int) -> list[Run]:
    return [Run(count * s["n"], s["Ts"])] if count else []


def _stream(s: Sheet, name: str, runs: list[Run]) -> str:
    costs = block_costs(runs, s["rate_bytes"] // 2, loads_take_turns=True)
    return f"P - 1 + {write_stream(s, name, costs, 'P')}"
