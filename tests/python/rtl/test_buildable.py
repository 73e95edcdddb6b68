"""Which designs the reference RTL builds, and what is said of the others."""

import random
import re

import pytest

from frodosim import DesignError, load_design
from frodosim.characterize.characterisation import points
from frodosim.design.buildable import parameters
from frodosim.design.knobs import KNOBS
from frodosim.rtl import is_buildable, nearest_buildable, obstacles, refusal
from frodosim.rtl.drawing import draw_design

FOLLOWED = """matrix.lanes shake.unroll aes.cores matrix.adder_stages matrix.multiplier_bits
matrix.row_gap_cycles matrix.small_product_lanes sampler.lanes schedule.rehash_pk distributor.mode
memory.result_ram schedule.overlap_hashing bus.width_bits bus.latency_cycles clock.mhz
aes.chunk_cycles matrix.dataflow"""


def other_values(knob):
    if knob.kind == "boolean":
        return [False, True]
    if isinstance(knob.default, list):
        return [knob.default[:1]]
    return knob.choices or [knob.minimum, knob.minimum + 1, knob.maximum]


def test_the_reference_presets_are_buildable_and_the_papers_are_not():
    assert all(is_buildable(load_design(f"ref-t{lanes}")) for lanes in (16, 32, 64))
    found = obstacles(load_design("dls26-t16"))
    assert {each.knob: each.nearest for each in found} == {
        "matrix.packing": "padded",
        "shake.absorb": "blocking",
        "aes.feed": "streaming",
    }


@pytest.mark.parametrize("name", sorted(KNOBS.keys() - FOLLOWED.split()))
def test_any_other_knob_is_refused_by_name(name):
    reference, tried = load_design("ref-t16"), 0
    for value in other_values(KNOBS[name]):
        try:
            design = reference.replace({name: value})
        except DesignError:
            continue
        if design != reference:
            assert [each.knob for each in obstacles(design)] == [name]
            tried += 1
    assert tried


@pytest.mark.parametrize(
    ("given", "nearest"),
    [
        ({"matrix.lanes": 4}, {"matrix.lanes": 8}),
        ({"matrix.lanes": 20}, {"matrix.lanes": 24}),
        (
            {"matrix.lanes": 512, "matrix.adder_stages": 9},
            {"matrix.lanes": 128, "matrix.adder_stages": 7},
        ),
        ({"matrix.lanes": 24, "matrix.small_product_lanes": 16}, {"matrix.small_product_lanes": 8}),
        (
            {"matrix.lanes": 128, "matrix.small_product_lanes": 128},
            {"matrix.small_product_lanes": 64},
        ),
        ({"sampler.lanes": 7}, {"sampler.lanes": 8}),
    ],
)
def test_the_nearest_design_changes_only_what_it_must(given, nearest):
    assert nearest_buildable(load_design("ref-t16", given)) == load_design(
        "ref-t16", given | nearest
    )


def test_the_nearest_design_of_any_design_is_buildable():
    draw, tried = random.Random(13), 0
    for _ in range(400):
        knobs = {name: draw.choice(other_values(KNOBS[name])) for name in draw.sample([*KNOBS], 4)}
        lanes = {"matrix.lanes": draw.randint(1, 200), "sampler.lanes": draw.randint(1, 200)}
        try:
            design = load_design("dls26-t16", knobs | lanes)
        except DesignError:
            continue
        assert is_buildable(nearest_buildable(design))
        tried += 1
    assert tried > 200


def test_the_flags_in_a_refusal_give_a_design_that_is_written(cli, tmp_path):
    words = ["rtl", "dls26-t16", "--set=matrix.lanes=20", "--out", tmp_path / "rtl"]
    words += ["--set=supports.parameter_sets=FrodoKEM-640-SHAKE"]
    refused = cli(*words)
    assert refused.status == 2
    assert "matrix.lanes = 20 (it has multiples of 8 from 8 to 128)" in refused.err
    assert not (tmp_path / "rtl").exists()
    advice = re.search("add (--set .*)", refused.err)[1].split()
    assert cli(*words, *advice, "--json").json["parameters"]["LANES"] == 24


def test_lanes_that_are_capped_are_built_as_capped():
    design = load_design("ref-t16", {"matrix.small_product_lanes": 64, "sampler.lanes": 100})
    assert refusal(design) is None
    assert [parameters(design)[p] for p in ("SMALL_PRODUCT_LANES", "SAMPLER_LANES")] == [16, 16]


def test_drawn_and_characterised_designs_are_buildable():
    assert all(map(is_buildable, [*map(draw_design, range(100)), *points().values()]))
    for name in ("ref-t16", "ref-t32", "ref-t64"):
        assert parameters(points()[name]) == parameters(load_design(name))
