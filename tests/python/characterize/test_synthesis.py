"""`synth` and `characterize`, and the measurements that are committed."""

import csv
import re
from pathlib import Path

import pytest

from frodosim import load_design
from frodosim.characterize import synthesise, yosys
from frodosim.characterize.characterisation import DATA, as_rows, points
from frodosim.characterize.digests import block_digests
from frodosim.characterize.energy import measure_energy
from frodosim.characterize.mapper import Mapper
from frodosim.characterize.modules import Module, digest, elaboration
from frodosim.characterize.targets import Fpga, Liberty
from frodosim.characterize.timing import delay
from frodosim.characterize.whole import measure_whole
from frodosim.design.buildable import parameters
from frodosim.errors import InputError
from frodosim.rtl import verilator
from frodosim.rtl.cases import known_trial
from frodosim.rtl.sources import TOP, bundled, design_sources

OSU018 = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")  # Debian's qflow-tech-osu018
IO = ("public_key", "secret_key", "ciphertext")

PAIR = {
    "pair.sv": """module pair #(parameter int BITS = 1) (
        input logic clk, input logic [2*BITS-1:0] in, output logic [2*BITS-1:0] out);
        logic [2*BITS-1:0] held;
        always_ff @(posedge clk) held <= in;
        for (genvar i = 0; i < BITS; i++) half_adder one (.in(held[2*i+:2]), .out(out[2*i+:2]));
        endmodule""",
    "half_adder.sv": """(* keep_hierarchy *)
        module half_adder (input logic [1:0] in, output logic [1:0] out);
        assign out = {&in, ^in}; endmodule""",
    "latch.sv": """module latch (input logic open, input logic in, output logic out);
        always @* if (open) out = in; endmodule""",
}


def table(name):
    with (DATA / name).open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["synth", "dls26-t16"], "--set matrix.packing=padded"),
        (["synth", "ref-t16", "--technology=nangate45"], "Add --liberty FILE"),
        (["synth", "ref-t16", "--family=ice40"], "Use xcup, xc7, ecp5"),
        (["synth", "ref-t16", "--route"], "Use --family ecp5"),
        (["synth", "ref-t16", "--family=ecp5", "--route"], "ref-t16 does not fit an ECP5-85F"),
        (["synth", "ref-t16", "--seed=0"], "--seed goes with --route"),
        (["synth", "ref-t16", "--energy"], "--energy goes with --liberty"),
        (["synth", "ref-t16", "--dont-use=x"], "Add --liberty"),
        (["synth", "ref-t16", "--liberty", __file__], "is not a Liberty file"),
        (["synth", "ref-t16", "--liberty=missing.lib"], "cannot read missing.lib"),
        (["synth", "ref-t16", "--whole", "--timing"], "is timed with --liberty"),
        (["synth", "dls26-t16", "--whole"], "--set matrix.packing=padded"),
        (["characterize", "--out=x.toml"], "--family --liberty is required"),
        (["characterize", "--family=xc7", "--out=."], "is a directory"),
    ],
)
def test_bad_input_is_refused_before_any_tool_runs(cli, words, message):
    ran = cli(*words)
    assert ran.status == 2
    assert message in ran.err


def test_a_digest_follows_the_code_that_a_module_uses_and_nothing_else():
    sources = {
        "sizes_pkg.sv": "package sizes_pkg; localparam int BYTE = 8; localparam int OTHER = 1; "
        "function int bits(int n); bits = n * BYTE; endfunction endpackage",
        "user.sv": "module user; half_adder one (); wire [sizes_pkg::bits(2):0] w; endmodule",
    } | PAIR

    def after(old, new):
        return digest("user", {name: text.replace(old, new) for name, text in sources.items()})

    same = [after("OTHER = 1", "OTHER = 2"), after("; ", "; // Why.\n  "), after("held", "kept")]
    assert same == [digest("user", sources)] * 3
    assert len({same[0], after("BYTE = 8", "BYTE = 9"), after("&in", "|in")}) == 3


def test_every_block_that_was_measured_has_a_digest():
    assert {row["block"] for row in table("xcup.csv")} | {"whole"} == set(block_digests())


