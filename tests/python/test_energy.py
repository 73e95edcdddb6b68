"""Energy follows what a run did, and the clock that the chip is given."""

import pytest

from frodosim import load_design
from frodosim.costs import activity, estimate
from frodosim.simulation.checked import run_checked

SET = "FrodoKEM-640-SHAKE"
MEASURED = {"matrix.multiplier_bits": 5}

# Table 6 of DLS26: the logic's W and mm², and the clock in MHz. Logic leaks 0.022 W/mm².
TABLE_6 = [(0.32, 0.128, 438), (0.67, 0.159, 418), (1.04, 0.235, 382)]
LOGIC_UJ_PER_MM2 = sum((watts / mm2 - 0.022) / mhz for watts, mm2, mhz in TABLE_6) / 3
AES_MM2 = 0.114


@pytest.fixture(scope="module")
def decaps():
    return run_checked(load_design("dls26-t16"), SET, ["decaps"])["decaps"]


def asic(overrides=None):
    return estimate(load_design("dls26-t16", MEASURED | (overrides or {})), "nangate45")


def test_a_core_that_is_never_used_costs_only_its_idle_clock_and_its_leakage(decaps):
    aes = asic().energy(decaps).blocks["aes"]
    assert aes.active_uj == 0
    assert aes.idle_uj == pytest.approx(0.25 * LOGIC_UJ_PER_MM2 * AES_MM2 * decaps.cycles)
    assert aes.leakage_uj == pytest.approx(0.022 * AES_MM2 * decaps.cycles / 438)


def test_with_gating_it_costs_only_its_leakage(decaps):
    aes = asic({"clock.gating": True}).energy(decaps).blocks["aes"]
    assert aes.uj == aes.leakage_uj == pytest.approx(0.022 * AES_MM2 * decaps.cycles / 438)


@pytest.mark.parametrize("mhz", [50, 400])
def test_a_slower_clock_changes_only_the_leakage(mhz):
    # Keccak, of 0.055 mm², works in 600 of 1,000 cycles and idles in the rest.
    counts = {"cycles": 1000, "shake0": 600, "s.reads": 70}
    given, fastest = (asic(each).energy(counts) for each in ({"clock.mhz": mhz}, {}))
    busy_uj = LOGIC_UJ_PER_MM2 * 0.055
    assert given.blocks["shake"] == pytest.approx(
        (600 * busy_uj, 400 * 0.25 * busy_uj, 0.022 * 0.055 * 1000 / mhz)
    )
    assert given.uj - given.leakage_uj == pytest.approx(fastest.uj - fastest.leakage_uj)


def test_a_memory_is_priced_by_its_reads_and_writes_and_so_is_a_buffer(decaps):
    cost = asic()
    for name in ("s", "ciphertext"):
        mm2 = next(block.area["memory_mm2"] for block in cost.blocks if block.name == name)
        access_uj = (0.98 / 0.842 - 0.035) / 438 * mm2  # Table 6's memory at T = 16
        reads, writes = decaps.outcome.accesses[name]
        energy = cost.energy(decaps).blocks[name]
        assert reads and energy.idle_uj == 0
        assert energy.active_uj == pytest.approx(access_uj * (0.8 * reads + 1.2 * writes))


@pytest.mark.parametrize("technology", ["zynq-ultrascale", "nangate45"])
def test_every_count_of_a_run_is_priced_and_the_quick_total_is_the_blocks_sum(technology):
    design = load_design("fast-t64", {"shake.cores": 2, "schedule.s_rows_per_pass": 4})
    cost = estimate(design, technology)
    for name in (SET, "FrodoKEM-640-AES"):
        counts = activity(run_checked(design, name, ["decaps"])["decaps"])
        assert cost.energy_uj(counts) == pytest.approx(cost.energy(counts).uj)
        free = {n for n in counts if cost.energy_uj(counts | {n: 0}) >= cost.energy_uj(counts)}
        assert free == {"mover", "codec", "comparator"}  # which are in control, and never idle


def test_power_is_the_energy_of_a_run_in_which_everything_works_in_every_cycle():
    cost = estimate("dls26-t16", "zynq-ultrascale")
    working = [block for block in cost.blocks if block.group != "io"]
    counts = {unit: 193 for block in working for unit in block.units}
    for memory in (name for block in working for name in block.memories):
        counts |= {f"{memory}.reads": 193 / 2, f"{memory}.writes": 193 / 2}
    assert cost.energy_uj(counts) == pytest.approx(cost.power_w, rel=1e-4)  # in one microsecond


def test_a_given_clock_is_exact_and_one_that_is_not_met_does_not_fit():
    slow, fast = asic({"clock.mhz": 50}), asic({"clock.mhz": 439})
    columns = slow.columns()
    assert (columns["frequency_mhz"], columns["frequency_error"]) == (50, 0)
    assert (columns["max_frequency_mhz"], columns["area_basis"]) == (438, "measured")
    assert columns["fits"] and asic({"clock.mhz": 438}).columns()["fits"]
    leakage_w = 0.022 * 0.128 + 0.035 * 0.842
    assert columns["core_power_w"] == round(leakage_w + (1.30 - leakage_w) * 50 / 438, 4)
    assert fast.overflows == ["is given 439 MHz, and its matrix block meets 438"]
