"""`lockstep` on logs from files: each kind of fault, and the forms in which people save them."""

import os
import random
import subprocess
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from frodosim import load_design
from frodosim.cli import main
from frodosim.rtl import lockstep, log_reader
from frodosim.rtl.cases import known_trial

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
    kept = next(i for i, row in enumerate(rows) if i > at and row[1:3] == rows[at][1:3])
    for mark, status in (("x", 0), ("?", 1)):  # those 16 lanes must keep their values
        rows[kept] = (*rows[kept][:3], rows[kept][3][: -4 * 16] + mark * 4 * 16)
        assert check(rows).status == status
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


def whole_log(check, rows):
    """As the reference testbench writes it, but from cycle 50."""
    total = check(rows, "--json").json["model_cycles"]
    keys = known_trial(load_design("ref-t16"), "FrodoKEM-640-SHAKE", "keygen", 0).result
    results = {"seed_a": keys.pk[:16], "pkh": keys.sk[-16:]}
    return [
        (50, "start", "", ""),
        *((cycle + 50, *rest) for cycle, *rest in rows),
        *((total + 49, name, 0, value[::-1].hex()) for name, value in results.items()),
        (total + 50, "done", "", ""),
    ]


def test_a_result_in_a_register_is_compared_or_else_named_as_unchecked(check, rows):
    log = whole_log(check, rows)
    assert "hash" not in check(log).out
    assert "the public key's hash, since the log has no `pkh` row" in check(rows).out
    log[-2] = flipped(log[-2], 127)
    assert difference(check(log, "--json"), "kind", "memory", "line") == ("result", "pkh", len(log))
    assert "pkh, which is ignored" in check(log, "--ignore=pkh").out


def test_an_agreement_says_what_it_does_not_cover(check, rows):
    said = " ".join(check(rows, "--order-only", "--mod-q", "--ignore=e").out.split())
    for gap in ("e, which is ignored", "bit 15", "the cycle of each write", "rejection", "rarest"):
        assert gap in said.partition("Not checked:")[2]
    assert "the total, since" in check(rows, "--json").json["unchecked"][0]


def changes(log, at, bits):
    """Logs with one change each, at row `at`. `bits` is a whole number to draw on."""
    row = cycle, memory, address, data = log[at]
    done = log[-1][0]
    before, after = log[:at], log[at + 1 :]
    same = [i for i, other in enumerate(log) if other[1] == memory and other[0] < cycle]
    return {
        "a bit flips": [*before, flipped(row, bits % 16), *after],
        "a lane is unknown": [*before, (*row[:3], data[:-4] + "x?z"[bits % 3] * 4), *after],
        "a write moves": [*before, (cycle, memory, address + 1 + bits % 9, data), *after],
        "a write is lost": [*before, *after],
        "a write is commented out": [*before, (f"# {cycle}", *row[1:]), *after],
        "a write runs into a message": [*before, (f"Info: {cycle}", *row[1:]), *after],
        "a write repeats": [*before, row, row, *after],
        "a write has an unknown enable": [*before, row, (*row[:3], "?" * len(data)), *after],
        "a write follows done": [*log, (done + bits % 9, *row[1:])],
        "a write precedes start": [log[0], (49 - bits % 49, *row[1:]), *log[1:]],
        "a row has a negative cycle": [*before, row, (-1, ("s", "?")[bits % 2], 0, data), *after],
        "time runs backwards": [*before, (log[same[-1]][0] - 1 if same else 49, *row[1:]), *after],
        "a result is wrong": [*log[:-2], flipped(log[-2], bits % 128), log[-1]],
        "done comes too soon": [*log[:-1], (cycle, "done", "", "")],
        "done repeats": [*log[:at], log[-1], *log[at:]],
        "start repeats": [*log[:at], log[0], *log[at:]],
        "start follows done": [*log[1:], log[0]],
        "the log is cut short": log[: at + 1],
        "the testbench fails": [*before, (FAILURES[bits % len(FAILURES)], "", "", ""), row, *after],
    }


FAILURES = [
    "UVM_FATAL tb.sv(12) @ 100: reporter [TIMEOUT] no response",
    "# UVM_ERROR @ 7: scoreboard [MISMATCH] got 1, not 2",
    "[4] %Error: tb.sv:3: Assertion failed in TOP.tb",
    "# ** Fatal: (vsim-3421) Value 5 is out of range.",
    "xmsim: *E,ASRTST (./tb.sv,9): Assertion tb.a has failed",
    "FATAL: tb.v:9: stop",
    "FAIL byte 0 of outputs/pk.hex is 00, but the RTL gave 01",
]


