"""The stream law: when the last word leaves a distributor that cuts a core's blocks into words."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from frodosim.equations.sheet import Sheet


class Run(NamedTuple):
    """Elements that leave in words of one size, but for the last, which may be short."""

    elements: int
    word: int


def block_costs(runs: Sequence[Run], block: int, *, loads_take_turns: bool) -> list[int]:
    """For each block, the distributor's cycles from loading it until it could load the next."""
    ends = accumulate(run.elements for run in runs)
    spans = [(end - run.elements, *run) for end, run in zip(ends, runs, strict=True)]
    total = sum(run.elements for run in runs)
    words = [0] * -(-total // block)
    for start, elements, word in spans:
        done = 0
        for k in range(start // block, -(-(start + elements) // block)):
            loaded = (k + 1) * block - start
            whole = loaded // word if loaded < elements else -(-elements // word)
            words[k] += whole - done
            done = whole
    return [count + 1 if loads_take_turns else max(count, 1) for count in words]


def write_stream(s: Sheet, name: str, costs: Sequence[int], period: str) -> str:
    """Writes the block that the stream's end waits for, and returns the time from the first offer.

    Block k is on offer k periods after the first, and all that follows it must then still pass
    through the distributor. The stream ends at the latest of these bounds. A core that had to wait
    for a load never makes that time up, which is its slip.
    """
    tails = list(accumulate(reversed(costs)))[::-1]
    step = s[period]
    offers, load = [0], 0
    for cost in costs[:-1]:
        offers.append(max(offers[-1] + step, load + 1))
        load = max(offers[-1], load + cost)
    slips = [offer - k * step for k, offer in enumerate(offers)]
    k = max(range(len(costs)), key=lambda k: (offers[k] + tails[k], -slips[k], k))

    def bound(block: str, after: str) -> str:
        return f"{block} * {period}{f' + slip{after}' if slips[k] else ''} + tail{after}"

    s.found(f"k_{name}", f"argmax of {bound('k', '(k)')}", k, f"which of {len(costs)} blocks binds")
    if slips[k]:
        s.found(f"slip_{name}", f"slip(k_{name})", slips[k], "the core's delay by then")
    s.found(f"tail_{name}", f"tail(k_{name})", tails[k], "work left at that block")
    return bound(f"k_{name}", f"_{name}")
