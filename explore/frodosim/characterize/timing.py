"""The longest paths of mapped RTL: by OpenSTA on a cell library, or by Yosys on an AMD FPGA."""

import gzip
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from frodosim.characterize import yosys
from frodosim.characterize.gates import HIGH, LOW, Bit, Netlist
from frodosim.characterize.liberty import Library
from frodosim.characterize.mapper import Keep, Mapper
from frodosim.characterize.modules import Module
from frodosim.characterize.targets import Figures, Liberty
from frodosim.errors import InputError
from frodosim.files import write_own
from frodosim.rtl.tools import cache_path, first_errors

_FAN_OUT = 8
_PERIOD_NS = 100  # any will do: a path's delay, with its set-up time, is this less its slack
_COMMANDS = f"""
read_verilog netlist.v
link_design netlist
set_cmd_units -time ns
create_clock -name clk -period {_PERIOD_NS} [get_ports clk]
set_input_delay 0 -clock clk [get_ports -quiet i*]
set_output_delay 0 -clock clk [get_ports -quiet o*]
set file [open paths w]
foreach path [find_timing_paths -group_count 10000000 -endpoint_count 1] {{
  set start [get_full_name [get_property $path startpoint]]
  puts $file "$start [get_full_name [[$path vertex] pin]] [$path slack]"
}}
puts $file end
close $file
"""


class TimedPath(NamedTuple):
    """From one register, RAM pin or port to another, as the RTL names them."""

    start: str
    end: str
    delay_ns: float


def distinct(paths: Iterable[TimedPath]) -> list[TimedPath]:
    """Longest first, and one for all that differ only in a bit, a lane or a bank."""
    worst: dict[str, TimedPath] = {}
    for path in sorted(paths, key=lambda path: (-path.delay_ns, path)):
        worst.setdefault(re.sub(r"\[\d+\]", "", f"{path.start} {path.end}"), path)
    return list(worst.values())


def delay(mapper: Mapper, module: Module) -> Figures:
    """Of a module on its own: from an input or a register to the next."""
    if isinstance(mapper.target, Liberty):
        paths = longest_paths(mapper, module)
        return {"delay_ns": paths[0].delay_ns} if paths else {}
    netlists = {each.stem: each for each in mapper.netlists(module)}
    script = [*mapper.target.library(), *(f"read_rtlil {name}" for name in netlists)]
    script += ["flatten", f"hierarchy -top {module.name}", "tee -q -o timing sta"]
    record = cache_path("yosys", script).with_suffix(".txt")
    if not record.exists():
        files = {name: gzip.decompress(p.read_bytes()).decode() for name, p in netlists.items()}
        with yosys.run(module.name, script, files) as folder:
            write_own(record, (folder / "timing").read_text())
    latest = re.search(r"Latest arrival time in .* is (\d+)", record.read_text())
    return {"delay_ns": int(latest[1]) / 1000} if latest else {}


def longest_paths(mapper: Mapper, module: Module, keep: Keep = Keep.MARKED) -> list[TimedPath]:
    """The worst distinct paths on a cell library. A RAM is timed as a flip-flop on each pin."""
    target = mapper.target
    assert isinstance(target, Liberty)
    netlists = [each.name for each in mapper.netlists(module, keep)]
    record = cache_path("opensta", _COMMANDS, _FAN_OUT, netlists).with_suffix(".json")
    if not record.exists():
        if mapper.total(module, keep).get("latches"):
            raise InputError(f"{module.name} has a latch, so it cannot be timed.")
        paths = _run_opensta(Netlist(mapper, module, keep), target)
        write_own(record, json.dumps(distinct(paths)))
    return [TimedPath(*path) for path in json.loads(record.read_text())]


