"""The cost models: published figures exactly, no free lunches, and honest bases and ranges."""

import json
import pickle
from itertools import pairwise
from types import SimpleNamespace

import pytest

from frodosim import load_design
from frodosim.costs import assumptions, estimate, load_technology, own_rtl, technology_names
from frodosim.costs.curve import Curve
from frodosim.design.design_files import preset_names
from frodosim.design.knobs import KNOBS
from frodosim.simulation.checked import run_checked

FPGA, ASIC = "zynq-ultrascale", "nangate45"
NARROW = {"matrix.multiplier_bits": 5}
both_technologies = pytest.mark.parametrize("technology", [FPGA, ASIC])


def cost(technology, overrides=None, preset="dls26-t16"):
    return estimate(load_design(preset, overrides), load_technology(technology))


def columns(*args, **kwargs):
    return cost(*args, **kwargs).columns()


def areas(technology, overrides):
    names = ("lut", "ff", "dsp", "bram", "io_bram", "logic_mm2", "memory_mm2", "io_mm2")
    found = columns(technology, overrides)
    return [found[name] for name in names if name in found]


@pytest.mark.parametrize(
    ("preset", "table_4", "lut_with_cores"),
    [
        ("dls26-t16", [14469, 16, 5793, 38, 3.02, 193], 26124),
        ("dls26-t32", [20012, 32, 6561, 46, 4.29, 178], 35306),
        ("dls26-t64", [27835, 64, 8085, 87, 6.93, 168], 46561),
    ],
)
def test_a_published_fpga_design_gets_table_4(preset, table_4, lut_with_cores):
    ours = columns(FPGA, preset=preset)
    names = ("core_lut", "dsp", "core_ff", "bram", "core_power_w", "frequency_mhz")
    assert [ours[name] for name in names] == table_4
    assert ours["lut"] == lut_with_cores
    assert (ours["cost_basis"], ours["area_error"], ours["frequency_error"]) == ("measured", 0, 0)


@pytest.mark.parametrize(
    ("preset", "table_6", "logic_with_cores"),
    [
        ("dls26-t16", [0.128, 0.842, 1.30, 438], 0.297),
        ("dls26-t32", [0.159, 1.208, 2.64, 418], 0.366),
        ("dls26-t64", [0.235, 2.463, 7.26, 382], 0.494),
    ],
)
def test_a_published_asic_design_gets_table_6(preset, table_6, logic_with_cores):
    ours = columns(ASIC, NARROW, preset)
    names = ("core_logic_mm2", "memory_mm2", "core_power_w", "frequency_mhz")
    assert [ours[name] for name in names] == table_6
    assert ours["logic_mm2"] == logic_with_cores
    assert ours["area_mm2"] == pytest.approx(logic_with_cores + table_6[1] + ours["io_mm2"])
    assert ours["cost_basis"] == "measured"


def test_the_cores_power_is_in_the_total_and_marked_as_assumed():
    ours = columns(FPGA)
    assert ours["assumed_power_w"] > 0
    assert ours["power_w"] == pytest.approx(3.02 + ours["assumed_power_w"])
    unpublished = ours["assumed_power_w"] / ours["power_w"]
    assert ours["power_error"] == pytest.approx(0.5 * unpublished, 1e-3)


@pytest.mark.parametrize(("lanes", "table_3"), [(16, 15), (32, 15), (64, 29)])
def test_geometry_gives_the_result_rams_of_table_3(lanes, table_3):
    blocks = cost(FPGA, {"matrix.lanes": lanes}).blocks
    assert sum(each.area["bram"] for each in blocks if each.name.startswith("result")) == table_3


