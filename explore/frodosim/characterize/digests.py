"""Digests of the reference RTL's blocks, by which a measurement says what it measured."""

import re

from frodosim.characterize.gates import GLUE
from frodosim.characterize.modules import digest, files_of
from frodosim.rtl.sources import TOP, bundled

WHOLE = "whole"


def block_digests() -> dict[str, str]:
    """By instance in the top module, with "top" for its own logic and "whole" for everything."""
    sources = bundled(testbench=False)
    files = files_of(TOP, sources)
    own = f"{TOP}.sv"
    modules = "|".join(name.partition(".")[0] for name in files if name != own)
    instances = re.findall(rf"(?m)^({modules}) (?:#\([^;]*?\) )?(\w+) \(", files[own])
    blocks = {instance: digest(module, sources) for module, instance in instances}
    return blocks | {GLUE: digest(TOP, {own: files[own]}), WHOLE: digest(TOP, sources)}
