"""Buildable designs drawn by seed, for lock-step tests and for the blind test of the prices."""

import random
from collections.abc import Sequence

from frodosim.design import Design, load_design
from frodosim.design.buildable import buildable_values
from frodosim.design.knobs import KNOBS


def draw_design(
    seed: int, unrolls: Sequence[int] = (1, 2, 3, 4, 6), aes_cores: Sequence[int] = (1, 2, 3, 4)
) -> Design:
    """Each knob that the RTL follows is uniform over its values; the row gap over 0 to 3.

    The default cores are modest: large ones would hide every other block's share of the area.
    """
    draw = random.Random(seed).choice
    lanes = draw(buildable_values("matrix.lanes"))
    knobs = {
        "matrix.lanes": lanes,
        "shake.unroll": draw(unrolls),
        "aes.cores": draw(aes_cores),
        "matrix.adder_stages": draw(range((lanes - 1).bit_length() + 1)),
        "matrix.row_gap_cycles": draw(range(4)),
        "matrix.small_product_lanes": draw(buildable_values("matrix.small_product_lanes", lanes)),
        "sampler.lanes": draw(buildable_values("sampler.lanes", lanes)),
        "schedule.rehash_pk": draw((False, True)),
        "schedule.overlap_hashing": draw((False, True)),
    }
    named = ("matrix.multiplier_bits", "distributor.mode", "memory.result_ram")
    return load_design("ref-t16", knobs | {knob: draw(KNOBS[knob].choices) for knob in named})
