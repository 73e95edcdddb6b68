"""`rtl --bus axi`: the block's files, its cycles, and its conduct on others' bus models."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

from frodosim import Accelerator, load_design
from frodosim.characterize import yosys
from frodosim.characterize.modules import Module, elaboration
from frodosim.rtl import verilator, write_rtl
from frodosim.rtl.bus import TESTBENCH, TOP, bus_parameters, bus_sources
from frodosim.rtl.cases import known_trial
from frodosim.rtl.sources import plusargs, vectors, write_texts

SET = "FrodoKEM-640-SHAKE"
SMALL = load_design("array-t32", {"supports.parameter_sets": [SET]})
# Words of 16 and 32 bits, each in a lane of a wider bus.
NARROW = load_design("array-t32", {"matrix.lanes": 8, "bus.width_bits": 32})
WIDE = SMALL.replace({"matrix.lanes": 32, "shake.cores": 2, "bus.width_bits": 128})


def succeeds(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-3000:]
    return done.stdout


def test_the_written_block_is_free_of_lint(cli, tmp_path):
    given = (
        "--set",
        f"supports.parameter_sets={SET},eFrodoKEM-640-SHAKE",
        "--set",
        "clock.mhz=250",
    )
    written = cli("rtl", "array-t32", *given, "--out", tmp_path, "--bus", "axi", "--json").json
    assert written["top"] == "frodo_axi"
    assert (written["parameters"]["SETS"], written["parameters"]["DATA_BITS"]) == (0b1000_0010, 64)
    assert "-period 4.000 [get_ports aclk]" in (tmp_path / "frodo_axi.sdc").read_text()
    lint = ("verilator", "--lint-only", "-Wall", "--top-module", "frodo_axi")
    succeeds(*lint, *written["files"], cwd=tmp_path)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["ref-t16"], "Start from array-t32"),
        (["array-t32", "--set", "bus.width_bits=96"], "--set bus.width_bits=128"),
        (["array-t32", "--set", "shake.fold=2"], "--set shake.fold=1"),
    ],
)
def test_a_design_with_no_block_is_refused_with_what_would_do(cli, tmp_path, words, advice):
    ran = cli("rtl", *words, "--out", tmp_path / "rtl", "--bus", "axi")
    assert ran.status == 2 and advice in ran.err
    assert not (tmp_path / "rtl").exists()


@pytest.mark.full
@pytest.mark.parametrize(
    ("design", "name", "operation", "latency", "offset", "tail"),
    [
        # The tail is t of docs/peripheral.md, from the bursts of ss or pkh.
        (SMALL, SET, "keygen", 4, 0, 2),
        (SMALL, SET, "encaps", 0, 3, 3),
        (SMALL, SET, "decaps", 10, 4095, 4),  # bursts of 1 and 2 beats
        (SMALL, SET, "encaps", 10, 120, 3),  # 1 and 1
        (SMALL, SET, "keygen", 10, 4095, 3),
        (NARROW, "eFrodoKEM-976-AES", "keygen", 10, 0, 12),
        (NARROW, "FrodoKEM-1344-AES", "decaps", 10, 31, 16),  # 1 and 16
        (NARROW, "eFrodoKEM-640-AES", "encaps", 10, 19, 8),  # 7 and 2
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_memory_that_never_waits_never_stalls_the_engine(
    tmp_path, design, name, operation, latency, offset, tail
):
    program = verilator.build(bus_sources(design, testbench=True), testbench=TESTBENCH)
    trial = known_trial(design, name, operation, 0)
    write_texts(tmp_path, vectors(trial))
    options = (f"+latency={latency}", f"+offset={offset}", "+verilator+rand+reset+2")
    said = succeeds(program, *plusargs(trial, "."), *options, cwd=tmp_path)
    assert f"PASS cycles={trial.result.cycles} transfer_cycles={2 * latency + 11 + tail}\n" in said


@pytest.mark.full
def test_the_block_works_as_yosys_reads_it(tmp_path):
    """Its front end has misread SystemVerilog in silence, and its reading is what is priced."""
    script, files = elaboration(Module(TOP, bus_parameters(WIDE)), bus_sources(WIDE))
    script += ["proc; opt -fast; memory_collect; opt_clean -purge", "write_verilog -noattr read.v"]
    with yosys.run(TOP, script, files) as folder:
        as_read = (folder / "read.v").read_text()
    own = bus_sources(WIDE, testbench=True)
    bench = re.sub(rf"(?s){TOP} #\(.*?\) dut", f"{TOP} dut", own[f"tb/{TESTBENCH}.sv"])
    packages = {path: text for path, text in own.items() if path.endswith("_pkg.sv")}
    program = verilator.build(packages | {"read.v": as_read, "tb.sv": bench}, testbench=TESTBENCH)
    for operation, offset in (("keygen", 4095), ("encaps", 0), ("decaps", 5)):
        trial = known_trial(WIDE, SET, operation, 0)
        write_texts(tmp_path, vectors(trial))
        said = succeeds(program, *plusargs(trial, "."), f"+offset={offset}", cwd=tmp_path)
        assert f"PASS cycles={trial.result.cycles} " in said


def cases_for(design):
    """Two of each operation, with the same z and so the same A."""
    device, cases = Accelerator(design, SET), {"keygen": [], "encaps": [], "decaps": []}
    for seed in (1, 101):
        first, second = bytes(range(seed, seed + 48)) + bytes(16), bytes(range(seed, seed + 96, 2))
        keys = device.keygen(first)
        sent = device.encaps(keys.pk, second)
        for operation, inputs, outputs in [
            ("keygen", {"randomness": first}, {"pk": keys.pk, "sk": keys.sk}),
            ("encaps", {"pk": keys.pk, "randomness": second}, {"ct": sent.ct, "ss": sent.ss}),
            ("decaps", {"sk": keys.sk, "ct": sent.ct}, {"ss": sent.ss}),
        ]:
            case = {"set": 1, "operation": operation, "inputs": inputs, "outputs": outputs}
            cases[operation].append(case)
    return cases


@pytest.mark.full
@pytest.mark.filterwarnings("ignore:Python runners")
@pytest.mark.parametrize("design", [SMALL, WIDE], ids=["small", "wide"])
def test_the_scenarios_pass_on_cocotbext_axi(design, root, tmp_path, monkeypatch):
    from cocotb.runner import get_results, get_runner  # only `--full` installs it

    write_texts(tmp_path, sources := bus_sources(design))
    capabilities = 1 << 29 | design["matrix.lanes"] << 16 | 3 << 14 | 0b10
    given = cases_for(design) | {"capabilities": capabilities}
    (tmp_path / "given.pickle").write_bytes(pickle.dumps(given))
    monkeypatch.setenv("MAKEFLAGS", "VM_PARALLEL_BUILDS=0 OPT_FAST=-O1")
    monkeypatch.syspath_prepend(Path(__file__).parent)
    runner = get_runner("verilator")
    options = ["--assert", "-fno-dfg", "--unroll-count", "15", "--output-split-cfuncs", "400"]
    options += ["-LDFLAGS", "-rdynamic", str(root / "tests/verilog/axi_probes.cpp")]
    paths = [tmp_path / path for path in sources]
    runner.build(sources=paths, hdl_toplevel=TOP, build_dir=tmp_path / "build", build_args=options)
    tests, failures = get_results(runner.test("axi_scenarios", TOP, test_dir=tmp_path))
    written = Path(__file__).with_name("axi_scenarios.py").read_text().count("@scenario")
    assert (tests, failures) == (written, 0)


@pytest.mark.full
def test_fusesoc_lints_and_simulates_the_core_from_elsewhere(tmp_path):
    write_rtl(SMALL, tmp_path / "ip", SET, "decaps", bus="axi")
    (work := tmp_path / "work").mkdir()
    homes = {f"XDG_{kind}_HOME": str(work) for kind in ("CACHE", "CONFIG", "DATA")}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": work, "env": os.environ | homes | {"PATH": path}}
    run = ("fusesoc", "--cores-root", "../ip", "run", "--target")
    succeeds(*run, "lint", "frodosim:ip:frodo_axi", **options)
    said = succeeds(*run, "sim", "frodosim:ip:frodo_axi", "--offset=5", **options)
    assert re.search(r"^PASS cycles=\d+ transfer_cycles=22$", said, re.MULTILINE)
