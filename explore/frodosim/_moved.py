"""Keeps released names working: modules that have moved, and arguments that were renamed."""

import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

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


def renamed(**names: str) -> Callable[[Function], Function]:
    """Lets a function take a keyword under its released name too: `@renamed(old="new")`."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def call(*args: Any, **keywords: Any) -> Any:
            return function(*args, **{names.get(key, key): v for key, v in keywords.items()})

        return cast(Function, call)

    return decorate
