"""`regress` as an RTL engineer runs it in CI."""

import csv
from xml.etree import ElementTree

import pytest

from frodosim import CheckError, regress
from frodosim.design.knobs import KNOBS
from frodosim.equations import steps
from frodosim.regress import verdicts

SET = "FrodoKEM-640-SHAKE"
HEADER = "design,parameter_set,operation,cycles"
# On dls26-t16, by docs/timing.md: seeds 29, sample 3055, multiply_a 205653 and hash_pk 348.
KEYGEN = f"dls26-t16,{SET},keygen"
TOTAL = 209_085


@pytest.fixture
def counts(cli, tmp_path):
    def run(text, *options, encoding="utf-8"):
        (tmp_path / "counts.csv").write_bytes(text.encode(encoding))
        return cli("regress", tmp_path / "counts.csv", *options)

    return run


@pytest.fixture
def formulas(cli, tmp_path):
    def run(text, *options):
        (tmp_path / "mine.toml").write_text(text)
        only = ("--design", "dls26-t16", "--parameter-set", SET)
        return cli("regress", "--equations", tmp_path / "mine.toml", *only, *options)

    return run


def differences(ran):
    return [
        (case["operation"], each["quantity"], each["difference"])
        for case in ran.json["cases"]
        for each in case["comparisons"]
        if not each["passed"]
    ]


@pytest.mark.parametrize(
    "only", [["--parameter-set", "FrodoKEM-640-AES"], pytest.param([], marks=pytest.mark.full)]
)
def test_our_equations_pass_over_the_grid(cli, only):
    ran = cli("regress", *only, "--json")
    assert (ran.status, ran.json["differing"]) == (0, 0)
    assert ran.json["compared"] > 900


def test_the_grid_varies_every_knob_that_has_a_say_in_the_cycles():
    solved = [
        case.design for case in regress.from_equations(regress.grid(), [SET]) if case.expected
    ]
    fixed = {name for name in KNOBS if len({str(design[name]) for design in solved}) == 1}
    assert fixed == {
        "matrix.adder",
        "matrix.multiplier_bits",
        "supports.parameter_sets",
        "supports.operations",
        "clock.mhz",
        "clock.gating",
    }


def test_a_rule_on_which_equations_and_model_differ_fails_in_its_phase(cli, monkeypatch):
    right = steps.pk_hash
    monkeypatch.setattr(steps, "pk_hash", lambda sheet: f"{right(sheet)} + 1")
    ran = cli("regress", "--design", "dls26-t16", "--parameter-set", SET, "--json")
    assert ran.status == 1
    assert differences(ran) == [
        (o, q, 1) for o in ("keygen", "encaps", "decaps") for q in ("hash_pk", "cycles")
    ]


def test_the_examples_pass_as_the_page_runs_them(cli, root, monkeypatch, tmp_path):
    (tmp_path / "examples").symlink_to(root / "examples")
    monkeypatch.chdir(tmp_path)
    page = (root / "docs/regress.md").read_text()
    sessions = [block for block in page.split("```\n")[1:] if block.startswith("$ ./run regress ")]
    assert len(sessions) >= 3
    for session in sessions:
        command, _, shown = session.replace("\\\n", "").partition("\n")
        ran = cli(*command.split()[2:])
        assert ran.out.startswith(shown)
        assert ran.status == shown.startswith("FAILED")


def test_the_examples_counts_are_those_of_the_published_rtl(root):
    table = (root / "configs/published/dls26_rtl_cycles.csv").read_text().splitlines()
    rtl = {
        (row["t"], row["keccak_block_cycles"], row["operation"]): row | {"cycles": row["total"]}
        for row in csv.DictReader(table)
        if row["n"] == "1344"
    }
    cases = regress.from_measured(root / "examples/regress/counts.csv").cases
    assert len(cases) == 6
    for case in cases:
        lanes, period = case.design["matrix.lanes"], case.design.hardware.block_cycles
        row = rtl[str(lanes), str(period), case.operation]
        assert case.expected == {name: int(row[name]) for name in case.expected}


@pytest.mark.parametrize(
    ("count", "options", "status"),
    [
        (TOTAL, [], 0),
        (TOTAL + 1, [], 1),
        (TOTAL - 1, [], 1),
        (TOTAL + 2090, ["--tolerance", "1"], 0),
        (TOTAL + 2091, ["--tolerance", "1%"], 1),
        (TOTAL - 2090, ["--tolerance", "1%"], 0),
        (TOTAL - 2091, ["--tolerance", "1"], 1),
        (TOTAL + 5, ["--offset", "seeds=2", "--offset", "cycles=3"], 0),
        (TOTAL - 2, ["--offset", "Hash-PK=-2"], 0),
        (TOTAL, ["--offset", "seeds=2"], 1),
        (TOTAL, ["--offset", "decrypt=2"], 0),  # key generation has no such phase
        (TOTAL + 639, ["--set", "matrix.row_gap_cycles=2"], 0),
        (TOTAL, ["--resolution", "cycle"], 0),
    ],
)
def test_a_count_passes_only_within_its_tolerance_and_offsets(counts, count, options, status):
    assert counts(f"{HEADER}\n{KEYGEN},{count}", *options).status == status


