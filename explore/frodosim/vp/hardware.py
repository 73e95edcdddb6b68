"""A design's RTL, as the library that the platform loads in place of the model."""

from collections.abc import Callable

from frodosim.design import Design
from frodosim.rtl import bus, verilator
from frodosim.rtl.sources import harness


def build_rtl(design: Design, announce: Callable[[str], object] = len) -> str:
    """The library's path. `announce` is told if it is not already in the cache."""
    return str(verilator.build_library(bus.bus_sources(design), bus.TOP, harness(), announce))
