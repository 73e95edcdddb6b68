"""Cell libraries as they ship, and what is measured on them. The toy's figures are round."""

import gzip
from pathlib import Path

import numpy as np
import pytest

from frodosim.characterize import switching
from frodosim.characterize.gates import Netlist
from frodosim.characterize.liberty import read_library
from frodosim.characterize.liberty_syntax import evaluate
from frodosim.characterize.mapper import Keep, Mapper
from frodosim.characterize.modules import Module
from frodosim.characterize.targets import Liberty
from frodosim.characterize.timing import delay, longest_paths
from frodosim.errors import CheckError, InputError
from frodosim.rtl.sources import bundled

LOGIC, FLOPS = (Path(__file__).with_name(f"toy_{part}.lib") for part in ("logic", "flops"))
REAL = Path(__file__).parents[4] / "shared/liberty"

SOURCES = {
    "blinker.sv": """module blinker (input logic clk, output logic [0:0] on);
        always_ff @(posedge clk) on <= ~on; endmodule""",
    "mixer.sv": """module mixer (input logic clk, input logic [3:0] in, output logic [1:0] out);
        logic [3:0] held; always_ff @(posedge clk) held <= in;
        assign out = held[1:0] ^ held[3:2]; endmodule""",
    "sink.sv": """module sink (input logic clk, input logic [1:0] a, b, output logic [1:0] sum);
        always_ff @(posedge clk) sum <= a ^ b; endmodule""",
    "chain.sv": """module chain (input logic clk, input logic [5:0] in, output logic [1:0] out);
        logic [1:0] mixed;
        mixer first (.clk, .in(in[3:0]), .out(mixed));
        sink second (.clk, .a(mixed), .b(in[5:4]), .sum(out)); endmodule""",
}


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("FRODOSIM_CACHE", str(tmp_path / "a cache"))


@pytest.fixture
def toy(tmp_path):
    packed = tmp_path / "toy_logic.lib.gz"
    packed.write_bytes(gzip.compress(LOGIC.read_bytes().replace(b"\n", b"\r\n")))
    return [packed, FLOPS]


def test_files_with_different_units_make_one_library(toy):
    library = read_library(toy)
    assert (library.name, library.volts, library.buffer) == ("toy", 2, "BUF")
    assert sorted(library.cells) == ["BUF", "DFF", "DFF_ENABLE", "INV", "NAND2", "XOR2"]
    assert library.cells["INV"].inputs["A"].pf == pytest.approx(0.001)
    assert library.cells["DFF"].inputs["CK"] == pytest.approx((0.002, 0.02))


@pytest.mark.parametrize(("cell", "pw"), [("INV", 20), ("BUF", 7), ("NAND2", 5), ("DFF", 100)])
def test_leakage_is_the_cells_own_or_the_mean_of_its_groups_or_the_default(toy, cell, pw):
    assert read_library(toy).cells[cell].leakage_w * 1e12 == pytest.approx(pw)


def test_energy_is_the_supplys_at_the_slew_of_a_buffer_that_drives_four(toy):
    # That slew is 20 ps, at which rising takes 6 fJ and falling 4.
    assert read_library(toy).cells["INV"].outputs["Y"].pj == pytest.approx([0.005, 0.005])


def test_no_tool_sees_a_cell_that_is_not_to_be_used(toy):
    library = read_library(toy, ["XO?2", "*ENABLE"])
    assert sorted(library.cells) == ["BUF", "DFF", "INV", "NAND2"]
    assert not any("XOR2" in file.read_text() for file in library.files)


@pytest.mark.parametrize(
    ("function", "table"),
    [("A B'", 0b0100), ("!A+B*A", 0b1011), ("A^B&A", 0b0100), ("!(A|B)", 0b0001), ("A !B", 0b0100)],
)
def test_a_function_follows_libertys_precedence(function, table):
    assert evaluate(function, {"A": 0b1100, "B": 0b1010}) & 0b1111 == table