def test_phases_that_cancel_in_the_total_are_each_named(counts):
    text = f"{HEADER},seeds,sample,multiply_a,hash_pk\n{KEYGEN},{TOTAL},30,3054,n/a,348"
    assert differences(counts(text, "--json")) == [("keygen", "seeds", 1), ("keygen", "sample", -1)]
    assert counts(text, "--offset", "seeds=1", "--offset", "sample=-1").status == 0
    ran = counts(text)
    assert ran.status == 1 and ran.out.startswith("FAILED")
    assert f"2 dls26-t16 {SET} keygen seeds 30 29 +1 +3.448" in " ".join(ran.out.split())


@pytest.mark.parametrize("column", ["matrix.row_gap_cycles", "MATRIX_ROW_GAP_CYCLES"])
def test_a_knob_column_changes_its_own_row_and_beats_set(counts, column):
    text = f"{HEADER},{column}\n{KEYGEN},{TOTAL - 639},0\n{KEYGEN},{TOTAL + 639},"
    assert counts(text, "--set", "matrix.row_gap_cycles=2").status == 0


def test_design_serves_a_table_without_that_column(counts):
    text = f"parameter_set,operation,cycles\n{SET},keygen,{TOTAL}"
    statuses = [counts(text, "--design", name).status for name in ("dls26-t16", "dls26-t32")]
    assert statuses == [0, 1]


def test_a_column_that_is_not_compared_is_named(counts):
    ran = counts(f"{HEADER},multipy_a\n{KEYGEN},{TOTAL},1")
    assert ran.status == 0 and "Did you mean multiply_a?" in ran.err


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f'{HEADER}\r\n{KEYGEN},"209,085"\r\n', "utf-8-sig"),
        (f"{HEADER},matrix.lanes\n{KEYGEN},2.09085E+05,1.6E+01", "utf-8"),
        (f"{HEADER}\n{KEYGEN},209 085".replace(",", ";"), "cp1252"),
        (f"{HEADER}\n{KEYGEN},209085.0".replace(",", "\t"), "utf-16"),
        (f"Nightly run\n\n{HEADER.title()}\n,,,\nDLS26-T16,{SET.lower()},KeyGen,{TOTAL}", "utf-8"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(counts, text, encoding):
    ran = counts(text, "--json", encoding=encoding)
    assert (ran.status, ran.json["compared"]) == (0, 1)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "is empty"),
        (f"design,parameter_set,operation\n{KEYGEN}", [], "no column cycles"),
        (f"{HEADER}\n{KEYGEN},", [], "line 2: it has no count"),
        (f"{HEADER}\n{KEYGEN},209,085", [], "line 2: 5 cells under 4 columns"),
        (f"{HEADER}\n{KEYGEN},209.085", [], "ambiguous"),
        (f"{HEADER}\n{KEYGEN},-5", [], "line 2: under cycles"),
        (f"{HEADER}\ndls26-t17,{SET},keygen,1", [], "line 2"),
        (f"{HEADER}\n,{SET},keygen,1", [], "give --design"),
        (f"{HEADER}\ndls26-t16,{SET},sign,1", [], "sign"),
        (f"{HEADER},matrix.lane\n{KEYGEN},1,8", [], "Did you mean matrix.lanes?"),
        (f"{HEADER},matrix.lanes\n{KEYGEN},1,0", [], "line 2"),
        (f"{HEADER},matrix.lanes,matrix_lanes\n{KEYGEN},1,8,8", [], "two columns"),
        (f"{HEADER}\n{KEYGEN},1", ["--tolerance", "nan"], "not a percentage"),
        (f"{HEADER}\n{KEYGEN},1", ["--offset", "seed=1"], "Did you mean seeds?"),
        (f"{HEADER}\n{KEYGEN},1", ["--offset", "seeds"], "not like hash_pk=2"),
        (f"{HEADER}\n{KEYGEN},1", ["--equations", "mine.toml"], "not both"),
    ],
)
def test_a_bad_table_or_option_gets_one_message(counts, text, options, message):
    ran = counts(text, *options)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_a_run_that_compared_nothing_fails(counts, formulas, tmp_path):
    junit = ("--junit", tmp_path / "junit.xml")
    for run in (
        lambda: counts(HEADER, *junit),
        lambda: counts(f"{HEADER}\n{KEYGEN},{TOTAL}", "--operation", "decaps", *junit),
        lambda: formulas("", *junit),
        lambda: formulas("where = 'n > 640'\nseeds = 29", *junit),
    ):
        junit[1].unlink(missing_ok=True)
        ran = run()
        assert (ran.status, ran.out.splitlines()[0]) == (1, "FAILED. Nothing was compared.")
        assert ElementTree.parse(junit[1]).getroot().get("failures") == "1"


