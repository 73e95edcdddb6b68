"""Reads a key, a ciphertext or randomness: raw, in hex, or for a key, wrapped in ASN.1."""

import re
from typing import NamedTuple

from frodosim.errors import InputError, located
from frodosim.files.arguments import StrPath
from frodosim.files.reading import MIB, decode, read_bytes

MAX_KEY_FILE_BYTES = 1 * MIB

_LABEL = r"\b(\w{1,40})\s*(?:\[\w*\]\s*)?="  # as in `pk =` and `pk[32] =`


class KeyFile(NamedTuple):
    path: StrPath
    content: bytes
    hex_values: list[str]  # each that may be the one wanted, if the file is text
    parameter_set: str | None  # where the file says

    def value(self, size: int, what: str) -> bytes:
        """`size` bytes. `what` names them, as in "a FrodoKEM-640-AES pk"."""
        digits = "".join(self.hex_values)
        # Hex of half the length has the right size too, and is refused rather than taken as raw.
        if not digits or (len(self.content) == size and len(digits) < size // 2):
            value, form = self.content, "bytes"
        elif len(self.hex_values) > 1:
            raise InputError(f"{self.path} has several values that may be {what}. Keep one.")
        elif len(digits) % 2:
            raise InputError(f"{self.path} holds an odd number of hex digits, {len(digits):,}.")
        else:
            value, form = bytes.fromhex(digits), "bytes in hex"
        if len(value) != size:
            raise InputError(f"{self.path} holds {len(value):,} {form}, but {what} has {size:,}.")
        return value


def open_key(path: StrPath, name: str = "") -> KeyFile:
    """`name`, such as "pk", picks the value from a file that holds several."""
    content = read_bytes(path, MAX_KEY_FILE_BYTES)
    try:
        text = decode(content, path)
    except InputError:
        text = ""
    if name in ("pk", "sk") and (re.match(b"\x30[\x00-\x2f\x80-\x83]", content) or "-----" in text):
        from frodosim.files.wrapped_keys import unwrap  # pyasn1 doubles a run's start-up

        with located(path):
            if wrapped := unwrap(content, text, name):
                return KeyFile(path, wrapped.key, [], wrapped.parameter_set)
    return KeyFile(path, content, _hex_values(text, name), None)


def _hex_values(text: str, name: str) -> list[str]:
    """The digits of a hex dump, or of each `pk = ...` line or C array."""
    unlabelled, *parts = re.split(_LABEL, re.sub(r"(?m)(#|//).*$", "", text))
    labelled = list(zip(parts[::2], parts[1::2], strict=True))
    own = [value for label, value in labelled if label.lower() == name]
    values = own or parts[1::2] or [unlabelled.split("=", 1)[-1]]
    cleaned = (re.sub(r"0[xX]|[\s,:;{}]", "", value.partition("};")[0]) for value in values)
    return [digits for digits in cleaned if re.fullmatch("[0-9A-Fa-f]+", digits)]
