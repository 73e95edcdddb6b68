"""Keeps each module that has moved importable at its released address, as stored pickles need."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "accelerator": "simulation.accelerator",
    "arguments": "files.arguments",
    "checked": "simulation.checked",
    "commands": "cli",
    "comparison": "explorer.comparison",
    "configs": "files.configs",
    "design_files": "design.design_files",
    "drbg": "simulation.drbg",
    "formula": "files.formula",
    "golden": "traces.golden",
    "knobs": "design.knobs",
    "names": "design.names",
    "plotting": "files.plotting",
    "progress": "files.progress",
    "published": "papers.published",
    "reproduce": "papers.reproduce",
    "result": "simulation.result",
    "studies": "papers.studies",
    "tables": "files.tables",
    "transfer": "simulation.transfer",
    "trial": "simulation.trial",
}


def _new_address(name: str) -> str | None:
    package, *path = name.split(".")
    if package == "frodosim" and path and path[0] in MOVED:
        return ".".join([package, MOVED[path[0]], *path[1:]])
    return None


class Forwarder:
    """A finder and loader that gives the very module at the new address, not a second copy."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if _new_address(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(str(_new_address(module.__name__)))
