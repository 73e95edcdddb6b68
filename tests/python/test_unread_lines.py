"""Every line of a user's file is compared, refused with its number, or named as skipped."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from frodosim import DesignError, InputError, kat, regress
from frodosim.files.tables import open_table, read_table

HEADER = "design,parameter_set,operation,cycles"
KEYGEN = "dls26-t16,FrodoKEM-640-SHAKE,keygen"
RIGHT, WRONG = f"{KEYGEN},209085", f"{KEYGEN},1"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("lines") / "file"


@pytest.fixture
def counts(cli, path):
    def run(*lines, options=()):
        path.write_text("\n".join(lines) + "\n")
        return cli("regress", path, *options)

    return run


def named_lines(notes):
    listed = " ".join(note.partition(":")[0] for note in notes if note.startswith("Line"))
    runs = re.findall(r"(\d+)(?: to (\d+))?", listed)
    return {line for first, last in runs for line in range(int(first), int(last or first) + 1)}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([f"{HEADER},note", f'{RIGHT},"after the fix', f"{WRONG},x"], "line 2: a quote is opened"),
        ([f"{HEADER},note", f'{RIGHT},"a', f'{WRONG},5"'], "line 2: a quote swallows the rows to"),
        ([f"{HEADER},note", f'{RIGHT},"', f'{WRONG},"'], "line 2: a quote swallows"),
        ([HEADER, RIGHT, "#N/A,FrodoKEM-640-SHAKE,encaps,1"], "line 3: there is no design"),
        ([HEADER, RIGHT, "#REF!,FrodoKEM-640-SHAKE,encaps,1"], "line 3: "),
        ([HEADER, RIGHT, "#DIV/0!,FrodoKEM-640-SHAKE,encaps,1"], "line 3: "),
        (['Nightly,"run', HEADER, RIGHT], "line 1: a quote is opened"),
        (["a title"] * 60 + [HEADER, RIGHT], "no header within the limit of 50 rows"),
    ],
)
def test_a_line_that_cannot_be_read_is_refused(counts, lines, message):
    ran = counts(*lines)
    assert ran.status == 2 and message in ran.err


@pytest.mark.parametrize(
    ("lines", "options", "note"),
    [
        ([HEADER, RIGHT, f"# {WRONG}"], [], "Line 3: skipped as a comment"),
        ([WRONG, WRONG, HEADER, RIGHT], [], "Lines 1 to 2: skipped as above the header"),
        ([f"{HEADER},note", f'{RIGHT},"two', '# lines"'], [], "Lines 2 to 3: read as one row"),
        ([f"{HEADER},", f"{RIGHT},1"], [], "Line 2: a cell is skipped"),
        ([HEADER, RIGHT, WRONG.replace("keygen", "dec")], ["--operation=keygen"], "Line 3: skip"),
    ],
)
def test_a_line_that_is_skipped_is_named_in_every_report(counts, tmp_path, lines, options, note):
    ran = counts(*lines, options=[*options, "--junit", tmp_path / "junit.xml"])
    assert ran.status == 0 and note in ran.out
    assert note in ElementTree.parse(tmp_path / "junit.xml").find("testsuite/system-out").text
    assert note in " ".join(counts(*lines, options=[*options, "--json"]).json["notes"])


@pytest.mark.parametrize(
    "lines",
    [
        [f"#,{HEADER}", f"1,{RIGHT}"],
        [f"# {HEADER}", RIGHT],
        [f",{HEADER}", f"0,{RIGHT}"],
        [*['# a comment, with a stray "quote'] * 200, HEADER, "# more,,,", RIGHT, f"#{HEADER}"],
        [*["a title"] * 49, HEADER, RIGHT],
    ],
)
def test_comments_and_titles_pass_without_remark(counts, lines):
    ran = counts(*lines, options=["--json"])
    assert (ran.status, ran.json["compared"], named_lines(ran.json["notes"])) == (0, 1, set())


TYPED = st.lists(st.sampled_from([*'""",,;\n#\' \tx5', "#N/A", "\r"]), max_size=4).map("".join)


