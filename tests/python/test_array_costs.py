"""An array is another bill on the same technologies."""

import pytest

from frodosim import load_design
from frodosim.characterize.fitting import by_design
from frodosim.costs import assumptions, estimate, technology_names
from frodosim.files.configs import CONFIGS
from frodosim.files.tables import read_table

SHAKE_ONLY = {"supports.parameter_sets": ["FrodoKEM-1344-SHAKE"]}


def test_the_measured_arrays_have_their_components_dsps_brams_and_luts():
    rows = [row for _, row in read_table(CONFIGS / "synthesis/array_xcup.csv").rows]
    for design, blocks in by_design(rows).items():
        cost = estimate(design, "ultrascale-yosys")
        blocks.pop("array_bus", None)
        lines = (line for block in cost.blocks for line in block.lines if "array_" in line.item)
        luts = sum(count * price.area.get("lut", 0) for _, count, price in lines)
        measured = {k: sum(float(r[k]) for r in blocks.values()) for k in ("lut", "dsp", "bram")}
        assert luts == pytest.approx(measured["lut"], rel=0.04)
        assert (cost.area.get("dsp", 0), cost.area["bram"]) == (measured["dsp"], measured["bram"])


@pytest.mark.parametrize("technology", technology_names())
def test_every_technology_prices_each_block_and_says_that_the_circuit_is_ours(technology):
    def cost(**knobs):
        return estimate(load_design("array-t64", SHAKE_ONLY | knobs), technology)

    plain = cost()
    assert all(sum(block.area.values()) > 0 for block in plain.blocks if len(block.lines) > 1)
    assert {"matrix", "mover", "shake"} <= {block.name for block in plain.blocks if block.area}
    assert plain.circuit.startswith("the reference RTL")
    assert cost(**{"shake.fold": 4}).size < plain.size < estimate("array-t64", technology).size
    assert cost(**{"matrix.adder_stages": 2}).columns() == plain.columns()  # of the other dataflow


@pytest.mark.parametrize("target", ["xcup", "osu018"])
def test_a_file_that_was_characterised_before_the_array_does_not_give_it_away(root, target):
    stored = estimate("array-t64", root / f"tests/stored/0.1.0-second/characterised-{target}.toml")
    bundled = estimate("array-t64", "osu018" if target == "osu018" else "ultrascale-yosys")
    logic = "logic_mm2" if target == "osu018" else "lut"
    # It is scaled by the file's own Keccak, which on osu018 is a quarter larger than today's.
    assert 0.85 < stored.area[logic] / bundled.area[logic] < 1.25
    assert stored.area_trust.basis == "extrapolated"


def test_an_array_is_ranked_with_the_designs_that_idealise_nothing():
    assert assumptions("array-t64") == assumptions("ref-t64") != assumptions("dls26-t64")
