"""The reference RTL: the designs that it builds, its files, lock-step and synthesis."""

from importlib import import_module
from typing import TYPE_CHECKING

from frodosim.rtl.buildable import is_buildable, nearest_buildable, obstacles, refusal

if TYPE_CHECKING:
    from frodosim.rtl.characterisation import characterize
    from frodosim.rtl.checking import lockstep
    from frodosim.rtl.sources import write_rtl
    from frodosim.rtl.synthesis import synthesise

__all__ = [
    "characterize",
    "is_buildable",
    "lockstep",
    "nearest_buildable",
    "obstacles",
    "refusal",
    "synthesise",
    "write_rtl",
]

# Imported on first use: every `frodosim run` asks what is buildable, and needs none of these.
_MODULES = {
    "characterize": "characterisation",
    "lockstep": "checking",
    "synthesise": "synthesis",
    "write_rtl": "sources",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
