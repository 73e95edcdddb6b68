"""The finished simulations of a sweep, in a file that survives being cut off at any byte.

A line is a CRC-32 in hex, a design's key, and a JSON object of its points. Lines are only ever
appended, and one that fails its CRC is dropped, so that its points are simulated again.
"""

import hashlib
import json
import zlib
from pathlib import Path

from frodosim.design import Design
from frodosim.errors import InputError, cause
from frodosim.explorer.measure import Points, fingerprint
from frodosim.files import write_own


def design_key(design: Design) -> str:
    """The same only for the same value of every knob, on the same model."""
    text = json.dumps([fingerprint(), dict(design.knobs)])
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class Journal:
    """With no path, it keeps its points in memory alone."""

    def __init__(self, path: Path | None = None, outdated: bool = False) -> None:
        self.outdated = outdated  # it replaces one from another model
        self._path = path
        self._stored: dict[str, bytes] = {}  # as JSON, which takes a tenth of the memory
        self._torn = False
        if path and path.exists():
            with path.open("rb") as file:
                for line in file:
                    self._torn = not line.endswith(b"\n")
                    check, _, entry = line.rstrip(b"\r\n").partition(b" ")
                    if entry and check == b"%08x" % zlib.crc32(entry):
                        key, _, points = entry.partition(b" ")
                        self._stored[key.decode()] = points

    @property
    def count(self) -> int:
        """Of the designs that have any points."""
        return len(self._stored)

    def points(self, key: str) -> Points:
        points: Points = json.loads(self._stored[key]) if key in self._stored else {}
        return points

    def add(self, key: str, points: Points) -> None:
        merged = json.dumps(self.points(key) | points, separators=(",", ":"), sort_keys=True)
        self._stored[key] = merged.encode()
        if self._path:
            try:
                with self._path.open("ab") as file:
                    file.write(b"\n" * self._torn + self._line(key))
            except OSError as error:
                raise InputError(f"cannot write {self._path}: {cause(error)}.") from None
            self._torn = False

    def tidy(self) -> None:
        """Rewrites the file with one line for each design, in a fixed order."""
        if self._path:
            write_own(self._path, b"".join(map(self._line, sorted(self._stored))))

    def _line(self, key: str) -> bytes:
        entry = b"%s %s" % (key.encode(), self._stored[key])
        return b"%08x %s\n" % (zlib.crc32(entry), entry)
