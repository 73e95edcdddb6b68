"""Designs: their knobs, their files and their notes."""

from frodosim.design.design import Design, Note, load_design

__all__ = ["Design", "Note", "load_design"]
