"""What RTL is mapped to, an FPGA family or a cell library: its commands and its figures."""

import hashlib
import re
import subprocess
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Protocol

from frodosim.errors import InputError, quoted
from frodosim.files import StrPath, read_text
from frodosim.files.arguments import as_path
from frodosim.files.reading import MIB
from frodosim.rtl.tools import find_program, first_errors, version_of

FAMILIES = {"xcup": "UltraScale+", "xc7": "7 series"}
_CELL = re.compile(r'\bcell\s*\(\s*"?([^\s")]+)"?\s*\)')
_PERIOD_NS = 100  # any will do

Figures = dict[str, float]

# What each cell takes. Distributed RAM and shift registers are made of LUTs.
_FPGA_CELLS: dict[str, Figures] = {
    r"LUT\d|INV|SRL16E|SRLC32E|RAM(32|64)X1S": {"lut": 1},
    r"RAM(32|64)X1D|RAM128X1S": {"lut": 2},
    r"RAM(32|64)M|RAM128X1D|RAM256X1S": {"lut": 4},
    r"RAM32M16|RAM64M8|RAM256X1D|RAM512X1S|RAM32X16DR8|RAM64X8SW": {"lut": 8},
    r"FD[RSCP]E": {"ff": 1},
    r"LD[CP]E": {"latches": 1},
    r"DSP48E\d": {"dsp": 1},
    r"RAMB36E\d": {"bram": 1},
    r"RAMB18E\d": {"bram": 0.5},
    r"CARRY\d|MUXF\d": {},
}


class Target(Protocol):
    name: str
    tools: str  # with their versions
    key: str  # differs where the results may
    files: Mapping[str, str]  # that the commands read
    maps_memories: bool

    def library(self) -> list[str]:
        """The Yosys commands that declare the cells."""

    def mapping(self, top: str) -> list[str]:
        """Those that turn the elaborated module into cells."""

    def figures(self, cells: Mapping[str, int]) -> Figures:
        """What the mapped module takes."""

    def timing(self) -> list[str]:
        """The Yosys commands that follow the flattening of a mapped block."""

    def delays(self, top: str, folder: Path) -> Figures:
        """The block's longest path."""


def yosys_version() -> str:
    try:
        return f"Yosys {metadata.version('pyosys')}"
    except metadata.PackageNotFoundError:
        raise InputError(
            'synthesis needs Yosys. In a clone of frodosim: pip install ".[synth]".'
        ) from None


class Fpga:
    """Yosys's `synth_xilinx`, less the steps that only read files which a block has no use for."""

    maps_memories = True

    def __init__(self, family: str) -> None:
        if family not in FAMILIES:
            raise InputError(f"unknown family {quoted(family)}. Use {' or '.join(FAMILIES)}.")
        self.name = self.key = family
        self.tools = yosys_version()
        self.files: Mapping[str, str] = {}

    def library(self) -> list[str]:
        return ["read_verilog -lib -specify +/xilinx/cells_sim.v"]

    def synthesis(self, top: str) -> str:
        return f"synth_xilinx -family {self.name} -top {top} -flatten -noiopad -noclkbuf -nowidelut"

    def mapping(self, top: str) -> list[str]:
        synth = self.synthesis(top)
        return [
            "if t:$mul: read_verilog -lib +/xilinx/cells_xtra.v",
            f"{synth} -run prepare:map_memory",
            "if t:$mem_v2: read_verilog -lib -nooverwrite +/xilinx/cells_xtra.v",
            f"if t:$mem_v2: {synth} -run map_memory:map_ffram",
            f"{synth} -run map_ffram:map_luts",
            # ABC9 spends seconds on preparing these models, whether or not they are used.
            "delete =DSP48* =RAM* %u t:* %M %d",
            f"{synth} -run map_luts:check",
        ]

    def figures(self, cells: Mapping[str, int]) -> Figures:
        total: Figures = dict.fromkeys(("lut", "ff", "dsp", "bram", "latches"), 0)
        for cell, count in cells.items():
            takes = next((t for name, t in _FPGA_CELLS.items() if re.fullmatch(name, cell)), None)
            if takes is None:
                raise InputError(f"Yosys left a cell {cell}, whose size is not known.")
            for resource, amount in takes.items():
                total[resource] += count * amount
        return total

    def timing(self) -> list[str]:
        return ["tee -q -o timing sta"]

    def delays(self, top: str, folder: Path) -> Figures:
        latest = re.search(r"Latest arrival time in .* is (\d+)", (folder / "timing").read_text())
        return {"delay_ns": int(latest[1]) / 1000} if latest else {}


