"""Designs: their knobs, their files and their notes."""

from frodosim._core import ASSUMPTIONS
from frodosim.design.design import DEFAULT_SET, Design, Note, load_design

__all__ = ["ASSUMPTIONS", "DEFAULT_SET", "Design", "Note", "load_design"]
