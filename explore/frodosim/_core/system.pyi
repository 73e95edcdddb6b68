"""The peripheral driven from Python, and several of them under load."""

from collections.abc import Callable

from frodosim._core.model import Design, Outcome

RAM_BASE: int
RAM_BYTES: int
LAST_CYCLE: int

class Field:
    name: str
    low: int
    width: int
    choices: list[str]  # the names of its values, from 0

class Register:
    name: str
    offset: int
    fields: list[Field]

def registers() -> list[Register]: ...
def transfer_cycles(
    design: Design, parameter_set: str, operation: int, timing: Outcome | None, /
) -> int: ...

class RegisterAccess:
    """Consecutive reads that give the same answer are one of these."""

    cycle: int
    last_cycle: int
    count: int
    pc: int
    write: bool
    offset: int
    value: int
    refusal: str  # empty if it succeeded

class Activity:
    """A command that has ended. It fetched, computed and stored, in turn, from `begin`."""

    operation: int  # as in CONFIG.OPERATION
    parameter_set: str
    begin: int
    end: int
    fetch_cycles: int
    compute_cycles: int
    store_cycles: int
    stages: list[tuple[int, int]]  # when fetch, compute and store began and ended
    error: int  # as in ERROR.CODE
    ignored_abort: bool
    outcome: Outcome  # with `tracks`, and without secrets

class Platform:
    """The peripheral and its RAM, in a SystemC context of their own."""

    cycle: int
    irq: bool
    starts: int  # that the peripheral has accepted
    def __init__(self, design: Design, resolution: str, rtl: str = "") -> None: ...
    def advance(self, until: int, events: int, only_while_active: bool, /) -> bool: ...
    def access(self, offset: int, write: bool, value: int, size: int, /) -> tuple[int, str]: ...
    def peek(self, address: int, size: int, /) -> bytes: ...
    def poke(self, address: int, data: bytes, /) -> bool: ...
    def drive_reset(self, level: bool, /) -> None: ...
    def inject(self, fault: int, start: int, /) -> None: ...
    def polls(self) -> list[RegisterAccess]:
        """The latest reads, which are not yet history, since a loop may repeat them."""
    def take_history(self) -> tuple[list[Activity], list[RegisterAccess], list[int]]:
        """Since the last call. The numbers are the cycles of the interrupt line's edges."""

MOST_ENGINES: int
NEVER: int

class SystemRun:
    served: bytes  # for each request, the seven int64 of `Served` in model/system/workload.hpp
    spans: list[tuple[int, int, int, int, int]]  # request, operation, stage, begin, length
    failure: str  # empty if no request went wrong

def run_system(
    design: Design,
    kinds: list[tuple[str, list[int]]],
    arrivals: bytes,  # for each request, its cycle and its kind, as int64
    *,
    exchanges: dict[str, list[list[bytes]]],
    hold_keys: bool,
    engines: int = 1,
    shared_bus: bool = True,
    replay: SystemRun | None = None,
    deadline: int = ...,
    most_late: int = 0,
    traced: int = 0,
    progress: Callable[[int], object] | None = None,
) -> SystemRun: ...
