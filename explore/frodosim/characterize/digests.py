"""Digests of the reference RTL's blocks, by which a measurement says what it measured."""

import re

from frodosim.characterize.gates import GLUE
from frodosim.characterize.modules import digest, files_of
from frodosim.rtl.sources import DATAFLOWS, bundled

WHOLE = "whole"


def block_digests(dataflow: str = "rows") -> dict[str, str]:
    """By instance in the top module, with "top" for its own logic and "whole" for everything."""
    sources, top = bundled(dataflow, testbench=False), DATAFLOWS[dataflow].top
    files = files_of(top, sources)
    own = f"{top}.sv"
    modules = "|".join(name.partition(".")[0] for name in files if name != own)
    instances = re.findall(rf"(?m)^({modules}) (?:#\([^;]*?\) )?(\w+) \(", files[own])
    blocks = {instance: digest(module, sources) for module, instance in instances}
    return blocks | {GLUE: digest(top, {own: files[own]}), WHOLE: digest(top, sources)}
