"""The energy that a mapped netlist's logic takes in a real operation, from its toggles.

Verilator runs the RTL, and gives every register, RAM output and input in pairs of consecutive
cycles, spread over the operation. The gates are evaluated on all those pairs at once, with no
delays and so no glitches. Each toggle costs what the library says.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from frodosim.characterize.gates import HIGH, Bit, Gate, Netlist
from frodosim.characterize.liberty import Cell, Library
from frodosim.characterize.liberty_syntax import evaluate
from frodosim.design import Design
from frodosim.errors import CheckError
from frodosim.rtl import verilator
from frodosim.rtl.sources import dataflow_of, design_sources
from frodosim.simulation.trial import Trial

# Allowances for what only a layout has. They are assumed, not measured.
WIRES = 1.0  # a net's wire, as a share of its pins' capacitance
CLOCK_TREE = 0.5  # the clock's buffers, as a share of charging its pins and wires

PAIRS = 2048

# Steps of the golden ratio spread the pairs evenly, and keep time with no loop of the design's.
_PROBE = """
  int probe_file;
  longint probe_below;
  logic [31:0] probe_phase = 0;
  logic probe_second = 0;
  wire probe_first = {busy} && !{reset} && 64'(probe_phase) < probe_below;
  string probe_path;
  initial begin
    if ($value$plusargs("probe=%s", probe_path) && $value$plusargs("probe_share=%d", probe_below))
      probe_file = $fopen(probe_path, "w");
  end
  always @(posedge {clock}) begin
    probe_phase <= probe_phase + 32'h9e3779b9;
    probe_second <= probe_first;
    if (probe_first || probe_second) begin
      $fwrite(probe_file, "%b%b", probe_first, probe_second);
      {writes}
      $fwrite(probe_file, "\\n");
    end
  end
  final $fclose(probe_file);
endmodule
"""

Words = NDArray[np.uint64]
Samples = Mapping[str, NDArray[np.uint8]]  # by signal: [first or second cycle, pair, bit]


class Draw(NamedTuple):
    """A block's dynamic energy in the mean cycle of an operation."""

    data_pj: float
    clock_pj: float  # which it takes in every cycle, as no clock is gated


def sample(netlist: Netlist, design: Design, trial: Trial) -> Samples:
    """Runs the design's testbench, with a probe in its top module."""
    held = (gate.holds for gate in netlist.gates if gate.holds)
    signals = sorted({bit.signal for bit in (*held, *netlist.inputs, *netlist.ram_outputs)})
    writes = "\n".join(f'$fwrite(probe_file, " %b", {signal});' for signal in signals)
    ports = {bit.signal.partition("_")[0]: bit.signal for bit in netlist.inputs | netlist.outputs}
    reset = ports.get("reset") or ports["rst"]  # before it, a state may be one that is undefined
    probe = _PROBE.format(busy=ports["busy"], reset=reset, clock=ports["clk"], writes=writes)
    sources, dataflow = design_sources(design), dataflow_of(design)
    top = f"{dataflow.top}.sv"
    sources[top] = sources[top].rpartition("endmodule")[0] + probe
    program = verilator.build(sources, testbench=dataflow.testbench)
    with NamedTemporaryFile(prefix="frodosim-") as file:
        share = (PAIRS << 32) // trial.result.cycles
        run = verilator.Run(program, trial, f"+probe={file.name}", f"+probe_share={share}")
        run.without_log()
        if run.failure:
            raise CheckError(f"the RTL's testbench says: {run.failure}")
        rows = [line.split() for line in file]
    firsts = np.flatnonzero([row[0].startswith(b"1") for row in rows[:-1]])

    def bits(column: Sequence[bytes]) -> NDArray[np.uint8]:
        digits = np.frombuffer(b"".join(column), np.uint8).reshape(len(column), -1)
        return digits[[firsts, firsts + 1], ::-1] & np.uint8(1)

    return dict(zip(signals, map(bits, list(zip(*rows, strict=True))[1:]), strict=True))


