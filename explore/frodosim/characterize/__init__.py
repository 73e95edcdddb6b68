"""Runs open synthesis tools on the reference RTL, and makes technologies of what they measure."""

from frodosim.characterize.characterisation import characterize
from frodosim.characterize.energy import measure_energy
from frodosim.characterize.synthesis import synthesise
from frodosim.characterize.whole import synthesise_whole

__all__ = ["characterize", "measure_energy", "synthesise", "synthesise_whole"]
