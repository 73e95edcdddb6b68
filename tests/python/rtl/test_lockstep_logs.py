"""`lockstep` on logs from files: each kind of fault, and the forms in which people save them."""

import os
import random
import shutil
import subprocess
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from frodosim import load_design
from frodosim.cli import main
from frodosim.rtl import lockstep, log_reader

# Words of the secret key straddle two of the memory's, so some cycles have two writes to it.
RUN = ("ref-t16", "--set=matrix.lanes=48", "--operation=keygen")
HEADER = "cycle,memory,address,data"
AT = 3000  # a row in the middle of the product with A


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    path = tmp_path_factory.mktemp("log") / "log.csv"
    assert main(["run", *RUN, "--trace", str(path)]) == 0
    cells = (line.split(",") for line in path.read_text().splitlines()[1:])
    return [(int(cycle), memory, int(address), data) for cycle, memory, address, data in cells]


@pytest.fixture
def rows(logged):
    return list(logged)


@pytest.fixture
def check(cli, tmp_path):
    def run(log, *words):
        path = tmp_path / "mine.csv"
        content = text(log) if isinstance(log, list) else log
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("lockstep", *RUN, path, *words)

    return run


def text(rows, form="{},{},{},{}", header=HEADER, end="\n"):
    return end.join([header, *(form.format(*row) for row in rows)]) + end


def flipped(row, bit):
    return (*row[:3], f"{int(row[3], 16) ^ 1 << bit:0{len(row[3])}x}")


def difference(ran, *fields):
    assert (ran.status, ran.json["agrees"]) == (1, False)
    return tuple(ran.json["first_difference"][field] for field in fields)


def test_the_models_own_log_agrees(check, rows):
    report = check(rows, "--json").json
    assert (report["agrees"], report["first_difference"]) == (True, None)
    assert (report["writes"], report["rtl_cycles"]) == (len(rows), None)


def test_a_flipped_bit_is_named_with_its_lane_and_the_writes_before(check, rows):
    cycle, memory, address, data = rows[AT]
    rows[AT], rows[AT + 50] = flipped(rows[AT], 16 * 21 + 3), flipped(rows[AT + 50], 0)
    ran, lane = check(rows, "--json"), int(data, 16) >> 16 * 21 & 0xFFFF
    where = difference(ran, "kind", "cycle", "phase", "memory", "address", "lane", "line")
    assert where == ("data", cycle, "multiply_a", memory, address, 21, AT + 2)
    assert difference(ran, "expected", "got") == (f"{lane:04x}", f"{lane ^ 8:04x}")
    [before] = difference(ran, "before")
    earlier = sorted(row for row in rows[:AT] if row[0] < cycle)
    assert [tuple(write.values()) for write in before] == earlier[-4:]
    assert f"Lane 21 of {memory}[{address}] should be {lane:04x}" in check(rows).out


@pytest.mark.parametrize("kind", ["late", "early", "missing", "extra", "address", "data"])
def test_each_fault_is_named_at_its_own_cycle_wherever_it_is(check, logged, kind, monkeypatch):
    monkeypatch.setattr(log_reader, "_BATCH_BYTES", 50_000)
    for at in (0, random.Random(kind).randrange(len(logged)), len(logged) - 1):
        rows = list(logged)
        cycle, memory, address, data = row = rows[at]
        rows[at : at + 1] = {
            "late": [(cycle + 1, memory, address, data)],
            "early": [(cycle - 1, memory, address, data)],
            "missing": [],
            "extra": [row, row],
            "address": [(cycle, memory, address + 1000, data)],
            "data": [flipped(row, 0)],
        }[kind]
        found = difference(check(rows, "--json"), "kind", "cycle", "memory", "address")
        assert found == (kind, cycle - (kind == "early"), memory, address)


