"""`run --trace`: what other programs read from the files equals what the report says."""

import json
from collections import Counter, defaultdict
from itertools import pairwise
from xml.etree import ElementTree

import pytest
import pywellen

import frodosim
from frodosim.simulation.checked import run_checked
from frodosim.traces.signals import Trace
from frodosim.traces.writing import write_trace

AES = ("--parameter-set", "FrodoKEM-640-AES")
OVERLAPPED = (
    "shake.cores=2 rows.buffers=3 shake.hash_core=separate schedule.overlap_hashing=true "
    "schedule.overlap_sampling=true memory.result_ram=dual-port matrix.lanes=200"
)
FIFO = "rows.buffers=0 memory.result_ram=single-port matrix.lanes=256 shake.unroll=12"


def settings(text):
    return [f"--set={setting}" for setting in text.split()]


def cycles_by_value(waves, name):
    """How long a signal holds each value, up to its last change."""
    held = Counter()
    for (begin, value), (end, _) in pairwise(waves[f"frodosim.{name}"].tv):
        held[value] += end - begin
    return held


def cycles_by_name(waves, name):
    held = cycles_by_value(waves, f"{name}_name").items()
    return {value.to_bytes(32).lstrip(b"\0").decode(): n for value, n in held if value}


def nonzero(counts):
    return {name: n for name, n in counts.items() if n}


@pytest.fixture
def traced(cli, tmp_path):
    def run(name, *words):
        ran = cli("run", "dls26-t64", "--json", "--trace", tmp_path / name, *words)
        assert ran.status == 0, ran.err
        return ran.json, tmp_path / name

    return run


@pytest.mark.parametrize(
    "words",
    [
        [*AES, "--operation=decaps"],
        [*settings(OVERLAPPED), "--operation=keygen"],
        settings(FIFO),
    ],
    ids=["preset", "overlapped", "fifo"],
)
def test_the_waveform_adds_up_to_the_report(traced, words):
    report, path = traced("run.vcd", *words)
    waves = pywellen.Waveform(str(path))
    assert cycles_by_value(waves, "controller.busy")[1] == report["cycles"]
    assert cycles_by_value(waves, "matrix.busy")[1] == report["mac_cycles"]
    assert cycles_by_name(waves, "controller.phase") == nonzero(report["phases"])
    assert cycles_by_name(waves, "controller.stall") == nonzero(report["stalls"])
    for name, block in report["blocks"].items():
        assert cycles_by_value(waves, f"{name}.busy")[1] == block["busy_cycles"], name
    for name, memory in report["memories"].items():
        for port in ("read", "write"):
            assert cycles_by_value(waves, f"{name}.{port}_enable")[1] == memory[f"{port}s"], name


def test_the_waveform_shows_the_ping_pong(traced):
    waves = pywellen.Waveform(str(traced("run.vcd", "--window", "1000:3000")[1]))

    def known(name):
        return [value for _, value in waves[f"frodosim.{name}"].tv if isinstance(value, int)]

    assert known("controller.buffer_select")[:4] == [0, 1, 0, 1]
    assert known("row_buffer1.read_row")[:3] == [1, 3, 5]
    assert known("row_buffer0.read_address")[:80] == [*range(10)] * 8  # 640 / 64 words, 8 times
    assert cycles_by_value(waves, "row_buffer0.valid")[1] > 0
    assert cycles_by_value(waves, "matrix.ready")[1] > 0


@pytest.mark.parametrize(
    ("window", "cycles"),
    [("1000:3,000", (1000, 3000)), (":50", (0, 50)), ("10-20", (10, 20)), ("HASH_PK", (0, 652))],
)
def test_a_window_keeps_only_its_cycles(traced, window, cycles):
    text = traced("run.vcd", "--window", window)[1].read_text(encoding="ascii")
    times = [int(line[1:]) for line in text.splitlines() if line.startswith("#")]
    assert (times[0], times[-1]) == cycles
    assert times == sorted(set(times))