@pytest.mark.full
def test_a_route_gives_a_clock_and_its_path_and_too_many_rams_are_refused_first():
    sources = {
        "counter.sv": """module counter (input logic clk, output logic [31:0] count);
            always_ff @(posedge clk) count <= count + 1; endmodule""",
        "store.sv": """module store (input logic clk, we, in,
            input logic [17:0] at, output logic out);
            logic [17:0] cells[209*1024], word;
            always_ff @(posedge clk) if (we) cells[at] <= {word, in}; else word <= cells[at];
            assign out = ^word; endmodule""",
    }
    routed = measure_whole(sources, Module("counter", {}), Fpga("ecp5"), timing=True)
    start, end, delay_ns = routed.paths[0]
    assert (routed.total["ff"], start[:6], end[:6]) == (32, "count[", "count[")
    assert routed.total["frequency_mhz"] == pytest.approx(1e3 / delay_ns, rel=0.02)
    with pytest.raises(InputError, match="block RAMs, and the part has 208"):
        measure_whole(sources, Module("store", {}), Fpga("ecp5"), timing=True)


def shake_energies():
    rows = (row for row in table("osu018_energy.csv") if row["parameter_set"].endswith("SHAKE"))
    return {row["block"]: float(row["energy_uj"]) for row in rows}


@pytest.mark.full
def test_an_operations_energy_is_that_of_the_committed_table():
    (run,) = measure_energy("ref-t16", OSU018, [("FrodoKEM-640-SHAKE", "encaps")])
    assert run.energy_uj == pytest.approx(shake_energies(), rel=0.01)
    assert run.energy_uj["aes_cores"] == pytest.approx(run.clock_uj["aes_cores"], rel=0.05)


@pytest.mark.full
def test_a_ram_in_a_generates_else_branch_is_probed_by_its_own_name():
    design = load_design("ref-t16", {"memory.result_ram": "dual-port"})
    (run,) = measure_energy(design, OSU018, [("FrodoKEM-640-SHAKE", "encaps")])
    assert run.total_uj == pytest.approx(sum(shake_energies().values()), rel=0.1)


@pytest.mark.full
def test_a_kept_module_counts_once_for_each_instance_and_is_mapped_once(monkeypatch, tmp_path):
    monkeypatch.setenv("FRODOSIM_CACHE", str(tmp_path))
    mapper = Mapper(PAIR, Fpga("xcup"))
    three, five = (mapper.total(Module("pair", {"BITS": bits})) for bits in (3, 5))
    assert [(each["lut"], each["ff"]) for each in (three, five)] == [(6, 6), (10, 10)]
    assert len(list(tmp_path.rglob("*.gz"))) == 3
    assert mapper.total(Module("latch", {}))["latches"] == 1

    remarked = {name: f"// A remark.\n{text}" for name, text in PAIR.items()}
    edited = PAIR | {"half_adder.sv": PAIR["half_adder.sv"].replace("&in", "in[0]")}
    assert Mapper(edited, Fpga("xcup")).total(Module("pair", {"BITS": 3}))["lut"] == 3
    monkeypatch.delattr(yosys, "run")
    assert Mapper(remarked, Fpga("xcup")).total(Module("pair", {"BITS": 3})) == three


@pytest.mark.full
def test_a_whole_run_optimises_across_ports_and_tells_named_instances_apart():
    sources = PAIR | {
        "store.sv": """module store (input logic clk, we, input logic [9:0] at,
            input logic [35:0] in, output logic [35:0] out);
            logic [35:0] cells[1024];
            always_ff @(posedge clk) if (we) cells[at] <= in; else out <= cells[at]; endmodule""",
        "both.sv": """module both #(parameter int BITS = 1) (input logic clk, input logic [2:0] we,
            input logic [9:0] at, input logic [35:0] in, output logic [71:0] out,
            output logic [2*BITS-1:0] sums);
            store key (.clk, .we(we[0]), .at, .in, .out(out[35:0]));
            store other (.clk, .we(we[1]), .at, .in, .out(out[71:36]));
            store unread (.clk, .we(we[2]), .at, .in, .out());
            pair #(.BITS(BITS)) pair (.clk, .in(in[2*BITS-1:0]), .out(sums)); endmodule""",
    }
    total = measure_whole(sources, Module("both", {"BITS": 3}), Fpga("xcup"), buffers=["key"]).total
    assert (total["bram"], total["io_bram"], total["ff"]) == (1, 1, 6)
    assert 6 <= total["lut"] <= 8  # three half adders, and an inverter for each read enable


