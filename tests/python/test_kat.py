"""Making the known-answer files, and checking files in every form and every state of repair."""

import contextlib
import hashlib
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frodosim import InputError, _core
from frodosim.kat import check_file, make_file, making
from frodosim.kat.fitting import fitting_sets
from frodosim.kat.parsing import parse

SETS = [each.name for each in _core.parameter_sets()]
SALTED, EPHEMERAL = "FrodoKEM-640-SHAKE", "eFrodoKEM-640-AES"


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kat")
    return {n: make_file("dls26-t16", n, 2, folder).path.read_text() for n in (SALTED, EPHEMERAL)}


@pytest.fixture
def check(cli, tmp_path):
    def check(text, *options, encoding="utf-8"):
        (tmp_path / "mine.rsp").write_bytes(text.encode(encoding))
        return cli("kat", "dls26-t32", "--check", tmp_path / "mine.rsp", *options)

    return check


def botan_form(name, text):
    records = []
    for record in parse(text)[0].records:
        lines = [f"Seed = {record.fields['seed'].hex()}", f"SS = {record.fields['ss'].hex()}"]
        for field in ("pk", "sk", "ct"):
            digest = hashlib.shake_256(record.fields[field]).hexdigest(16)
            lines.append(f"{field.upper()} = {digest}")
        records.append("\n".join(lines) + "\n\n")
    return f"[{name}]\n" + "".join(records)


def test_a_whole_file_has_the_official_digest(cli, tmp_path):
    assert cli("kat", "dls26-t16", "--parameter-set", EPHEMERAL, "--out", tmp_path).status == 0
    digest = hashlib.sha256((tmp_path / f"{EPHEMERAL}.rsp").read_bytes()).hexdigest()
    assert digest == "d1e69503e9042f9484b6e01a466865baa607471c63d7e45d2409f639ba161206"


def test_every_set_gives_its_first_answer_and_every_rejection_secret(cli):
    files = cli("kat", "dls26-t64", "--count", 1, "--json").json["files"]
    assert {f["parameter_set"]: f["rejections"] for f in files} == {
        name: 8 if name.startswith("e") else 10 for name in SETS
    }


@pytest.mark.full
def test_all_twelve_files_have_the_official_digests(cli):
    files = cli("kat", "dls26-t16", "--json").json["files"]
    assert [file["whole"] for file in files] == [True] * 12


def test_wrong_bytes_fail_and_write_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(making, "known_seeds", lambda: [bytes(48)])
    status, _, err = cli("kat", "dls26-t16", "--out", tmp_path)
    assert (status, list(tmp_path.iterdir())) == (1, [])
    assert "record 0" in err


@pytest.mark.parametrize("kind", ["trivium", "shake-chunked"])
def test_a_generator_outside_the_standard_is_refused(cli, kind):
    status, _, err = cli("kat", "dls26-t16", "--set", f"generator.kind={kind}")
    assert status == 2
    assert "outside the standard" in err


@pytest.mark.parametrize("name", SETS)
def test_the_official_files_pass_as_their_own_set(shared, name):
    checked = check_file("dls26-t16", shared / "kat" / f"{name}.rsp")
    assert (checked.records, checked.mismatches) == ({name: 2}, [])


@pytest.mark.parametrize("name", ["botan_frodokem_kat.vec", f"liboqs_pqclean_{EPHEMERAL}.kat"])
def test_other_projects_files_pass(shared, name):
    checked = check_file("dls26-t16", shared / "kat" / "foreign" / name)
    assert (checked.records, checked.mismatches) == ({EPHEMERAL: 1}, [])


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.lower(),
        lambda text: text.upper().replace(" = ", "="),
        lambda text: text.replace("\n\n", "\n").strip(),
        lambda text: text.partition("\n")[2],
        lambda text: "From our RTL, run 7\n" + textwrap.indent(text, "\t"),
        lambda text: re.sub("[0-9A-F]{64}", "\\g<0>\n", text),
        lambda text: re.sub("count.*\n", "", text),
        lambda text: botan_form(SALTED, text),
    ],
)
def test_a_file_in_another_form_passes(check, texts, change):
    result = check(change(texts[SALTED]), "--json", encoding="utf-8-sig").json
    assert (result["passed"], result["records"]) == (True, {SALTED: 2})


def test_a_round_3_file_passes_as_ephemeral_with_a_note(check, texts):
    status, out, _ = check(texts[EPHEMERAL])
    assert status == 0
    assert EPHEMERAL in out
    assert "Round 3" in out