@settings(max_examples=300)
@given(
    st.sampled_from(",;\t"),
    st.permutations(["note", "who", "seeds", *HEADER.split(",")]),
    st.lists(st.tuples(TYPED, TYPED), min_size=3, max_size=3),
    st.integers(0, 2),
)
@example(",", [*HEADER.split(",")[:3], "seeds", "note", "cycles", "who"], [("x,", "")] * 3, 1)
@example(",", [*HEADER.split(",")[:3], "seeds", "note", "cycles", "who"], [('"', '"')] * 3, 1)
def test_however_text_cells_are_typed_a_wrong_count_never_passes_in_silence(
    path, delimiter, columns, texts, wrong
):
    right = dict(zip(HEADER.split(","), RIGHT.split(","), strict=True)) | {"seeds": "29"}
    rows = [right | {"note": note, "who": who} for note, who in texts]
    rows[wrong]["cycles"] = "777"
    lines = [columns, *([row[column] for column in columns] for row in rows)]
    path.write_bytes("\n".join(map(delimiter.join, lines)).encode())
    line = next(i for i, text in enumerate(path.read_text().split("\n"), 1) if "777" in text)
    try:
        cases, notes = regress.from_measured(path)
    except (DesignError, InputError) as error:
        assert re.search(r", line \d+: ", str(error))
    else:
        compared = any(777 in case.expected.values() for case in cases)
        assert compared or line in named_lines(notes)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_reads_the_same_a_row_at_a_time(path, encoding):
    rows = "".join(f'{i};"é;{i}"\r\n' for i in range(9000))
    path.write_bytes(f"Title\r\nCycle;Data\r\n{rows}#7;8\r\n".encode(encoding))
    with open_table(path, ["cycle", "data"]) as table:
        streamed = table.columns, list(table.rows), table.notes
    assert streamed == read_table(path, ["cycle", "data"])
    assert streamed[1][-1] == (9002, {"cycle": "8999", "data": "é;8999"})
    assert named_lines(streamed[2]) == {9003}


def test_junit_has_only_the_attributes_of_jenkins_schema(counts, tmp_path):
    allowed = {  # by junit-10.xsd, of Jenkins's xUnit plugin
        "testsuites": {"name", "time", "tests", "failures", "errors"},
        "testsuite": {"name", "time", "tests", "failures", "errors", "skipped"},
        "testcase": {"name", "time", "classname"},
        "failure": {"type", "message"},
        "system-out": set(),
    }
    counts(HEADER, RIGHT, WRONG, options=["--junit", tmp_path / "junit.xml"])
    elements = list(ElementTree.parse(tmp_path / "junit.xml").iter())
    assert {each.tag for each in elements} == allowed.keys()
    assert all(each.attrib.keys() <= allowed[each.tag] for each in elements)


@pytest.fixture(scope="module")
def answers(path):
    """The lines of two records, which start on lines 3 and 10."""
    made = kat.make_file("dls26-t64", "FrodoKEM-640-AES", count=2, out=path.parent)
    return made.path.read_text().splitlines()


@pytest.mark.parametrize("mark", ["> ", "# ", "// ", "0: "])
def test_a_known_answer_that_is_taken_for_a_title_or_a_comment_is_named(path, answers, mark):
    marked = [mark + line if 3 <= i <= 8 else line for i, line in enumerate(answers, 1)]
    path.write_text("\n".join(marked))
    checked = kat.check_file("dls26-t64", path)
    assert (checked.records, named_lines(checked.notes)) == (
        {"FrodoKEM-640-AES": 1},
        {*range(4, 9)},
    )


def test_known_answers_that_an_option_leaves_out_are_counted(path, answers):
    path.write_text("\n".join([f"# commit {'ab' * 20}", *answers]))
    assert kat.check_file("dls26-t64", path).notes == []
    assert "Skipped 1 of the file's 2" in kat.check_file("dls26-t64", path, count=1).notes[0]
