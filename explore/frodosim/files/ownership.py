"""Which files frodosim wrote, so that it replaces no others.

The cache keeps, for each path that was written, a digest of the content. A file that is edited or
moved is thus the user's, and without the cache every file is.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_overwriting = ContextVar("overwriting", default=False)


@contextmanager
def overwriting(allowed: bool = True) -> Iterator[None]:
    """Lets the calls in the block replace files that frodosim did not write, as --force does."""
    token = _overwriting.set(allowed or _overwriting.get())
    try:
        yield
    finally:
        _overwriting.reset(token)


def is_overwriting() -> bool:
    return _overwriting.get()


def cache_folder() -> Path:
    shared = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(os.environ.get("FRODOSIM_CACHE") or Path(shared, "frodosim")).absolute()


def may_replace(path: Path, content: bytes | None = None) -> bool:
    """Whether nothing of the user's would be lost if `path` went, or became `content`."""
    if is_overwriting() or not path.is_file() or not (size := path.stat().st_size):
        return True
    is_same = content is not None and len(content) == size and path.read_bytes() == content
    return is_same or _is_ours(path)


def remember(path: Path, draft: Path | None = None) -> None:
    """Notes `path` as ours, both as it is and as `draft`, which is about to take its place."""
    with suppress(OSError):  # the next command asks for --force, which loses nothing
        digests = [_digest(draft or path)]
        if draft and path.is_file() and _is_ours(path):
            digests.append(_digest(path))
        note = _note(path)
        note.parent.mkdir(parents=True, exist_ok=True)
        for other in note.parent.iterdir():  # forgets folders that are gone, a few at a time
            with suppress(OSError):
                if not Path(os.fsdecode(_read(other)[1])).is_dir():
                    other.unlink()
        note.write_bytes(b" ".join(digests) + b"\0" + bytes(path.resolve().parent))


def adopt(manifest: Path, listed: Iterable[Path]) -> None:
    """Takes a folder that was moved, or written elsewhere, at its manifest's word."""
    if manifest.is_file() and not _is_ours(manifest):
        for path in filter(Path.is_file, (*listed, manifest)):
            remember(path)


def _is_ours(path: Path) -> bool:
    with suppress(OSError):
        return _note(path).exists() and _digest(path) in _read(_note(path))[0]
    return False


def _note(path: Path) -> Path:
    name = hashlib.sha256(bytes(path.resolve())).hexdigest()
    return cache_folder() / "written" / name[:2] / name[2:]


def _read(note: Path) -> tuple[list[bytes], bytes]:
    """Its digests, and the folder of its file."""
    digests, _, folder = note.read_bytes().partition(b"\0")
    return digests.split(), folder


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()
