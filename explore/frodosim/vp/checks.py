"""Looks for the driver bugs that silicon hides. It is shown each change in the accelerator."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from frodosim import _core
from frodosim.vp import dwarf
from frodosim.vp.elf import Elf
from frodosim.vp.findings import Findings, Loan, Place
from frodosim.vp.registers import REGISTERS, decode, error_name
from frodosim.vp.secret_checks import SecretChecks
from frodosim.vp.watches import Hit, Watch

_BUFFERS = ("RANDOM", "PK", "SK", "CT", "SS")  # in the order of their address registers


class _Operation(NamedTuple):
    loans: list[Loan]
    place: Place  # of its START
    watches: list[Watch]  # of those on its buffers, the ones not yet hit


class Checker:
    """`base` is the address of the accelerator, and `functions` those of the profile."""

    def __init__(
        self,
        elf: Elf,
        cpu: _core.Cpu,
        base: int,
        functions: dict[int, str],
        entropy: bytes | None,
        found: Findings,
    ) -> None:
        self._elf, self._cpu, self._base, self._warn = elf, cpu, base, found.warn
        self._functions = list(functions.items())
        self.secrets = SecretChecks(elf, cpu, entropy, found)
        self._starts = 0
        self._under_way: list[_Operation] = []  # in order; there are two if one is queued
        self._spoiled: dict[Loan, str] = {}  # outputs of operations that failed, with the error

    @property
    def watches(self) -> list[Watch]:
        lent = [watch for operation in self._under_way for watch in operation.watches]
        return lent + [Watch(*loan[1:3], reads=True, writes=True) for loan in self._spoiled]

    def look(
        self,
        pc: int,
        starts: int,
        hits: Iterable[Hit],
        ended: Sequence[_core.Activity],
        accesses: Iterable[_core.RegisterAccess],
    ) -> None:
        for hit in hits:
            self._touched(hit, self._place(pc))
        self._check_frames()
        older = len(self._under_way)
        for activity in ended[:older]:
            self._end(activity.error)
        for access in accesses:
            if access.write and access.offset == REGISTERS["COMMAND"].offset and not access.refusal:
                command = decode(REGISTERS["COMMAND"], access.value)
                if command["ZEROIZE"]:
                    self.secrets.zeroize(self._place(access.pc))
                elif command["START"] and not command["ABORT"]:
                    self._commanded(starts > self._starts, self._place(access.pc))
        for activity in ended[older:]:
            self._end(activity.error)

    def _commanded(self, accepted: bool, place: Place) -> None:
        loans = [Loan(_BUFFERS[each[0]], *each[1:]) for each in self._cpu.configured_loans()]
        if accepted:
            self._starts += 1
            return self._start(loans, place)
        error = error_name(self._cpu.peek(self._base + REGISTERS["ERROR"].offset, 4)[0])
        if error == "BUSY":
            text = "a START was ignored, so the next DONE is an earlier operation's. It was written"
            return self._warn("start-while-busy", "", text, place)
        return self._spoil(loans, error)

    def _start(self, loans: list[Loan], place: Place) -> None:
        self.secrets.start(loans, place)
        for loan in loans:
            self._check_bounds(loan, place)
            for spoiled in filter(loan.overlaps, list(self._spoiled)):
                if not loan.written:
                    self._used(spoiled, loan.address, "is an input of the operation started", place)
                del self._spoiled[spoiled]
        outputs = [loan for loan in loans if loan.written]
        ahead = [loan for each in self._under_way for loan in each.loans if loan.written]
        pairs = [*combinations(outputs, 2), *((a, b) for a in ahead for b in loans)]
        for first, second in pairs:
            if first.overlaps(second) and not _is_copy(first, second):
                text = (
                    f"{self._show(second)} overlaps {self._show(first)}, which the DMA writes"
                    f"{' for the operation ahead' * (first in ahead)}, in the operation started"
                )
                self._warn("buffers-overlap", "", text, place)
        watches = [Watch(*loan[1:3], writes=True) for loan in loans]
        watches += [Watch(*loan[1:3], reads=True) for loan in outputs]
        self._under_way.append(_Operation(loans, place, watches))

    def _end(self, error: int) -> None:
        loans = self._under_way.pop(0).loans
        self.secrets.end(loans, succeeded=not error)
        if error:
            self._spoil(loans, error_name(error))

    def _spoil(self, loans: list[Loan], error: str) -> None:
        """An output that overlaps an input may be read, to try again."""
        needed = [loan for loan in loans if not loan.written]
        needed += [loan for each in self._under_way for loan in each.loans]
        self._spoiled |= {loan: error for loan in loans if not any(map(loan.overlaps, needed))}

    def _check_bounds(self, loan: Loan, place: Place) -> None:
        for section in self._elf.sections if loan.written else ():
            first = max(section.address, loan.address)
            if not section.writable and section.holds(first) and first < loan.address + loan.size:
                text = (
                    f"the DMA will write {loan.buffer} over "
                    f"{'code' if section.executable else 'constants'}, at "
                    f"{self._elf.describe(first)} in {section.name}, in the operation started"
                )
                return self._warn("dma-into-code", loan.buffer, text, place)
        frame = next((each for each in self._cpu.frames() if each[1] > loan.address), None)
        local = frame and dwarf.local_variables(
            self._elf, self._functions[frame[0] - 1][0], frame[1]
        )
        holders = [each for each in local or () if each.holds(loan.address)]
        holders = holders or [each for each in self._elf.symbols if each.holds(loan.address)]
        holder = max(holders, key=lambda each: each.address + each.size, default=None)
        if holder and (excess := loan.address + loan.size - holder.address - holder.size) > 0:
            text = (
                f"{loan.buffer} takes {loan.size:,} bytes, so the DMA will "
                f"{'write' if loan.written else 'read'} {excess:,} past the end of {holder.name}, "
                "in the operation started"
            )
            self._warn("buffer-overrun", loan.buffer, text, place)
        return None

    def _check_frames(self) -> None:
        for low, high in self._cpu.take_freed_stack():
            for operation in self._under_way:
                for loan in (each for each in operation.loans if low <= each.address < high):
                    text = (
                        f"{self._show(loan)} is in the stack frame of a function that has "
                        "returned, but the DMA still has it, for the operation started"
                    )
                    self._warn("dead-stack-frame", loan.buffer, text, operation.place)

    def _touched(self, hit: Hit, place: Place) -> None:
        """Warns once for each buffer, operation and direction."""
        for operation in (each for each in self._under_way if hit.watch in each.watches):
            operation.watches.remove(hit.watch)
            loan = next(each for each in operation.loans if each[1:3] == hit.watch[:2])
            verb = "written" if hit.write else "read"
            text = (
                f"{self._elf.describe(hit.address)} is in {loan.buffer}, which the DMA has until "
                f"the operation ends, but is {verb}"
            )
            self._warn("buffer-in-use", loan.buffer + verb, text, place)
        for spoiled in [each for each in self._spoiled if each[1:3] == hit.watch[:2]]:
            if not hit.write:
                self._used(spoiled, hit.address, "is read", place)
            del self._spoiled[spoiled]

    def _used(self, spoiled: Loan, address: int, how: str, place: Place) -> None:
        text = (
            f"{self._elf.describe(address)} is in {spoiled.buffer} of an operation that failed "
            f"with {self._spoiled[spoiled]}, but {how}"
        )
        self._warn("failed-output-used", spoiled.buffer, text, place)

    def _show(self, loan: Loan) -> str:
        return f"{loan.buffer} at {self._elf.describe(loan.address)}"

    def _place(self, pc: int) -> Place:
        return Place(pc, [self._functions[number - 1][1] for number, _ in self._cpu.frames()[1:]])


def _is_copy(first: Loan, second: Loan) -> bool:
    """A public key may lie just where its secret key has a copy of it."""
    layout = (first.size, second.size, first.address - second.address)
    return any(layout == (s.pk_bytes, s.sk_bytes, s.secret_bytes) for s in _core.parameter_sets())
