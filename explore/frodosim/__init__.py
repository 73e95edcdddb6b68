"""A cycle-accurate simulator and design-space explorer for FrodoKEM hardware."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from frodosim import checked
from frodosim.design import Design, load_design
from frodosim.errors import CheckError, DesignError, InputError, SimulationError
from frodosim.files import overwriting
from frodosim.simulation.accelerator import Accelerator, Recording
from frodosim.simulation.result import Result

__version__ = "0.2.0"

__all__ = [
    "Accelerator",
    "CheckError",
    "Design",
    "DesignError",
    "InputError",
    "Peripheral",
    "Recording",
    "Result",
    "SimulationError",
    "checked",
    "costs",
    "equations",
    "explore",
    "kat",
    "load_design",
    "overwriting",
    "regress",
    "rtl",
    "search",
    "serve",
    "sweep",
    "vp",
]

# The addresses that pickles of the first release name.
sys.modules["frodosim.accelerator"] = sys.modules[Accelerator.__module__]
sys.modules["frodosim.result"] = sys.modules[Result.__module__]

# Every command imports this file, so the upper layers, and pandas with them, load on first use.
if TYPE_CHECKING:
    from frodosim import costs, equations, kat, regress, rtl, serve, vp
    from frodosim.explorer.searching import search
    from frodosim.explorer.sweeping import explore, sweep
    from frodosim.vp import Peripheral
else:
    _HOMES = {
        "explore": "explorer.sweeping",
        "sweep": "explorer.sweeping",
        "search": "explorer.searching",
        "Peripheral": "vp",
    }

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(import_module(f"frodosim.{_HOMES[name]}"), name)
        if name in __all__:
            return import_module(f"frodosim.{name}")
        raise AttributeError(f"module 'frodosim' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
