"""Reads a key, a ciphertext or randomness, given as raw bytes or as hex."""

import re

from frodosim.errors import InputError
from frodosim.files.arguments import StrPath
from frodosim.files.reading import MIB, decode, read_bytes

MAX_KEY_FILE_BYTES = 1 * MIB


def read_key(path: StrPath, size: int, what: str) -> bytes:
    """`size` bytes, given raw or as hex. `what` names them, as in "a FrodoKEM-640-AES pk"."""
    data = read_bytes(path, MAX_KEY_FILE_BYTES)
    digits = _hex_digits(data)
    # Hex of half the length has the right size too, and is refused rather than taken as raw.
    if not digits or (len(data) == size and len(digits) < size // 2):
        value, form = data, "bytes"
    elif len(digits) % 2:
        raise InputError(f"{path} holds an odd number of hex digits, {len(digits):,}.")
    else:
        value, form = bytes.fromhex(digits), "bytes in hex"
    if len(value) != size:
        raise InputError(f"{path} holds {len(value):,} {form}, but {what} has {size:,}.")
    return value


def _hex_digits(data: bytes) -> str:
    """The digits of a hex dump, a `pk = ...` line or a C array; empty for anything else."""
    try:
        text = re.sub(r"(?m)(#|//).*$", "", decode(data, ""))
    except InputError:
        return ""
    digits = re.sub(r"0[xX]|[\s,:;{}]", "", text.split("=", 1)[-1])
    return digits if re.fullmatch("[0-9A-Fa-f]+", digits) else ""
