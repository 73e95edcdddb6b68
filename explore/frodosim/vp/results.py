"""What a run of firmware gives."""

from collections.abc import Sequence
from typing import NamedTuple

from frodosim.vp.measure import Call, Usage
from frodosim.vp.profile import Profile
from frodosim.vp.stacks import Stack


class Transaction(NamedTuple):
    """One command that the accelerator carried out."""

    operation: str
    parameter_set: str
    begin: int
    end: int
    compute_cycles: int
    transfer_cycles: int
    error: str | None  # as named in ERROR.CODE


class DriverWarning(NamedTuple):
    """A bug that hardware would let pass."""

    kind: str
    text: str  # with the function and the line
    pc: int


class VpResult(NamedTuple):
    output: str  # the console's text
    exit_code: int | None  # None if the program did not exit
    error: str | None  # then: why it stopped, and where
    pc: int
    cycles: int  # with the time asleep
    instructions: int
    stack_bytes: int  # of the deepest stack
    static_bytes: int
    code_bytes: int
    operations: dict[str, Usage]
    calls: list[Call]
    transactions: list[Transaction]
    operation_cycles: dict[str, int] = {}  # noqa: RUF012  # each at the worst of its calls
    stacks: Sequence[Stack] = ()
    warnings: Sequence[DriverWarning] = ()
    profile: Profile | None = None
