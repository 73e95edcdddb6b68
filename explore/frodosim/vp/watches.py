"""Memory whose accesses pause a run, for a debugger or for the driver checks."""

from typing import NamedTuple


class Watch(NamedTuple):
    address: int
    size: int
    reads: bool = False
    writes: bool = False
    dma: bool = False  # the DMA's accesses count, as well as the CPU's


class Hit(NamedTuple):
    watch: Watch
    address: int
    write: bool
