"""The RTL as synthesis reads it: the files that a module needs, and a digest of them."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import NamedTuple

from frodosim.rtl.sources import Texts

RAM = "frodo_ram_"  # how the names of the RAMs' modules begin

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DECLARATION = re.compile(
    r"\bfunction\b.*?\bendfunction\b|\b(?:typedef|localparam)\b(?:\{[^}]*\}|[^;])*;", re.DOTALL
)


class Module(NamedTuple):
    name: str
    parameters: Mapping[str, int]


def files_of(module: str, sources: Texts) -> Texts:
    """Its file and all that this names, in the order of reading, with no comments or indents.

    Each of `sources` holds one module, package or set of macros, and is named for it.
    """
    paths = {PurePath(path).stem: path for path in sources}
    code, unread = {}, {module}
    while unread:
        stem = unread.pop()
        lines = (
            " ".join(line.split()) for line in _COMMENT.sub("", sources[paths[stem]]).split("\n")
        )
        code[stem] = "".join(f"{line}\n" for line in lines if line)
        unread |= (paths.keys() & _words(code[stem])) - code.keys()
    return {PurePath(path).name: code[stem] for stem, path in paths.items() if stem in code}


def elaboration(module: Module, sources: Texts) -> tuple[list[str], Texts]:
    """The Yosys commands that make the module the top, and the files that they read.

    They go through an instance, since `hierarchy -chparam` fails on some modules in Yosys 0.70.
    """
    values = ", ".join(f".{name}({value})" for name, value in module.parameters.items())
    instance = f"module instance_of; {module.name} #({values}) it (); endmodule\n"
    files = files_of(module.name, sources) | {"instance_of.sv": instance}
    script = [
        f"read_verilog -sv -defer {' '.join(name for name in files if not name.endswith('h'))}",
        "hierarchy -check -top instance_of",
        "delete instance_of",
        "hierarchy -auto-top",
        f"rename -top {module.name}",
    ]
    return script, files


def digest(module: str, sources: Texts) -> str:
    """Of the module's code, its children's, and as much of a package as they use."""
    files = files_of(module, sources)
    parts = [text for name, text in files.items() if not name.endswith("_pkg.sv")]
    packages = "".join(text for name, text in files.items() if name.endswith("_pkg.sv"))
    unused, named = _DECLARATION.findall(packages), _words("".join(parts))
    while used := [text for text in unused if named.intersection(_declared(text))]:
        unused = [text for text in unused if text not in used]
        parts, named = parts + used, _words("".join(used))
    return hashlib.sha256("".join("".join(sorted(parts)).split()).encode()).hexdigest()[:12]


def _declared(declaration: str) -> Iterable[str]:
    if declaration.startswith("function"):
        return re.findall(r"(\w+)\s*\(", declaration)[:1]
    if declaration.startswith("typedef") and "enum" not in declaration:
        return re.findall(r"(\w+)\s*;$", declaration)
    ends = "[=,};]" if declaration.startswith("typedef") else "="
    return re.findall(rf"\b([A-Za-z_]\w*)\s*{ends}", declaration)


def _words(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))