# The knobs that buy something with hardware: a setting, and one that builds more.
DEARER = [
    ("matrix.lanes", 16, 17, {}),
    ("matrix.keygen_lanes", "auto", 8, {}),
    ("matrix.encaps_lanes", "auto", 8, {}),
    ("matrix.decaps_lanes", "auto", 8, {}),
    ("matrix.small_product_lanes", 8, 16, {}),
    ("matrix.adder", "tree", "cascade", {"matrix.adder_stages": 3}),
    ("matrix.adder_stages", 0, 1, {}),
    ("matrix.adder_stages", 3, 4, {}),
    ("matrix.masked_decrypt", False, True, {}),
    ("shake.unroll", 1, 2, {}),
    ("shake.unroll", 12, 24, {}),
    ("shake.cores", 1, 2, {}),
    ("shake.hash_core", "shared", "separate", {}),
    ("aes.cores", 1, 2, {}),
    ("aes.feed", "blocking", "streaming", {}),
    ("aes.feed", "chunked", "streaming", {}),
    ("aes.latency_cycles", 10, 20, {}),
    ("generator.kind", "standard", "trivium", {"supports.parameter_sets": ["FrodoKEM-640-SHAKE"]}),
    ("distributor.mode", "alternating", "continuous", {}),
    ("rows.buffers", 1, 2, {}),
    ("rows.buffers", 2, 3, {}),
    ("sampler.lanes", 8, "auto", {}),
    ("memory.result_ram", "single-port", "two-single-port", {}),
    ("memory.read_latency", 1, 2, {}),
    ("schedule.overlap_sampling", False, True, {"shake.hash_core": "separate"}),
    ("schedule.overlap_hashing", False, True, {}),
    ("supports.parameter_sets", ["FrodoKEM-640-SHAKE"], ["FrodoKEM-640-AES"], {}),
    ("supports.parameter_sets", ["FrodoKEM-640-AES"], ["FrodoKEM-1344-AES"], {}),
    ("bus.width_bits", 32, 64, {}),
    ("clock.gating", False, True, {}),
    ("shake.fold", 64, 8, {}),
    ("shake.fold", 2, 1, {}),
    ("shake.hash_unroll", 1, 2, {"shake.hash_core": "separate"}),
    ("shake.hash_unroll", "auto", 1, {"shake.hash_core": "separate", "shake.fold": 8}),
    ("aes.unroll", 1, 2, {}),
    ("aes.unroll", 5, 10, {}),
    ("memory.sample_bits", 5, 16, {}),
    ("memory.io", "buffered", "double", {}),
    ("supports.operations", ["encaps"], ["encaps", "decaps"], {}),
    ("supports.operations", ["keygen"], ["keygen", "encaps"], {}),
    ("supports.operations", ["encaps", "decaps"], "all", {}),
]
# Those that change speed with nothing to price, and so keep designs out of each other's ranking.
UNPRICED = {
    "matrix.packing": "padded",
    "matrix.row_gap_cycles": 0,
    "shake.absorb": "blocking",
    "shake.block_cycles": 2,
    "aes.chunk_cycles": 11,
    "bus.latency_cycles": 0,
}


@both_technologies
@pytest.mark.parametrize(("knob", "less", "more", "given"), DEARER)
def test_more_hardware_costs_more(technology, knob, less, more, given):
    before, after = (areas(technology, given | {knob: value}) for value in (less, more))
    assert after != before
    assert all(now >= was for was, now in zip(before, after, strict=True))


def test_every_knob_is_priced_or_is_an_assumption():
    tested_apart = {"matrix.multiplier_bits", "schedule.s_rows_per_pass", "clock.mhz"}
    tested_apart |= {"matrix.dataflow", "matrix.multiplier"}
    only_skips_work = {"schedule.rehash_pk"}
    assert set(KNOBS) == {row[0] for row in DEARER} | {*UNPRICED} | tested_apart | only_skips_work


@pytest.mark.parametrize("knob", UNPRICED)
def test_a_speed_up_with_no_price_is_ranked_apart(knob):
    design = load_design("dls26-t16")
    assert assumptions(design.replace({knob: UNPRICED[knob]})) != assumptions(design)


def test_unaligned_small_products_are_ranked_apart_from_designs_that_idealise_nothing():
    def label(lanes, base="fast-t64"):
        return assumptions(load_design(base, {"matrix.small_product_lanes": lanes}))

    assert label(4) == label(24) != label(20) == label(7)
    assert label(8, "dls26-t64") == label(20, "dls26-t64")  # packed, which says as much


def test_a_generator_outside_the_standard_is_ranked_apart_and_priced_knobs_are_not():
    label = assumptions(load_design("dls26-t16"))
    assert assumptions(load_design("dls26-t16", {"generator.kind": "trivium"})) != label
    assert assumptions(load_design("dls26-t64", {"matrix.lanes": 50, "aes.cores": 3})) == label


@both_technologies
def test_a_shallower_aes_core_has_fewer_registers_a_slower_clock_and_ranges_of_its_own(technology):
    measured, shallow = (cost(technology, {"aes.latency_cycles": n}, "fast-t64") for n in (10, 5))
    ten, five = (
        {block.name: block for block in each.blocks}["aes"] for each in (measured, shallow)
    )
    assert five.frequency_mhz == pytest.approx(ten.frequency_mhz / 2)
    assert sum(five.area.values()) < sum(ten.area.values())
    assert shallow.area_trust.error > measured.area_trust.error
    assert shallow.frequency_trust.error > measured.frequency_trust.error


