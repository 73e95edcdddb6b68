"""Area, clock and power of a design in a technology, each with how far it can be trusted."""

from frodosim.costs.cost import Block, Cost
from frodosim.costs.estimation import estimate
from frodosim.costs.technology import Technology
from frodosim.costs.technology_file import load_technology, technology_names
from frodosim.costs.unpriced import assumptions

__all__ = [
    "Block",
    "Cost",
    "Technology",
    "assumptions",
    "estimate",
    "load_technology",
    "technology_names",
]
