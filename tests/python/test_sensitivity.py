"""Each knob one step down and up."""

import json

import pytest

from frodosim import load_design
from frodosim.cli.main import main
from frodosim.costs import estimate, sensitivity
from frodosim.explorer.spec import load_spec
from frodosim.simulation.checked import run_checked

SET = "FrodoKEM-640-SHAKE"


@pytest.fixture(scope="module")
def knobs():
    found = sensitivity("dls26-t32", parameter_set=SET, operations=["keygen"])
    assert (found.parameter_set, found.base.figures["area"]) == (SET, 35306 + 400 * 32 + 800 * 68.5)
    return {each.knob: each for each in found.knobs}


@pytest.mark.parametrize(
    ("knob", "down", "up"),
    [
        ("matrix.lanes", 16, 64),
        ("shake.unroll", 1, 3),
        ("aes.cores", None, 2),
        ("rows.buffers", 1, 3),
        ("sampler.lanes", 16, None),  # auto is T, and there are no more
        ("matrix.multiplier_bits", 5, None),
        ("memory.result_ram", "single-port", "dual-port"),
        ("schedule.rehash_pk", False, None),
    ],
)
def test_a_step_is_the_next_value_either_way(knobs, knob, down, up):
    assert [step and step.value for step in (knobs[knob].down, knobs[knob].up)] == [down, up]


def test_a_step_has_the_figures_of_that_design_run_on_its_own(knobs):
    design = load_design("dls26-t32", {"shake.unroll": 1})
    result, cost = (
        run_checked(design, SET, ["keygen"])["keygen"],
        estimate(design, "zynq-ultrascale"),
    )
    step = knobs["shake.unroll"].down
    assert step.cycles == result.cycles
    assert step.figures["time_ms"] == pytest.approx(result.cycles / 178e3, rel=1e-5)
    assert step.figures["energy_uj"] == pytest.approx(cost.energy_uj(result), rel=1e-5)
    area = 35306 + 400 * 32 + 800 * 68.5
    assert step.ratios["area"] == pytest.approx((area - 7725 + 4086) / area, rel=1e-5)


def test_the_default_workload_is_every_set_that_the_design_has():
    sets = ["FrodoKEM-640-AES", SET]
    changes = {"supports.parameter_sets": [*sets, f"e{SET}"], "supports.operations": "encaps"}
    design = load_design("ref-t64", changes | {"matrix.lanes": 128, "aes.cores": 2})
    found = sensitivity(design)
    assert (list(found.parameter_sets), found.parameter_set) == (sets, None)
    assert load_spec({"base": design}).parameter_sets == sets
    step = next(each.down for each in found.knobs if each.knob == "aes.cores")
    fewer = design.replace({"aes.cores": 1})
    assert step.cycles == sum(run_checked(fewer, each)["encaps"].cycles for each in sets) / 2
    assert step.ratios["time_area"] > 1  # on the SHAKE set alone, the second core is waste


def test_free_speed_is_marked_and_the_fastest_clock_has_no_step_up(knobs):
    assert not any(step.is_priced for step in knobs["shake.block_cycles"].steps)
    assert knobs["clock.mhz"].down.fits and knobs["clock.mhz"].up is None


def test_a_step_that_can_only_help_does_at_every_plausible_price():
    # Not from a measured design, which has no error to share with its steps.
    found = sensitivity("ref-t32", parameter_set=SET, operations=["keygen"])
    gated = next(each.up for each in found.knobs if each.knob == "clock.gating")
    assert gated.ranges["energy_uj"][1] < 1


def test_the_command_reports_and_draws(capsys, tmp_path):
    chart = tmp_path / "steps.svg"
    words = ["sensitivity", "dls26-t64", "--operation", "keygen", "--technology", "nangate45"]
    words += ["--set", f"supports.parameter_sets={SET}"]
    assert main([*words, "--out", str(chart), "--json"]) == 0
    listed = [each["knob"] for each in json.loads(capsys.readouterr().out)["knobs"]]
    assert listed.index("matrix.lanes") < listed.index("bus.width_bits")
    assert "matrix.lanes" in chart.read_text() and "block_cycles" not in chart.read_text()
    assert main(words) == 0
    assert "The best step for energy is" in capsys.readouterr().out
    assert main([*words, "--out", "chart.pdf"]) == 2
    assert ".png or .svg" in capsys.readouterr().err