class Liberty:
    """Yosys and ABC on a standard-cell library, timed by OpenSTA. A library has no RAMs."""

    maps_memories = False

    def __init__(self, path: StrPath) -> None:
        text = read_text(path, 1024 * MIB)
        if not re.search(r"\blibrary\s*\(", text) or not _CELL.search(text):
            raise InputError(f"{path} is not a Liberty file: it has no library of cells.")
        self.name = as_path(path).stem.removesuffix("_stdcells")
        self._cells = _liberty_cells(text)
        # ABC buffers what a flip-flop drives only if it is told of a cell that stands for one.
        driver = f"set_driving_cell {_weakest_buffer(text, path)}\nset_load 0\n"
        self.files: Mapping[str, str] = {"cells.lib": text, "abc.constr": driver}
        self._sta = find_program("sta", "opensta")
        self.tools = f"{yosys_version()}; OpenSTA {version_of(self._sta, '-version')}"
        self.key = hashlib.sha256(text.encode()).hexdigest()

    def library(self) -> list[str]:
        return ["read_liberty -lib -ignore_miss_func cells.lib"]

    def mapping(self, top: str) -> list[str]:
        # Buffered and sized, or fan-out would swamp the logic's own delay.
        abc = "strash;dch;map;topo;buffer,-p,-N,8;upsize;dnsize"
        return [
            f"synth -top {top} -flatten -noabc -run :fine",
            "opt -fast -full; memory_map; techmap; opt -fast",
            "dfflibmap -liberty cells.lib",
            f"abc -liberty cells.lib -constr abc.constr -script +{abc}",
            "opt_clean -purge",
        ]

    def figures(self, cells: Mapping[str, int]) -> Figures:
        total: Figures = dict.fromkeys(("area_um2", "ff", "leakage_w", "latches"), 0)
        for cell, count in cells.items():
            if "DLATCH" in cell:  # which dfflibmap leaves as it is
                total["latches"] += count
            elif cell not in self._cells:
                raise InputError(f"{self.name} has no cell for Yosys's {cell}.")
            for figure, amount in self._cells.get(cell, {}).items():
                total[figure] += count * amount
        return total

    def timing(self) -> list[str]:
        return ["opt_clean -purge", "splitnets", "write_verilog -noattr -simple-lhs netlist.v"]

    def delays(self, top: str, folder: Path) -> Figures:
        """The period less the worst slack is the longest path, with its set-up time."""
        (folder / "timing.tcl").write_text(
            f"read_liberty cells.lib\nread_verilog netlist.v\nlink_design {top}\n"
            "set_cmd_units -time ns\n"
            f"create_clock -name clk -period {_PERIOD_NS} [get_ports -quiet clk]\n"
            "set_input_delay 0 -clock clk [all_inputs]\n"
            "set_output_delay 0 -clock clk [all_outputs]\n"
            "report_checks -digits 3\nexit\n"
        )
        command = [self._sta, "-no_splash", "-exit", "timing.tcl"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        slack = re.search(r"(-?[\d.]+)\s+slack", done.stdout)
        if not slack and "No paths found" not in done.stdout:
            raise InputError(f"OpenSTA failed on {top}:\n{first_errors(done.stdout + done.stderr)}")
        return {"delay_ns": round(_PERIOD_NS - float(slack[1]), 3)} if slack else {}


def _liberty_cells(text: str) -> dict[str, Figures]:
    """Each cell's area and leakage, and whether it is a flip-flop."""
    library, *groups = _CELL.split(text)
    prefix = re.search(r'leakage_power_unit\s*:\s*"?\d+([munpf])W', library)
    watts = _attribute("leakage_power_unit", library) / 1e3 ** (
        "munpf".index(prefix[1]) + 1 if prefix else 0
    )
    usual_leakage = _attribute("default_cell_leakage_power", library)
    return {
        name: {
            "area_um2": _attribute("area", group),
            "ff": int(bool(re.search(r"\bff\s*\(", group))),
            "leakage_w": _attribute("cell_leakage_power", group, usual_leakage) * watts,
        }
        for name, group in zip(groups[::2], groups[1::2], strict=True)
    }


def _weakest_buffer(text: str, path: StrPath) -> str:
    """The smallest cell whose one output is its one input."""
    _, *groups = _CELL.split(text)
    buffers = [
        (_attribute("area", group), name)
        for name, group in zip(groups[::2], groups[1::2], strict=True)
        if len(re.findall(r"\bpin\s*\(", group)) == 2
        and re.search(r'\bfunction\s*:\s*"\(?[A-Za-z]\w*\)?"', group)
        and not re.search(r"\bdont_use\s*:\s*\"?true", group)
    ]
    if not buffers:
        raise InputError(f"{path} has no buffer cell, which ABC needs.")
    return min(buffers)[1]


def _attribute(name: str, group: str, default: float = 0) -> float:
    found = re.search(rf'\b{name}\s*:\s*"?([-+\d.eE]+)', group)
    return float(found[1]) if found else default
