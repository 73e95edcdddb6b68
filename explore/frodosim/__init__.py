"""A cycle-accurate simulator and design-space explorer for FrodoKEM hardware.

Names are imported on first use, so that a command pays only for what it runs.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from frodosim._moved import MOVED, Forwarder

if TYPE_CHECKING:
    from frodosim.design import Design as Design
    from frodosim.design import load_design as load_design
    from frodosim.errors import CheckError as CheckError
    from frodosim.errors import DesignError as DesignError
    from frodosim.errors import InputError as InputError
    from frodosim.errors import SimulationError as SimulationError
    from frodosim.explorer.sweeping import explore as explore
    from frodosim.explorer.sweeping import sweep as sweep
    from frodosim.simulation import checked as checked
    from frodosim.simulation.accelerator import Accelerator as Accelerator
    from frodosim.simulation.accelerator import Recording as Recording
    from frodosim.simulation.result import Result as Result
    from frodosim.vp import Peripheral as Peripheral

__version__ = "0.1.0"

# Each public name, and the module that defines it; None where the name is itself a module.
_EXPORTS: dict[str, str | None] = {
    "Accelerator": "simulation.accelerator",
    "CheckError": "errors",
    "Design": "design",
    "DesignError": "errors",
    "InputError": "errors",
    "Peripheral": "vp",
    "Recording": "simulation.accelerator",
    "Result": "simulation.result",
    "SimulationError": "errors",
    "costs": None,
    "equations": None,
    "explore": "explorer.sweeping",
    "kat": None,
    "load_design": "design",
    "regress": None,
    "rtl": None,
    "serve": None,
    "vp": None,
    "sweep": "explorer.sweeping",
}
__all__ = list(_EXPORTS)

sys.meta_path.insert(0, Forwarder())


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS and name not in MOVED:
        raise AttributeError(f"module 'frodosim' has no attribute {name!r}")
    home = _EXPORTS.get(name)
    module = import_module(f"frodosim.{home or name}")
    globals()[name] = value = getattr(module, name) if home else module
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
