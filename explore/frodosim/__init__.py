"""A cycle-accurate simulator and design-space explorer for FrodoKEM hardware.

Names are imported on first use, so that a command pays only for what it runs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from frodosim.accelerator import Accelerator as Accelerator
    from frodosim.accelerator import Recording as Recording
    from frodosim.design import Design as Design
    from frodosim.design import load_design as load_design
    from frodosim.errors import CheckError as CheckError
    from frodosim.errors import DesignError as DesignError
    from frodosim.errors import InputError as InputError
    from frodosim.errors import SimulationError as SimulationError
    from frodosim.explorer.sweeping import sweep as sweep
    from frodosim.result import Result as Result
    from frodosim.vp import Peripheral as Peripheral

__version__ = "0.1.0"

# Each public name, and the module that defines it; None where the name is itself a module.
_EXPORTS: dict[str, str | None] = {
    "Accelerator": "accelerator",
    "CheckError": "errors",
    "Design": "design",
    "DesignError": "errors",
    "InputError": "errors",
    "Peripheral": "vp",
    "Recording": "accelerator",
    "Result": "result",
    "SimulationError": "errors",
    "costs": None,
    "equations": None,
    "load_design": "design",
    "regress": None,
    "vp": None,
    "sweep": "explorer.sweeping",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'frodosim' has no attribute {name!r}")
    home = _EXPORTS[name]
    module = import_module(f"frodosim.{home or name}")
    globals()[name] = value = getattr(module, name) if home else module
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