def test_a_folded_keccak_keeps_its_state_and_gives_up_most_of_a_round():
    # Table 2's second round adds 0.038 mm², and folding 1,600 selects.
    folded = {block.name: block for block in cost(ASIC, {"shake.fold": 4}).blocks}["shake"]
    assert folded.area["logic_mm2"] == pytest.approx(0.055 - 0.75 * 0.038 + 1600 * 2.7e-6)


def test_external_keys_trade_their_buffers_for_a_window_and_a_dma():
    buffered, external = (columns(ASIC, {"memory.io": io}) for io in ("buffered", "external"))
    assert 0 < external["io_mm2"] < buffered["io_mm2"] / 50
    assert external["memory_mm2"] > buffered["memory_mm2"]  # e now holds the secret key


def test_narrow_multipliers_help_the_asic_and_not_a_dsp_block():
    wide, narrow = columns(ASIC), columns(ASIC, NARROW)
    assert wide["logic_mm2"] - narrow["logic_mm2"] == pytest.approx(0.028 - 0.023)
    assert wide["frequency_mhz"] < narrow["frequency_mhz"]
    assert areas(FPGA, NARROW) == areas(FPGA, {})


def test_a_deeper_macro_adds_cells_and_no_columns():
    def mm2(width, depth):
        memory = SimpleNamespace(width_bits=width, depth=depth, ports=1)
        return load_technology(ASIC).memory.tiles(memory).area["memory_mm2"]

    narrow, wide = (mm2(w, 2 * d) - mm2(w, d) for w, d in [(256, 672), (1024, 168)])
    assert wide == pytest.approx(narrow) and 0 < narrow < 0.397 / 2


def test_a_second_port_is_free_in_block_ram_and_dear_in_sram():
    dual = {"memory.result_ram": "dual-port"}
    assert columns(FPGA, dual)["bram"] == 38 - 7.5
    assert columns(ASIC, dual)["memory_mm2"] > 0.842


@pytest.mark.parametrize(("technology", "memory"), [(FPGA, "bram"), (ASIC, "memory_mm2")])
def test_holding_fewer_rows_of_s_saves_memory(technology, memory):
    sizes = [columns(technology, {"schedule.s_rows_per_pass": k})[memory] for k in (1, 2, 4, 8)]
    assert sizes == sorted(sizes) and sizes[1] < sizes[3]


@pytest.mark.parametrize(
    "overrides",
    [
        {},
        {"schedule.s_rows_per_pass": 4},
        {"schedule.overlap_sampling": True},
        {"schedule.overlap_sampling": True, "supports.parameter_sets": ["FrodoKEM-640-SHAKE"]},
    ],
)
def test_an_asic_pays_for_exactly_the_memories_that_the_model_reads(overrides):
    design = load_design("dls26-t16", overrides)
    read = {
        memory
        for parameter_set in design["supports.parameter_sets"][:2]
        for result in run_checked(design, parameter_set).values()
        for memory, (reads, _) in result.outcome.accesses.items()
        if reads
    }
    blocks = cost(ASIC, overrides).blocks
    assert {each.name for each in blocks if each.area.keys() == {"memory_mm2"}} == read


@pytest.mark.parametrize(("technology", "narrowest_mhz"), [(FPGA, 193), (ASIC, 438)])
def test_a_pipelined_adder_stops_at_the_multipliers_floor_which_pays_for_width(
    technology, narrowest_mhz
):
    def priced(lanes, stages):
        return cost(technology, NARROW | {"matrix.lanes": lanes, "matrix.adder_stages": stages})

    for lanes, doublings in [(16, 0), (64, 2), (256, 4)]:
        clocks = [priced(lanes, stages).frequency_mhz for stages in (1, 2, 4)]
        assert clocks == pytest.approx([narrowest_mhz / 1.033**doublings] * 3, rel=1e-4)
    piped, plain = priced(64, 2), priced(64, 0)
    assert piped.frequency_mhz / (1 + piped.frequency_trust.error) < plain.frequency_mhz