def draws(netlist: Netlist, library: Library, samples: Samples) -> dict[str, Draw]:
    """By block."""
    toggles = _toggles(netlist, library, samples)
    wired = 1 + WIRES
    loads_pf = np.zeros(netlist.nets)
    kinds = _grouped(((gate.block, gate.cell), gate) for gate in netlist.gates)
    for (_, name), gates in kinds.items():
        for pin, figures in library.cells[name].inputs.items():
            np.add.at(loads_pf, _nets(gates, pin), wired * figures.pf)

    data_pj: dict[str, float] = defaultdict(float)
    clock_pj: dict[str, float] = defaultdict(float)
    for (block, name), gates in kinds.items():
        cell = library.cells[name]
        for pin, (pf, inside_pj) in cell.inputs.items():
            charging_pj = wired * pf * library.volts**2 / 2
            if cell.flip_flop and pin == cell.flip_flop.clocked_on.strip("()"):
                clock_pj[block] += 2 * len(gates) * (inside_pj + (1 + CLOCK_TREE) * charging_pj)
            else:
                data_pj[block] += toggles[_nets(gates, pin)].sum() * (inside_pj + charging_pj)
        for pin, output in cell.outputs.items():
            nets = _nets([gate for gate in gates if pin in gate.pins], pin)
            each_pj = np.interp(loads_pf[nets], output.loads_pf, output.pj)
            data_pj[block] += float(toggles[nets] @ each_pj)
    return {block: Draw(float(pj), clock_pj[block]) for block, pj in sorted(data_pj.items())}


def _toggles(netlist: Netlist, library: Library, samples: Samples) -> NDArray[np.float64]:
    """Each net's, in the mean cycle."""
    pairs = next(iter(samples.values())).shape[1]
    packed = {signal: _packed(bits) for signal, bits in samples.items()}
    every = _packed(np.ones((2, pairs, 1), np.uint8))[0]
    values: Words = np.zeros((netlist.nets, *every.shape), np.uint64)
    values[HIGH] = every

    def of(bits: Iterable[Bit | None]) -> Words:
        return np.array([packed[bit.signal][bit.position] for bit in bits if bit])

    def function(text: str, pins: Mapping[str, Words]) -> Any:
        return evaluate(text, {"0": np.uint64(0), "1": every, **pins}) & every

    def inputs(cell: Cell, gates: Sequence[Gate]) -> dict[str, Words]:
        return {pin: values[_nets(gates, pin)] for pin in cell.inputs}

    def drive(cell: Cell, gates: Sequence[Gate], pins: Mapping[str, Words]) -> None:
        for pin, output in cell.outputs.items():
            used = np.array([pin in gate.pins for gate in gates])
            value = np.broadcast_to(function(output.function, pins), (len(gates), *every.shape))
            values[[gate.pins[pin] for gate in gates if pin in gate.pins]] = value[used]

    for bit, net in (netlist.inputs | netlist.ram_outputs).items():
        values[net] = packed[bit.signal][bit.position]
    states = []
    for name, gates in _grouped((g.cell, g) for g in netlist.gates if g.holds).items():
        cell = library.cells[name]
        ff = cell.flip_flop
        assert ff
        # It may store the inverse of the register's bit.
        state = function(ff.next_state, dict.fromkeys(cell.inputs, of(g.holds for g in gates)))
        drive(cell, gates, {ff.state: state, ff.inverse: ~state})
        states.append((cell, gates, ff.next_state, state))
    for name, gates in _in_order(netlist, library):
        drive(library.cells[name], gates, inputs(library.cells[name], gates))

    for cell, gates, next_state, state in states:
        wrong = (function(next_state, inputs(cell, gates))[:, 0] ^ state[:, 1]).any(axis=1)
        if wrong.any():
            signals = sorted(
                {g.holds.signal for g, w in zip(gates, wrong, strict=True) if w and g.holds}
            )
            raise CheckError(f"the gates and the RTL disagree on {', '.join(signals)}.")
    counts: NDArray[np.float64] = np.bitwise_count(values[:, 0] ^ values[:, 1]).sum(1) / pairs
    return counts


def _in_order(netlist: Netlist, library: Library) -> Iterator[tuple[str, list[Gate]]]:
    """The logic, in groups of one cell that need only the groups before."""
    logic = [gate for gate in netlist.gates if not gate.holds]
    drivers = {
        gate.pins.get(pin): number
        for number, gate in enumerate(logic)
        for pin in library.cells[gate.cell].outputs
    }
    order = TopologicalSorter(
        {
            n: {drivers.get(net, n) for net in gate.pins.values()} - {n}
            for n, gate in enumerate(logic)
        }
    )
    order.prepare()
    while ready := order.get_ready():
        yield from _grouped((logic[n].cell, logic[n]) for n in ready).items()
        order.done(*ready)


def _packed(bits: NDArray[np.uint8]) -> Words:
    """As [bit, cycle, word], with a pair in each bit of a word."""
    padded = np.pad(bits.transpose(2, 0, 1), ((0, 0), (0, 0), (0, -bits.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=2)).view(np.uint64)


def _nets(gates: Sequence[Gate], pin: str) -> NDArray[np.intp]:
    return np.array([gate.pins[pin] for gate in gates], np.intp)


def _grouped(keyed: Iterable[tuple[Any, Gate]]) -> dict[Any, list[Gate]]:
    groups = defaultdict(list)
    for key, gate in keyed:
        groups[key].append(gate)
    return groups