def _run_opensta(netlist: Netlist, target: Liberty) -> Iterator[TimedPath]:
    verilog, names = _as_verilog(netlist, target.cells)
    with TemporaryDirectory(prefix="frodosim-") as name:
        folder = Path(name)
        for file in target.links:
            (folder / file.name).symlink_to(file)
        reads = "".join(f"read_liberty {file.name}\n" for file in target.links)
        (folder / "netlist.v").write_text(verilog)
        (folder / "timing.tcl").write_text(reads + _COMMANDS)
        command = [target.sta, "-no_init", "-no_splash", "-exit", "timing.tcl"]
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        said, report = done.stdout + done.stderr, folder / "paths"
        lines = report.read_text().splitlines() if report.exists() else []
    if lines[-1:] != ["end"] or "Error" in said or "black box" in said:
        raise InputError(f"OpenSTA failed:\n{first_errors(said)}")
    for start, end, slack in map(str.split, lines[:-1]):
        source, sink = (names[pin.partition("/")[0]] for pin in (start, end))
        yield TimedPath(source, sink, round(_PERIOD_NS - float(slack) * 1e9, 3))


def _as_verilog(netlist: Netlist, library: Library) -> tuple[str, dict[str, str]]:
    """With one ideal clock. It also gives the RTL's name for each flip-flop and port."""
    ports, body, names = ["input clk"], list[str](), {}
    wires = {net: f"n{net}" for net in range(netlist.nets)} | {LOW: "1'b0", HIGH: "1'b1"}
    ends = (netlist.inputs, netlist.outputs, netlist.ram_inputs, netlist.ram_outputs)
    bits = [*(bit for each in ends for bit in each), *(g.holds for g in netlist.gates if g.holds)]
    vectors = {bit.signal for bit in bits if bit.position}

    def named(name: str, bit: Bit) -> str:
        names[name] = f"{bit.signal}[{bit.position}]" if bit.signal in vectors else bit.signal
        return name

    def add(cell: str, pins: dict[str, int], holds: Bit | None) -> None:
        wired = {pin: wires[net] for pin, net in pins.items()}
        if flip_flop := library.cells[cell].flip_flop:
            wired[flip_flop.clocked_on.strip("()")] = "clk"
        name = named(f"g{len(body)}", holds) if holds else f"g{len(body)}"
        body.append(f"{cell} {name} ({', '.join(f'.{p}({w})' for p, w in wired.items())});")

    for bit, net in netlist.inputs.items():
        wires[net] = named(f"i{net}", bit)
        ports.append(f"input {wires[net]}")
    for bit, net in netlist.outputs.items():
        if wires[net].startswith("n"):  # and so is no constant, input, or copy of an output
            wires[net] = named(f"o{net}", bit)
            ports.append(f"output {wires[net]}")
    for gate in netlist.gates:
        add(gate.cell, gate.pins, gate.holds)
    cell, data, out = _plain_flip_flop(library)
    buffer = library.cells[library.buffer]
    (buffer_in,), (buffer_out,) = buffer.inputs, buffer.outputs

    def feed(net: int, pins: list[Bit]) -> None:
        """ABC sees no RAM pin's load, so pins that share a net get their own tree of buffers."""
        if len(pins) == 1:
            add(cell, {data: net}, pins[0])
            return
        buffered = len(wires)
        wires[buffered] = f"n{buffered}"
        add(library.buffer, {buffer_in: net, buffer_out: buffered}, None)
        for first in range(min(_FAN_OUT, len(pins))):
            feed(buffered, pins[first::_FAN_OUT])

    sharing = defaultdict(list)
    for bit, net in netlist.ram_inputs.items():
        sharing[net].append(bit)
    for net, pins in sharing.items():
        feed(net, pins)
    for bit, net in netlist.ram_outputs.items():
        add(cell, {out: net}, bit)
    head = f"module netlist ({', '.join(port.split()[1] for port in ports)});"
    return "\n".join([head, *(f"{port};" for port in ports), *body, "endmodule\n"]), names


def _plain_flip_flop(library: Library) -> tuple[str, str, str]:
    """The smallest that takes one input on a rising edge: its name, that pin and its output."""
    plain = [
        (len(cell.inputs), cell.area_um2, name, data, next(iter(cell.outputs)))
        for name, cell in library.cells.items()
        if (ff := cell.flip_flop) and ff.clocked_on.strip("()") in cell.inputs
        if (data := ff.next_state.strip("!'() ")) in cell.inputs
    ]
    return min(plain)[2:]
