"""Firmware on an array's RTL, held against the known answers and against the model."""

import csv
import re

import pytest

from frodosim import _core, vp
from frodosim.simulation.checked import run_checked
from frodosim.simulation.drbg import known_randomness

DESIGN = "array-t64"
SETS = [each.name for each in _core.parameter_sets()]
full = pytest.mark.full


def on_both(firmware, name=SETS[0], **options):
    """The run on the RTL, once its text and its operations' counters have proved the model's."""
    entropy = b"".join(known_randomness(name))
    model, rtl = (
        vp.run(firmware, DESIGN, name, entropy=entropy, rtl=rtl, **options) for rtl in (False, True)
    )
    assert (rtl.exit_code, rtl.error, rtl.warnings, rtl.faults) == (0, None, [], [])
    counts = [
        [each._replace(begin=0, end=each.end - each.begin) for each in result.transactions]
        for result in (model, rtl)
    ]
    assert counts[0] == counts[1] != []
    printed = [re.findall(r"secret: \w+|compute .*", result.output) for result in (model, rtl)]
    assert printed[0] == printed[1]
    return rtl


def known_secret(name):
    return run_checked(DESIGN, name)["encaps"].ss.hex()


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--design=dls26-t16"], "only an array has a bus interface"),
        (["--design=array-t32", "--inject=hang@2"], "only the model can have"),
        (["--design=array-t32", "--inject=ignored-abort"], "only the model can have"),
        (["--design=array-t32", "--set=shake.fold=2"], "shake.fold"),
        (["--design=array-t32", "--set=bus.width_bits=96"], "bus.width_bits"),
    ],
)
def test_what_the_rtl_cannot_do_is_refused_in_one_line(cli, words, reason):
    ran = cli("vp", "--rtl", *words)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert reason in ran.err


@full
@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("program", ["kem", "kem-polled"])
@pytest.mark.parametrize("board", ["virt", "mps2-an386"])
def test_kem_gives_the_known_secret_in_the_models_cycles(compiler, board, program, name):
    result = on_both(program, name, board=board)
    assert re.findall(r"secret: (\w+)", result.output) == [known_secret(name)] * 2


@full
@pytest.mark.parametrize(
    ("program", "name"),
    [
        *(("f442d2d-basic", name) for name in SETS),  # the first release
        ("0892427-virt", SETS[0]),
        ("0892427-mps2-an386", SETS[1]),
    ],
)
def test_a_releases_firmware_runs(root, program, name):
    elf = root / f"tests/stored/firmware/{program}.elf"
    result = on_both(elf, name, board=program.partition("-")[2], check=True)
    assert known_secret(name) in result.output


@full
@pytest.mark.parametrize("fault", ["dma-error", "dma-write-error", "lost-interrupt"])
def test_the_driver_survives_a_fault_on_the_wires(fault):
    result = vp.run("kem", DESIGN, rtl=True, inject=[f"{fault}@2", "spurious-interrupt@1"])
    assert (result.exit_code, result.missed_injections) == (0, [])
    assert result.output.count("recovered") == 1


@full
def test_a_start_may_follow_zeroize_at_once_and_the_driver_waits_for_the_wipe(build):
    """The first release's frodo_zeroize is the bare write."""
    elf = build("""
        uint8_t pk[9616], sk[19888];
        int main(void) {
          frodo_write(&frodo_accelerator, FRODO_COMMAND, FRODO_COMMAND_ZEROIZE);
          if (!(frodo_read(&frodo_accelerator, FRODO_STATUS) & FRODO_STATUS_WIPING)) return 1;
          if (crypto_kem_keypair(pk, sk) || frodo_zeroize(&frodo_accelerator)) return 2;
          return frodo_read(&frodo_accelerator, FRODO_STATUS) & FRODO_STATUS_WIPING;
        }""")
    assert [vp.run(elf, DESIGN, rtl=rtl).exit_code for rtl in (False, True)] == [0, 0]


@full
def test_the_checks_the_log_the_trace_and_the_profile_work(build, tmp_path):
    elf = build("""
        static uint8_t random[64], pk[9616], sk[19888];
        int main(void) {
          frodo_request keygen = {.random = random, .pk = pk, .sk = sk};
          frodo_start(&frodo_accelerator, &keygen);
          frodo_write(&frodo_accelerator, FRODO_COMMAND, FRODO_COMMAND_START);
          *(volatile uint8_t*)pk = 1;
          return frodo_wait(&frodo_accelerator);
        }""")
    logs = []
    for rtl in (False, True):
        files = {"log_registers": tmp_path / "log.csv", "trace": tmp_path / "run.json"}
        result = vp.run(elf, DESIGN, rtl=rtl, check=True, profile=True, **files)
        kinds = {each.kind for each in result.warnings}
        assert kinds == {"unwritten-randomness", "start-while-busy", "buffer-in-use"}
        assert sum(each.own_cycles for each in result.profile.functions) == result.cycles
        assert result.profile.compute_cycles == result.transactions[0].compute_cycles
        assert "dma_out" in files["trace"].read_text()
        rows = csv.DictReader(files["log_registers"].read_text(encoding="utf-8-sig").splitlines())
        logs.append([(r["register"], r["value"], r["pc"]) for r in rows if r["access"] == "write"])
    assert logs[0] == logs[1] != []


@full
def test_a_debuggers_reads_disturb_nothing_and_an_idle_block_costs_no_time():
    device = vp.Peripheral(DESIGN, rtl=True)
    device.advance(10**15)
    for register in ("RANDOM_ADDR", "PK_ADDR", "SK_ADDR"):
        device.write(register, device.RAM)
    device.write("COMMAND", start=1)
    begin = device.cycle
    for _ in range(200):  # the DMA is at work meanwhile
        device.advance(7)
        assert device.read_memory(0x4000_0000, 0x44)[:4] == b"DORF"
    device.wait()
    taken = device.cycle - begin
    computed = run_checked(DESIGN, SETS[0], ["keygen"])["keygen"].cycles
    assert device.read("COMPUTE_CYCLES") == computed == taken - device.read("TRANSFER_CYCLES")
