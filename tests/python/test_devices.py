"""Devices, the RAMs that share ports on them, and systems of several engines."""

from collections import Counter

import numpy as np
import pytest

from frodosim import InputError, _core, load_design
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


@pytest.mark.parametrize(
    "overrides",
    [
        {"schedule.s_rows_per_pass": 4},
        {"schedule.overlap_sampling": True, "shake.hash_core": "separate"},
        {"schedule.overlap_sampling": True, "schedule.overlap_hashing": True},
        {"memory.result_ram": "dual-port"},
    ],
)
@pytest.mark.parametrize("name", ["FrodoKEM-640-SHAKE", "FrodoKEM-640-AES"])
def test_no_block_ram_is_read_twice_or_written_twice_in_one_cycle(overrides, name):
    design = load_design("dls26-t64", overrides)
    simulator, sizes = _core.Simulator(design.core), _core.find_parameter_set(name)
    keys = simulator.run(name, "keygen", randomness=bytes(sizes.keygen_random_bytes), accesses=True)
    randomness = bytes(sizes.encaps_random_bytes)
    sent = simulator.run(name, "encaps", randomness=randomness, pk=keys.pk, accesses=True)
    received = simulator.run(name, "decaps", sk=keys.sk, ct=sent.ct, accesses=True)
    shared = [b for b in estimate(design, FPGA).blocks if len(b.memories) > 1 or b.ports > 1]
    for outcome in (keys, sent, received):
        for block in shared:
            log = b"".join(outcome.access_log[memory] for memory in block.memories)
            cycles_and_kinds = np.frombuffer(log, np.int32).reshape(-1, 3)[:, ::2].tolist()
            assert max(Counter(map(tuple, cycles_and_kinds)).values(), default=1) == 1, block.name


def test_late_errors_have_a_block_ram_of_their_own_when_there_are_several_passes():
    cost = estimate(load_design("dls26-t64", {"schedule.s_rows_per_pass": 4}), FPGA)
    # Six memories of 1,024 bits by at most 512 words take 29 halves each, and so does e.
    assert cost.columns()["bram"] == 7 * 29 / 2


def test_a_system_is_its_engines_and_a_little_more():
    one = estimate("dls26-t16", FPGA).columns()
    shared, private = (system_cost("dls26-t16", FPGA, 4, bus) for bus in ("shared", "private"))
    four = shared.columns()
    assert [four[name] for name in ("dsp", "bram", "frequency_mhz")] == [64, 4 * 38, 193]
    assert 4 * one["lut"] < private.size < shared.size < 4.2 * one["lut"]
    assert four["power_w"] == pytest.approx(4 * one["power_w"] - 3 * 0.6, rel=0.05)
    assert four["area_error"] > 0 and four["area_basis"] == "extrapolated"
    assert four["fits"] and not system_cost("dls26-t16", FPGA, 9).columns()["fits"]
    with pytest.raises(InputError, match="engines must be"):
        system_cost("dls26-t16", FPGA, 0)
