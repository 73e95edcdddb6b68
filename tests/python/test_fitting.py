"""Prices from open synthesis: the fit, and the bundled technologies against their measurements."""

import csv
import re
import runpy
import tomllib

import pytest

from frodosim import InputError, load_design
from frodosim.characterize.array_parts import part_digest
from frodosim.characterize.digests import block_digests
from frodosim.characterize.fitting import by_design, design_of, fit_flow
from frodosim.characterize.technology_text import technology_text, text_of
from frodosim.costs import array_bill, estimate, load_technology, technology_names
from frodosim.files.configs import CONFIGS


def measurements(name):
    with (CONFIGS / f"synthesis/{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def trials(target, trial, figure):
    """By the trial's first parameter."""
    rows = (r for r in measurements("trials") if (r["target"], r["trial"]) == (target, trial))
    return {int(re.findall(r"\d+", row["parameters"])[0]): float(row[figure]) for row in rows}


def fitted(rows, wholes=()):
    return text_of(fit_flow(by_design(rows), "fpga", None, wholes), "xcup")


def test_each_bundled_technology_is_the_fit_to_its_committed_measurements(root):
    for name, text in runpy.run_path(str(root / "tools/fit_technologies.py"))["texts"]():
        bundled = (CONFIGS / f"technology/{name}.toml").read_text()
        assert bundled == text, "run tools/fit_technologies.py"


def test_the_characterised_designs_have_their_dsps_and_brams_and_their_luts_in_range(tmp_path):
    (by_blocks := tmp_path / "by_blocks.toml").write_text(fitted(measurements("xcup")))
    for design, blocks in by_design(measurements("xcup")).items():
        total = {k: sum(float(row[k]) for row in blocks.values()) for k in ("lut", "dsp", "bram")}
        ours = estimate(design, by_blocks).columns()
        assert (ours["dsp"], ours["bram"] + ours["io_bram"]) == (total["dsp"], total["bram"])
        assert total["lut"] == pytest.approx(ours["lut"], rel=ours["area_error"])
        assert ours["area_basis"] != "measured"


def test_the_fit_finds_prices_that_were_planted():
    rows = [
        row | {"lut": 40 + 77 * int(row["sampler.lanes"])} if row["block"] == "sampler" else row
        for row in measurements("xcup_terms")
    ]
    prices = tomllib.loads(fitted(rows))["synthesis"]["prices"]["sampler"]
    luts = {term: price["lut"] for term, price in prices.items() if "lut" in price}
    assert luts == {"base": 40, "sampler_lane": 77}


def test_flattening_scales_the_logic_but_for_the_cores_and_its_scatter_is_the_range(tmp_path):
    rows, wholes = measurements("xcup_terms"), measurements("xcup_whole")[:3]
    (path := tmp_path / "t.toml").write_text(fitted(rows))
    before = [estimate(design_of(row), path).columns() for row in wholes]
    for row, by_blocks, share in zip(wholes, before, (0.6, 0.8, 1.0), strict=True):
        row["lut"] = by_blocks["lut"] - (1 - share) * by_blocks["core_lut"]
    path.write_text(fitted(rows, wholes))
    after = estimate(design_of(wholes[1]), path).columns()
    assert after["lut"] == pytest.approx(wholes[1]["lut"], rel=0.001)
    # Left out, the first is predicted at 0.9 and is 0.6.
    assert load_technology(path).synthesis.error == pytest.approx(0.5, abs=0.002)


def test_block_ram_that_holds_only_bits_which_are_never_read_is_not_counted():
    row = next(row for row in measurements("xcup_whole") if row["seed"] == "1406")
    narrow, wide = (design_of(row | {"matrix.multiplier_bits": bits}) for bits in (5, 16))
    brams = [estimate(each, "ultrascale-yosys").columns()["bram"] for each in (narrow, wide)]
    assert brams == [float(row["bram"]), float(row["bram"]) + 0.5]


def test_too_few_designs_are_refused():
    with pytest.raises(InputError, match="at least 3 synthesised designs"):
        technology_text([r for r in measurements("xcup") if r["point"] == "ref-t16"], "xcup")


def test_the_parts_that_the_rtl_lacks_have_the_prices_of_the_trial_blocks():
    fpga, asic = (load_technology(name) for name in ("zynq-ultrascale", "nangate45"))
    mm2 = 0.042 / 1e6  # the ratio of the cores' areas in nangate45 and in osu018
    for part, trial, count in [
        ("register_bit", "trial_register", 64),
        ("mux_bit", "trial_mux", 7 * 64),  # the later row, an 8-to-1
        ("adder_bit", "trial_adder", 16),
        ("trivium_core", "trial_trivium", 1),
    ]:
        (luts,), (um2,) = (
            trials("xcup", trial, "lut").values(),
            trials("osu018", trial, "area_um2").values(),
        )
        assert fpga.part_prices[part].get("lut", 0) == pytest.approx(luts / count, rel=0.01)
        assert asic.part_prices[part]["logic_mm2"] == pytest.approx(mm2 * um2 / count, rel=0.05)


def test_a_file_that_knows_nothing_of_synthesis_and_is_smaller_than_our_rtl_is_still_met(tmp_path):
    path = tmp_path / "small.toml"
    path.write_text("""
        format = 1
        kind = "fpga"
        accelerator = [
          {design = "dls26-t16", lut = 3000, ff = 900, dsp = 16, bram = 38, mhz = 90, power_w = 1},
          {design = "dls26-t64", lut = 7000, ff = 2500, dsp = 64, bram = 87, mhz = 80, power_w = 2},
        ]
        matrix = [{ lanes = 16, lut = 1000, mhz = 100 }, { lanes = 64, lut = 4000, mhz = 90 }]
        shake = [{ unroll = 1, lut = 4000, mhz = 300 }, { unroll = 3, lut = 11000, mhz = 200 }]
        aes = { stages = 10, lut = 7000, mhz = 300 }
        memory = { shapes = [{ depth = 512, width_bits = 36 }], bram_each = 0.5, lutram_depth = 8 }
        [assumed]
        error = 0.5
        power_weights = { lut = 1 }
        register_bit = { ff = 0.1 }
        mux_bit = { lut = 0.01 }
        adder_bit = { lut = 1 }
        sampler_lane = { lut = 10 }
        sequencer = { lut = 30 }
        trivium_core = { lut = 340 }
    """)
    for preset, figures in [
        ("dls26-t16", [3000, 900, 16, 38]),
        ("dls26-t64", [7000, 2500, 64, 87]),
    ]:
        ours = estimate(preset, path).columns()
        assert [ours[name] for name in ("core_lut", "core_ff", "dsp", "bram")] == figures
    narrow = estimate(load_design("ref-t64", {"sampler.lanes": 1}), path)
    assert all(amount >= 0 for block in narrow.blocks for amount in block.area.values())


@pytest.mark.parametrize("name", [n for n in technology_names() if load_technology(n).synthesis])
def test_no_price_is_of_rtl_that_has_changed_since(name):
    flow = load_technology(name).synthesis
    now = block_digests() | {block: part_digest(block) for block in array_bill.BLOCKS}
    assert flow.digests.keys() >= flow.prices.keys()
    stale = [block for block, digest in flow.digests.items() if digest != now[block]]
    assert stale == [], "measure these anew, and run tools/fit_technologies.py"
