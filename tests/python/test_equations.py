"""The closed forms equal the simulation to the cycle, or say that there are none."""

import pickle

import pytest

from frodosim import DesignError, InputError, equations, load_design
from frodosim.design.design_files import preset_names
from frodosim.simulation.checked import run_checked
from random_designs import random_array, random_design, seeds

SET = "FrodoKEM-640-SHAKE"
PING_PONG = {
    "rows.buffers": 2,
    "shake.cores": 1,
    "schedule.overlap_sampling": False,
    "schedule.overlap_hashing": False,
}


def values(design, set_name=SET, operation="keygen"):
    return {term.symbol: term.value for term in equations.terms(design, set_name, operation)}


def assert_exact(design, set_name):
    for operation, result in run_checked(design, set_name).items():
        assert equations.phases(design, set_name, operation) == result.phases, design
        assert equations.cycles(design, set_name, operation) == result.cycles
        assert values(design, set_name, operation)["cycles"] == result.cycles


@pytest.mark.parametrize("seed", seeds(30, 400))
def test_two_buffers_one_core_and_no_overlap_always_have_a_closed_form(seed):
    assert_exact(*random_design(5000 + seed, PING_PONG))


@pytest.mark.parametrize("seed", seeds(40, 600))
def test_so_does_any_other_design_that_has_its_keys_in_buffers(seed):
    assert_exact(*random_design(10**6 + seed, {"memory.io": "buffered"}))


@pytest.mark.parametrize("seed", seeds(30, 400))
def test_every_array_has_one(seed):
    assert_exact(*random_array(seed))


def test_an_array_is_worked_out_as_in_the_manual_and_without_the_papers_equations(cli):
    assert values("array-t64", operation="encaps")["product"] == 25 + 319 * 193 + 7 * 24 + 13 + 7
    ran = cli("equations", "array-t64")
    assert (ran.status, "DLS26" in ran.out) == (0, False)


@pytest.mark.parametrize("seed", seeds(16, 200))
def test_encapsulation_has_one_with_overlap_and_keys_at_the_host(seed):
    fixed = {"memory.io": "external", "schedule.overlap_hashing": True}
    assert_exact(*random_design(seed, fixed | {"supports.operations": "encaps"}))


def test_overlap_with_keys_at_the_host_is_declined_with_the_reason(cli):
    knobs = {"memory.io": "external", "schedule.overlap_hashing": True}
    with pytest.raises(DesignError, match="no closed form for overlap with memory") as raised:
        equations.cycles(load_design("dls26-t16", knobs), SET, "decaps")
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    flags = [f"--set={knob}={str(value).lower()}" for knob, value in knobs.items()]
    document = cli("equations", "dls26-t16", *flags, "--json").json
    assert (list(document["operations"]), list(document["declined"])) == (
        ["keygen", "encaps"],
        ["decaps"],
    )
    ran = cli("equations", "dls26-t16", *flags, "--operation", "decaps")
    assert (ran.status, ran.out, "no closed form" in ran.err) == (2, "", True)


@pytest.mark.parametrize(
    "knobs",
    [
        {},
        {"distributor.mode": "continuous"},
        {"generator.kind": "trivium", "matrix.lanes": 150},
        {"shake.cores": 3, "rows.buffers": 4, "matrix.lanes": 100},
    ],
    ids=str,
)
def test_the_row_law_holds_on_both_sides_of_its_maximum(knobs):
    design = load_design("dls26-t16", {"matrix.lanes": 32, "matrix.row_gap_cycles": 0} | knobs)
    known = values(design)
    balanced = known["span"] // 639 - known["U"]
    for gap in range(max(balanced - 1, 0), balanced + 3):
        assert_exact(design.replace({"matrix.row_gap_cycles": gap}), SET)


@pytest.mark.parametrize("preset", preset_names())
@pytest.mark.parametrize(
    "set_name", [SET, pytest.param("eFrodoKEM-976-AES", marks=pytest.mark.full)]
)
def test_every_preset_has_closed_forms(preset, set_name):
    assert_exact(preset, set_name)


