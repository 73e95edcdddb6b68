"""Area, clock, power and energy of a design in a technology, and how far each can be trusted."""

from typing import TYPE_CHECKING

import lazy_loader

from frodosim.costs.cost import Block, Cost
from frodosim.costs.energy import ENERGY_SCALE, BlockEnergy, Energy, activity
from frodosim.costs.estimation import estimate
from frodosim.costs.technology import Technology
from frodosim.costs.technology_file import devices, load_technology, technology_names
from frodosim.costs.unpriced import assumptions

if TYPE_CHECKING:
    from frodosim.costs.steps import sensitivity
    from frodosim.costs.system import system_cost

__all__ = [
    "ENERGY_SCALE",
    "Block",
    "BlockEnergy",
    "Cost",
    "Energy",
    "Technology",
    "activity",
    "assumptions",
    "devices",
    "estimate",
    "load_technology",
    "sensitivity",
    "system_cost",
    "technology_names",
]

_LATE = {"steps": ["sensitivity"], "system": ["system_cost"]}  # so that `run` starts sooner
__getattr__ = lazy_loader.attach(__name__, submod_attrs=_LATE)[0]