def test_order_only_passes_other_latencies_and_still_finds_faults(check, rows):
    shifted = [(2 * cycle + 7 + len(memory), memory, *rest) for cycle, memory, *rest in rows]
    assert difference(check(shifted, "--json"), "kind", "cycle") == ("late", rows[0][0])
    assert check(shifted, "--order-only").status == 0
    for kind, replacement in (("data", [flipped(shifted[AT], 5)]), ("missing", [])):
        ran = check([*shifted[:AT], *replacement, *shifted[AT + 1 :]], "--order-only", "--json")
        assert difference(ran, "kind", "cycle", "memory") == (kind, *rows[AT][:2])


def test_the_marks_give_cycle_0_and_the_total(check, rows):
    total = check(rows, "--json").json["model_cycles"]
    later = [(50, "start", "", ""), *((cycle + 50, *rest) for cycle, *rest in rows)]
    assert check([*later, (total + 50, "done", "", "")], "--json").json["rtl_cycles"] == total
    slow = [*later, (total + 51, "done", "", "")]
    assert difference(check(slow, "--json"), "kind", "cycle") == ("total", total)
    assert check(slow, "--order-only").status == 0
    assert difference(check(later, "--json", "--order-only"), "kind") == ("unfinished",)


@pytest.mark.parametrize("mode", [[], ["--order-only"]])
def test_a_log_that_is_empty_or_cut_short_never_passes(check, rows, mode):
    whole = text(rows)
    last_row = whole.rindex("\n", 0, -1) + 1
    for length in (0, 9, len(HEADER) + 1, len(whole) // 2, last_row, last_row + 9, len(whole) - 3):
        assert check(whole[:length], *mode).status in (1, 2)
    assert "cut short" in check(rows[:AT], *mode).out


def test_a_difference_is_named_though_the_simulation_later_died(check, rows):
    rows[AT] = flipped(rows[AT], 0)
    ran = check(text(rows[: AT + 5]) + "9999,resu", "--json")
    assert difference(ran, "kind", "cycle") == ("data", rows[AT][0])


FORMS = {
    "padded by %d and %s": lambda r: text(r, "{:20},{:>16},{:10},{}"),
    "%0h, in capitals": lambda r: text([(*w[:3], w[3].lstrip("0").upper() or "0") for w in r]),
    "literals, with a hierarchy": lambda r: text(r, "{}, tb.dut.{}, {:#x}, 768'h{}"),
    "a European spreadsheet": lambda r: text(
        r, '{};{};{};"0x{}";', "My log\r\n\r\nCycle;Memory;Address;Data;Note", "\r\n"
    ).encode("utf-8-sig"),
    "PowerShell": lambda r: text(r, end="\r\n").encode("utf-16"),
    "other columns, tabs": lambda r: text(
        r, "{3}\t{2}\t{1}\t{0:,}", "data\taddress\tmemory\tcycle"
    ),
    "a transcript": lambda r: (
        text(r[:AT]) + "VCD info: dumpfile opened\n" + text(r[AT:]) + "- tb.v:12: Verilog $finish"
    ),
    "memory by memory": lambda r: text(sorted(r, key=lambda row: row[1])),
    "a cycle's rows by falling address": lambda r: text(
        sorted(r, key=lambda row: (row[0], -row[2]))
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_log_as_people_save_it_reads_like_a_clean_one(check, rows, form):
    rows[-1] = flipped(rows[-1], 1)
    ran = check(FORMS[form](rows), "--json")
    assert difference(ran, "kind", "cycle", "lane") == ("data", rows[-1][0], 0)
    assert ran.json["writes"] == len(rows) - 1


def test_x_may_stand_only_in_a_lane_that_is_not_written(check, rows):
    at = next(i for i, row in enumerate(rows) if row[1:3] == ("secret_key", 13))
    assert 13 * 48 + 16 == 640  # a row of S ends 16 lanes into this word
    data = rows[at][3]
    rows[at] = (*rows[at][:3], "x" * 4 * 32 + data[-4 * 16 :])
    assert check(rows).status == 0
    rows[at] = (*rows[at][:3], "x" * 4 * 33 + data[-4 * 15 :])
    assert difference(check(rows, "--json"), "lane", "got") == (15, "xxxx")


def test_a_memory_may_be_left_out_but_not_all(check, rows):
    renamed = [
        (cycle, "errors" if memory == "e" else memory, *rest) for cycle, memory, *rest in rows
    ]
    assert check(renamed, "--ignore=e", "--ignore=errors").status == 0
    assert "--ignore e." in check(renamed, "--ignore=errors").out
    assert check([], *{f"--ignore={row[1]}" for row in rows}).status == 2


def test_bit_15_counts_unless_only_the_bits_below_q_are_asked_for(check, rows):
    rows[AT] = flipped(rows[AT], 15)
    assert "--mod-q" in check(rows).out
    assert check(rows, "--mod-q").status == 0
    rows[AT] = flipped(rows[AT], 14)
    assert check(rows, "--mod-q").status == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("5,s,0,1.23457E+63", "import that column as text"),
        ("5,s,0,hello", "are not in hex"),
        ("5,s,0," + "f" * 256, "256 hex digits, but a word of s has 192"),
        ("5,reslut0,0,00", "Did you mean result0?"),
        ("x,s,0,00", "not a whole number"),
        ("5,s,x,00", "not a whole number"),
        ("9" * 30 + ",s,0,00", "not a whole number"),
        ("5,s,0,", "has no data"),
    ],
)
def test_a_bad_row_is_refused_by_its_line(check, rows, row, message):
    ran = check(text(rows[:3]) + row + "\n")
    assert ran.status == 2
    assert "mine.csv, line 5: " in ran.err
    assert message in ran.err


def test_a_log_may_come_through_a_pipe(cli, rows, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        pool.submit(pipe.write_text, text(rows))
        assert cli("lockstep", *RUN, pipe).status == 0


@pytest.mark.full
def test_a_log_of_millions_of_rows_needs_little_memory(tmp_path):
    run = ["ref-t16", "--set=matrix.lanes=8", "--parameter-set=FrodoKEM-1344-AES"]
    log = tmp_path / "log.csv"
    assert main(["run", *run, "--trace", str(log)]) == 0
    design = load_design("ref-t16", {"matrix.lanes": 8})
    tracemalloc.start()
    verdict = lockstep(design, log, "FrodoKEM-1344-AES")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert verdict.agrees
    assert verdict.writes > 2_000_000
    assert peak < log.stat().st_size / 2


def test_the_monitor_writes_a_log_that_agrees_under_icarus(cli, rows, root, tmp_path):
    if not shutil.which("iverilog"):
        pytest.skip("needs Icarus Verilog")
    own = [row for row in rows if row[1] == "s"]
    steps = "".join(
        f"wait (cycle == {cycle}) {{write, address, data}} = {{1'b1, 8'd{address}, 768'h{data}}};\n"
        "@(negedge clk) @(cycle) write = 0;\n"
        for cycle, _, address, data in own
    )
    (tmp_path / "tb.v").write_text(
        "module tb; reg clk = 0, running = 0, write = 0; reg [7:0] address; reg [767:0] data;\n"
        "wire [31:0] file; wire [63:0] cycle; always #1 clk = !clk;\n"
        "write_log log (clk, running, file, cycle);\n"
        'write_monitor #("s", 48, 8) monitor (clk, file, cycle, {48{write}}, address, data);\n'
        f"initial begin #10 running = 1;\n{steps} running = 0; #4 $finish; end endmodule\n"
    )
    monitor = sorted((root / "rtl/common/monitor").iterdir())
    subprocess.run(["iverilog", "-g2001", "tb.v", *monitor], cwd=tmp_path, check=True)
    subprocess.run(["vvp", "a.out", "+write_log=log.csv"], cwd=tmp_path, check=True, timeout=60)
    others = {f"--ignore={row[1]}" for row in rows} - {"--ignore=s"}
    report = cli("lockstep", *RUN, tmp_path / "log.csv", *others, "--json").json
    assert (report["writes"], report["rtl_cycles"]) == (len(own), own[-1][0] + 1)
    assert report["first_difference"]["kind"] == "total"