@pytest.mark.full
@pytest.mark.parametrize("family", ["xcup", "xc7"])
def test_each_family_has_block_rams_and_dsps(family):
    mapper = Mapper(bundled(testbench=False), Fpga(family))
    ram = Module("frodo_ram_single_port", {"WIDTH": 72, "DEPTH": 1024, "STROBES": 1})
    assert mapper.total(ram)["bram"] == 2  # of 1024 words of 36 bits
    assert mapper.total(Module("multipliers", {"LANES": 8, "MULTIPLIER_BITS": 16}))["dsp"] == 8


@pytest.mark.full
def test_characterize_makes_a_technology_that_prices_what_it_measured(cli, tmp_path):
    made = ["--out", tmp_path / "t.toml", "--measurements", tmp_path / "m.csv"]
    assert cli("characterize", "--liberty", OSU018, "--designs=3", *made).status == 0
    measured = {row["block"]: row["digest"] for row in table(made[3])}
    assert measured.items() <= block_digests().items()
    report = cli("synth", "ref-t16", "--liberty", OSU018, "--technology", made[1], "--json").json
    assert report["estimate"]["logic_mm2"] == pytest.approx(report["total"]["logic_mm2"], rel=0.05)


@pytest.mark.full
def test_a_librarys_figures_are_those_of_its_cells():
    mapper = Mapper(PAIR, Liberty(OSU018))
    adder, pair = mapper.total(Module("half_adder", {})), Module("pair", {"BITS": 4})
    flip_flop_um2 = 96  # DFFPOSX1's area in the file
    assert mapper.total(pair)["area_um2"] == 8 * flip_flop_um2 + 4 * adder["area_um2"]
    assert mapper.total(pair)["ff"] == 8
    alone, both = (delay(mapper, each)["delay_ns"] for each in (Module("half_adder", {}), pair))
    assert 0 < alone < both < 1


@pytest.mark.full
def test_a_preset_has_no_latch_its_memories_in_block_ram_and_its_committed_size():
    preset = "ref-t16"
    design = load_design(preset)
    synthesis = synthesise(design, jobs=2)
    assert synthesis.latches == 0
    assert synthesis.total["dsp"] == design["matrix.lanes"]
    blocks = {block.name: block.figures for block in synthesis.blocks}
    for memory in design.hardware.memories:
        own = blocks["row_store" if memory.role == "rows" else memory.name]
        assert own["bram"] * 36 * 1024 >= memory.width_bits * memory.depth
        assert own["ff"] < 64

    committed = {row["block"]: row for row in table("xcup.csv") if row["point"] == preset}
    for row in as_rows(preset, synthesis):
        for figure in ("lut", "ff", "dsp", "bram"):
            assert row[figure] == float(committed[row["block"]][figure]), row["block"]


@pytest.mark.full
def test_yosys_reads_the_rtl_as_verilator_does():
    """Its front end can misread a construct without a warning, and then measures other hardware."""
    design = points()["t24"]  # whose knobs are mostly off their defaults
    script, files = elaboration(Module(TOP, parameters(design)), bundled(testbench=False))
    script += ["proc; opt -fast -keepdc; memory_collect", "write_verilog -noattr read.v"]
    with yosys.run(TOP, script, files) as folder:
        as_read = (folder / "read.v").read_text()

    # The netlist has no parameters, and none of the names that the monitors look at.
    own = design_sources(design)
    bench = re.sub(r"(?s)frodo_accelerator #\(.*?\) dut", f"{TOP} dut", own["tb/frodo_tb.sv"])
    bench = re.sub(r"(?s)// ---- The write log ----.*(?=// ---- The host ----)", "", bench)
    program = verilator.build({"pkg.sv": own["frodo_pkg.sv"], "read.v": as_read, "tb.sv": bench})
    for name, operation in (("FrodoKEM-640-AES", "keygen"), ("FrodoKEM-976-SHAKE", "decaps")):
        run = verilator.Run(program, known_trial(design, name, operation, 0))
        run.without_log()
        assert run.failure is None
