"""Reading keys and tables as people save them, and writing without loss."""

import os

import pytest

from frodosim import InputError
from frodosim.files import open_atomic, read_text, write_atomic
from frodosim.files.keys import open_key
from frodosim.files.tables import csv_text, parse_count, read_table

KEY = bytes(range(200, 232))
TABLE = "design,parameter_set,cycles\na,x,208132\nb,y,7\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


@pytest.mark.parametrize(
    "content",
    [
        KEY,
        KEY.hex().encode(),
        f"{KEY.hex().upper()}\r\n".encode("utf-16"),
        f"0x{KEY.hex()}\n".encode("utf-8-sig"),
        KEY.hex("\n", 8).encode(),
        KEY.hex(":").encode(),
        f"# mine\npk = {KEY.hex()}\n".encode(),
        f"uint8_t pk[32] = {{{', '.join(map(hex, KEY))}}};".encode(),
    ],
)
def test_a_key_is_read_raw_or_as_hex(path, content):
    path.write_bytes(content)
    assert open_key(path).value(32, "a key") == KEY


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (KEY[:31], "31 bytes, but a key has 32"),
        (KEY[:16].hex().encode(), "16 bytes in hex"),
        (b"", "0 bytes"),
        (KEY.hex()[:-1].encode(), "odd number of hex digits"),
    ],
)
def test_a_key_of_the_wrong_length_is_refused(path, content, message):
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        open_key(path).value(32, "a key")


def test_raw_bytes_that_happen_to_hold_some_hex_stay_raw(path):
    for raw in (b"#" + b"x" * 28 + b"\nab", b"z" * 29 + b"=ab"):
        path.write_bytes(raw)
        assert open_key(path).value(32, "a key") == raw


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_the_same_in_each_encoding_of_the_manual(path, encoding):
    for comment in [
        "plain",
        "é",
        "für T × 2 – “x” µs",
        "→",
        "16→32→64",
        "設計メモ",
        "B′S ≤ 5",
        "────",
    ]:
        for body in [TABLE, 'extends = "dls26-t64"\naes.cores = 2\n']:
            text = f"# {comment}\n{body}".encode(encoding, "ignore").decode(encoding)
            path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
            assert read_text(path) == text


def test_a_log_with_colour_codes_is_no_other_encoding(path):
    text = "design,parameter_set,operation,cycles\n\x1b[32mdls26-t16\x1b[0m,x,keygen,209085\n"
    for padded in (text, text + "\n"):
        path.write_text(padded)
        assert read_text(path) == padded


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(path):
    write_atomic(path, "old")
    with pytest.raises(KeyboardInterrupt), open_atomic(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


def test_a_write_goes_through_a_link_and_keeps_the_mode(path):
    path.touch(mode=0o600)
    link = path.with_name("link")
    link.symlink_to(path)
    write_atomic(link, b"new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_write_does_not_replace_a_pipe(path):
    os.mkfifo(path)
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    write_atomic(path, "through")
    assert (os.read(reader, 99), path.is_fifo()) == (b"through", True)
    os.close(reader)


def test_a_file_in_the_way_of_a_folder_is_named(path):
    path.touch()
    with pytest.raises(InputError, match="file is not a folder"):
        write_atomic(path / "inner", "")


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", ";").replace("208132", "208,132"),
        TABLE.replace(",", "\t").replace("208132", "208\u202f132"),
        TABLE.replace("208132", '"208,132"').replace(",b", ", b"),
        "Counts, from the RTL\n\n" + TABLE + ",,\n# the end\n",
        "sep=;\n" + TABLE.replace(",", ";"),
        TABLE.replace("design,parameter_set", "Design , Parameter Set"),
        TABLE.replace("\n", ",,\r\n"),
        TABLE.replace("b,y", "design,parameter_set,cycles\nb,y"),
    ],
)
def test_a_table_as_spreadsheets_save_it_reads_like_a_clean_one(path, content):
    path.write_bytes(content.encode("utf-8-sig"))
    table = read_table(path, ["design", "cycles"])
    assert table.columns == ["design", "parameter_set", "cycles"]
    assert [parse_count(row.cells["cycles"]) for row in table.rows] == [208132, 7]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (TABLE.replace("cycles", "cycle"), "no column cycles. It has 'cycle'"),
        ("No.,Time\n" + "1,0.5\n" * 60, "no column design. Line 1 has 'no.', 'time'"),
        (TABLE.replace("208132", "208,132"), "line 2: 4 cells under 3 columns"),
        (TABLE.replace("parameter_set", "Cycles"), "two columns are named 'cycles'"),
        (TABLE.replace("a,x", 'a,"x'), "quote"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(path, content, message):
    path.write_text(content)
    with pytest.raises(InputError, match=message):
        read_table(path, ["design", "cycles"])


@pytest.mark.parametrize(
    "text",
    ["1208132", "1,208,132", "1.208.132", "12,08,132", "1'208'132", "1208132.0", "1.208132E6"],
)
def test_a_count_may_be_grouped(text):
    assert parse_count(text) == 1208132


@pytest.mark.parametrize(
    "text", ["208.132", "208.000", "2,5", "-1", "2.08E+05", "20 81", "", "nan"]
)
def test_a_count_is_never_guessed(text):
    with pytest.raises(InputError):
        parse_count(text)


def test_text_stays_text_in_a_spreadsheet():
    rows = [{"note": "=1+1", "error": -1.5}, {"note": "a\r@b", "more": None}]
    assert csv_text(rows) == 'note,error,more\n\'=1+1,-1.5,\n"a\n@b",,\n'
