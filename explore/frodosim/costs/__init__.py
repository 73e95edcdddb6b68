"""Area, clock, power and energy of a design in a technology, and how far each can be trusted."""

from importlib import import_module
from typing import Any

from frodosim.costs.cost import Block, Cost
from frodosim.costs.energy import BlockEnergy, Energy, activity
from frodosim.costs.estimation import devices, estimate, load_technology, own_rtl, system_cost
from frodosim.costs.technology import Technology
from frodosim.costs.technology_file import technology_names
from frodosim.costs.unpriced import assumptions

__all__ = [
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
    "own_rtl",
    "system_cost",
    "technology_names",
]


def __getattr__(name: str) -> Any:
    """The manual gives `sensitivity` this address, though it is of a layer above."""
    if name == "sensitivity":
        return import_module("frodosim.explorer.sensitivity").sensitivity
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
