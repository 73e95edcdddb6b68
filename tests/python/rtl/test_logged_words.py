"""`run --trace FILE.csv` and the data in waveforms, against the golden dump and the report."""

import csv
import stat
from collections import Counter

import pytest
import pywellen

RUN = ("run", "ref-t16", "--set=matrix.lanes=120", "--set=sampler.lanes=40", "--operation=keygen")


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_the_log_has_every_write_and_ends_as_the_dump_does(cli, tmp_path):
    report = cli(*RUN, "--trace", tmp_path / "log.csv", "--dump", tmp_path / "dump", "--json").json
    log = rows(tmp_path / "log.csv")
    assert list(log[0]) == ["cycle", "memory", "address", "data"]
    cycles = [int(row["cycle"]) for row in log]
    assert cycles == sorted(cycles)
    assert cycles[-1] < report["cycles"]
    written = Counter(row["memory"] for row in log)
    for memory in ("s", "result0", "row_buffer0"):
        assert written[memory] == report["memories"][memory]["writes"]

    last = {(row["memory"], int(row["address"])): row["data"] for row in log}
    final = max(path for path in (tmp_path / "dump").iterdir() if path.name[0].isdigit())
    dumped = {
        (path.stem, address): word.replace("x", "0")
        for path in final.iterdir()
        for address, word in enumerate(path.read_text().split())
    }
    assert last == dumped


def test_a_window_keeps_the_rows_of_its_cycles(cli, tmp_path):
    cli(*RUN, "--trace", tmp_path / "all.csv")
    cli(*RUN, "--trace", tmp_path / "part.csv", "--window=500:5000")
    inside = [row for row in rows(tmp_path / "all.csv") if 500 <= int(row["cycle"]) < 5000]
    assert rows(tmp_path / "part.csv") == inside != []


def test_a_waveform_shows_each_word_as_it_is_written_and_read(cli, tmp_path):
    traces = ["--trace", tmp_path / "w.vcd", "--trace", tmp_path / "w.csv", "--window=0:4000"]
    assert (
        cli("run", "ref-t16", "--set=memory.read_latency=2", "--operation=keygen", *traces).status
        == 0
    )
    waves = pywellen.Waveform(str(tmp_path / "w.vcd"))

    def values(wire):
        changes, value = dict(waves[f"frodosim.s.{wire}"].tv), None
        return [value := changes.get(cycle, value) for cycle in range(4000)]

    def number(value):
        return int(value, 2) if isinstance(value, str) else value

    stored, bus = {}, values("write_data")
    for row in rows(tmp_path / "w.csv"):
        if row["memory"] == "s":
            stored[int(row["address"])] = int(row["data"], 16)
            assert number(bus[int(row["cycle"])]) == stored[int(row["address"])]
    reads = list(
        zip(values("read_enable"), values("read_address"), values("read_data")[2:], strict=False)
    )
    read = [(number(data), stored[address]) for enabled, address, data in reads if enabled]
    assert len(read) > 100
    assert all(got == expected for got, expected in read)


@pytest.mark.parametrize("name", ["log.csv", "waves.vcd"])
def test_a_trace_of_a_real_key_is_for_its_owner_only(cli, tmp_path, name):
    cli(*RUN, "--out", tmp_path / "keys", "--trace", tmp_path / name, "--window=0:100")
    assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600
