"""Runs open synthesis tools on the reference RTL, and makes technologies of what they measure."""

from frodosim.characterize.characterisation import characterize
from frodosim.characterize.synthesis import synthesise
from frodosim.characterize.whole import synthesise_whole

__all__ = ["characterize", "synthesise", "synthesise_whole"]
