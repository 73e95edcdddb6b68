"""What lock-step found: agreement, or the first difference with its place and the writes before."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Write(NamedTuple):
    cycle: int
    memory: str
    address: int
    data: str  # in hex


@dataclass(frozen=True)
class Difference:
    """The first place where the RTL leaves the model.

    `kind` is data, address, late, early, missing or extra for a write. Otherwise it is contents (at
    a phase's end), result (in a register), total (the cycle count), unfinished (the log has no
    end) or testbench (it failed).
    `expected` and `got` are what each side writes in `cycle`, in hex: the lane if there is one,
    else the word, and None for no write.
    """

    kind: str
    text: str
    cycle: int
    phase: str | None
    memory: str | None = None
    address: int | None = None
    lane: int | None = None
    expected: str | None = None
    got: str | None = None
    model_write: Write | None = None
    rtl_write: Write | None = None
    line: int | None = None  # of the log
    before: list[Write] = field(default_factory=list)  # the last writes on which both agree


@dataclass(frozen=True)
class Verdict:
    design: str
    parameter_set: str
    operation: str
    order_only: bool
    model_cycles: int
    rtl_cycles: int | None  # None if the log has no `done` row
    writes: int  # that agree, before each memory's first difference
    first_difference: Difference | None
    notes: list[str]
    unchecked: list[str] = field(default_factory=list)  # what an agreement does not cover
    case: str = ""  # of the figures above: the one that differs, or else the first
    agreeing_cases: list[str] = field(default_factory=list)
    phases: list[str] = field(default_factory=list)  # at whose ends contents agree, if by phases

    @property
    def agrees(self) -> bool:
        return self.first_difference is None
