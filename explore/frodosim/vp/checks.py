"""Looks for the driver bugs that silicon hides. It is shown each change in the accelerator."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from frodosim import _core
from frodosim.vp.elf import Elf
from frodosim.vp.registers import REGISTERS, decode
from frodosim.vp.results import DriverWarning
from frodosim.vp.watches import Hit, Watch

_BUFFERS = ("RANDOM", "PK", "SK", "CT", "SS")  # in the order of their address registers
_PIECE_BYTES = 8  # of randomness: too many to match by chance
_MOST_CALLERS = 3


class _Loan(NamedTuple):
    buffer: str
    address: int
    size: int
    written: bool  # by the DMA


class _Operation(NamedTuple):
    loans: list[_Loan]
    randomness: list[bytes]  # in pieces
    watches: list[Watch]  # of those on its buffers, the ones not yet hit


class _Place(NamedTuple):
    pc: int
    callers: tuple[str, ...] = ()


class Checker:
    def __init__(
        self, elf: Elf, cpu: _core.Cpu, entropy: bytes | None, functions: Sequence[str]
    ) -> None:
        self._elf, self._cpu, self._entropy, self._functions = elf, cpu, entropy, functions
        self._warnings: dict[tuple[str, str, int], DriverWarning] = {}
        self._under_way: list[_Operation] = []  # in order; there are two if one is queued
        self._uses = Counter[bytes]()  # by operations that have not failed; 0 if one has
        self._keys: set[bytes] = set()  # samples of each secret key since the last ZEROIZE
        self._zeroized: dict[bytes, _Place] = {}
        for segment in elf.segments:
            cpu.mark_unwritten(segment.address, segment.size)

    @property
    def watches(self) -> list[Watch]:
        return [watch for operation in self._under_way for watch in operation.watches]

    def look(
        self,
        pc: int,
        hits: Iterable[Hit],
        ended: Iterable[_core.Activity],
        accesses: Iterable[_core.RegisterAccess],
    ) -> None:
        for hit in hits:
            for operation in self._under_way:
                if hit.watch in operation.watches:
                    self._touched(operation, hit, pc)
        for activity in ended:
            if self._under_way:
                self._end(self._under_way.pop(0), succeeded=not activity.error)
        loans = [_Loan(_BUFFERS[each[0]], *each[1:]) for each in self._cpu.loans()]
        if new := loans[sum(len(operation.loans) for operation in self._under_way) :]:
            self._start(new)
        command = REGISTERS["COMMAND"]
        for access in accesses:
            is_command = access.write and access.offset == command.offset and not access.refusal
            if is_command and decode(command, access.value)["ZEROIZE"]:
                self._zeroized |= dict.fromkeys(self._keys, self._place(access.pc))
                self._keys = set()

    def finish(self) -> list[DriverWarning]:
        """A key's copies are looked for only now, as a driver may wipe them after ZEROIZE."""
        for address, size in self._cpu.used_memory() if self._zeroized else ():
            content = self._cpu.peek(address, size)
            for sample, place in self._zeroized.items():
                for at in _occurrences(content, sample):
                    section = self._elf.section_at(address + at)
                    if section is None or section.writable:
                        symbol = self._elf.symbol_at(address + at)
                        text = (
                            f"a copy of the secret key is still in RAM, at "
                            f"{self._elf.describe(address + at)}, after the ZEROIZE"
                        )
                        self._warn("key-left-in-ram", symbol.name if symbol else "", text, place)
        return list(self._warnings.values())

    def _start(self, loans: list[_Loan]) -> None:
        operation, place = _Operation(loans, [], []), self._place(self._cpu.started_at)
        self._under_way.append(operation)
        for loan in loans:
            operation.watches.append(Watch(loan.address, loan.size, writes=True))
            if loan.written:
                operation.watches.append(Watch(loan.address, loan.size, reads=True))
                self._check_output(loan, place)
            elif loan.buffer == "RANDOM":
                self._check_randomness(operation, loan, place)
            elif loan.buffer == "SK":
                self._note_key(loan)

    def _end(self, operation: _Operation, succeeded: bool) -> None:
        if not succeeded:  # it may be tried again with the same randomness
            self._uses.subtract(operation.randomness)
        for loan in operation.loans:
            if succeeded and loan.buffer == "SK" and loan.written:
                self._note_key(loan)

    def _check_output(self, loan: _Loan, place: _Place) -> None:
        for section in self._elf.sections:
            first = max(section.address, loan.address)
            if not section.writable and section.holds(first) and first < loan.address + loan.size:
                text = (
                    f"the DMA will write {loan.buffer} over "
                    f"{'code' if section.executable else 'constants'}, at "
                    f"{self._elf.describe(first)} in {section.name}, in the operation started"
                )
                self._warn("dma-into-code", loan.buffer, text, place)

    def _check_randomness(self, operation: _Operation, loan: _Loan, place: _Place) -> None:
        content = self._cpu.peek(loan.address, loan.size)
        offsets = range(0, len(content), _PIECE_BYTES)
        operation.randomness.extend(content[at : at + _PIECE_BYTES] for at in offsets)
        # A file of entropy may repeat itself, which is not the driver's fault.
        drawn = (self._entropy or b"")[: self._cpu.entropy_used]
        unwritten = reused = 0
        for at, piece in zip(offsets, operation.randomness, strict=True):
            stale = piece not in self._uses and self._cpu.is_unwritten(
                loan.address + at, len(piece)
            )
            if (stale or not any(piece)) and piece not in drawn:
                unwritten += len(piece)
            elif self._uses[piece] and self._uses[piece] >= drawn.count(piece):
                reused += len(piece)
        self._uses.update(operation.randomness)
        subject = f"of the {loan.size} bytes of RANDOM, at {self._elf.describe(loan.address)},"
        if unwritten:
            text = f"{unwritten} {subject} were never written or are zero, in the operation started"
            self._warn("unwritten-randomness", "", text, place)
        if reused:
            text = f"{reused} {subject} have been used before, in the operation started"
            self._warn("reused-randomness", "", text, place)
        if any(each.buffer == "PK" and each.written for each in operation.loans):
            self._add_samples([content[:16], content[-32:-16]])  # of s and seedSE: the key's seeds

    def _note_key(self, loan: _Loan) -> None:
        """A secret key begins with s, and its second half is S but for a last hash."""
        key = self._cpu.peek(loan.address, loan.size)
        ends = range(len(key) - 32, len(key) // 2 + 128, -1024)
        self._add_samples([key[:16], *(key[end - 64 : end] for end in ends)])

    def _add_samples(self, samples: list[bytes]) -> None:
        self._keys.update(sample for sample in samples if len(set(sample)) > 4)

    def _touched(self, operation: _Operation, hit: Hit, pc: int) -> None:
        """Warns once for each buffer, operation and direction."""
        operation.watches.remove(hit.watch)
        loan = next(each for each in operation.loans if each[1:3] == hit.watch[:2])
        verb = "written" if hit.write else "read"
        text = (
            f"{self._elf.describe(hit.address)} is in {loan.buffer}, which the DMA has until the "
            f"operation ends, but is {verb}"
        )
        self._warn("buffer-in-use", loan.buffer + verb, text, self._place(pc))

    def _place(self, pc: int) -> _Place:
        return _Place(pc, tuple(self._functions[number - 1] for number in self._cpu.callers()))

    def _warn(self, kind: str, subject: str, text: str, place: _Place) -> None:
        if (kind, subject, place.pc) not in self._warnings:
            self._warnings[kind, subject, place.pc] = warning(self._elf, kind, text, *place)


def warning(elf: Elf, kind: str, text: str, pc: int, callers: Sequence[str] = ()) -> DriverWarning:
    """`text` is a sentence but for its last words, which say where."""
    from frodosim.vp.source_lines import place

    chain = "".join(f", from {caller}" for caller in callers[:_MOST_CALLERS] if caller != "_start")
    return DriverWarning(kind, f"{text} at {place(elf, pc)}{chain}.", pc)


def _occurrences(content: bytes, sample: bytes) -> Iterator[int]:
    at = -1
    while (at := content.find(sample, at + 1)) >= 0:
        yield at