def test_a_cascade_is_as_much_slower_as_open_synthesis_finds_its_depth():
    # 63 adders and the accumulator, against a tree's 6 and that, at 0.51 ns each after 0.56.
    cascade = cost(FPGA, {"matrix.lanes": 64, "matrix.adder": "cascade"})
    assert cascade.frequency_mhz == pytest.approx(168 * 4.13 / 33.2, rel=1e-4)


@both_technologies
def test_the_slowest_block_sets_the_clock(technology):
    assert cost(technology).slowest_block == "matrix"
    assert cost(technology, {"shake.unroll": 24}).slowest_block == "shake"
    assert cost(technology, {"aes.latency_cycles": 1}).slowest_block == "aes"


@both_technologies
def test_costs_are_sensible_at_every_number_of_lanes(technology):
    logic = "lut" if technology == FPGA else "logic_mm2"
    widths = [*range(1, 8), *range(8, 129, 8), 160, 256, 511, 512]
    every = [cost(technology, {"matrix.lanes": lanes}) for lanes in widths]
    rows = [each.columns() for each in every]
    for each, row in zip(every, rows, strict=True):
        assert all(block.power_w >= 0 for block in each.blocks)
        assert all(amount >= 0 for block in each.blocks for amount in block.area.values())
        assert 100 < row["frequency_mhz"] < 700 and 1 < row["power_w"] < 50
        assert all(0 <= row[f"{name}_error"] <= 1 for name in ("area", "frequency", "power"))
    # Other widths need a finer shifter and finer strobes than their wider neighbours.
    in_octets = [row[logic] for row, lanes in zip(rows, widths, strict=True) if lanes % 8 == 0]
    assert in_octets == sorted(in_octets)


@both_technologies
@pytest.mark.parametrize(
    ("overrides", "basis"),
    [
        ({"matrix.lanes": 24}, "interpolated"),
        ({"shake.unroll": 2}, "interpolated"),
        ({"matrix.packing": "padded"}, "interpolated"),
        ({"shake.block_cycles": 2}, "extrapolated"),
        ({"matrix.lanes": 15}, "extrapolated"),
        ({"matrix.lanes": 65}, "extrapolated"),
        ({"shake.unroll": 4}, "extrapolated"),
        ({"shake.cores": 2}, "extrapolated"),
        ({"matrix.adder": "cascade"}, "extrapolated"),
        ({"matrix.adder_stages": 1}, "extrapolated"),
    ],
)
def test_no_other_design_is_called_measured(technology, overrides, basis):
    ours = columns(technology, overrides | (NARROW if technology == ASIC else {}))
    assert ours["cost_basis"] == basis
    assert ours["area_error"] > 0 and ours["frequency_error"] > 0


def test_the_range_is_the_worst_left_out_error_and_widens_with_each_doubling():
    # Without T = 16, its clock is the floor's: that of T = 32, and 3.3% for half the width.
    left_out = 1 - 178 * 1.033 / 193
    errors = [columns(FPGA, {"matrix.lanes": t})["frequency_error"] for t in (24, 128, 512)]
    assert errors == pytest.approx([left_out, left_out, 3 * left_out], abs=1e-4)


def test_the_clocks_range_covers_a_keccak_core_that_is_nearly_the_slowest():
    # An unroll of 6 was never measured. It sets the clock of 128 lanes, and just not that of 256.
    slowest, nearly = (columns(ASIC, {"matrix.lanes": t, "shake.unroll": 6}) for t in (128, 256))
    low_ends = [c["frequency_mhz"] / (1 + c["frequency_error"]) for c in (slowest, nearly)]
    assert nearly["frequency_mhz"] < slowest["frequency_mhz"]
    assert low_ends[1] == pytest.approx(low_ends[0], rel=1e-3)


def test_what_does_not_fit_the_device_is_flagged():
    assert columns(FPGA, preset="dls26-t64")["fits"]
    large = cost(FPGA, {"matrix.lanes": 512})
    assert not large.columns()["fits"]
    assert large.overflows == ["needs 798 bram, and the device has 312"]


def test_a_technology_can_be_sent_to_a_worker():
    sent = pickle.loads(pickle.dumps(load_technology(ASIC)))
    assert estimate(load_design("dls26-t32"), sent).columns() == columns(ASIC, preset="dls26-t32")


def test_a_curve_passes_through_its_points_and_never_goes_below_zero():
    curve = Curve([(2, 1), (4, 5), (8, 17)])
    assert [curve.extended(x) for x in (1, 2, 3, 4, 8, 10)] == [0.5, 1, 3, 5, 17, 23]
    assert [curve.held(x) for x in (1, 10)] == [1, 17]


