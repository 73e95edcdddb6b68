"""Area, clock, power and energy of a design in a technology, and how far each can be trusted."""

from frodosim.costs.cost import Block, Cost
from frodosim.costs.energy import ENERGY_SCALE, BlockEnergy, Energy, activity
from frodosim.costs.estimation import estimate
from frodosim.costs.steps import sensitivity
from frodosim.costs.system import system_cost
from frodosim.costs.technology import Technology
from frodosim.costs.technology_file import devices, load_technology, technology_names
from frodosim.costs.unpriced import assumptions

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
