"""The virtual prototype's boards and CPUs."""

from collections.abc import Sequence

from frodosim._core.model import Design
from frodosim._core.system import Platform

def device_kinds() -> dict[str, tuple[int, str, int, list[tuple[str, int, str]]]]:
    """As the fields of vp.boards.DeviceKind."""

def board_platform(
    design: Design, rtl: str, logging: bool, tracks: bool, memories: Sequence[tuple[int, int]], /
) -> Platform:
    """With the address and size of each memory. `rtl` is a library's path, or empty."""

class Setup:
    """A board, and the program in its memories. model/platform/machine.hpp explains each field."""

    unicorn_library: str
    cpu: str
    clock_hz: int
    timer_hz: int
    devices: dict[str, tuple[int, int]]
    stubs: list[tuple[int, int]]
    parameter_set: int
    entry: int
    tohost: int | None
    fromhost: int | None
    spare: tuple[int, int]
    operations: dict[int, int]
    boundaries: list[int]
    functions: list[int]
    marks_frames: bool
    def set_entropy(self, entropy: bytes, /) -> None: ...

class Stop:
    kind: str
    cause: str
    pc: int
    def __init__(self, kind: str, cause: str, pc: int, /) -> None: ...

class Call:
    operation: int
    arguments: list[int]
    instructions: int
    cycles: int
    stack_bytes: int

class Cpu:
    """Registers are numbered as in vp.gdb_registers, and functions from 1, as in `Setup`."""

    pc: int
    instructions: int
    idle_cycles: int  # asleep, with the accelerator idle too
    started_at: int  # the instruction that last started an operation
    entropy_used: int
    exit_code: int
    lends_memory: bool  # to the DMA
    def __init__(self, platform: Platform, setup: Setup, /) -> None: ...
    def run(self, until: int, effort: int, eager: bool, /) -> Stop: ...
    def step(self) -> Stop: ...
    def get(self, register: int, /) -> int | None: ...
    def set(self, register: int, value: int, /) -> bool: ...
    def peek(self, address: int, size: int, /) -> bytes: ...
    def poke(self, address: int, data: bytes, /) -> bool: ...
    def set_debugged(self, on: bool, /) -> None: ...
    def set_breakpoint(self, address: int, on: bool, /) -> bool: ...
    def set_watches(self, watches: Sequence[tuple[int, int, bool, bool, bool]], /) -> None: ...
    def take_hits(self) -> list[tuple[int, int, bool]]:
        """The watch's index, the address, and whether it was written."""
    def take_history(self) -> tuple[bytes, list[Call], list[tuple[int, int]]]:
        """Since the last call: the console's bytes, the calls that returned, and the sleeps."""
    def configured_loans(self) -> list[tuple[int, int, int, bool]]:
        """What a START would lend: which buffer, its address and size, and if it is written."""
    def stacks(self) -> list[tuple[int, int, int, int]]:
        """Each one's top, lowest point, floor, and the floor that symbols alone give."""
    def take_freed_stack(self) -> list[tuple[int, int]]:
        """The ranges of addresses that have lain below a stack pointer since the last call."""
    def faults(self) -> list[tuple[int, int, str, int]]:
        """Those that went to a handler: each one's first cycle, pc, cause and times."""
    def cycles_by_address(self) -> dict[int, int]: ...
    def call_tree(self) -> list[tuple[int, int, int, int]]:
        """Each node's parent, function, own cycles and calls. The first is the root."""
    def frames(self) -> list[tuple[int, int]]:
        """The present function and its callers, each with the stack pointer at its entry."""
    def blocks_of(self, operation: int, /) -> list[int]: ...
    def is_unwritten(self, address: int, size: int, /) -> bool: ...
    def used_memory(self) -> list[tuple[int, int]]:
        """The address and size of each run of pages that are not all zero."""