@pytest.mark.parametrize(
    ("files", "patterns", "message"),
    [
        ([LOGIC], [], "no flip-flop. Give all of its files"),
        ([FLOPS], [], "no buffer"),
        ([LOGIC, FLOPS], ["*xor*"], "matches no cell"),
        ([LOGIC, FLOPS, FLOPS.read_bytes()], [], "DFF is there twice"),
        ([FLOPS, LOGIC.read_bytes()[:900]], [], "is not a Liberty file: see its line"),
        ([FLOPS, gzip.compress(LOGIC.read_bytes())[:200]], [], "cannot be decompressed"),
        ([FLOPS, LOGIC.read_bytes().replace(b"area : 4", b"area : big")], [], "'big'"),
    ],
    ids=range(7),
)
def test_a_library_that_will_not_do_is_refused_with_the_reason(tmp_path, files, patterns, message):
    if isinstance(files[-1], bytes):
        (tmp_path / "x.lib").write_bytes(files[-1])
        files = [*files[:-1], tmp_path / "x.lib"]
    with pytest.raises(InputError, match=message):
        read_library(files, patterns)


@pytest.mark.full
@pytest.mark.parametrize("keep", [Keep.ALL, Keep.LEAVES])
def test_a_path_that_crosses_two_blocks_is_timed_as_one(toy, keep):
    mapper, chain = Mapper(SOURCES, Liberty(toy)), Module("chain", {})
    total = mapper.total(chain, keep)
    assert (total["ff"], total["area_um2"]) == (6, 6 * 8 + 4 * 4)
    assert total["leakage_w"] * 1e12 == pytest.approx(6 * 100 + 4 * 5)
    worst, *others = longest_paths(mapper, chain, keep)
    assert worst.delay_ns == pytest.approx(0.1 + 2 * 0.051 + 0.04)
    assert (worst.start[:-3], worst.end[:-3]) == ("first.held", "second.sum")
    assert not any(path.end.startswith("second.sum") for path in others)  # the other bit's


@pytest.mark.full
def test_a_toggle_costs_its_cells_energy_and_its_nets_charge(toy):
    target = Liberty(toy)
    netlist = Netlist(Mapper(SOURCES, target), Module("blinker", {}))
    assert sorted(gate.cell for gate in netlist.gates) == ["DFF", "INV"]
    on = np.array([[[0], [1], [0]], [[1], [0], [1]]], np.uint8)
    (draw,) = switching.draws(netlist, target.cells, {"on": on, "clk": 0 * on}).values()
    net_pj = 0.001 * 2 * 2**2 / 2  # a pin and its wire, at 2 V
    assert draw.data_pj == pytest.approx(0.005 + 2 * net_pj)
    assert draw.clock_pj == pytest.approx(2 * (0.02 + 1.5 * 2 * net_pj))
    with pytest.raises(CheckError, match="the gates and the RTL disagree on on"):
        switching.draws(netlist, target.cells, {"on": 0 * on, "clk": 0 * on})


@pytest.mark.full
@pytest.mark.skipif(not REAL.is_dir(), reason="needs the sky130 and ASAP7 libraries")
@pytest.mark.parametrize(
    ("files", "flip_flop_um2", "gate_ns"), [("sky130*", 20.02, 0.1), ("asap7*", 0.2916, 0.015)]
)
def test_a_real_library_gives_a_block_figures_of_its_own_scale(files, flip_flop_um2, gate_ns):
    mapper = Mapper(bundled(testbench=False), Liberty(sorted(REAL.glob(files))))
    block = Module("mover", {"LANES": 16})
    total = mapper.total(block)
    assert 1 < total["area_um2"] / (total["ff"] * flip_flop_um2) < 4
    assert 1e-12 < total["leakage_w"] / total["ff"] < 1e-8
    assert 8 < delay(mapper, block)["delay_ns"] / gate_ns < 40
