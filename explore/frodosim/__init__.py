"""A cycle-accurate simulator and design-space explorer for FrodoKEM hardware.

Names are imported on first use, so that a command pays only for what it runs.
"""

import sys
from typing import TYPE_CHECKING

import lazy_loader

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

_LAYERS = ["costs", "equations", "kat", "regress", "rtl", "serve", "vp"]
_NAMES = {
    "design": ["Design", "load_design"],
    "errors": ["CheckError", "DesignError", "InputError", "SimulationError"],
    "explorer.sweeping": ["explore", "sweep"],
    "simulation.accelerator": ["Accelerator", "Recording"],
    "simulation.result": ["Result"],
    "vp": ["Peripheral"],
}
sys.meta_path.insert(0, Forwarder())
__getattr__ = lazy_loader.attach(__name__, [*_LAYERS, *MOVED], _NAMES)[0]
_, __dir__, __all__ = lazy_loader.attach(__name__, _LAYERS, _NAMES)