def test_a_waveform_switches_to_cycle_resolution_and_says_so(cli, tmp_path):
    ran = cli("run", "dls26-t64", "--json", "--trace", tmp_path / "a.vcd", "--window", ":9")
    assert (ran.json["resolution"], "cycle resolution" in ran.err) == ("cycle", True)


@pytest.mark.parametrize("words", [AES, settings(OVERLAPPED)], ids=["preset", "overlapped"])
def test_perfetto_gets_named_threads_of_slices_that_add_up_to_the_report(traced, words):
    report, path = traced("run.json", *words)
    events = json.loads(path.read_text())["traceEvents"]
    assert {event["ph"] for event in events} == {"M", "X"}
    threads = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    slices, totals = defaultdict(list), defaultdict(Counter)
    for event in (event for event in events if event["ph"] == "X"):
        kinds = {"ph": str, "name": str, "pid": int, "tid": int, "ts": int, "dur": int}
        assert {key: type(value) for key, value in event.items()} == kinds
        slices[event["tid"]] += [event["ts"], event["ts"] + event["dur"]]
        totals[threads[event["tid"]]][event["name"]] += event["dur"]
    assert all(edges == sorted(edges) for edges in slices.values())  # Perfetto drops overlaps
    assert totals["controller.phase"] == nonzero(report["phases"])
    assert totals["controller.stall"] == nonzero(report["stalls"])
    assert totals["matrix"].total() == report["mac_cycles"]


def test_the_picture_has_a_close_up_of_rows_and_their_stalls(traced):
    svg = traced("run.svg", *AES)[1].read_text()
    assert ElementTree.fromstring(svg).tag.endswith("svg")
    for label in ("row_buffer0", "row_buffer1", "row 201", "row 202", "row_wait", "multiply_a"):
        assert f"<!-- {label} -->" in svg


def test_a_picture_takes_any_window_and_any_name(cli, tmp_path):
    design = tmp_path / "$x^{$.toml"
    design.write_text('extends = "dls26-t64"')
    assert cli("run", design, "--trace", tmp_path / "a.PNG", "--window", "5:6").status == 0
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--trace", "a.fst"], "must end in .vcd, .json, .png, .svg or .csv"),
        (["--window", "0:9"], "needs --trace"),
        (["--trace", "a.vcd", "--window", "9:9"], "none of the run's cycles"),
        (["--trace", "a.vcd", "--window", "99999:"], "none of the run's cycles"),
        (["--trace", "a.vcd", "--window", "sampel"], "Did you mean sample?"),
        (["--trace", "a.vcd", "--window", "compare"], "no such phase"),
        (
            ["--trace", "a.json", "--trace", "a.vcd", "--set", "matrix.lanes=1"],
            "limit of 2,000,000",
        ),
    ],
)
def test_a_bad_request_is_named_and_writes_nothing(cli, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    ran = cli("run", "dls26-t64", "--out", "keys", *words)
    assert (ran.status, ran.out, list(tmp_path.iterdir())) == (2, "", [])
    assert message in ran.err


def test_operations_and_other_signals_share_one_time_base(tmp_path):
    record = frodosim.Recording(tracks=True)
    keygen, encaps, _ = run_checked("dls26-t64", "FrodoKEM-640-SHAKE", recording=record).values()
    trace = Trace("two operations")
    trace.add_operation(keygen.outcome, offset=100)
    trace.add_operation(encaps.outcome, offset=100_000)
    trace.add("cpu.irq", [(7, 9, 1)], offset=200_000)
    write_trace(trace, tmp_path / "both.vcd")

    waves = pywellen.Waveform(str(tmp_path / "both.vcd"))
    edges = [time for time, _ in waves["frodosim.controller.busy"].tv]
    assert edges == [0, 100, 100 + keygen.cycles, 100_000, 100_000 + encaps.cycles]
    assert list(waves["frodosim.cpu.irq"].tv) == [(0, 0), (200_007, 1), (200_009, 0)]
    steps = cycles_by_name(waves, "controller.matrix_step")
    assert steps.keys() == {"AS", "S'A", "S'B"}
