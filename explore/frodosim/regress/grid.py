"""The designs that `regress` runs when it is given none."""

from collections.abc import Mapping
from contextlib import suppress

from frodosim.design import Design, load_design
from frodosim.design.design_files import preset_names
from frodosim.errors import DesignError

# Lanes that divide every n, some n and no n, on both sides of the row law's maximum.
_LANES = (5, 16, 24, 64, 100, 512)
_UNROLLS = (1, 3, 24)

# Each timing rule is made to count by at least one of these.
_VARIED_BASE = {"matrix.lanes": 48, "shake.unroll": 3}
_VARIATIONS: tuple[dict[str, object], ...] = (
    {"matrix.packing": "padded", "matrix.row_gap_cycles": 5},
    {"matrix.small_product_lanes": 20, "matrix.masked_decrypt": True},
    {"matrix.adder_stages": 3, "memory.read_latency": 4},
    {"matrix.keygen_lanes": 7, "matrix.encaps_lanes": 12, "matrix.decaps_lanes": 30},
    {"shake.block_cycles": 40, "shake.absorb": "blocking"},
    {"shake.unroll": 1, "shake.cores": 2, "rows.buffers": 3, "matrix.lanes": 128},
    {"aes.cores": 3, "aes.chunk_cycles": 50, "sampler.lanes": 3},
    {"aes.feed": "streaming", "aes.cores": 2, "rows.buffers": 1},
    {"aes.feed": "blocking", "aes.latency_cycles": 7},
    {"generator.kind": "trivium", "rows.buffers": 1},
    {"generator.kind": "shake-chunked", "schedule.rehash_pk": False},
    {"distributor.mode": "continuous", "shake.unroll": 1},
    {"memory.result_ram": "single-port"},
    {"memory.result_ram": "dual-port", "schedule.s_rows_per_pass": 4},
    {"schedule.overlap_hashing": True},
    {"shake.unroll": 1, "shake.fold": 4, "shake.hash_core": "separate", "shake.hash_unroll": 2},
    {"aes.feed": "streaming", "aes.unroll": 2, "memory.sample_bits": 5},
    {"memory.io": "external", "bus.width_bits": 64, "bus.latency_cycles": 9},
)


def grid(overrides: Mapping[str, object] | None = None) -> list[Design]:
    """Every preset, lanes against unroll, and the other knobs in turn; each with `overrides`."""
    crossed = [{"matrix.lanes": t, "shake.unroll": u} for t in _LANES for u in _UNROLLS]
    varied = [_VARIED_BASE | knobs for knobs in _VARIATIONS]
    designs = [load_design(name) for name in preset_names()]
    designs += [load_design("dls26-t16", knobs) for knobs in crossed + varied]
    changed = []
    for design in designs:
        with suppress(DesignError):  # an override may clash with this design's other knobs
            changed.append(load_design(design, overrides))
    # Where it clashes with all of them, this raises the reason.
    return list(dict.fromkeys(changed)) or [load_design(designs[0], overrides)]
