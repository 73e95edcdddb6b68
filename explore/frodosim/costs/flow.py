"""What an open flow made of the reference RTL: the table `[synthesis]` of a technology file."""

from collections.abc import Mapping
from typing import NamedTuple


class Flow(NamedTuple):
    error: float  # the worst miss of a design's logic, but for its cores, when it is left out
    lanes: tuple[int, int]  # the fewest and the most that were synthesised
    unroll: tuple[int, int]
    prices: Mapping[str, Mapping[str, Mapping[str, float]]]  # by instance, term and resource
    flattened: Mapping[str, float] = {}  # the share of that logic which is left in a whole design
    tools: str = ""
    digests: Mapping[str, str] = {}  # by instance, of the RTL that was measured
    keccak_ns: float = 0.0  # the period of a Keccak core with one round, if it was timed
    # By kind of path: its `base` and each `step`, in Keccak periods, and its `error`.
    paths: Mapping[str, Mapping[str, float]] = {}
    array_lanes: tuple[int, int] = (1, 1)  # as `lanes`, for the other dataflow
