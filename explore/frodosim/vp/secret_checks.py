"""Looks for randomness that is not fresh, and for keys that outlive a ZEROIZE."""

import re
from collections import Counter

from frodosim import _core
from frodosim.vp.elf import Elf
from frodosim.vp.findings import Findings, Loan, Place

_PIECE_BYTES = 8  # of randomness: too many to match by chance
_FLAWS = {
    "unwritten": "were never written or are zero",
    "fixed": "are a constant that is not marked FRODO_FIXED_SEED",
    "reused": "have been used before",
}


class SecretChecks:
    def __init__(self, elf: Elf, cpu: _core.Cpu, entropy: bytes | None, found: Findings) -> None:
        self._elf, self._cpu, self._entropy, self._found = elf, cpu, entropy or b"", found
        marked = [section for section in elf.sections if section.name == ".fixed_seeds"]
        self._meant = b"".join(cpu.peek(section.address, section.size) for section in marked)
        self._under_way: list[list[bytes]] = []  # each operation's randomness, in pieces
        self._uses = Counter[bytes]()  # by operations that have not failed; 0 if one has
        self._keys: set[bytes] = set()  # samples of each secret key since the last ZEROIZE
        self._zeroized: dict[bytes, Place] = {}

    def start(self, loans: list[Loan], place: Place) -> None:
        self._under_way.append([])
        for loan in loans:
            if loan.buffer == "RANDOM":
                content = self._cpu.peek(loan.address, loan.size)
                self._check_randomness(loan, content, place)
                if any(each.buffer == "PK" and each.written for each in loans):
                    self._add_samples([content[:16], content[-32:-16]])  # of s and seedSE
            elif loan.buffer == "SK" and not loan.written:
                self._note_key(loan)

    def end(self, loans: list[Loan], succeeded: bool) -> None:
        randomness = self._under_way.pop(0)
        if not succeeded:  # it may be tried again with the same randomness
            self._uses.subtract(randomness)
        for loan in loans:
            if succeeded and loan.buffer == "SK" and loan.written:
                self._note_key(loan)

    def zeroize(self, place: Place) -> None:
        self._zeroized |= dict.fromkeys(self._keys, place)
        self._keys = set()

    def finish(self) -> None:
        """A key's copies are looked for only now, as a driver may wipe them after ZEROIZE."""
        for address, size in self._cpu.used_memory() if self._zeroized else ():
            content = self._cpu.peek(address, size)
            for sample, place in self._zeroized.items():
                for at in (address + m.start() for m in re.finditer(re.escape(sample), content)):
                    section, symbol = self._elf.section_at(at), self._elf.symbol_at(at)
                    if section is None or section.writable:
                        text = (
                            f"a copy of the secret key is still in RAM, at "
                            f"{self._elf.describe(at)}, after the ZEROIZE"
                        )
                        self._found.warn(
                            "key-left-in-ram", symbol.name if symbol else "", text, place
                        )

    def _check_randomness(self, loan: Loan, content: bytes, place: Place) -> None:
        flawed, pieces = Counter[str | None](), self._under_way[-1]
        for at in range(0, len(content), _PIECE_BYTES):
            pieces.append(content[at : at + _PIECE_BYTES])
            flawed[self._flaw(loan.address + at, pieces[-1])] += len(pieces[-1])
        self._uses.update(pieces)
        subject = f"of the {loan.size} bytes of RANDOM, at {self._elf.describe(loan.address)},"
        for flaw, words in _FLAWS.items():
            if flawed[flaw]:
                text = f"{flawed[flaw]} {subject} {words}, in the operation started"
                self._found.warn(f"{flaw}-randomness", "", text, place)

    def _flaw(self, address: int, piece: bytes) -> str | None:
        # Zeros are meant only in place: any other buffer of them may never have been written.
        section = self._elf.section_at(address)
        if piece in self._meant and (any(piece) or (section and section.name == ".fixed_seeds")):
            return None
        # A file of entropy may repeat itself, which is not the driver's fault.
        drawn = self._entropy.count(piece, 0, self._cpu.entropy_used)
        stale = piece not in self._uses and self._cpu.is_unwritten(address, len(piece))
        if not drawn and (stale or not any(piece)):
            return "unwritten"
        if not drawn and any(piece in segment.data for segment in self._elf.segments):
            return "fixed"
        return "reused" if self._uses[piece] >= max(drawn, 1) else None

    def _note_key(self, loan: Loan) -> None:
        """A secret key begins with s, and its second half is S but for a last hash."""
        key = self._cpu.peek(loan.address, loan.size)
        ends = range(len(key) - 32, len(key) // 2 + 128, -1024)
        self._add_samples([key[:16], *(key[end - 64 : end] for end in ends)])

    def _add_samples(self, samples: list[bytes]) -> None:
        self._keys.update(sample for sample in samples if len(set(sample)) > 4)
