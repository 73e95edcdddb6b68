"""Does the suite catch faults in the array's RTL? `pytest -s` prints the fate of each drawn one."""

import random

import pytest
from seeded_faults import chosen, draw, plant

from frodosim import load_design
from frodosim.rtl import suite, verilator
from frodosim.rtl.cases import key_with, known_trial
from frodosim.rtl.sources import DATAFLOWS, design_sources
from frodosim.simulation.trial import run_trial

pytestmark = pytest.mark.full

SET, UNSALTED = "FrodoKEM-640-SHAKE", "eFrodoKEM-640-SHAKE"
DESIGN = load_design("array-t64", {"supports.parameter_sets": [SET, UNSALTED]})
TESTBENCH = DATAFLOWS["array"].testbench
DRAWN, SEED = 44, 1

MOVER, SECRET = "frodo_array_mover.sv", "frodo_array_secret.sv"
# Faults that a known answer misses, by the case that is there to catch each.
RARE = {
    ("keygen", "sampler_bounds_4"): (
        "common/frodo_sampler_lane.sv",
        "uniform[15:1]",
        "uniform[15:1] + 15'(uniform[15:1] == 15'd32766)",
    ),
    ("decaps", "damaged_b_prime"): (MOVER, "step_i.tests", "step_i.tests && step_i.square"),
    ("decaps", "damaged_c"): (MOVER, "nonzero != 0", "nonzero[WORD-2:0] != 0"),
    ("decaps", "damaged_top_bit"): (MOVER, "old[14:0] != 0", "old[13:0] != 0"),
    ("decaps", "back_to_back"): (MOVER, "rst_i || start_i", "rst_i"),
    ("keygen", "stalls"): (MOVER, "!(given_q && to_output && !out_ready_i)", "1'b1"),
    ("decaps", "refused_key"): (SECRET, "found[6]", "1'b1"),
    ("decaps", "refused_top_bit"): (SECRET, "entry[15:5]", "{entry[4], entry[14:5]}"),
    ("decaps", "decoding_edges"): (
        "frodo_array_packer.sv",
        "element[14:13]",
        "element[14:13] - 2'(element[12:0] == 13'h1000)",
    ),
}
SOURCES = design_sources(DESIGN)


def planted(faults, folder):
    """A program for each fault, and last one with none."""
    bench = f"tb/{TESTBENCH}.sv"
    impatient = {bench: SOURCES[bench].replace("8_000_000", "100_000")}  # a hang ends sooner
    built = verilator.build(plant(SOURCES | impatient, faults), testbench=TESTBENCH)
    programs = [folder / f"fault{number}" for number in range(len(faults) + 1)]
    for number, program in enumerate(programs):
        program.write_text(f'#!/bin/sh\nexec "{built}" +fault={number} "$@"\n')
        program.chmod(0o755)
    return programs


def other_runs():
    """They say whether a fault changes a result: by the bytes alone, on inputs the suite lacks."""
    rng = random.Random(SEED)
    keygen, decaps = (known_trial(DESIGN, SET, each, 50) for each in ("keygen", "decaps"))
    encaps = known_trial(DESIGN, UNSALTED, "encaps", 50)
    ct = bytearray(decaps.inputs["ct"])
    ct[rng.randrange(len(ct))] ^= 1 << rng.randrange(8)
    damaged = run_trial(DESIGN, decaps.parameter_set, "decaps", {"ct": bytes(ct)}, 50)
    wide = key_with(decaps, [rng.randrange(13, 1 << 15), *[0] * rng.randrange(5000)])
    return [
        (damaged, ["+stalls=50"], decaps),
        (keygen, ["+stalls=51", f"+reset_at={rng.randrange(50_000)}"], encaps),
        (decaps._replace(inputs=decaps.inputs | {"sk": wide}), ["+refused"], None),
    ]


def changes_a_result(program, runs):
    for trial, plusargs, then in runs:
        run = verilator.Run(program, trial, *plusargs, "+verilator+noassert", then=then)
        run.without_log()
        if run.failure:
            return True
    return False


def catcher(program):
    """The first case that fails, of an order in which that comes soon."""
    cases = sorted(suite.plan(DESIGN), key=lambda c: (c.name != "known_answer", c.operation))
    outcomes = (suite.run_case(program, DESIGN, case) for case in cases)
    return next((" ".join(each[:3]) for each in outcomes if not each.agrees), None)


def test_the_suite_catches_every_drawn_fault_that_changes_a_result(tmp_path):
    paths = [path for path in SOURCES if path.startswith("frodo_array") and "aes" not in path]
    faults, runs = draw(SOURCES, paths, DRAWN, SEED), other_runs()
    *programs, sound = planted(faults, tmp_path)
    assert not changes_a_result(sound, runs)
    assert not catcher(sound)
    caught = {}
    for fault, program in zip(faults, programs, strict=True):
        if changes_a_result(program, runs):
            caught[fault] = catcher(program)
        print(f"{fault.path}:{fault.line} {fault.wrong}: {caught.get(fault, 'changes no result')}")
    print(f"{len(caught)} of {DRAWN} change a result; {sum(map(bool, caught.values()))} caught.")
    assert [fault for fault, case in caught.items() if not case] == []
    assert len(caught) >= 30


def test_directed_cases_catch_what_a_known_answer_misses(tmp_path):
    programs = planted([chosen(SOURCES, *fault) for fault in RARE.values()], tmp_path)
    for (operation, name), program in zip(RARE, programs, strict=False):
        cases = [suite.Case(SET, operation, each) for each in ("known_answer", name)]
        assert {*cases} <= {*suite.plan(DESIGN)}
        known, directed = (suite.run_case(program, DESIGN, case) for case in cases)
        assert (known.agrees, directed.agrees) == (True, False), name
