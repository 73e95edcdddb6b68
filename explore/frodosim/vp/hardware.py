"""A design's RTL, as the library that the platform loads in place of the model."""

from collections.abc import Callable

from frodosim.design import Design


def build_rtl(design: Design, announce: Callable[[str], object] = len) -> str:
    """The library's path. `announce` is told if it is not already in the cache."""
    from frodosim.rtl import bus, sources, verilator  # slow to import, and few runs need them

    library = verilator.build_library(bus.bus_sources(design), bus.TOP, sources.harness(), announce)
    return str(library)
