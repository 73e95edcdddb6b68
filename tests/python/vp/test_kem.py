"""The bundled programs on the driver, and the command's logs."""

import csv
import hashlib
import json
import re

import pytest

import frodosim
from frodosim import _core, vp
from frodosim.simulation.checked import run_checked
from frodosim.simulation.drbg import known_randomness

SETS = [each.name for each in _core.parameter_sets()]
SECRET = "2ed42ce7d5dbfb115f2e2bdcb650b3fa"  # of the official FrodoKEM-640-SHAKE record 0


@pytest.mark.parametrize("name", SETS)
def test_kem_prints_the_known_secret_and_the_accelerators_cycles(cli, tmp_path, name):
    known = run_checked(frodosim.load_design("dls26-t64"), name)
    (tmp_path / "entropy").write_bytes(b"".join(known_randomness(name)))
    options = ["--design=dls26-t64", "--parameter-set", name.lower(), "--json"]
    ran = cli("vp", "--entropy", tmp_path / "entropy", *options)
    cycles = [result.cycles for result in known.values()]
    assert (ran.status, ran.err) == (0, "")
    assert re.findall(r"secret: (\w+)", ran.json["output"]) == [known["encaps"].ss.hex()] * 2
    assert [int(each) for each in re.findall(r"compute (\d+)", ran.json["output"])] == cycles
    assert [each["compute_cycles"] for each in ran.json["transactions"]] == cycles


def test_the_plain_report_says_what_the_cpu_counts(cli):
    ran = cli("vp", "--record", 0)
    assert ran.out.count(SECRET) == 2
    assert "not cycle-accurate" in ran.out


def test_the_report_keeps_transfers_apart_and_marks_the_designs_assumptions(cli):
    design = frodosim.load_design("dls26-t16", {"generator.kind": "trivium"})
    cycles = run_checked(design, "FrodoKEM-640-SHAKE")["decaps"].cycles
    ran = cli("vp", "--set=generator.kind=trivium", "--inject=dma-error")
    assert re.search(rf"decaps +1 +{cycles:,} +7,538\n", ran.out)
    assert re.search(r"keygen, DMA_READ +1 +0 +20\n", ran.out)
    assert "Nonstandard: generator.kind" in ran.out


def test_without_a_file_the_entropy_is_the_systems():
    first, second = vp.run(), vp.run()
    assert first.exit_code == second.exit_code == 0
    assert first.output != second.output


def test_one_program_runs_every_set_and_gets_each_rejection_secret():
    entropy = b"".join(b"".join(known_randomness(name)) for name in SETS)
    lines = vp.run("kem-all", entropy=entropy).output.splitlines()
    for name, line in zip(SETS, lines, strict=True):
        known = run_checked(frodosim.load_design("dls26-t16"), name, ["keygen", "encaps"])
        ct, secret = known["encaps"].ct, known["encaps"].ss
        shake = hashlib.shake_128 if "640" in name else hashlib.shake_256
        rejection = shake(bytes([ct[0] ^ 1]) + ct[1:] + known["keygen"].sk[: len(secret)])
        assert line == f"{name} secret {secret.hex()} rejection {rejection.hexdigest(len(secret))}"


@pytest.mark.parametrize(
    "knobs",
    [
        {"matrix.lanes": 1, "rows.buffers": 0, "bus.latency_cycles": 1000},
        {"matrix.masked_decrypt": True, "schedule.overlap_hashing": True, "bus.width_bits": 256},
    ],
)
def test_any_design_is_behind_the_registers(knobs):
    entropy = b"".join(known_randomness("FrodoKEM-640-SHAKE"))
    result = vp.run(design=frodosim.load_design("dls26-t16", knobs), entropy=entropy)
    assert result.output.count(SECRET) == 2
    assert "recovered" not in result.output


def test_a_set_that_the_design_lacks_is_named_by_the_program(cli):
    lacking = "--set=supports.parameter_sets=FrodoKEM-976-AES"
    ran = cli("vp", lacking, "--parameter-set=FrodoKEM-640-SHAKE")
    assert ran.status == 1
    assert "does not support the parameter set" in ran.out


def test_the_interrupt_driven_driver_sleeps_and_the_polled_one_does_not():
    sleeping, polling = vp.run("kem"), vp.run("kem-polled")
    assert sleeping.instructions < sleeping.cycles / 20
    assert polling.instructions == polling.cycles


@pytest.mark.parametrize(
    ("program", "fault", "first_error", "remark"),
    [
        ("kem", "dma-error", "DMA_READ", "retries: 1"),
        ("kem", "hang", "ABORTED", "retries: 1"),
        ("kem", "lost-interrupt", None, "lost interrupts: 1"),
        ("kem", "dma-write-error", "DMA_WRITE", "retries: 1"),
        ("kem-polled", "dma-error", "DMA_READ", "retries: 1"),
        ("kem-polled", "hang", "ABORTED", "retries: 1"),
    ],
)
def test_the_driver_recovers(cli, program, fault, first_error, remark):
    ran = cli("vp", program, "--record=0", "--inject", fault, "--json")
    assert (ran.status, ran.json["output"].count(SECRET)) == (0, 2)
    assert re.findall("recovered, (.*)", ran.json["output"]) == [remark]
    assert ran.json["transactions"][0]["error"] == first_error


