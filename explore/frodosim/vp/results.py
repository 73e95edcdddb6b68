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


class Fault(NamedTuple):
    """An instruction whose fault went to the program's own handler."""

    cause: str
    pc: int
    place: str  # the function and the line
    times: int


class VpResult(NamedTuple):
    """A run: the console's `output`, and the `exit_code`, or else the `error` that stopped it.

    `operations` and `operation_cycles` have keygen, encaps and decaps at the worst of their
    `calls`. `transactions` are the accelerator's commands, `faults` those that the program
    handled, and `missed_injections` the injected faults that found nothing to strike.
    """

    output: str
    exit_code: int | None
    error: str | None
    pc: int
    cycles: int  # with the time asleep
    instructions: int
    stack_bytes: int  # of the deepest stack
    static_bytes: int
    code_bytes: int
    operations: dict[str, Usage]
    calls: list[Call]
    transactions: list[Transaction]
    operation_cycles: dict[str, int] = {}  # noqa: RUF012
    stacks: Sequence[Stack] = ()
    warnings: Sequence[DriverWarning] = ()
    profile: Profile | None = None
    faults: Sequence[Fault] = ()  # in the order in which each was first taken
    missed_injections: Sequence[str] = ()