def test_a_file_may_hold_several_sets_and_one_may_be_picked(check, texts):
    both = "".join(botan_form(*each) for each in texts.items())
    assert check(both, "--json").json["records"] == {SALTED: 2, EPHEMERAL: 2}
    assert check(both, "--json", "--parameter-set", SALTED, "--count", 1).json["records"] == {
        SALTED: 1
    }
    status, _, err = check(both, "--parameter-set", "FrodoKEM-640-AES")
    assert status == 2
    assert "none of FrodoKEM-640-AES" in err


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(("field", "byte"), [("pk", 0), ("sk", 19887), ("ct", 5000), ("ss", 3)])
def test_a_mismatch_gives_the_record_the_field_and_the_byte(check, texts, header, field, byte):
    text = texts[SALTED] if header else texts[SALTED].partition("\n")[2]
    at = text.rindex(f"{field} = ") + 5 + 2 * byte
    status, out, _ = check(text[:at] + ("1" if text[at] == "0" else "0") + text[at + 1 :])
    assert status == 1
    assert f"record 1: {field} differs first at byte {byte}:" in out
    assert out.count("differs") == 1


def test_a_header_with_the_wrong_generator_fails_and_says_which_fits(check, texts):
    status, out, _ = check(texts[SALTED].replace("SHAKE", "AES"))
    assert status == 1
    assert f"right for {SALTED}" in " ".join(out.split())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "", "no records"),
        (lambda text: text.partition("\n")[0], "no records"),
        (lambda text: text[:30000], "cut short"),
        (lambda text: text[:-4], "cut short"),
        (lambda text: text[:-5], "cut short"),
        (lambda text: text + "c", "cut short"),
        (lambda text: text + "count = 2\n", "cut short"),
        (lambda text: text + "[FrodoKEM-976-AES]\n", "cut short"),
        (lambda text: text.replace("\nsk", "00\nsk"), "fits no set"),
        (lambda text: text.replace("640", "976", 1), "header says FrodoKEM-976-SHAKE"),
        (lambda text: text.replace("# F", "# eF"), "header says eFrodoKEM"),
        (lambda text: text.replace("pk = ", "pk = O", 1), "pk is not hex"),
        (lambda text: re.sub("seed.*\n", "", text, count=1), "no seed"),
        (lambda text: re.sub("(pk|sk|ct|ss) = .*", r"\1 =", text), "request file"),
    ],
)
def test_a_broken_file_is_named_as_such_and_never_passes(check, texts, change, message):
    status, out, err = check(change(texts[SALTED]))
    assert (status, out) == (2, "")
    assert message in err


def test_no_cut_within_a_record_goes_unnoticed(texts):
    text = botan_form(SALTED, texts[SALTED]).rstrip()
    whole_records = {text.index("\n\n") + extra for extra in range(3)}
    for length in set(range(len(text))) - whole_records:
        with pytest.raises(InputError):
            fitting_sets(parse(text[:length])[-1])


PIECES = ["\n", "=", "#", "[", "]", "count = ", "seed = ", "pk", "SS = ", "0x", SALTED, "00" * 16]
EDITS = st.tuples(
    st.floats(0, 1), st.integers(0, 40), st.sampled_from(PIECES) | st.text(max_size=4)
)


@pytest.mark.full
@settings(max_examples=5000)
@given(edits=st.lists(EDITS, min_size=1, max_size=4), digested=st.booleans())
def test_a_mangled_file_is_refused_or_passes_only_on_true_answers(
    texts, tmp_path_factory, edits, digested
):
    text = original = botan_form(SALTED, texts[SALTED]) if digested else texts[SALTED]
    for place, removed, inserted in edits:
        # Most of an official file is hex, so aim at the starts of its lines.
        starts = range(len(text)) if digested else [m.end() for m in re.finditer("^|=", text, re.M)]
        at = starts[int(place * (len(starts) - 1))]
        text = text[:at] + inserted + text[at + removed :]
    path = tmp_path_factory.getbasetemp() / "mangled.rsp"
    path.write_bytes(text.encode())
    with contextlib.suppress(InputError):
        if check_file("dls26-t64", path).passed:
            true = [record.fields for record in parse(original)[0].records]
            read = [r.fields for s in parse(text.replace("\r", "\n")) for r in s.records]
            assert read
            assert all(fields in true for fields in read)
