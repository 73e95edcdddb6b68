"""The virtual prototype's CPU."""

from frodosim._core.system import Platform

class Stop:
    kind: str
    cause: str
    pc: int
    def __init__(self, kind: str, cause: str, pc: int, /) -> None: ...

class Call:
    operation: int
    arguments: list[int]
    instructions: int
    stack_bytes: int

class Cpu:
    """Registers 0 to 31 are x0 to x31, and 32 is the program counter."""

    instructions: int
    stack_bytes: int
    exit_code: int
    def __init__(
        self,
        platform: Platform,
        unicorn_library: str,
        entropy: bytes | None,
        parameter_set: int,
        entry: int,
        image_end: int,
        /,
    ) -> None: ...
    def run(self, until: int, effort: int, singly: bool, /) -> Stop: ...
    def step(self) -> Stop: ...
    def get(self, register: int, /) -> int: ...
    def set(self, register: int, value: int, /) -> None: ...
    def csr(self, number: int, /) -> int | None: ...
    def mark_entry(self, address: int, operation: int, /) -> None: ...
    def set_breakpoint(self, address: int, on: bool, /) -> bool: ...
    def code_changed(self) -> None: ...
    def blocks_of(self, operation: int, /) -> list[int]: ...
    def take_history(self) -> tuple[bytes, list[Call], list[tuple[int, int]]]:
        """Since the last call: the UART's bytes, the calls that returned, and the sleeps."""