def test_every_recommended_design_has_closed_forms(root):
    recommended = [load_design(path) for path in sorted(root.glob("results/*/*.toml"))]
    assert len(recommended) >= 4
    for design in recommended:
        for set_name in design["supports.parameter_sets"][:2]:
            assert_exact(design, set_name)


@pytest.mark.parametrize(("period", "behind"), [(9, False), (1000, True)])
def test_a_blocking_hash_may_fall_behind_key_generation(period, behind):
    knobs = {"shake.block_cycles": period, "schedule.overlap_sampling": False}
    design = load_design("fast-t64", knobs)
    assert (values(design, "FrodoKEM-640-AES")["k_b"] < 639) == behind
    assert_exact(design, "FrodoKEM-640-AES")


def test_a_fifo_settles_at_the_pace_of_its_slower_side():
    fifo = load_design("dls26-t16", {"rows.buffers": 0, "distributor.mode": "continuous"})
    assert values(fifo)["period"] == 8 * 640 // 16 + 1  # the beats and the gap
    assert values(fifo.replace({"matrix.lanes": 64}))["period"] == 8 * 25  # the blocks of a row


def test_they_never_simulate(monkeypatch):
    monkeypatch.delattr("frodosim._core.Simulator")
    assert equations.cycles("dls26-t16", SET, "KeyGen") == 29 + 3055 + 205_653 + 348


def test_an_unsupported_set_is_refused():
    small = load_design("dls26-t16", {"supports.parameter_sets": [SET]})
    with pytest.raises(InputError, match=r"supports\.parameter_sets"):
        equations.cycles(small, "FrodoKEM-976-AES", "keygen")


def test_the_papers_equations_give_the_papers_own_examples():
    paper = equations.paper("dls26-t16", SET)
    assert (paper.mat_mul.value, paper.row_mult.value, paper.row_gen.value) == (204_802, 320, 200)
    assert paper.no_stall
    assert equations.paper("dls26-t16", "FrodoKEM-640-AES").no_stall is None


@pytest.mark.parametrize(
    ("n", "lanes", "unroll", "row_gen", "made", "used"),
    [(640, 25, 1, 200, 207, 205), (640, 70, 3, 72, 78, 74), (640, 256, 24, 16, 21, 20)],
)
def test_the_paper_says_no_stall_where_the_hardware_stalls(n, lanes, unroll, row_gen, made, used):
    knobs = {"matrix.lanes": lanes, "shake.unroll": unroll, "matrix.row_gap_cycles": 0}
    design, set_name = load_design("dls26-t16", knobs), f"FrodoKEM-{n}-SHAKE"
    paper = equations.paper(design, set_name)
    assert (paper.row_gen.value, paper.no_stall) == (row_gen, True)
    waited = run_checked(design, set_name, ["keygen"])["keygen"].stalls["row_wait"]
    assert waited == 2 + made + (n - 1) * (made - used)


def test_the_command_leads_with_the_totals_and_shows_each_formula(cli):
    ran = cli("equations", "dls26-t64", "--set", "matrix.lanes=80", "--operation", "keygen")
    cycles = run_checked(load_design("dls26-t64", {"matrix.lanes": 80}), SET)["keygen"].cycles
    assert f"keygen {cycles:,} cycles" in ran.out.splitlines()[0]
    assert "= max(G, U + gap)" in ran.out and "shake.absorb is idealised" in ran.out
    assert "Equation 2 says that it stalls" in ran.out


def test_the_command_gives_every_operation_as_json(cli):
    document = cli("equations", "dls26-t16", "--json").json
    assert (list(document["operations"]), document["declined"]) == (
        ["keygen", "encaps", "decaps"],
        {},
    )
    assert sum(document["operations"]["keygen"]["phases"].values()) == 209_085


def test_the_python_on_the_pages_runs(root, monkeypatch):
    monkeypatch.chdir(root)
    for page in ("timing.md", "regress.md"):
        code = (root / "docs" / page).read_text().split("```python\n")[1].partition("```")[0]
        exec(code, {})