@pytest.mark.parametrize("mode", [[], ["--order-only"]])
@settings(max_examples=2, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(draw=st.randoms(use_true_random=False))
def test_a_changed_log_never_passes(check, logged, mode, draw):
    log = whole_log(check, logged)
    assert check(log, *mode).status == 0
    # Each write to these memories sets lane 0.
    at = draw.choice([i for i, row in enumerate(log) if row[1] in ("s", "result0", "row_buffer1")])
    changed = changes(log, at, draw.getrandbits(16))
    assert [change for change, rows in changed.items() if check(rows, *mode).status == 0] == []


@pytest.mark.parametrize("message", FAILURES)
def test_a_simulators_failure_fails_a_log_whose_writes_agree(check, rows, message):
    ran = check(f"{text(rows)}{message}\n", "--json")
    assert difference(ran, "kind", "line") == ("testbench", len(rows) + 2)


@pytest.mark.parametrize("mode", [[], ["--order-only"]])
def test_other_messages_are_passed_over(check, rows, mode):
    messages = [
        "100 ns: reset released",
        "sizes: 1, 2, 3, 4, 5, 6",
        'sampling the error matrix, in "fast mode',
        "UVM_FATAL :    0",
        "# Errors: 0, Warnings: 2",
    ]
    lines = text(whole_log(check, rows)).splitlines()
    assert check("\n".join([*lines[:AT], *messages, *lines[AT:]]), *mode).status == 0


def test_a_misspelt_memory_is_not_ignored(check, rows):
    ran = check(rows, "--ignore=reslt0")
    assert ran.status == 2
    assert "Did you mean result0?" in ran.err
    assert "Neither the design nor the log" in check(rows, "--ignore=scratch").out


def icarus(root, folder, testbench):
    (folder / "tb.v").write_text(testbench)
    monitor = sorted((root / "rtl/common/monitor").iterdir())
    subprocess.run(["iverilog", "-g2001", "tb.v", *monitor], cwd=folder, check=True)
    subprocess.run(["vvp", "a.out", "+write_log=log.csv"], cwd=folder, check=True, timeout=60)
    return folder / "log.csv"


def test_the_monitor_writes_a_log_that_agrees_under_icarus(cli, rows, root, tmp_path):
    own = [row for row in rows if row[1] == "s"]
    steps = "".join(
        f"wait (cycle == {cycle}) {{write, address, data}} = {{1'b1, 8'd{address}, 768'h{data}}};\n"
        "@(negedge clk) @(cycle) write = 0;\n"
        for cycle, _, address, data in own
    )
    log = icarus(
        root,
        tmp_path,
        "module tb; reg clk = 0, running = 0, write = 0; reg [7:0] address; reg [767:0] data;\n"
        "wire [31:0] file; wire [63:0] cycle; always #1 clk = !clk;\n"
        "write_log log (clk, running, file, cycle);\n"
        'write_monitor #("s", 48, 8) monitor (clk, file, cycle, {48{write}}, address, data);\n'
        f"initial begin #10 running = 1;\n{steps} running = 0; #4 $finish; end endmodule\n",
    )
    others = {f"--ignore={row[1]}" for row in rows} - {"--ignore=s"}
    report = cli("lockstep", *RUN, log, *others, "--json").json
    assert (report["writes"], report["rtl_cycles"]) == (len(own), own[-1][0] + 1)
    assert report["first_difference"]["kind"] == "total"


def test_the_monitor_logs_an_unknown_enable_and_a_write_after_the_end(cli, root, tmp_path):
    log = icarus(
        root,
        tmp_path,
        """module tb;
          reg clk = 0, running = 0; reg [1:0] write = 2'bxx; reg [31:0] data = 32'hdead_beef;
          wire [31:0] file; wire [63:0] cycle;
          always #1 clk = !clk;
          write_log log (clk, running, file, cycle);
          write_monitor #("s", 2, 2) monitor (clk, file, cycle, write, 2'd1, data);
          initial begin
            @(negedge clk) {running, write} = 3'b1_00;
            @(negedge clk) write = 2'b0x;
            @(negedge clk) write = 2'bz1;
            @(negedge clk) {write, data} = {2'b11, 32'hdead_beex};
            @(negedge clk) {running, write} = 3'b0_00;
            @(negedge clk) write = 2'b10;
            @(negedge clk) running = 1;  // The next operation is not logged.
            @(negedge clk) running = 0;
            @(negedge clk) $finish;
          end
        endmodule""",
    )
    assert log.read_text().split()[1:] == [
        "0,start,,",
        "1,s,1,xxxx????",
        "2,s,1,????beef",
        "3,s,1,dead????",
        "4,done,,",
        "5,s,1,deadxxxx",
    ]
    ran = cli("lockstep", *RUN, log)
    assert ran.status == 1
    assert "X or Z" in " ".join(ran.out.split())