def test_junit_has_a_test_for_each_row_with_users_text_inert(counts, tmp_path):
    (tmp_path / "<a&b>\a.toml").write_text("")
    text = f"{HEADER}\n{KEYGEN},{TOTAL}\n<a&b>\a.toml,{SET},keygen,{TOTAL + 7}"
    assert counts(text, "--junit", tmp_path / "out/junit.xml").status == 1
    suite = ElementTree.parse(tmp_path / "out/junit.xml").find("testsuite")
    assert [suite.get(n) for n in ("tests", "failures", "errors", "skipped")] == list("2100")
    good, bad = suite
    assert good.find("failure") is None and "idealised" in good.find("system-out").text
    assert (bad.get("classname")[:5], bad.get("name")) == ("<a&b>", f"{SET} keygen (line 3)")
    assert bad.find("failure").get("message") == "cycles: expected 209092, simulated 209085 (+7)"


def test_wrong_bytes_fail_whatever_the_counts(counts, monkeypatch, tmp_path):
    def wrong(*_):
        raise CheckError("pk is wrong")

    monkeypatch.setattr(verdicts, "run_checked", wrong)
    ran = counts(f"{HEADER}\n{KEYGEN},{TOTAL}", "--junit", tmp_path / "junit.xml")
    assert ran.status == 1 and "pk is wrong" in ran.out
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("errors") == "1"


def test_an_operations_table_overrides_the_shared_formulas(formulas):
    text = "seeds = 'P + 4'\n[define]\nP = 'shake.block_cycles'\n[Encap]\nseeds = 'P + 5'"
    ran = formulas(text, "--json")
    assert (ran.status, ran.json["compared"], differences(ran)) == (1, 3, [("encaps", "seeds", 1)])


def test_a_total_may_use_the_phases_and_follows_the_knobs(formulas):
    text = """
        [keygen]
        cycles = "seeds + 3055 + multiply_a + 348"
        multiply_a = "214 + n * n * nbar / matrix.lanes + (n - 1) * matrix.row_gap_cycles"
        seeds = 29
    """
    ran = formulas(text, "--set", "matrix.row_gap_cycles=9", "--json")
    assert (ran.status, ran.json["compared"]) == (0, 3)


def test_the_papers_equation_1_is_close_but_not_exact(formulas):
    text = "multiply_a = '2 + ceil(n**2 * nbar / matrix.lanes)'"
    assert differences(formulas(text, "--json"))[0] == ("keygen", "multiply_a", 204_802 - 205_653)
    assert formulas(text, "--tolerance", "0.5").status == 0


def test_a_formula_may_be_pasted_from_a_document(formulas):
    left, right = "\N{LEFT SINGLE QUOTATION MARK}", "\N{RIGHT SINGLE QUOTATION MARK}"
    text = f'seeds = "30 \N{EN DASH} (aes.feed == {left}chunked{right})"'
    assert formulas(text).status == 0


def test_where_skips_a_case_before_its_formulas_are_worked_out(formulas):
    text = "where = 'k'\nseeds = '29 / k'\n[define]\nk = \"operation == 'keygen'\""
    cases = formulas(text, "--json").json["cases"]
    assert [case["status"] for case in cases] == ["passed", "skipped", "skipped"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seeds = ", "mine.toml"),
        ("seed = 1", "Did you mean seeds?"),
        ("T = 16", "under [define]"),
        ("seeds = 'matrix.lane'", "Did you mean matrix.lanes?"),
        ("seeds = 'n / 0'", "divides by zero"),
        ("seeds = 'n > 1'", "not a count of cycles"),
        ("seeds = '2**100'", "too large"),
        ("seeds = [1]", "a formula in quotes"),
        ("seeds = \"__import__('os')\"", "unknown function"),
        ("[define]\nn = 1", "already has a meaning"),
        ("[define]\na = 'b'\nb = 'a'", "unknown name b"),
        ("[define]\nseeds = 1", "would not be checked"),
        ("[sign]\nseeds = 1", "unknown table"),
        ("[enc]\n[encaps]", "two tables for encaps"),
        ("format = 2", "only format = 1"),
    ],
)
def test_a_bad_file_of_formulas_gets_one_message(formulas, text, message):
    ran = formulas(text)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err
