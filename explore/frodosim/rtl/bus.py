"""An array as a block for a system on chip: its sources, FuseSoC core file and clock constraint."""

from collections.abc import Sequence

from frodosim import __version__, _core
from frodosim.design import Design
from frodosim.design.buildable import parameters
from frodosim.errors import DesignError, InputError
from frodosim.rtl.sources import Texts, design_sources, read_folders, with_defaults

BUSES = ("axi",)
TOP, TESTBENCH = "frodo_axi", "frodo_axi_tb"
CORE, CORE_FILE, CONSTRAINT = "frodosim:ip:frodo_axi", f"{TOP}.core", f"{TOP}.sdc"

_UNCHOSEN_MHZ = 100  # the fastest clock depends on a technology, and an export has none


def check_bus(bus: str) -> None:
    if bus not in BUSES:
        raise InputError(f"unknown bus {bus!r}. Use {', '.join(BUSES)}.")


def bus_parameters(design: Design) -> dict[str, int]:
    """The values of the block's parameters. Refuses a design that it cannot build."""
    if design["matrix.dataflow"] != "array":
        raise DesignError(
            f"only an array has a bus interface, and {design.label} has matrix.dataflow = "
            f"{design['matrix.dataflow']}. Start from array-t32, array-t64 or array-t128."
        )
    engine = parameters(design)
    bits = max(design["bus.width_bits"], 16 * engine["WORD"])
    if bits & (bits - 1):
        raise DesignError(
            f"bus.width_bits = {bits}, but AXI's width is a power of two. "
            f"Add --set bus.width_bits={1 << bits.bit_length()}"
        )
    supported = design["supports.parameter_sets"]
    sets = sum(1 << i for i, each in enumerate(_core.parameter_sets()) if each.name in supported)
    return engine | {"SETS": sets, "DATA_BITS": bits}


def bus_sources(design: Design, *, testbench: bool = False) -> Texts:
    """The block and its engine, in reading order, with the design's values as the defaults."""
    values = bus_parameters(design)
    own = read_folders({"bus": "bus/"} | ({"bus/tb": "tb/"} if testbench else {}))
    for path in own.keys() & {f"bus/{TOP}.sv", f"tb/{TESTBENCH}.sv"}:
        own[path] = with_defaults(own[path], values)
    return design_sources(design, testbench=testbench) | own


def clock_constraint(design: Design) -> str:
    chosen = design["clock.mhz"]
    mhz = _UNCHOSEN_MHZ if chosen == "auto" else chosen
    return (
        f"# {mhz} MHz, {'since clock.mhz is not set' if chosen == 'auto' else 'from clock.mhz'}. "
        "Every port is synchronous to this clock.\n"
        f"create_clock -name aclk -period {1000 / mhz:.3f} [get_ports aclk]\n"
    )


def core_file(files: Sequence[str], vectors: Sequence[str], plusargs: Sequence[str]) -> str:
    """`plusargs` are the testbench's defaults."""
    defaults = dict(each.removeprefix("+").split("=") for each in plusargs)
    sources = "".join(f"      - {path}\n" for path in files)
    copies = "".join(f"      - {path}: {{copyto: {path}}}\n" for path in vectors)
    options = "".join(
        f"  {name}: {{datatype: str, paramtype: plusarg, default: {value}}}\n"
        for name, value in defaults.items()
    )
    return f"""\
CAPI=2:
name: {CORE}:{__version__}
description: A FrodoKEM accelerator with AXI4-Lite registers, an AXI4 DMA and an interrupt

filesets:
  rtl:
    file_type: systemVerilogSource
    files:
{sources}  constraint:
    file_type: SDC
    files: [{CONSTRAINT}]
  testbench:
    file_type: systemVerilogSource
    files: [tb/{TESTBENCH}.sv]
  vectors:
    file_type: user
    files:
{copies}
parameters:
{options}  latency: {{datatype: int, paramtype: plusarg, description: Cycles that the memory adds}}
  offset: {{datatype: int, paramtype: plusarg, description: Bytes from a page to each buffer}}

targets:
  default:
    filesets: [rtl, "is_toplevel? (constraint)"]
    toplevel: {TOP}
  lint:
    filesets: [rtl]
    toplevel: {TOP}
    flow: lint
    flow_options: {{tool: verilator, verilator_options: [-Wall]}}
  sim:
    filesets: [rtl, testbench, vectors]
    toplevel: {TESTBENCH}
    parameters: [{", ".join(defaults)}, latency, offset]
    flow: sim
    flow_options:
      tool: verilator
      mode: binary
      verilator_options: [--assert, -fno-dfg, --output-split, "0"]
"""
