"""Writes a file whole or not at all, and never over one of the user's own."""

import os
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from frodosim.errors import InputError, cause
from frodosim.files.arguments import StrPath, as_path
from frodosim.files.ownership import may_replace, remember


def check_output(path: StrPath, *others: StrPath | None, content: bytes | None = None) -> None:
    """Refuses, before any long work, a file that is not to be written, such as one of `others`."""
    target = as_path(path)
    try:
        nearest = next(each for each in (target, *target.absolute().parents) if each.exists())
        if target.is_dir():
            reason = "is a directory"
        elif nearest != target and not nearest.is_dir():
            reason = f"{nearest} is not a folder"
        elif not os.access(nearest, os.W_OK):
            reason = "permission denied"
        elif any(is_same_file(target, other) for other in others if other is not None):
            reason = "this command also uses it for something else. Choose another name"
        elif not may_replace(target, content):
            reason = (
                "frodosim did not write the file that is there, or it was edited since. "
                "Choose another name, or add --force (in Python, `with frodosim.overwriting():`)"
            )
        else:
            return
    except OSError as error:
        reason = cause(error)
    raise InputError(f"cannot write {path}: {reason}.")


def is_same_file(first: StrPath, second: StrPath) -> bool:
    """Whether writing one would replace the other, as it would not for a pipe or a device."""
    one, other = (os.path.realpath(as_path(each)) for each in (first, second))
    return one == other and (os.path.isfile(one) or not os.path.exists(first))  # noqa: PTH110, PTH113


def write_atomic(path: StrPath, content: str | bytes, *, private: bool = False) -> None:
    """Writes a whole file, or leaves what was there. Makes its folder if need be."""
    write_files({as_path(path): content}, [as_path(path)] * private)


def write_files(contents: Mapping[Path, str | bytes], private: Container[Path] = ()) -> None:
    """Writes several files, or none if one of them is refused."""
    encoded = {path: _encoded(content) for path, content in contents.items()}
    for path, content in encoded.items():
        check_output(path, content=content)
    for path, content in encoded.items():
        with _replacing(path, private=path in private, noted=True) as file:
            file.write(content)


def write_own(path: Path, content: str | bytes) -> None:
    """Writes, whole, a file that is no user's: a cached result, a tool's input or a journal."""
    with _replacing(path, private=False, noted=False) as file:
        file.write(_encoded(content))


@contextmanager
def open_atomic(path: StrPath, *, private: bool = False) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once the block has ended well.

    Only its owner can ever open a `private` one.
    """
    check_output(path)
    with _replacing(path, private=private, noted=True) as file:
        yield file


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


@contextmanager
def _replacing(path: StrPath, *, private: bool, noted: bool) -> Iterator[BinaryIO]:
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
            if noted:
                remember(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {cause(error)}.") from None
