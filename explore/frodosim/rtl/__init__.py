"""The reference RTL: the designs that it builds, its files, and lock-step."""

import sys
from importlib import import_module
from typing import Any

from frodosim.design.buildable import is_buildable, nearest_buildable, obstacles, refusal
from frodosim.rtl.checking import lockstep
from frodosim.rtl.export import write_rtl
from frodosim.rtl.suite import lockstep_suite

__all__ = [
    "is_buildable",
    "lockstep",
    "lockstep_suite",
    "nearest_buildable",
    "obstacles",
    "refusal",
    "write_rtl",
]

# The address that pickles of the second release name.
sys.modules["frodosim.rtl.buildable"] = sys.modules[obstacles.__module__]


def __getattr__(name: str) -> Any:
    """The manual gives these three this address, though they are of the layer above."""
    if name in ("characterize", "synthesise", "synthesise_whole"):
        return getattr(import_module("frodosim.characterize"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
