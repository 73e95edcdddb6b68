"""A sweep's folder: whether it is ours, that only one sweep is in it, and what it records."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from frodosim import __version__
from frodosim.errors import InputError, cause, quoted
from frodosim.explorer.journal import Journal
from frodosim.explorer.measure import fingerprint
from frodosim.files import adopt, check_output, read_text, write_atomic

FORMAT = 1
MANIFEST, JOURNAL, LOCK = "sweep.json", "journal.txt", ".lock"
POINTS, DESIGNS, REPORT, BEST = "points.csv", "designs.csv", "report.html", "best.toml"
_DERIVED = (POINTS, DESIGNS, REPORT, BEST)
_KIND = "frodosim sweep"


@contextmanager
def claim(folder: Path, spec: dict[str, Any]) -> Iterator[Journal]:
    """Makes or takes over the folder for this spec, and yields what is already simulated."""
    try:
        _manifest(folder)  # before anything is put in a folder that may not be ours
        folder.mkdir(parents=True, exist_ok=True)
        lock = (folder / LOCK).open("ab")
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot use {folder} as a sweep's folder: {cause(error)}.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"another sweep is running in {folder}. Wait for it, or choose another folder."
            ) from None
        outdated = _prepare(folder, spec)
        yield Journal(folder / JOURNAL, outdated)


def _prepare(folder: Path, spec: dict[str, Any]) -> bool:
    """Returns whether it dropped the results of another model."""
    model = {"version": __version__, "model": fingerprint()}
    manifest = {"kind": _KIND, "format": FORMAT, **model, "spec": spec}
    earlier = _manifest(folder)
    for name in (MANIFEST, JOURNAL, *_DERIVED):
        for draft in folder.glob(f".{name}.*.tmp"):  # left by a killed sweep
            draft.unlink()
    adopt(folder / MANIFEST, [folder / name for name in _DERIVED])
    for name in _DERIVED:
        check_output(folder / name)
    if earlier == manifest:
        return False
    if outdated := any(earlier.get(key) != value for key, value in model.items()):
        (folder / JOURNAL).unlink(missing_ok=True)
    for name in _DERIVED:  # they would pass for this spec's until it finished
        (folder / name).unlink(missing_ok=True)
    write_atomic(folder / MANIFEST, json.dumps(manifest, indent=2) + "\n")
    return outdated and bool(earlier)


def _manifest(folder: Path) -> dict[str, Any]:
    """That of the sweep in the folder, or an empty one if it is free. Refuses anything else."""
    if not folder.exists():
        return {}
    held = sorted(each.name for each in folder.iterdir() if not each.name.startswith("."))
    if not held:
        return {}
    try:
        manifest = json.loads(read_text(folder / MANIFEST))
    except (ValueError, RecursionError):
        manifest = None
    if not isinstance(manifest, dict) or manifest.get("kind") != _KIND:
        example = MANIFEST if MANIFEST in held else held[0]
        raise InputError(
            f"{folder} holds something that is not a sweep ({quoted(example)}), "
            "and is left as it is. Choose a new or empty folder."
        )
    if manifest.get("format") != FORMAT:
        raise InputError(
            f"{folder} holds a sweep in format {quoted(manifest.get('format'))}, but this frodosim "
            f"reads format {FORMAT}. Choose another folder."
        )
    return manifest
