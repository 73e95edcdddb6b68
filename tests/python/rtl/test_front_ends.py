"""The RTL as strict front ends read it, and its shared modules under a four-state simulator."""

import re
import subprocess

import pytest
from pyslang.driver import Driver

from frodosim import _core
from frodosim.rtl import write_rtl
from frodosim.rtl.drawing import draw_design

DRAWN = [pytest.param(draw_design(seed), id=f"seed{seed}") for seed in range(6)]


def slang(capfd, *words):
    """What it says, if that is an error or a warning."""
    driver = Driver()
    driver.addStandardArgs()
    assert driver.parseCommandLine(" ".join(f'"{word}"' for word in ("slang", "-Werror", *words)))
    clean = driver.processOptions() and driver.parseAllSources() and driver.runFullCompilation(True)
    return None if clean else capfd.readouterr().err


def test_every_source_is_legal_systemverilog(capfd, root):
    """A module that nothing instantiates is a top of its own."""
    sources = sorted(path for path in (root / "rtl").rglob("*") if path.suffix in (".sv", ".v"))
    assert slang(capfd, *sources) is None


def test_slang_refuses_two_always_ff_on_one_variable(capfd, tmp_path):
    block = "always_ff @(posedge clk) q <= !q;"
    (tmp_path / "m.sv").write_text(f"module m(input clk, output logic q); {block * 2} endmodule\n")
    assert "always_ff" in slang(capfd, tmp_path / "m.sv")


@pytest.mark.parametrize("design", DRAWN)
def test_a_drawn_design_is_legal_systemverilog(capfd, design, tmp_path):
    written = write_rtl(design, tmp_path)
    assert slang(capfd, "--top", written.testbench, "-F", tmp_path / "testbench.f") is None


@pytest.mark.parametrize(
    "design",
    [
        "ref-t16",
        *(pytest.param(name, marks=pytest.mark.full) for name in ("ref-t32", "ref-t64")),
        *(pytest.param(*each.values, marks=pytest.mark.full, id=each.id) for each in DRAWN),
    ],
)
def test_the_written_rtl_is_free_of_lint(design, tmp_path):
    written = write_rtl(design, tmp_path)
    command = ["verilator", "--lint-only", "-Wall", "--top-module", written.top, "-f", "files.f"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")


def test_icarus_reads_the_whole_design(tmp_path):
    version = subprocess.check_output(["iverilog", "-V"], text=True)
    if int(re.search(r"version (\d+)", version)[1]) < 12:
        pytest.skip("Icarus 11 aborts on any struct from a package")
    write_rtl("ref-t16", tmp_path)
    subprocess.run(["iverilog", "-g2012", "-f", "testbench.f"], cwd=tmp_path, check=True)


def icarus(folder, *sources):
    subprocess.run(["iverilog", "-g2012", *sources], cwd=folder, check=True)
    return subprocess.check_output(["vvp", "a.out"], cwd=folder, text=True)


@pytest.mark.full
def test_the_shared_modules_give_known_vectors(root, tmp_path):
    sources = [path for path in (root / "rtl/common").rglob("*") if path.suffix in (".sv", ".v")]
    assert "PASS" in icarus(tmp_path, "-sleaf_tb", root / "tests/verilog/leaf_tb.sv", *sources)


@pytest.mark.parametrize(("level", "n"), [(0, 640), (1, 976), (2, 1344)])
def test_the_samplers_lane_is_right_on_both_sides_of_every_bound(root, tmp_path, level, n):
    bounds = _core.find_parameter_set(f"FrodoKEM-{n}-AES").cdf[:-1]
    inputs = [0, 1, *(2 * bound + past for bound in bounds for past in range(4))]
    steps = "".join(f"uniform = {each}; #1 $display($signed(error));\n" for each in inputs)
    (tmp_path / "tb.sv").write_text(
        "module tb; logic [15:0] uniform; wire [4:0] error;\n"
        f"frodo_sampler_lane lane (.level(2'd{level}), .uniform, .error);\n"
        f"initial begin\n{steps}end endmodule\n"
    )
    said = icarus(tmp_path, "tb.sv", root / "rtl/common/frodo_sampler_lane.sv")
    expected = [(-1) ** each * sum(bound < each // 2 for bound in bounds) for each in inputs]
    assert [int(line) for line in said.split()] == expected
