"""What a run of firmware gives."""

from typing import NamedTuple

from frodosim.vp.measure import Call, Usage


class Transaction(NamedTuple):
    """One command that the accelerator carried out."""

    operation: str
    parameter_set: str
    begin: int
    end: int
    compute_cycles: int
    transfer_cycles: int
    error: str | None  # as named in ERROR.CODE


class VpResult(NamedTuple):
    output: str  # the UART's text
    exit_code: int | None  # None if the program did not exit
    error: str | None  # then: why it stopped, and where
    pc: int
    cycles: int  # one for each instruction, and the time asleep
    instructions: int
    stack_bytes: int
    static_bytes: int
    code_bytes: int
    operations: dict[str, Usage]
    calls: list[Call]
    transactions: list[Transaction]
