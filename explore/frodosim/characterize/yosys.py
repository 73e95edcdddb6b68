"""Runs Yosys, which keeps global state and ends its process on an error, in one of its own."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from frodosim.errors import InputError
from frodosim.rtl.sources import Texts
from frodosim.rtl.tools import first_errors

_WORKER = Path(__file__).with_name("yosys_worker.py")


def package_version(package: str, extra: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        raise InputError(
            f'this needs {package}. In a clone of frodosim: pip install ".[{extra}]".'
        ) from None


def version() -> str:
    return f"Yosys {package_version('pyosys', 'synth')}"


@contextmanager
def run(
    module: str, script: Sequence[str], files: Texts, links: Sequence[Path] = ()
) -> Iterator[Path]:
    """Runs the script among those files, and gives the folder with what it wrote."""
    with TemporaryDirectory(prefix="frodosim-") as name:
        folder = Path(name)
        for path, text in {**files, "script": "\n".join(script)}.items():
            (folder / path).write_text(text)
        for link in links:
            (folder / link.name).symlink_to(link)
        with (folder / "log").open("w+", errors="replace") as log:
            command = [sys.executable, "-P", str(_WORKER), "script"]
            done = subprocess.run(command, cwd=folder, stdout=log, stderr=log, check=False)
            if done.returncode:
                log.seek(0)
                raise InputError(f"Yosys failed on {module}:\n{first_errors(log.read())}")
        yield folder
