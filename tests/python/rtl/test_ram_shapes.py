"""The RAMs that the RTL elaborates are those that `Hardware` gives the bill and the logs."""

from collections import Counter

import pytest
from pyslang.ast import Compilation, InstanceSymbol
from pyslang.syntax import SyntaxTree

from frodosim import load_design
from frodosim.rtl import nearest_buildable, sources
from frodosim.rtl.drawing import draw_design

# Reads, writes, and accesses of either kind in a cycle. The second port of the third only reads.
PORTS = {
    "frodo_ram_single_port": (1, 1, 1),
    "frodo_ram_dual_port": (1, 1, 2),
    "frodo_ram_true_dual_port": (2, 1, 2),
    "frodo_ram_small": (1, 1, 2),
}
DESIGNS = [
    *map(load_design, ("ref-t16", "array-t64")),
    nearest_buildable(load_design("fast-t64")),
    load_design("array-t32", {"matrix.lanes": 8, "supports.parameter_sets": "FrodoKEM-976-AES"}),
    *map(draw_design, range(4)),
]


def elaborated(design):
    compilation, found = Compilation(), Counter()
    for path, text in sources.design_sources(design).items():
        if path in sources.bundled(design["matrix.dataflow"], testbench=False):
            compilation.addSyntaxTree(SyntaxTree.fromText(text))

    def note(symbol):
        if isinstance(symbol, InstanceSymbol) and symbol.definition.name in PORTS:
            given = {each.name: int(each.value.value) for each in symbol.body.parameters}
            shape = given["WIDTH"], given["DEPTH"], given.get("STROBES", 1)
            found[*shape, *PORTS[symbol.definition.name]] += 1

    top = sources.dataflow_of(design).top
    next(each for each in compilation.getRoot().topInstances if each.name == top).visit(note)
    return found


@pytest.mark.parametrize("design", DESIGNS, ids=range(len(DESIGNS)))
def test_the_rtl_builds_the_rams_that_hardware_lists(design):
    listed = Counter()
    for each in design.hardware.memories:
        shape = each.width_bits // each.banks, each.built_depth, each.strobes
        listed[*shape, each.read_ports, each.write_ports, each.ports] += each.banks
    assert elaborated(design) == listed
