"""Reads a user's file as bytes or as text."""

import io
import math
import os
from collections.abc import Generator

from charset_normalizer import from_bytes

from frodosim.errors import InputError, cause
from frodosim.files.arguments import StrPath, as_path

MIB = 1 << 20
MAX_FILE_BYTES = 64 * MIB

_HEAD_BYTES = 1 << 16
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file",
    b"\x1f\x8b": "compressed with gzip",
    b"\x7fELF": "a program",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
}


def read_bytes(path: StrPath, limit: int = MAX_FILE_BYTES) -> bytes:
    """The content of a file or a pipe, refused past `limit` bytes."""
    source = as_path(path)
    try:
        with source.open("rb") as file:
            is_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if is_large else file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {cause(error)}.") from None
    if is_large or len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit / MIB:g} MiB.")
    return data


def read_text(path: StrPath, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def stream_lines(path: StrPath) -> Generator[str, None, None]:
    """The lines of a text file of any size. Its first bytes decide the encoding."""
    try:
        with io.BufferedReader(io.FileIO(as_path(path)), _HEAD_BYTES) as file:
            encoding = _encoding(file.peek(), path)
            for line in io.TextIOWrapper(file, encoding, "replace"):
                yield line.strip("\ufeff\x1a")
    except OSError as error:
        raise InputError(f"cannot read {path}: {cause(error)}.") from None


def decode(data: bytes, path: StrPath) -> str:
    """Text with every line ending in LF."""
    text = data.decode(_encoding(data, path)).replace("\ufeff", "").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes, path: StrPath) -> str:
    for magic, kind in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise InputError(f"{path} is {kind}. Save it as plain text.")
    # With a threshold, a short file that has a few accents would be refused as noise.
    fits = from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS)
    if not fits:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    # Its first choice would garble clean UTF-8 that has "16→32→64" or a terminal's colour codes.
    return min(fits, key=lambda fit: fit.encoding != "utf_8" or "\0" in str(fit)).encoding