@pytest.mark.parametrize("technology", technology_names())
def test_the_bill_of_every_preset_adds_up_to_its_totals(cli, technology):
    for preset in preset_names():
        bill = json.loads(cli("costs", preset, "--technology", technology, "--json").out)
        components, total = bill["components"], bill["total"]
        for name in total.keys() & components[0].keys() - {"area_error", "frequency_mhz"}:
            if total[name] is not None:
                rounding = 0.5 if isinstance(total[name], int) else 1e-4
                summed = sum(each[name] for each in components)
                assert summed == pytest.approx(total[name], abs=rounding), (preset, name)
        for each in components:
            logic = "lut" if "lut" in total else "logic_mm2"
            priced = sum(item["count"] * item["price"].get(logic, 0) for item in each["items"])
            assert priced == pytest.approx(each[logic]) and each[logic] >= 0 and each["source"]


def test_the_printed_bill_has_the_papers_rows_and_the_reference_rtls_own_figures(cli):
    assert "rest of DLS26" in (paper := cli("costs", "dls26-t16").out)
    assert "12,969" in paper and "sampler" not in paper  # 14,469, less 1,372 and 128 of LUT RAM
    own = estimate("ref-t16", "ultrascale-yosys").columns()
    assert f"{own['lut']:,} LUTs" in " ".join(cli("costs", "ref-t16").out.split())
    assert own_rtl("ref-t16", "xc7a100t").technology.name == "xc7a100t"


@pytest.mark.parametrize("technology", technology_names())
def test_no_block_of_logic_shrinks_as_lanes_grow(technology):
    logic = "lut" if load_technology(technology).kind == "fpga" else "logic_mm2"
    widths = [cost(technology, {"matrix.lanes": t}, "ref-t16") for t in (8, 16, 32, 64, 128)]
    for narrow, wide in pairwise({b.name: b.area.get(logic, 0) for b in c.blocks} for c in widths):
        assert [name for name in narrow if wide[name] < narrow[name]] == []


def test_an_fpgas_area_counts_its_dsps_and_all_its_brams():
    # Table 4 with Table 2's cores, and 43.5 BRAMs for keys and ciphertext, of the part's 312.
    ours = columns(FPGA, preset="dls26-t64")
    assert ours["equivalent_lut"] == 46561 + 400 * 64 + 800 * (87 + 43.5)
    assert ours["device_share"] == pytest.approx((87 + 43.5) / 312, abs=1e-4)


@pytest.mark.parametrize("technology", [FPGA, "ultrascale-yosys"])
def test_a_multiplier_in_logic_trades_each_dsp_for_luts(technology):
    dsp, logic = (
        columns(technology, NARROW | {"matrix.multiplier": kind}) for kind in ("dsp", "logic")
    )
    # Under Yosys, a lane that shifts and adds takes 102 LUTs more than one on a DSP.
    assert (dsp["dsp"], logic["dsp"]) == (16, 0)
    assert logic["lut"] - dsp["lut"] == pytest.approx(16 * 102, rel=0.05)


def test_a_memory_with_two_readers_cannot_use_the_shape_that_has_one():
    b_prime = next(b for b in estimate("fast-t64", FPGA).blocks if b.name == "b_prime")
    assert b_prime.area["bram"] == pytest.approx(30, abs=1.5)  # as Yosys has it


WIDE = {"matrix.lanes": 128, "sampler.lanes": 16, "distributor.mode": "continuous"}


@pytest.mark.parametrize("technology", [FPGA, "ultrascale-yosys"])
def test_a_distributor_that_feeds_only_the_sampler_is_as_wide_as_that(technology):
    def luts(hash_core):
        blocks = cost(technology, WIDE | {"shake.hash_core": hash_core}, "ref-t64").blocks
        return next(each.area["lut"] for each in blocks if each.name == "distributors")

    assert luts("separate") - luts("shared") == pytest.approx(1922, rel=0.15)  # that of ref-t16


@pytest.mark.parametrize("sample_bits", [16, 5])
def test_a_change_costs_the_papers_rtl_what_it_costs_ours(sample_bits):
    given = WIDE | {"memory.sample_bits": sample_bits}
    paper, ours = (
        columns(each, given | {"matrix.small_product_lanes": 16}, "ref-t64")["lut"]
        - columns(each, given, "ref-t64")["lut"]
        for each in (FPGA, "ultrascale-yosys")
    )
    assert paper == pytest.approx(ours, rel=0.1)
