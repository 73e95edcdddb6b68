"""The one place that reads users' files and writes results, with limits and clear errors."""

import codecs
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from frodosim.errors import InputError
from frodosim.files.arguments import as_path

StrPath = str | os.PathLike[str]

MIB = 1 << 20
MAX_FILE_BYTES = 64 * MIB
MAX_TOML_BYTES = 1 * MIB
MAX_KEY_FILE_BYTES = 1 * MIB
MAX_TOML_KEY_PARTS = 16

_MARKED_ENCODINGS = (  # UTF-32 first, since its little-endian mark starts with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file",
    b"\x1f\x8b": "compressed with gzip",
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
        raise InputError(f"cannot read {path}: {_cause(error)}.") from None
    if is_large or len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit / MIB:g} MiB.")
    return data


def read_text(path: StrPath, limit: int = MAX_FILE_BYTES) -> str:
    """A text file in UTF-8, UTF-16, UTF-32 or Windows-1252, with every line ending in LF."""
    return _decode(read_bytes(path, limit), path)


def read_toml(path: StrPath) -> dict[str, Any]:
    text = read_text(path, MAX_TOML_BYTES)
    # tomllib needs memory in the square of a dotted key's length.
    part = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
    if re.search(rf"(?m)(?:^|[\[{{,])(?:{part}){{{MAX_TOML_KEY_PARTS}}}", text):
        raise InputError(f"{path} has a key of more than {MAX_TOML_KEY_PARTS} parts.")
    try:
        # Text pasted from a page or a mail is often indented with no-break spaces.
        return tomllib.loads(re.sub(r"(?m)^[ \t\xa0]+|\xa0(?==)|(?<==)\xa0", _plain_spaces, text))
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.{_toml_hint(text, error)}") from None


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


def check_output(path: StrPath, *others: StrPath | None) -> None:
    """Refuses, before any long work, a file that cannot be written or that is one of `others`."""
    target = as_path(path)
    try:
        nearest = next(each for each in (target, *target.absolute().parents) if each.exists())
        if target.is_dir():
            cause = "is a directory"
        elif nearest != target and not nearest.is_dir():
            cause = f"{nearest} is not a folder"
        elif not os.access(nearest, os.W_OK):
            cause = "permission denied"
        elif any(is_same_file(target, other) for other in others if other is not None):
            cause = "this command also uses it for something else. Choose another name"
        else:
            return
    except OSError as error:
        cause = _cause(error)
    raise InputError(f"cannot write {path}: {cause}.")


def is_same_file(first: StrPath, second: StrPath) -> bool:
    """Whether writing one would replace the other, as it would not for a pipe or a device."""
    one, other = (os.path.realpath(as_path(each)) for each in (first, second))
    return one == other and (os.path.isfile(one) or not os.path.exists(first))  # noqa: PTH110, PTH113


def write_atomic(path: StrPath, content: str | bytes, *, private: bool = False) -> None:
    """Writes a whole file, or leaves what was there. Makes its folder if need be."""
    with open_atomic(path, private=private) as file:
        file.write(content.encode(errors="replace") if isinstance(content, str) else content)


@contextmanager
def open_atomic(path: StrPath, *, private: bool = False) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once the block has ended well.

    Only its owner can ever open a `private` one.
    """
    check_output(path)
    target = as_path(path)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device is not to be replaced
            with target.open("wb") as file:
                yield file
            return
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
        try:
            draft.touch(0o600 if private else 0o666, exist_ok=False)
            with draft.open("wb") as file:
                if target.exists() and not private:
                    draft.chmod(target.stat().st_mode)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {_cause(error)}.") from None


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def _decode(data: bytes, path: StrPath) -> str:
    for magic, kind in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise InputError(f"{path} is {kind}. Save it as plain text.")
    encodings = [name for mark, name in _MARKED_ENCODINGS if data.startswith(mark)][:1]
    if not encodings and data[:4].count(0) == 2:
        encodings = ["utf-16-le" if data[0] else "utf-16-be"]
    for encoding in encodings or ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            text = text.replace("\ufeff", "").removesuffix("\x1a")
            return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{path} is not text. Save it as UTF-8.")


def _plain_spaces(match: re.Match[str]) -> str:
    return match[0].replace("\xa0", " ")


def _toml_hint(text: str, error: ValueError) -> str:
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else text.rpartition("\n")[2]
    if re.search("[“”‘’]", line):
        return ' Use straight quotes (").'
    if re.search(r"=\s*(true|false)\b", line, re.IGNORECASE) and "Invalid value" in str(error):
        return " Write true and false in lower case."
    if re.search(r"=\s*[A-Za-z]", line) and "Invalid value" in str(error):
        return " Put text in quotes."
    return ""


def _hex_digits(data: bytes) -> str:
    """The digits of a hex dump, a `pk = ...` line or a C array; empty for anything else."""
    try:
        text = re.sub(r"(?m)(#|//).*$", "", _decode(data, ""))
    except InputError:
        return ""
    digits = re.sub(r"0[xX]|[\s,:;{}]", "", text.split("=", 1)[-1])
    return digits if re.fullmatch("[0-9A-Fa-f]+", digits) else ""
