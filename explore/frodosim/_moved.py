"""Keeps each module that has moved importable at its released address, as stored pickles need."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each layer, and the modules that it took in from the top of the package.
_LAYERS = {
    "design": ["design_files", "knobs", "names"],
    "explorer": ["comparison"],
    "files": ["arguments", "configs", "formula", "plotting", "progress", "tables"],
    "papers": ["published", "reproduce", "studies"],
    "simulation": ["accelerator", "checked", "drbg", "result", "transfer", "trial"],
    "traces": ["golden"],
}
MOVED = {name: f"{layer}.{name}" for layer, names in _LAYERS.items() for name in names}
MOVED["commands"] = "cli"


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