def test_a_fault_that_never_struck_is_named(cli):
    ran = cli("vp", *["--inject=lost-interrupt"] * 3, "--inject=hang")
    assert (ran.status, ran.err) == (0, "frodosim: --inject hang found nothing to strike.\n")
    assert vp.run(inject="ignored-abort").missed_injections == ["ignored-abort"]


def test_a_fault_strikes_the_start_that_it_names_and_several_may_strike_one(each_board):
    faults = ["hang@3", "ignored-abort@3", "dma-write-error@1", "spurious-interrupt@5"]
    result = vp.run(board=each_board, inject=faults, check=True)
    errors = [each.error for each in result.transactions]
    assert errors == ["DMA_WRITE", None, "ABORTED", None, None]
    assert (result.exit_code, result.missed_injections) == (0, [])


@pytest.mark.parametrize("also", ["0", "frodo_read(device, FRODO_IRQ_STATUS)"])
def test_a_polling_loop_has_one_row_for_each_of_its_reads(build, tmp_path, also):
    code = f"""uint8_t pk[9616], sk[19888], seed[64]; frodo_device* device = &frodo_accelerator;
    int main(void) {{
      frodo_start(device, &(frodo_request){{.random = seed, .pk = pk, .sk = sk}});
      while ((frodo_read(device, FRODO_STATUS) | {also}) == FRODO_STATUS_BUSY);
    }}"""
    vp.run(build(code), log_registers=tmp_path / "log.csv", check=True)
    rows = list(csv.DictReader((tmp_path / "log.csv").read_text().splitlines()))
    assert [row["meaning"] for row in rows if row["register"] == "STATUS"] == ["", "BUSY", "DONE"]


def test_a_trace_past_its_limit_stops_the_run(monkeypatch, tmp_path):
    monkeypatch.setattr(vp.target, "MAX_TRACED_SPANS", 1000)
    result = vp.run("kem-all", trace=tmp_path / "trace.vcd")
    assert result.error.startswith("the trace passed the limit of 1,000 intervals")
    assert 1 <= len(result.transactions) < 48


def test_the_driver_gives_up_on_a_fault_that_stays():
    result = vp.run(inject=["hang"] * 3)
    assert (result.exit_code, result.output) == (1, "keygen failed: the accelerator timed out\n")


def test_the_log_and_the_trace_count_the_same_cycles(cli, tmp_path):
    log, trace = tmp_path / "log.csv", tmp_path / "trace.json"
    ran = cli("vp", "kem-polled", "--log-registers", log, "--trace", trace, "--json")
    rows = list(csv.DictReader(log.read_text().splitlines()))
    starts = [int(row["cycle"]) for row in rows if row["meaning"] == "START"]
    done = [int(row["cycle"]) for row in rows if row["meaning"] == "DONE"]
    events = json.loads(trace.read_text())["traceEvents"]
    spans = [(e["ts"], e["ts"] + e["dur"]) for e in events if e["name"] in _core.OPERATIONS]
    assert starts == [begin for begin, _ in spans]
    assert spans == [(each["begin"], each["end"]) for each in ran.json["transactions"]]
    assert 0 <= done[0] - spans[0][1] < 20  # the first poll after the end
    assert "OPERATION=DECAPS SET=FRODOKEM_640_SHAKE" in {row["meaning"] for row in rows}
    assert any(event["name"] == "multiply_a" for event in events)
    assert len(rows) < 200 < sum(int(row["times"]) for row in rows)


def test_a_trace_shows_a_hang_that_never_ends_and_no_read_while_the_cpu_sleeps(tmp_path):
    result = vp.run(inject="hang", max_cycles=150_000, trace=tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [e["ts"] + e["dur"] for e in events if e["name"] == "hung"] == [150_000]
    assert {e["dur"] for e in events if e["name"] == "STATUS"} == {1}
    assert result.transactions == []


def test_ctrl_c_leaves_the_log_and_the_trace(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    log, trace = tmp_path / "log.csv", tmp_path / "trace.vcd"
    with pytest.raises(KeyboardInterrupt):
        vp.run(log_registers=log, trace=trace, on_output=interrupt)
    assert "START" in log.read_text()
    assert "$enddefinitions" in trace.read_text()


def test_entropy_in_hex_is_read_as_it_is_with_a_warning(cli, tmp_path):
    (tmp_path / "hex").write_text(b"".join(known_randomness("FrodoKEM-640-SHAKE")).hex() + "\n")
    ran = cli("vp", "--entropy", tmp_path / "hex")
    assert (ran.status, SECRET in ran.out) == (0, False)
    assert "looks like hex" in ran.err


def test_the_kit_does_not_replace_an_edited_file(cli, tmp_path):
    assert cli("vp", "--copy-kit", tmp_path).status == 0
    (tmp_path / "link.ld").write_text("mine")
    ran = cli("vp", "--copy-kit", tmp_path)
    assert (ran.status, (tmp_path / "link.ld").read_text()) == (2, "mine")


def test_the_same_driver_runs_a_streamed_engine():
    entropy = b"".join(b"".join(known_randomness(name)) for name in SETS)
    streamed = vp.run("kem-all", design="array-t64", entropy=entropy)
    assert streamed.exit_code == 0
    for name, line in zip(SETS, streamed.output.splitlines(), strict=True):
        assert run_checked("dls26-t64", name)["encaps"].ss.hex() in line
