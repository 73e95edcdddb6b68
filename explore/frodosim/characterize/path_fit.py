"""Fits each kind of path, in Keccak periods, to designs that were timed whole."""

import math
from collections import defaultdict
from collections.abc import Sequence

from frodosim.characterize.fitting import Row, by_design, least_squares
from frodosim.costs.bill import paths
from frodosim.costs.clock import OPEN_NS

Point = tuple[float, float]  # a path's steps, and its Keccak periods

# ABC's result moves by this much with changes far from the path, so no range is narrower.
_MAPPING_NOISE = 0.12
# An AES round over a Keccak core, in the osu018 rows of configs/synthesis/trials.csv.
_AES_ROUND = 1.35


def fit_paths(timed: Sequence[Row], keccaks: Sequence[Row]) -> dict[str, dict[str, float]]:
    """Each of `timed` is the worst path that ends in a block. Each of `keccaks` is a core alone.

    The mapper lets every path slacken up to the longest, so only that one is a measurement. The
    others are upper bounds, of which the tightest is taken.
    """
    one = min(float(row["delay_ns"]) for row in keccaks)
    longest: dict[str, list[Point]] = defaultdict(list)
    longest["keccak"] += [(float(r["shake.unroll"]), float(r["delay_ns"]) / one) for r in keccaks]
    adder, aes = [], []
    for design, ends in by_design(timed).items():
        own, periods = paths(design), {end: float(r["delay_ns"]) / one for end, r in ends.items()}
        worst, is_array = max(periods, key=periods.__getitem__), "control" not in own
        if is_array:
            path = own.get("aes", own["matrix"])
        else:
            path = own["shake" if worst == "shake_core" else "control"]
        longest[path.kind].append((path.steps, periods[worst]))
        if not is_array:
            fixed, level = OPEN_NS["adder"]
            bound = periods.get("matrix_unit", periods[worst])
            adder.append((bound / (fixed + level * own["matrix"].steps), own["matrix"].steps))
            aes.append(periods.get("aes_cores", periods[worst]))
    fitted = {kind: _line(points) for kind, points in longest.items()}
    (scale, _), depths = min(adder), [depth for _, depth in adder]
    base, step = (scale * ns for ns in OPEN_NS["adder"])
    fitted["adder"] = _row(base, step, [1, *depths], _MAPPING_NOISE)
    fitted["aes"] = _row(max(0, min(aes) - _AES_ROUND), _AES_ROUND, [1], _MAPPING_NOISE)
    return fitted


def _line(points: list[Point]) -> dict[str, float]:
    fit = least_squares([({"base": 1, "step": steps}, periods) for steps, periods in points], {})
    base, step = fit.get("base", 0), fit.get("step", 0)
    miss = max(abs(periods / (base + step * steps) - 1) for steps, periods in points)
    return _row(base, step, [steps for steps, _ in points], miss + _MAPPING_NOISE)


def _row(base: float, step: float, steps: Sequence[float], error: float) -> dict[str, float]:
    span = {"least": max(min(steps), 1), "most": max(steps)}
    return {"base": base, "step": step, **span, "error": math.ceil(100 * error) / 100}
