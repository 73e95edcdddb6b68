"""What the driver checks are shown, and the warnings that they give."""

from collections.abc import Sequence
from typing import NamedTuple

from frodosim.vp import dwarf
from frodosim.vp.elf import Elf
from frodosim.vp.results import DriverWarning

_MOST_CALLERS = 3


class Loan(NamedTuple):
    """A buffer that an operation has the use of."""

    buffer: str
    address: int
    size: int
    written: bool  # by the DMA

    def overlaps(self, other: "Loan") -> bool:
        return -self.size < self.address - other.address < other.size


class Place(NamedTuple):
    pc: int
    callers: Sequence[str] = ()


class Findings(dict[tuple[str, str, int], DriverWarning]):
    """One warning for each kind, subject and instruction."""

    def __init__(self, elf: Elf) -> None:
        self._elf = elf

    def warn(self, kind: str, subject: str, text: str, place: Place) -> None:
        """`text` is a sentence but for its last words, which say where."""
        if (kind, subject, place.pc) not in self:
            callers = [name for name in place.callers[:_MOST_CALLERS] if name != "_start"]
            where = ", from ".join([dwarf.place(self._elf, place.pc), *callers])
            self[kind, subject, place.pc] = DriverWarning(kind, f"{text} at {where}.", place.pc)
