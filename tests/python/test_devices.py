"""Devices, and systems of several engines."""

import pytest

from frodosim import InputError, load_design
from frodosim.costs import devices, estimate, load_technology, system_cost

FPGA = "zynq-ultrascale"


def test_a_part_is_a_technology_with_the_familys_prices_and_a_clock_that_nobody_measured():
    small, measured = (estimate("dls26-t64", part).columns() for part in ("XCZU3EG", "xczu7ev"))
    assert measured == estimate("dls26-t64", FPGA).columns()
    assert (small["lut"], small["area_basis"]) == (46561, "measured")
    assert (small["frequency_basis"], small["frequency_error"]) == ("extrapolated", 0.2)
    assert load_technology("xczu3eg").capacity == devices(FPGA)["xczu3eg"]


def test_a_file_may_name_its_device(tmp_path):
    path = tmp_path / "board.toml"
    path.write_text('extends = "zynq-ultrascale"\ndevice = "xczu9eg"')
    assert estimate("dls26-t64", path).columns() == estimate("dls26-t64", "xczu9eg").columns()
    path.write_text('extends = "zynq-ultrascale"\ndevice = "xczu9ev"')
    with pytest.raises(InputError, match=r"board\.toml: unknown device 'xczu9ev'\. Did you mean"):
        load_technology(path)


def test_the_devices_that_hold_a_design_are_listed_from_the_smallest():
    assert estimate("dls26-t16", FPGA).devices == list(devices(FPGA))
    # 128 lanes take more than 216 block RAMs, but few LUTs.
    wide = estimate(load_design("dls26-t64", {"matrix.lanes": 128}), FPGA)
    assert wide.devices == ["xczu7ev", "xczu9eg", "xczu19eg", "xcvu9p", "xcvu13p"]


def test_a_system_is_its_engines_and_a_little_more():
    one = estimate("dls26-t16", FPGA).columns()
    shared, private = (system_cost("dls26-t16", FPGA, 4, bus) for bus in ("shared", "private"))
    four = shared.columns()
    assert [four[name] for name in ("dsp", "bram", "frequency_mhz")] == [64, 4 * 38, 193]
    assert 4 * one["lut"] < private.area["lut"] < shared.area["lut"] < 4.2 * one["lut"]
    assert four["power_w"] == pytest.approx(4 * one["power_w"] - 3 * 0.6, rel=0.05)
    assert four["area_error"] > 0 and four["area_basis"] == "extrapolated"
    assert four["fits"] and not system_cost("dls26-t16", FPGA, 9).columns()["fits"]
    with pytest.raises(InputError, match="engines must be"):
        system_cost("dls26-t16", FPGA, 0)
