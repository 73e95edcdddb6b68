"""What RTL is mapped to, an FPGA family or a cell library: its commands and its figures."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from frodosim.characterize import yosys
from frodosim.characterize.liberty import read_library
from frodosim.errors import InputError, quoted
from frodosim.files import StrPath
from frodosim.files.arguments import as_path
from frodosim.rtl.tools import find_program, version_of

FAMILIES = {"xcup": "AMD UltraScale+", "xc7": "AMD 7 series", "ecp5": "Lattice ECP5"}

Figures = dict[str, float]
LibertyPaths = StrPath | list[StrPath] | tuple[StrPath, ...]

# What each cell takes. Distributed RAM and shift registers are made of LUTs.
_AMD_CELLS: dict[str, Figures] = {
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
_ECP5_CELLS: dict[str, Figures] = {
    "LUT4": {"lut": 1},
    "CCU2C": {"lut": 2},
    "TRELLIS_DPR16X4": {"lut": 6},
    "TRELLIS_FF": {"ff": 1},
    "MULT18X18D": {"dsp": 1},
    "DP16KD|PDPW16KD": {"bram": 1},
    "PFUMX|L6MUX21": {},
}


def liberty_paths(given: LibertyPaths) -> list[StrPath]:
    return [*given] if isinstance(given, list | tuple) else [as_path(given)]


class Fpga:
    """Yosys's own script for a family, with no pads."""

    maps_memories = True
    links: Sequence[Path] = ()

    def __init__(self, family: str) -> None:
        if family not in FAMILIES:
            raise InputError(f"unknown family {quoted(family)}. Use {', '.join(FAMILIES)}.")
        self.name = self.key = family
        self.tools = yosys.version()
        self.files: dict[str, str] = {}
        self._is_amd = family != "ecp5"

    def library(self) -> list[str]:
        return ["read_verilog -lib -specify +/xilinx/cells_sim.v"] if self._is_amd else []

    def synthesis(self, top: str) -> str:
        if not self._is_amd:
            return f"synth_lattice -family ecp5 -top {top} -nowidelut -run :check"
        return f"synth_xilinx -family {self.name} -top {top} -flatten -noiopad -noclkbuf -nowidelut"

    def mapping(self, top: str) -> list[str]:
        """Less the steps that only read files which a block has no use for."""
        synth = self.synthesis(top)
        if not self._is_amd:
            return ['setattr -set fsm_encoding "none" w:*', synth]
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

    def saving(self, top: str) -> list[str]:
        return [
            f"select {top}",
            "opt_clean -purge; rename -hide w:* x:* %d; rename -enumerate",
            "write_rtlil -selected mapped.il",
        ]

    def netlist(self, top: str, folder: Path) -> bytes:
        return (folder / "mapped.il").read_bytes()

    def figures(self, cells: Mapping[str, int]) -> Figures:
        known = _AMD_CELLS if self._is_amd else _ECP5_CELLS
        total: Figures = dict.fromkeys(("lut", "ff", "dsp", "bram", "latches"), 0)
        for cell, count in cells.items():
            takes = next((t for name, t in known.items() if re.fullmatch(name, cell)), None)
            if takes is None:
                raise InputError(f"Yosys left a cell {cell}, whose size is not known.")
            for resource, amount in takes.items():
                total[resource] += count * amount
        return total


class Liberty:
    """Yosys and ABC on a standard-cell library, for OpenSTA to time. A library has no RAMs."""

    maps_memories = False

    def __init__(self, paths: LibertyPaths, dont_use: Iterable[str] = ()) -> None:
        patterns = [dont_use] if isinstance(dont_use, str) else dont_use
        self.cells = read_library(liberty_paths(paths), patterns)
        self.name, self.links = self.cells.name, self.cells.files
        self.key = self.links[0].parent.name
        # ABC buffers what a flip-flop drives only if it is told of a cell that stands for one.
        self.files = {"abc.constr": f"set_driving_cell {self.cells.buffer}\nset_load 0\n"}
        self.sta = find_program("sta", "opensta")
        self.tools = f"{yosys.version()}; OpenSTA {version_of(self.sta, '-version')}"

    def library(self) -> list[str]:
        reads = [f"read_liberty -lib -ignore_miss_func {file.name}" for file in self.links]
        return ["libcache -enable -all; libcache -scl -disable", *reads]

    def mapping(self, top: str) -> list[str]:
        """It moves and recodes no register, so each flip-flop is a bit that the RTL names."""
        files = " ".join(f"-liberty {file.name}" for file in self.links)
        # Buffered and sized, or fan-out would swamp the logic's own delay.
        abc = "strash;&get,-n;&dch;&nf;&put;topo;buffer,-p,-c,-N,16;upsize,-c;dnsize,-c,-I,2"
        return [
            f"synth -top {top} -flatten -noabc -nofsm -nordff -noshare -run :fine",
            "opt -fast -full; memory_map; techmap; opt_expr; opt_merge; opt_dff; opt_clean",
            # ABC would not see a flip-flop's enable pin, and would leave its net unbuffered.
            "dffunmap",
            "rename -enumerate -pattern ff% t:$_DFF*",
            "json -o registers.json t:$_DFF* %co:+[Q]",
            "rename -hide w:* x:* %d a:keep %d",
            f"dfflibmap {files}",
            f"abc {files} -constr abc.constr -script +{abc}",
            "opt_clean -purge",
        ]

    def saving(self, top: str) -> list[str]:
        return [f"setattr -unset src {top}", f"json -o mapped.json {top}"]

    def netlist(self, top: str, folder: Path) -> bytes:
        """As JSON: the ports, the cells, and the register and bit that each flip-flop holds."""
        mapped, early = (
            json.loads((folder / f"{name}.json").read_text())["modules"].get(top, {})
            for name in ("mapped", "registers")
        )
        wires = {name: wire["bits"] for name, wire in early.get("netnames", {}).items()}
        held = {bit: (name, at) for name, bits in wires.items() for at, bit in enumerate(bits)}
        cells = {
            name: cell for name, cell in mapped["cells"].items() if cell["type"] != "$scopeinfo"
        }
        record = {
            "ports": {name: (p["direction"], p["bits"]) for name, p in mapped["ports"].items()},
            "cells": {name: (cell["type"], cell["connections"]) for name, cell in cells.items()},
            "outputs": {
                cell["type"]: [
                    pin for pin, way in cell["port_directions"].items() if way == "output"
                ]
                for cell in cells.values()
                if "port_directions" in cell
            },
            "registers": {
                name: held[cell["connections"]["Q"][0]]
                for name, cell in early.get("cells", {}).items()
            },
        }
        return json.dumps(record).encode()

    def figures(self, cells: Mapping[str, int]) -> Figures:
        total: Figures = dict.fromkeys(("area_um2", "ff", "leakage_w", "latches"), 0)
        for name, count in cells.items():
            if cell := self.cells.cells.get(name):
                total["area_um2"] += count * cell.area_um2
                total["leakage_w"] += count * cell.leakage_w
                total["ff"] += count * bool(cell.flip_flop)
                total["latches"] += count * cell.is_latch
            elif "DLATCH" in name:  # for which the library has no cell
                total["latches"] += count
            else:
                raise InputError(f"{self.name} has no cell for Yosys's {name}.")
        return total


Target = Fpga | Liberty
